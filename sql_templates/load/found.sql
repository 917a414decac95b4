-- In: found(item, label). Out: item, label, for the items that have one.
SELECT item, label FROM {{ found }} WHERE label IS NOT NULL
