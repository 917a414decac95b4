-- Count the basket ids that occur with more than one value of another column, such as the shop.
-- In: table, key, scope. Out: spanning (the keys seen with more than one value of the scope), total.
SELECT count(*) FILTER (spans) AS spanning, count(*) AS total
FROM (
    SELECT min({{ scope | ident }}) < max({{ scope | ident }}) AS spans
    FROM {{ table }} AS source
    WHERE {{ key | ident }} IS NOT NULL
    GROUP BY {{ key | ident }}
)
