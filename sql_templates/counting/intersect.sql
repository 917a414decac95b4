-- The baskets of each candidate: those of its base that also hold each of its extra items.
-- In: candidates(id, ...), base_covers, covers (of items), n_blocks, to_count; base and extras, which are
-- expressions on the candidates. Out: id, block, bits.
{# One dense key lets DuckDB index an array instead of hashing, and stops it from pairing whole blocks. #}
{% macro slot(block, item) %}{{ sql.cast(item, "bigint") }} * {{ n_blocks or 2147483648 }} + {{ block }}{% endmacro %}
{% set bits %}b.bits{% for extra in extras %} & e{{ loop.index }}.bits{% endfor %}{% endset %}
{% if not to_count %}
{# Inside the join, the test for empty words would undo that. #}
SELECT * FROM (
{% endif %}
SELECT c.id, b.block, {{ bits }} AS bits
FROM (
    SELECT id, {{ base }} AS base{% for extra in extras %}, {{ extra }} AS i{{ loop.index }}{% endfor %}

    FROM {{ candidates }} AS c
) AS c
JOIN {{ base_covers }} AS b ON b.id = c.base
{% for extra in extras %}
JOIN (
    SELECT {{ slot("block", "id") }} AS slot, bits FROM {{ covers }}
    WHERE id IN (SELECT {{ extra }} FROM {{ candidates }} AS c)
) AS e{{ loop.index }} ON e{{ loop.index }}.slot = {{ slot("b.block", "c.i" ~ loop.index) }}
{% endfor %}
{% if not to_count %}
{{ sql.fence() }}) AS met WHERE bits <> 0
{% endif %}
