-- The records that are no data.
-- In: table(cs_skip). Out: cs_skip, n.
SELECT cs_skip, count(*) AS n FROM {{ table }} WHERE cs_skip IS NOT NULL GROUP BY cs_skip ORDER BY cs_skip
