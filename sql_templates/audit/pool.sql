{# Read several files as the one pool of baskets that their recipient holds. #}
{% from "macros.sql" import unescape_formula %}

-- name: lines
-- To keep the files `apart`, each basket id gets its file's number.
-- In: parts (tables of lines, each with whether it is escaped), grouped, fields, apart. Out: part, tid, item[, grp], the fields.
{% for lines, escaped in parts %}
{{ "UNION ALL " if not loop.first }}SELECT {{ loop.index }} AS part, {{ "'%d:' || " % loop.index if apart }}{{ sql.cast("tid", "text") }} AS tid,
    {{ unescape_formula(sql.cast("item", "text")) if escaped else sql.cast("item", "text") }} AS item{{ ", grp" if grouped }}
    {%- for field in fields %}, {{ field }}{% endfor %}

FROM {{ lines }} AS l
{% endfor %}

-- name: recurring
-- How the basket ids of the files stand to each other.
-- In: lines(part, tid, item). Out: ids in several files, those of them with the same items in each, whether a file counts 1, 2, 3, ...
WITH basket AS (
    SELECT part, tid, bit_xor(DISTINCT {{ sql.luck("item") }}) AS digest FROM {{ lines }} AS l WHERE tid IS NOT NULL GROUP BY part, tid
)
SELECT r.n, r.n_same, p.numbered
FROM (
    SELECT count(*) AS n, count(CASE WHEN same THEN 1 END) AS n_same
    FROM (SELECT min(digest) = max(digest) AS same FROM basket GROUP BY tid HAVING count(*) > 1) AS b
) AS r
CROSS JOIN (
    SELECT coalesce(bool_or(numbered), FALSE) AS numbered
    FROM (SELECT min(try_cast(tid AS BIGINT)) = 1 AND max(try_cast(tid AS BIGINT)) = count(*) AS numbered FROM basket GROUP BY part) AS b
) AS p

-- name: groups
-- Each basket's first file, its slice, or both.
-- In: lines(tid, ...), columns (of part and grp). Out: t, value.
SELECT tid AS t, min({% for column in columns %}{{ sql.cast(column, "text") }}{{ " || '|' || " if not loop.last }}{% endfor %}) AS value
FROM {{ lines }} AS l WHERE tid IS NOT NULL GROUP BY tid
