-- The words that only ever fill up rows of one length. A number must also repeat in a row, since 0 may be an item.
-- In: lists(items), words. Out: word.
WITH lengths AS (SELECT min(len(items)) = max(len(items)) AND min(len(items)) > 1 AS even FROM {{ lists }})
SELECT word
FROM (
    SELECT word, items[list_position(items, word):] AS tail
    FROM (SELECT list_transform(items, lambda e: trim(CAST(e AS VARCHAR))) AS items FROM {{ lists }} WHERE (FROM lengths)),
        unnest({{ words | literal }}) AS suspects (word)
    WHERE word IN items
)
GROUP BY word
HAVING bool_and(list_distinct(tail) = [word]) AND (TRY_CAST(word AS INTEGER) IS NULL OR max(len(tail)) > 1)
