-- Each group's size and its place in a listing.
-- In: baskets(grp). Out: grp, n_baskets, place.
{% from "mine/groups.sql" import group_order %}
SELECT grp, count(*) AS n_baskets, row_number() OVER (ORDER BY {{ group_order("grp") }}) AS place
FROM {{ baskets }} AS b
GROUP BY grp
