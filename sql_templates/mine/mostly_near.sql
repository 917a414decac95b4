-- An item can be a whole side only if most of its baskets hold the rest of the rule.
-- In: universe(n, reach, ...). Out: the same.
SELECT * FROM {{ universe }} WHERE 2 * reach > n
