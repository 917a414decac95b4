-- The shortest rules that hold: enough to show that an item is exposed.
-- In: splits. Out: the same columns.
{% from "macros.sql" import holds %}
WITH holding AS (
    SELECT * FROM {{ splits }} AS s WHERE {{ holds(criterion, "n_both", "n_x", "n_y", "n_baskets") }}
)
SELECT * FROM holding WHERE {{ sql.size("x") }} = (SELECT min({{ sql.size("x") }}) FROM holding)
