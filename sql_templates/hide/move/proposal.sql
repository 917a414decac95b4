-- The lines that each exchange would move. The two baskets trade all they hold of the unit, and the one that gains
-- sends as many other lines back. For a value of an attribute, that is its own value of the same attribute.
-- Rare items are in few rules, but always sending the rarest would mark the baskets that get them. So a line is
-- the rarest of a random sample of its basket: nearly any line of a short basket, and a rare one of a long.
-- In: exchanges, current, roles, salt, sample (one line in so many). Out: exchange, giver, taker, i, origin.
WITH traded AS (
    SELECT e.exchange, e.unit, e.t AS giver, e.other AS taker, c.i, c.origin
    FROM {{ exchanges }} AS e JOIN {{ current }} AS c ON c.t = e.t AND c.unit = e.unit
), owed AS (
    SELECT exchange, unit, giver, taker, sum(n) AS n
    FROM (
        SELECT exchange, unit, taker AS giver, giver AS taker, 1 AS n FROM traded
        UNION ALL
        SELECT exchange, unit, giver, taker, -1 FROM traded
    ) AS t
    GROUP BY exchange, unit, giver, taker
    HAVING sum(n) > 0
), offered AS (
    SELECT o.exchange, o.giver, o.taker, o.n, c.i, c.origin, c.unit IS NOT NULL AS is_dealt, {{ sql.luck(salt, "o.exchange", "c.i") }} AS luck
    FROM owed AS o
    JOIN (SELECT unit, min(attribute) AS attribute FROM {{ roles }} AS r GROUP BY unit) AS u ON u.unit = o.unit
    JOIN {{ current }} AS c ON c.t = o.giver
    WHERE NOT c.fixed AND c.unit IS DISTINCT FROM o.unit AND c.attribute IS NOT DISTINCT FROM u.attribute
        AND NOT EXISTS (SELECT 1 FROM {{ current }} AS held WHERE held.t = o.taker AND held.i = c.i)
)
SELECT exchange, giver, taker, i, origin FROM traded
UNION ALL
SELECT exchange, giver, taker, i, origin
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY exchange ORDER BY is_dealt, CASE WHEN luck % {{ sample }} = 0 THEN i END NULLS LAST, luck
    ) AS choice
    FROM offered
) AS o
WHERE choice <= n
