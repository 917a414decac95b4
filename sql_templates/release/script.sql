{# The statements that make a plan's change in the source table. #}

-- name: tids
-- Every basket id that a table uses.
-- In: lines(tid). Out: tid.
SELECT DISTINCT tid FROM {{ lines }} AS l WHERE tid IS NOT NULL

-- name: unchanged
-- Fail unless the table holds the baskets that the plan was made for.
-- In: fingerprint, expected. Out: unchanged.
SELECT CASE WHEN fingerprint <> {{ expected | literal }}
    THEN {{ sql.fail("'The table differs from the one this script was planned for, or the script has already run.'") }}
END IS NULL AS unchanged
FROM {{ fingerprint }} AS f

-- name: delete
-- Remove the plan's lines, in every stored spelling.
-- In: origin, rows(tid, name), spelling.
{% from "macros.sql" import item_key, item_name, trimmed %}
DELETE FROM {{ origin.table }}
USING (VALUES
{% for tid, name in rows %}
    ({{ tid | string | literal }}, {{ name | literal }}){{ "," if not loop.last }}
{% endfor %}
) AS coherent_sql_gone (gone_tid, gone_name)
WHERE {{ trimmed(origin.tid | ident) }} = gone_tid
    AND {{ item_key(item_name(origin.item | ident, spelling), spelling) }} = {{ item_key("gone_name", spelling) }}
{% if origin.where %}
    AND {{ origin.where }}
{% endif %}

-- name: rows
-- The rows to insert, by name.
-- In: cells(t, i, cells), numbers(t, tid), names. Out: tid, name, cells.
SELECT b.tid, n.name, l.cells
FROM {{ cells }} AS l JOIN {{ numbers }} AS b ON b.t = l.t LEFT JOIN {{ names }} AS n ON n.i = l.i
ORDER BY b.tid, n.name, l.cells

-- name: insert
-- Add the plan's rows, with a value for every column of the table.
-- In: origin, rows(tid, name, cells).
INSERT INTO {{ origin.table }} ({{ [origin.tid, origin.item] | map("ident") | join(", ") }}{% for name in origin.others %}, {{ name | ident }}{% endfor %}) VALUES
{% for tid, name, cells in rows %}
    ({{ tid | string | literal }}, {{ name | literal }}{% for cell in cells %}, {{ cell | literal }}{% endfor %}){{ "," if not loop.last }}
{% endfor %}
