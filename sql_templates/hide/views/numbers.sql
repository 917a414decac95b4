-- Basket numbers from 0.
-- In: n. Out: tid.
SELECT {{ sql.unnest(sql.series(sql.cast(0, "bigint"), n - 1)) }} AS tid
