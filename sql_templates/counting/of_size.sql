-- The itemsets of one size.
-- In: tables(items, ...). Out: items{{ ", n, grp, n_baskets" if counted }}.
{% for table in tables %}
SELECT items{{ ", n, grp, n_baskets" if counted }} FROM {{ table }} AS s WHERE {{ sql.size("items") }} = {{ size }}{{ " UNION ALL" if not loop.last }}
{% endfor %}
