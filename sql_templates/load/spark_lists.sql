-- A line for each element of a list column, on Spark. An empty list keeps its basket.
-- In: table, item. Out: the same columns[, tid].
SELECT * EXCEPT ({{ item | ident }}), explode_outer({{ item | ident }}) AS {{ item | ident }}
FROM (SELECT *{{ ", " ~ sql.row_id() ~ " AS tid" if numbered }} FROM {{ table }}) AS source
