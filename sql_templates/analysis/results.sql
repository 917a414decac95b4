{# Number the rows of a finished result, count them for its summary, or rename their columns. #}

-- name: ranked_rules
-- Number stored rules in their order.
-- In: rules. Out: place, which rises but may skip, and the same columns.
SELECT {{ sql.row_id() }} AS place, * FROM {{ rules }} AS r

-- name: on_two_baskets
-- How many rules rest on just two baskets.
-- In: rules. Out: the count.
SELECT count(*) FROM {{ rules }} AS r WHERE n_both = 2

-- name: scored
-- How many recounted rules meet the standard of their list, and how many are in no basket.
-- In: rules, standard (an analysis.score.Standard). Out: n_holding, n_absent.
SELECT count(CASE WHEN
{% if standard.kind == "classic" %}
    support >= {{ standard.support | literal }} AND confidence >= {{ standard.confidence | literal }}
{% elif standard.kind == "coherent" %}
    scd > 0
{% else %}
    holds
{% endif %}
    THEN 1 END), count(CASE WHEN support = 0 THEN 1 END)
FROM {{ rules }} AS r

-- name: mlxtend_rules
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

-- name: mlxtend_itemsets
-- Itemsets under mlxtend's column names.
-- In: table, grouped. Out: support, itemsets[, group].
SELECT support, items AS itemsets{{ ", " ~ "group" | ident if grouped }} FROM {{ table }} AS t
