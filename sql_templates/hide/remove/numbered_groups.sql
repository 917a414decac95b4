-- Groups in the order of their first baskets.
-- In: groups. Out: items, n, first_tid, g.
{{ sql.numbered(groups, "g", "first_tid", "items") }}
