-- Number the baskets, longest first: long ones then share bitmap blocks, and short ones are easy to pick.
-- In: source(tid, item[, grp]). Out: tid, grp, n_rows, t.
WITH sized AS (
    SELECT tid{{ ", grp" if grouped }}, -count(*) AS minus_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY tid{{ ", grp" if grouped }}
)
SELECT tid, {{ "grp" if grouped else "'' AS grp" }}, -minus_rows AS n_rows, {{ sql.cast("t", "basket") }} AS t
FROM ({{ sql.numbered("sized", "t", "grp, minus_rows" if grouped else "minus_rows", "tid") }}) AS b
