-- Where a search for the best few should start.
-- In: items, rank. Out: the count of the item at that rank (or of the rarest), the items in over half of their
-- group's baskets, the baskets of the largest group, and the groups.
SELECT (SELECT coalesce(min(n), 0) FROM (SELECT n FROM {{ items }} ORDER BY n DESC LIMIT {{ rank }}) AS i),
    count(CASE WHEN 2 * n > n_baskets THEN 1 END), coalesce(max(n_baskets), 1), count(DISTINCT grp)
FROM {{ items }}
