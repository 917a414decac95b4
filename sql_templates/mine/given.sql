-- The rules whose left side holds some items.
-- In: splits(x, y, n_both), sides, given(items). Out: x, y, n_both.
{% from "macros.sql" import contains_any %}
SELECT x, y, n_both FROM {{ splits }} AS r
WHERE x IN (SELECT id FROM {{ sides }} AS s WHERE {{ contains_any("s.items", given) }})
