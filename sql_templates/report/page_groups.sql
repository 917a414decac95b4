-- The groups of the rules page, each with the text that stands for it in a CSV file.
-- In: table (of rules), limit. Out: name, cell.
{% from "formulas.sql" import escape_formula %}
{% from "mine/groups.sql" import group_order %}
SELECT name, {{ escape_formula("name") }} AS cell
FROM (SELECT DISTINCT "group" AS name FROM (SELECT * FROM {{ table }} LIMIT {{ limit }}))
ORDER BY {{ group_order("name") }}
