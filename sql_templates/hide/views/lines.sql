-- Encoded lines as the recount reads them, with the baskets of earlier releases after them if given.
-- In: lines(t, i)[, earlier(t, i), first: the number of its basket 0]. Out: tid, item.
SELECT t AS tid, i AS item FROM {{ lines }} AS l
{% if earlier %}
UNION ALL
SELECT t + {{ first }}, i FROM {{ earlier }} AS e
{% endif %}
