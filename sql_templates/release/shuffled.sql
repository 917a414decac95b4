-- New basket numbers in an order that cannot be undone without the salt.
-- In: baskets(t), salt, first (the lowest number)[, known(t): baskets to leave out]. Out: t, tid, place (from 0).
WITH mixed AS (
    SELECT t, {{ sql.scramble(salt | literal ~ " || t") }} AS luck FROM {{ baskets }} AS b
{% if known %}
    WHERE t NOT IN (SELECT t FROM {{ known }} AS k)
{% endif %}
), dealt AS (
    SELECT t, luck, luck % 1024 AS pile FROM mixed
)
SELECT t, place + {{ first }} AS tid, place FROM ({{ sql.numbered("dealt", "place", "pile", "luck, t") }}) AS b
