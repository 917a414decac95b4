-- Rules with the columns of mlxtend's association_rules, which gives 0 where a measure would divide by zero.
-- In: table, grouped. Out: the columns below.
SELECT antecedent AS antecedents, consequent AS consequents,
    x AS {{ "antecedent support" | ident }}, y AS {{ "consequent support" | ident }},
    support, confidence, lift, {{ sql.cast(1, "double") }} AS representativity, leverage, conviction,
    coalesce(leverage / nullif(greatest(support * (1 - x), x * (y - support)), 0), 0) AS zhangs_metric,
    jaccard,
    coalesce((confidence - y) / nullif(1 - y, 0), 0) AS certainty,
    (confidence + support / y) / 2 AS kulczynski{{ ", " ~ "group" | ident if grouped }}
FROM (
    SELECT *, n_both + n_antecedent_only + n_consequent_only + n_neither AS n,
        (n_both + n_antecedent_only) / n AS x, (n_both + n_consequent_only) / n AS y
    FROM {{ table }} AS t
) AS t
