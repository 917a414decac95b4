-- Each rule's leader: the strongest rule that shares an item with it, which may be itself.
-- In: mentions, items(grp, item, place). Out: place, leader.
SELECT m.place, min(i.place) AS leader
FROM {{ mentions }} AS m JOIN {{ items }} AS i ON i.item = m.item AND i.grp = m.grp
GROUP BY m.place
