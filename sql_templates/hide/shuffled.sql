-- New basket numbers in an order that cannot be undone without the salt.
-- In: data.baskets, salt. Out: t, tid, place (tid - 1).
WITH mixed AS (
    SELECT t, {{ sql.scramble(salt | literal ~ " || t") }} AS luck FROM {{ data.baskets }} AS b
), dealt AS (
    SELECT t, luck, luck % 1024 AS pile FROM mixed
)
SELECT t, place + 1 AS tid, place FROM ({{ sql.numbered("dealt", "place", "pile", "luck, t") }}) AS b
