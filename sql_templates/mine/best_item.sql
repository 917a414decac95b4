-- The count of the commonest item.
-- In: items. Out: that count.
SELECT coalesce(max(n), 0) FROM {{ items }}
