-- The commonest items, each with its best partner among them.
-- In: ranked (partners of the best sellers), sellers(i, name). Out: name, partner's name (NULL if it has none).
SELECT s.name, min(p.name)
FROM {{ sellers }} AS s
LEFT JOIN (SELECT * FROM {{ ranked }} AS r WHERE place = 1) AS r ON r.item = s.i
LEFT JOIN {{ sellers }} AS p ON p.i = r.partner
GROUP BY s.name
