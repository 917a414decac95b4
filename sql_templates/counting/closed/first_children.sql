-- The first level of a growth as the roots' children. Roots of one item are each other's siblings.
-- In: nodes, roots_are_items. Out: id, parent, item, sibling, parent_item, n, need.
SELECT id, parent, item, {{ "item" if roots_are_items else -1 }} AS sibling, -1 AS parent_item, n, need FROM {{ nodes }}
