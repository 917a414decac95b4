-- Which exchanges go ahead. One is `possible` if as many lines go each way. Where several want the same line, the
-- same place for a line, or the same unit of a basket, the lowest number goes ahead and the others wait.
-- In: exchanges, proposal. Out: exchange, unit, t, possible, made.
WITH impossible AS (
    SELECT exchange FROM {{ proposal }} AS p GROUP BY exchange HAVING sum(sign(giver - taker)) <> 0
), claim AS (
    SELECT * FROM (
        SELECT exchange, giver AS t, i AS what FROM {{ proposal }} AS p
        UNION ALL SELECT exchange, taker, i FROM {{ proposal }} AS p
        UNION ALL SELECT exchange, t, -1 - unit FROM {{ exchanges }} AS e
    ) AS c
    WHERE exchange NOT IN (SELECT exchange FROM impossible)
), beaten AS (
    SELECT exchange FROM (SELECT exchange, min(exchange) OVER (PARTITION BY t, what) AS lowest FROM claim) AS c WHERE exchange > lowest
)
SELECT e.exchange, e.unit, e.t, i.exchange IS NULL AS possible, i.exchange IS NULL AND b.exchange IS NULL AS made
FROM {{ exchanges }} AS e
LEFT JOIN impossible AS i ON i.exchange = e.exchange
LEFT JOIN (SELECT DISTINCT exchange FROM beaten) AS b ON b.exchange = e.exchange
