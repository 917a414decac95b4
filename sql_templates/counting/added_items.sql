-- In: nodes(item), data.items. Out: the rows of items that some node adds.
SELECT * FROM {{ data.items }} WHERE i IN (SELECT item FROM {{ nodes }})
