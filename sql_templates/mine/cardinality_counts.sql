-- The four set cardinalities of each prequalified split, from the supports of its sides and of the whole.
-- In: splits (from prequalify.sql), joint(items, n). Out: their columns, n_both, n_x_only, n_y_only, n_neither.
SELECT s.*, j.n AS n_both, s.n_x - j.n AS n_x_only, s.n_y - j.n AS n_y_only, s.n_baskets - s.n_x - s.n_y + j.n AS n_neither
FROM {{ splits }} AS s JOIN {{ joint }} AS j ON j.items = s.items
