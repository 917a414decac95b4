-- A secret that names a category stands for each choice of one item of it. These are the choices that occur.
-- In: rows (secret, names, n_left, extra), lines, names, members, fewest (baskets). Out: the columns of secrets.sql.
{% from "macros.sql" import item_key %}
{% from "audit/macros.sql" import named_lines %}
WITH line AS (
    SELECT l.tid, l.grp, l.name, coalesce(m.category, l.name) AS term
    FROM {{ named_lines(lines, names) }} AS l LEFT JOIN {{ members }} AS m ON m.name = l.name
)
SELECT {{ sql.row_id() }} AS id, *, FALSE AS own FROM (
{% for secret, terms, n_left, extra in rows %}
    {% set chosen %}{% for term in terms %}l{{ loop.index }}.name{{ ", " if not loop.last }}{% endfor %}{% endset %}
    {{ "UNION ALL " if not loop.first }}SELECT l1.grp, {{ secret | literal }} AS secret, {{ sql.list(chosen) }} AS names,
        {{ sql.cast(n_left | literal, "int") }} AS n_left, {{ extra }} AS extra
    {% for term in terms %}
    {{ "FROM" if loop.first else "JOIN" }} (SELECT * FROM line WHERE term = {{ item_key(term | literal, spelling) }}) AS l{{ loop.index }}{{ " ON l%d.tid = l1.tid" % loop.index if not loop.first }}
    {% endfor %}
    GROUP BY l1.grp, {{ chosen }}
    HAVING count(*) >= {{ fewest }}
{% endfor %}
) AS s
