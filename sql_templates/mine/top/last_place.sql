-- The score to beat: the worst in a result of the best few, over the groups that are full.
-- In: result, measure (its column), top, grouped. Out: that score, the full groups.
SELECT min(score), count(*)
FROM (
    SELECT min({{ measure | ident }}) AS score FROM {{ result }} AS r
    {% if grouped %}
    GROUP BY {{ "group" | ident }}
    {% endif %}
    HAVING count(*) = {{ top }}
) AS g
