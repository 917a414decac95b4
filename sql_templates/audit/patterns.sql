-- Rules or itemsets by name, so that two data sets can be compared.
-- In: sides (named)[, splits]. Out: x, y, n_both, x_key, y_key. An itemset has an empty y.
{% from "macros.sql" import item_key %}
{% set turn = (item_key(sql.at("x.names", 1), spelling) ~ " > " ~ item_key(sql.at("y.names", 1), spelling)) if symmetric else "FALSE" %}
WITH pattern AS (
{% if splits %}
    SELECT CASE WHEN {{ turn }} THEN y.names ELSE x.names END AS x, CASE WHEN {{ turn }} THEN x.names ELSE y.names END AS y, r.n_both
    FROM {{ splits }} AS r JOIN {{ sides }} AS x ON x.id = r.x JOIN {{ sides }} AS y ON y.id = r.y
{% else %}
    SELECT names AS x, {{ sql.filter("names", "name", "FALSE") }} AS y, n AS n_both FROM {{ sides }}
{% endif %}
)
SELECT *, array_sort({{ sql.transform("x", "name", item_key("name", spelling)) }}) AS x_key,
    array_sort({{ sql.transform("y", "name", item_key("name", spelling)) }}) AS y_key
FROM pattern
