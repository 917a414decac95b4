-- Rank each item's partners as an item-to-item recommender does: by the cosine of their baskets. Ties share a place.
-- In: pairs(item, partner, n_both, n_item, n_partner, ...), and optionally weight: an expression to rank by instead.
-- Out: the same columns, cosine, place (from 1).
SELECT *, rank() OVER (PARTITION BY item ORDER BY {{ weight | default("cosine") }} DESC) AS place
FROM (SELECT *, n_both / sqrt({{ sql.cast("n_item", "double") }} * n_partner) AS cosine FROM {{ pairs }} AS p) AS p
