-- Algorithm 1, step 4: `both` and `neither` must each exceed `X only` and `Y only`. That is, the SCD is over 0.
-- In: cells (from cardinality_counts.sql), min_count. Out: x, y, n_both, n_x, n_y, grp, n_baskets.
{% from "macros.sql" import scd_of_cells %}
SELECT x, y, n_both, n_x, n_y, grp, n_baskets
FROM {{ cells }} AS c
WHERE {{ scd_of_cells("n_both", "n_x_only", "n_y_only", "n_neither") }} > 0 AND n_both >= {{ min_count }}
