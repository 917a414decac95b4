{# Find the best few by lowering the minimum count in steps. #}

-- name: start
-- Where a search for the best few should start.
-- In: items, baskets, rank. Out: the count of the item at that rank (or of the rarest), the items in over half of their
-- group's baskets, the baskets of the largest group, and the groups.
SELECT (SELECT coalesce(min(n), 0) FROM (SELECT n FROM {{ items }} ORDER BY n DESC LIMIT {{ rank }}) AS i),
    (SELECT count(*) FROM {{ items }} WHERE 2 * n > n_baskets), max(n), count(*)
FROM (SELECT count(*) AS n FROM {{ baskets }} AS b GROUP BY grp) AS g

-- name: last_place
-- The score to beat: the worst in a result of the best few, over the groups that are full.
-- In: result, measure (its column), top, grouped. Out: that score, the full groups.
SELECT min(score), count(*)
FROM (
    SELECT min({{ measure | ident }}) AS score FROM {{ result }} AS r
    {% if grouped %}
    GROUP BY {{ "group" | ident }}
    {% endif %}
    HAVING count(*) = {{ top }}
) AS g
