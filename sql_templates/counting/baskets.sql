-- Number the baskets, longest first: long ones then share bitmap words.
{% if stretch %}
-- That is done within each stretch of tids, so that rows which came in tid order stay near basket order.
{% endif %}
-- In: source(tid, item[, grp]). Out: tid, grp, n_rows, t.
{% set order = ("stretch, " if stretch else "") ~ ("grp, " if grouped else "") ~ "minus_rows" %}
{# Shorter tids first, so that 2 comes before 10 whether they are stored as numbers or as text. #}
{% set by_tid = "length(" ~ sql.cast("tid", "text") ~ "), tid" %}
WITH sized AS (
    SELECT tid{{ ", grp" if grouped }}, -count(*) AS minus_rows
    {% if stretch %}
        , {{ sql.div("row_number() OVER (ORDER BY " ~ by_tid ~ (", grp" if grouped else "") ~ ")", stretch) }} AS stretch
    {% endif %}
    FROM {{ source }} AS source
    WHERE tid IS NOT NULL
    GROUP BY tid{{ ", grp" if grouped }}
)
SELECT tid, {{ "grp" if grouped else "'' AS grp" }}, -minus_rows AS n_rows, {{ sql.cast("t", "basket") }} AS t
FROM ({{ sql.numbered("sized", "t", order, by_tid) }}) AS b
