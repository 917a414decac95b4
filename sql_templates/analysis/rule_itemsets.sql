-- The distinct itemsets of some rules: both sides together and, with `sides`, each side too.
-- In: rules(antecedent, consequent[, group]), grouped, sides. Out: id, names, grp.
{% from "macros.sql" import together %}
{% set wanted = [together("antecedent", "consequent")] + (["antecedent", "consequent"] if sides else []) %}
SELECT {{ sql.row_id() }} AS id, names, grp
FROM (
{% for names in wanted %}
    SELECT DISTINCT {{ names }} AS names, {{ "group" | ident if grouped else "''" }} AS grp FROM {{ rules }} AS r{{ " UNION" if not loop.last }}
{% endfor %}
) AS s
