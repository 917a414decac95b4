-- Each line once. A line with no item keeps an empty basket, and a basket in two slices is one in each.
-- In: source(tid, item[, grp]), numbered, grouped, slice. Out: tid, item[, grp].
{% from "macros.sql" import where_slice %}
SELECT DISTINCT {{ "length(s.grp) || ':' || s.grp || " ~ sql.cast("s.tid", "text") if grouped else "s.tid" }} AS tid, n.item{{ ", s.grp" if grouped }}
FROM (SELECT * FROM {{ source }} AS s {{ where_slice(sql.luck("tid"), slice) }}) AS s
LEFT JOIN {{ numbered }} AS n ON n.stored = s.item
WHERE s.tid IS NOT NULL
