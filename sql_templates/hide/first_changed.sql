-- The first basket that a plan touches. The bitmaps before it can stay as they are.
-- In: changes, n_baskets (before them). Out: the first basket that is changed or new.
SELECT least(min(t), {{ n_baskets }})
FROM (SELECT t FROM {{ changes.added }} UNION ALL SELECT t FROM {{ changes.removed }}) AS changed
