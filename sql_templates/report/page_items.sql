-- The items of the rules page, so that it holds each label once. An item with no label is its own.
-- In: table (of rules), labelled, limit. Out: item, label.
SELECT item, min(label) AS label
FROM (
    SELECT unnest(antecedent || consequent) AS item,
        unnest({{ "antecedent_names || consequent_names" if labelled else "antecedent || consequent" }}) AS label
    FROM (SELECT * FROM {{ table }} LIMIT {{ limit }})
)
GROUP BY item
ORDER BY item
