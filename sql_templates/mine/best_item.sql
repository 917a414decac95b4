-- In: data.items. Out: the count of the commonest item.
SELECT coalesce(max(n), 0) FROM {{ data.items }}
