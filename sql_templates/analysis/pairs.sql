-- Every item that shares a basket with one of the asked items.
-- In: lines(t, i), items, asked(i), slice, above_chance (only those with a lift over 1).
-- Out: item, partner, n_both, n_item, n_partner, n_baskets.
{% from "macros.sql" import where_slice %}
SELECT p.item, p.partner, p.n_both, a.n AS n_item, b.n AS n_partner, a.n_baskets
FROM (
    SELECT a.i AS item, b.i AS partner, count(*) AS n_both
    FROM (SELECT t, i FROM {{ lines }} AS l WHERE i IN (SELECT i FROM {{ asked }} AS s {{ where_slice("i", slice) }})) AS a
    JOIN {{ lines }} AS b ON b.t = a.t
    GROUP BY a.i, b.i
) AS p
JOIN {{ items }} AS a ON a.i = p.item
JOIN {{ items }} AS b ON b.i = p.partner
WHERE p.item <> p.partner
{% if above_chance %}
    AND p.n_both * a.n_baskets > a.n * b.n
{% endif %}
