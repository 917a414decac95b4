-- The coherent rules that lie within a narrower scope than they were mined for.
-- In: rules(x, y, n_both, ...) with lists for sides, min_count, max_size. Out: the same.
SELECT * FROM {{ rules }} AS r WHERE n_both >= {{ min_count }} AND {{ sql.size("x") }} + {{ sql.size("y") }} <= {{ max_size }}
