-- The same as values_by_rows, a word of baskets at a time: a sum is each plane's count times its power of two.
-- The highest plane is the sign, and counts negatively, as in two's complement.
-- In: itemsets(id, named, items) of one size, size, covers(id, block, bits), item_planes, total_planes (each a table
--     from bit_planes, with its scale and digits). Out: named, value, item_value.
{% macro summed(planes, tables) -%}
CAST(0
    {% for p in range(planes.digits) %}
        {{ "-" if loop.last else "+" }} {{ sql.cast(2 ** p, "wide") }} * sum(0{% for k in tables %} + {{ sql.bit_count("c.bits & m" ~ k ~ ".p" ~ p) }}{% endfor %})
    {% endfor %}
    AS DOUBLE) / {{ planes.scale }}
{%- endmacro %}
{% set places = range(1, size + 1) %}
SELECT s.named, {{ summed(total_planes, [0]) }} AS value, {{ summed(item_planes, places) }} AS item_value
FROM {{ covers }} AS c
LEFT JOIN {{ itemsets }} AS s ON s.id = c.id
LEFT JOIN {{ total_planes.table }} AS m0 ON m0.block = c.block
{% for k in places %}
LEFT JOIN {{ item_planes.table }} AS m{{ k }} ON m{{ k }}.block = c.block AND m{{ k }}.i = {{ sql.at("s.items", k) }}
{% endfor %}
GROUP BY s.named
