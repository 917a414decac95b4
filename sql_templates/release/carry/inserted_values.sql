-- The basket columns of the inserted baskets. One that went out before has the values it had. For a new one, a
-- copy of one real basket would show as a twin, so one donor says who and where, a second says which day and hour,
-- and a third gives the minutes.
-- In: donors, basket_values, columns[, stored]. Out: t, the fields.
{% set MINUTES = ":[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?" | literal %}
{% macro time(column) -%}
{% set when, other = sql.cast("d1." ~ column.field, "text"), sql.cast("d2." ~ column.field, "text") %}
{% set old, new = "regexp_extract(" ~ when ~ ", " ~ MINUTES ~ ", 0)", "regexp_extract(" ~ other ~ ", " ~ MINUTES ~ ", 0)" %}
CASE WHEN {{ old }} <> '' AND {{ new }} <> '' THEN CAST(
            substr({{ when }}, 1, instr({{ when }}, ':') - 1) || {{ new }} || substr({{ when }}, instr({{ when }}, ':') + length({{ old }}))
        AS {{ column.type }}) ELSE d1.{{ column.field }} END
{%- endmacro %}
SELECT d.t
{% for column in columns %}
    {% set fresh = time(column) if column.kind == "time" else ("d1." if column.kind == "day" else "d0.") ~ column.field %}
    , {{ "CASE WHEN s.t IS NOT NULL THEN s." ~ column.field ~ " ELSE " ~ fresh ~ " END" if stored else fresh }} AS {{ column.field }}
{% endfor %}
FROM {{ donors }} AS d
{% for draw in range(3) %}
JOIN {{ basket_values }} AS d{{ draw }} ON d{{ draw }}.t = d.donor{{ draw }}
{% endfor %}
{% if stored %}
LEFT JOIN (
    SELECT t{% for column in columns %}, min({{ column.field }}) AS {{ column.field }}{% endfor %} FROM {{ stored }} AS s GROUP BY t
) AS s ON s.t = d.t
{% endif %}
