{# The data that the rules page embeds. #}
{% from "formulas.sql" import escape_formula %}
{% from "mine/groups.sql" import group_order %}

-- name: rows
-- The first rules for the rules page, as one compact JSON array of arrays. Infinity becomes null.
-- In: table, columns (name and type), limit. Out: json.
SELECT '[' || string_agg(row, ',' ORDER BY place) || ']'
FROM (
    SELECT row_number() OVER () AS place, CAST(json_array(
    {% for name, kind in columns.items() %}
    {% set column = name | ident %}
        {{ "CASE WHEN isfinite(" ~ column ~ ") THEN " ~ column ~ " END" if kind == "DOUBLE" else column }}{{ "," if not loop.last }}
    {% endfor %}
    ) AS VARCHAR) AS row
    FROM (SELECT * FROM {{ table }} LIMIT {{ limit }})
)

-- name: groups
-- The groups of the rules page, each with the text that stands for it in a CSV file.
-- In: table (of rules), limit. Out: name, cell.
SELECT name, {{ escape_formula("name") }} AS cell
FROM (SELECT DISTINCT "group" AS name FROM (SELECT * FROM {{ table }} LIMIT {{ limit }}))
ORDER BY {{ group_order("name") }}

-- name: items
-- The items of the rules page, so that it holds each label once. An item with no label is its own.
-- In: table (of rules), labelled, limit. Out: item, label.
SELECT item, min(label) AS label
FROM (
    SELECT unnest(antecedent || consequent) AS item,
        unnest({{ "antecedent_names || consequent_names" if labelled else "antecedent || consequent" }}) AS label
    FROM (SELECT * FROM {{ table }} LIMIT {{ limit }})
)
GROUP BY item
ORDER BY item
