-- Number the baskets, longest first: long ones then share bitmap blocks, and short ones are easy to pick.
-- In: source(tid, item[, grp]). Out: tid, grp, n_rows, t.
WITH sized AS (
    SELECT tid, {{ "grp" if grouped else "'' AS grp" }}, count(*) AS n_rows
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY tid{{ ", grp" if grouped }}
)
{{ sql.numbered("sized", "t", "grp, n_rows DESC, tid" if grouped else "n_rows DESC, tid") }}
