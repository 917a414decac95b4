-- How many baskets each two best sellers share.
-- In: sellers(i, n), covers. Out: item, partner, n_both, n_item, n_partner.
WITH cover AS (
    SELECT c.id, c.block, c.bits, s.n FROM {{ covers }} AS c JOIN {{ sellers }} AS s ON s.i = c.id
), pair AS (
    SELECT a.id AS item, b.id AS partner, sum({{ sql.bit_count("a.bits & b.bits") }}) AS n_both, a.n AS n_item, b.n AS n_partner
    FROM cover AS a JOIN cover AS b ON b.block = a.block AND b.id > a.id
    GROUP BY a.id, b.id, a.n, b.n
)
SELECT * FROM pair WHERE n_both > 0
UNION ALL
SELECT partner, item, n_both, n_partner, n_item FROM pair WHERE n_both > 0
