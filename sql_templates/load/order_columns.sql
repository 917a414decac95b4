{# Find the columns that a shop fills on one line of each order only, and give their value to its other lines. #}
{% from "macros.sql" import trimmed %}
{% macro filled(name) %}{{ trimmed(name | ident) if name in texts else name | ident }} IS NOT NULL{% endmacro %}
{% macro keyed() %}{% for name in key %}{{ filled(name) }}{{ " AND " if not loop.last }}{% endfor %}{% endmacro %}
{% set basket = key | map("ident") | join(", ") %}

-- name: gaps
-- Which columns are blank on some lines and filled on others. One row.
-- In: table, key, names, texts (the columns that hold text). Out: a flag for each name.
SELECT {% for name in names %}count(DISTINCT {{ filled(name) }}) = 2{{ ", " if not loop.last }}{% endfor %}

FROM {{ table }} AS source

-- name: signs
-- Where a column is filled, in the baskets of several lines. One row.
-- In: table, key, name, texts. Out: the fields of load.order_columns.Signs.
SELECT count(*), count(*) FILTER (n > 0), count(*) FILTER (n = 1), count(*) FILTER (n = 1 AND on_top)
FROM (
    SELECT count(*) FILTER (cs_filled) AS n, arg_min(cs_filled, cs_row) AS on_top
    FROM (SELECT {{ basket }}, {{ filled(name) }} AS cs_filled, {{ sql.row_id() }} AS cs_row FROM {{ table }} AS source)
    WHERE {{ keyed() }}
    GROUP BY {{ basket }}
    HAVING count(*) > 1
)

-- name: filled
-- Give each blank cell the value that its basket has on another line.
-- In: table, key, names, texts. Out: the same columns, and the rows in the same order.
SELECT * EXCLUDE (cs_row) REPLACE (
{% for name in names %}
    CASE WHEN {{ filled(name) }} OR NOT ({{ keyed() }}) THEN {{ name | ident }}
        ELSE arg_min({{ name | ident }}, cs_row) FILTER ({{ filled(name) }}) OVER (PARTITION BY {{ basket }})
    END AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
)
FROM (SELECT *, {{ sql.row_id() }} AS cs_row FROM {{ table }} AS source)
ORDER BY cs_row
