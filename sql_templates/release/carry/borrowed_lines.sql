-- An invented line borrows one real row of its item. Shoppers have their own habits, such as buying by the dozen,
-- so it follows a row of its model: the basket's donor, or the basket itself. Of a few random rows, it takes the one
-- that ranks among its own item's rows as the model's row does among its item's.
-- In: invented(t, i), rows, fields, offers, salt[, donors]. Out: t, i, the fields.
{% set all %}{% for field in fields %}, {{ field }}{% endfor %}{% endset %}
WITH line AS (
    SELECT w.t, w.i, {{ "coalesce(d.donor0, w.t)" if donors else "w.t" }} AS model,
        row_number() OVER (PARTITION BY w.t ORDER BY {{ sql.luck(salt, "w.t", "w.i") }}) AS turn
    FROM {{ invented }} AS w{% if donors %} LEFT JOIN {{ donors }} AS d ON d.t = w.t{% endif %}

), stock AS (
    SELECT t, i{{ all }}, row_number() OVER (PARTITION BY i ORDER BY t{{ all }}) - 1 AS k
    {% for field in fields %}
        {% set order = "PARTITION BY i ORDER BY try_cast(" ~ sql.cast(field, "text") ~ " AS DOUBLE) NULLS LAST" %}
        , (percent_rank() OVER ({{ order }}) + cume_dist() OVER ({{ order }})) / 2 AS rank_{{ field }}
    {% endfor %}
    FROM {{ rows }} AS r
    WHERE i IN (SELECT i FROM line UNION SELECT i FROM {{ rows }} AS r WHERE t IN (SELECT model FROM line))
), model AS (
    SELECT *, row_number() OVER (PARTITION BY t ORDER BY {{ sql.luck(salt, "t", "i") }}, k) - 1 AS turn, count(*) OVER (PARTITION BY t) AS n
    FROM stock WHERE t IN (SELECT model FROM line)
), offer AS (
    SELECT l.t, l.i{% for field in fields %}, s.{{ field }}{% endfor %},
        row_number() OVER (PARTITION BY l.t, l.i ORDER BY
            {% for field in fields %}abs(s.rank_{{ field }} - m.rank_{{ field }}){{ " + " if not loop.last else ", " }}{% endfor %}l.draw
        ) AS choice
    FROM (SELECT *, {{ sql.unnest(sql.series(1, offers)) }} AS draw FROM line) AS l
    JOIN (SELECT i, count(*) AS n FROM stock GROUP BY i) AS z ON z.i = l.i
    JOIN stock AS s ON s.i = l.i AND s.k = {{ sql.luck(salt, "l.t", "l.i", "l.draw") }} % z.n
    LEFT JOIN (SELECT DISTINCT t, n FROM model) AS y ON y.t = l.model
    LEFT JOIN model AS m ON m.t = l.model AND m.turn = l.turn % y.n
)
SELECT w.t, w.i{% for field in fields %}, o.{{ field }}{% endfor %}

FROM {{ invented }} AS w LEFT JOIN offer AS o ON o.t = w.t AND o.i = w.i AND o.choice = 1
