{# Secrets by category: the items that COLUMN=VALUE stands for, and the categories as further items of the baskets. #}
{% from "macros.sql" import item_key, item_name, loosely %}
{% from "load/macros.sql" import stored %}

{% macro cell(catalogue, column) -%}
{{ item_name(stored(column.name | ident, column.kind), {"escaped": catalogue.escaped}) }}
{%- endmacro %}

{# Text with a bar on both sides of each value that it lists, so that one value can be looked for among several. #}
{% macro barred(text) -%}
'|' || {{ sql.replace_all(loosely(text), "[\"']? *[|;,/\\[\\]{}] *[\"']?" | literal, "'|'") }} || '|'
{%- endmacro %}

{# A code as a spreadsheet may have left it. #}
{% macro code(name) -%}
{{ sql.replace_all(loosely(name), "'^0+'", "''") }}
{%- endmacro %}

-- name: members
-- The items of each category. To miss one would leave it exposed, so unless names are taken `exactly`, a value counts
-- in any case and among others in its cell, and an item that the catalogue lacks counts under a code that is like its own.
-- In: catalogue, categories (typed, column, value), names (of the data), exactly, spelling. Out: category, typed, name, cell.
WITH listed AS (
{% for typed, column, value in categories %}
    {{ "UNION ALL " if not loop.first }}SELECT {{ typed | literal }} AS typed, name, cell
    FROM (SELECT {{ item_key(cell(catalogue, catalogue.key), spelling) }} AS name, {{ cell(catalogue, column) }} AS cell FROM {{ catalogue.table }} AS c) AS c
    {% if exactly %}
    WHERE {{ item_key("cell", spelling) }} = {{ item_key(value | literal, spelling) }}
    {% else %}
    WHERE instr({{ barred("cell") }}, {{ barred(value | literal) }}) > 0
    {% endif %}
{% endfor %}
), unlisted AS (
    SELECT name FROM {{ names }} AS n
    EXCEPT
    SELECT {{ item_key(cell(catalogue, catalogue.key), spelling) }} FROM {{ catalogue.table }} AS c
)
SELECT {{ item_key("typed", spelling) }} AS category, min(typed) AS typed, name, min(cell) AS cell
FROM (
    SELECT typed, name, cell FROM listed
{% if not exactly %}
    UNION ALL
    SELECT l.typed, u.name, l.cell FROM listed AS l JOIN unlisted AS u ON {{ code("u.name") }} = {{ code("l.name") }}
{% endif %}
) AS m
WHERE name IS NOT NULL
GROUP BY {{ item_key("typed", spelling) }}, name

-- name: cells
-- In: members. Out: each category as typed, with the catalogue's values that it was taken to cover.
SELECT typed, array_sort(array_agg(DISTINCT cell)) FROM {{ members }} AS m GROUP BY typed ORDER BY typed

-- name: values
-- What the catalogue says of each item in some of its columns.
-- In: catalogue, columns, spelling. Out: name, category (as `column=value`).
{% for column in columns %}
{{ "UNION " if not loop.first }}SELECT DISTINCT name, {{ (column.name ~ "=") | literal }} || trim(value) AS category
FROM (
    SELECT {{ item_key(cell(catalogue, catalogue.key), spelling) }} AS name, {{ sql.unnest(sql.split(cell(catalogue, column), "'[|]'")) }} AS value
    FROM {{ catalogue.table }} AS c
) AS c
{% endfor %}

-- name: known
-- In: values. Out: every category.
SELECT DISTINCT category FROM {{ values }} AS v WHERE category IS NOT NULL

-- name: peers
-- The catalogue's other categories, less the items of the named ones, with which they would go by definition.
-- In: values, members. Out: category, name.
SELECT category, name FROM {{ values }} AS v
WHERE category IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {{ members }} AS m WHERE m.name = v.name)
    AND category NOT IN (SELECT typed FROM {{ members }} AS m)

-- name: overlaps
-- An item that two of the secrets' names would claim: two categories, or a category and the item's own name.
-- In: members, named (items that share a secret with a category). Out: name, one claim, the other.
SELECT name, min(category), max(category)
FROM (
    SELECT category, name FROM {{ members }} AS m
    {% for name in named %}
    UNION ALL SELECT {{ name | literal }}, {{ name | literal }}
    {% endfor %}
) AS m
GROUP BY name
HAVING count(*) > 1
ORDER BY name
LIMIT 1

-- name: names
-- The items' names, and each named category as one more item with a negative number.
-- In: names, members. Out: i, name, spelt.
SELECT i, name, spelt FROM {{ names }} AS n
UNION ALL
SELECT {{ sql.cast("-row_number() OVER (ORDER BY category)", "int") }}, category, typed
FROM (SELECT category, min(typed) AS typed FROM {{ members }} AS m GROUP BY category) AS m

-- name: lines
-- The lines, and one for each category that a basket holds. To `replace` drops the lines of the categories' items.
-- In: lines(t, i, grp), names (with the categories), members, replace. Out: t, i, grp.
WITH member AS (
    SELECT n.i, c.i AS category
    FROM {{ members }} AS m JOIN {{ names }} AS n ON n.name = m.name JOIN {{ names }} AS c ON c.name = m.category
)
SELECT DISTINCT l.t, m.category AS i, l.grp FROM {{ lines }} AS l JOIN member AS m ON m.i = l.i
UNION ALL
SELECT t, i, grp FROM {{ lines }} AS l{{ " WHERE i IS NULL OR i NOT IN (SELECT i FROM member)" if replace }}

-- name: siblings
-- The items that share a narrow value of the catalogue with one of some items: a value that at most 20 items have,
-- or one in 50, and fewer than half.
-- In: values, wanted (names). Out: the item, its sibling.
WITH sized AS (
    SELECT category, count(*) AS n FROM {{ values }} AS v GROUP BY category
)
SELECT DISTINCT a.name, b.name
FROM {{ values }} AS a
JOIN sized AS s ON s.category = a.category
JOIN {{ values }} AS b ON b.category = a.category AND b.name <> a.name
CROSS JOIN (SELECT count(DISTINCT name) AS n FROM {{ values }} AS v) AS every
WHERE a.name IN (SELECT {{ sql.unnest(wanted | literal) }}) AND s.n <= greatest(20, every.n / 50) AND 2 * s.n < every.n
