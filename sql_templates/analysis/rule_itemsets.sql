-- The distinct itemsets of some rules, both sides together.
-- In: rules(antecedent, consequent[, group]), grouped. Out: id, names, grp.
{% from "macros.sql" import together %}
SELECT {{ sql.row_id() }} AS id, names, grp
FROM (
    SELECT DISTINCT {{ together("antecedent", "consequent") }} AS names, {{ "group" | ident if grouped else "''" }} AS grp
    FROM {{ rules }} AS r
) AS s
