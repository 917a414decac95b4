{# What each bucket or word holds, in the columns that `might_join` reads. #}
{% macro contents(buckets, unit) -%}
(SELECT grp, words, {{ unit }}, count(*) AS n_items, min(i) AS item, min(n) AS fewest, max(n) AS most
    FROM {{ buckets }} GROUP BY grp, words, {{ unit }})
{%- endmacro %}
