-- For each rule and group, a two-by-two table that sets its confidence there against the baseline's: the baskets
-- with X where the rule is right and wrong. The baseline is one group, or else all the other groups together.
-- The row with the higher confidence goes first, so that a one-sided test looks in the direction of the change.
-- In: cells(place, grp, a, b), baseline. Out: place, grp, baseline_confidence, change, a, b, c, d.
{% set higher = sql.cast("right_here", "wide") ~ " * wrong_there >= " ~ sql.cast("right_there", "wide") ~ " * wrong_here" %}
SELECT place, grp, right_there / (right_there + wrong_there) AS baseline_confidence,
    right_here / (right_here + wrong_here) - right_there / (right_there + wrong_there) AS change,
{% for cell, up, down in [("a", "right_here", "right_there"), ("b", "wrong_here", "wrong_there"), ("c", "right_there", "right_here"), ("d", "wrong_there", "wrong_here")] %}
    CASE WHEN {{ higher }} THEN {{ up }} ELSE {{ down }} END AS {{ cell }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT r.place, r.grp, r.a AS right_here, r.b AS wrong_here,
        t.a{{ " - r.a" if baseline is none }} AS right_there, t.b{{ " - r.b" if baseline is none }} AS wrong_there
    FROM {{ cells }} AS r
    JOIN (
        SELECT place, {{ sql.cast("sum(a)", "bigint") }} AS a, {{ sql.cast("sum(b)", "bigint") }} AS b
        FROM {{ cells }} AS r{{ " WHERE grp = " ~ baseline | literal if baseline is not none }}
        GROUP BY place
    ) AS t ON t.place = r.place
    {% if baseline is not none %}
    WHERE r.grp <> {{ baseline | literal }}
    {% endif %}
) AS r
WHERE right_here + wrong_here > 0 AND right_there + wrong_there > 0
