-- The itemsets whose root has no rule yet. The shortest rules are enough to show that an item is exposed.
-- In: level, rules. Out: the columns of level.sql.
SELECT * FROM {{ level }} AS s WHERE NOT EXISTS (SELECT 1 FROM {{ rules }} AS r WHERE r.root = s.root AND r.grp = s.grp)
