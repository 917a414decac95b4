-- Where a search for the best few should start.
-- In: items, baskets, rank. Out: the count of the item at that rank (or of the rarest), the items in over half of their
-- group's baskets, the baskets of the largest group, and the groups.
SELECT (SELECT coalesce(min(n), 0) FROM (SELECT n FROM {{ items }} ORDER BY n DESC LIMIT {{ rank }}) AS i),
    (SELECT count(*) FROM {{ items }} WHERE 2 * n > n_baskets), max(n), count(*)
FROM (SELECT count(*) AS n FROM {{ baskets }} AS b GROUP BY grp) AS g
