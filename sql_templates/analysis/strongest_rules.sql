-- The strongest rule that names each item.
-- In: mentions. Out: grp, item, label, place.
SELECT grp, item, min(label) AS label, min(place) AS place FROM {{ mentions }} AS m GROUP BY grp, item
