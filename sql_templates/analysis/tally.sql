{# The figures that stand under a result. #}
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
