{# The tested pairs as a recipient would see them: the few worth showing, and their places among recommendations. #}
{% from "audit/macros.sql" import recommendable %}
{% from "chance.sql" import with_p_values %}

-- name: listed
-- For each secret the pair that is nearest to showing, those that show, and those that it names.
-- In: tested, things, list_own, most (for each secret). Out: the columns of tested, item, partner, strength, n_showing.
SELECT * FROM (
    SELECT t.*, a.spelt AS item, b.spelt AS partner,
        row_number() OVER (
            PARTITION BY t.secret
            ORDER BY t.linked OR t.apart DESC, CASE WHEN t.linked OR t.apart THEN -t.beyond ELSE t.p_value END, t.n_both DESC, t.grp, a.spelt, b.spelt
        ) AS strength,
        count(CASE WHEN t.linked OR t.apart THEN 1 END) OVER (PARTITION BY t.secret) AS n_showing
    FROM {{ tested }} AS t JOIN {{ things }} AS a ON a.i = t.a JOIN {{ things }} AS b ON b.i = t.b
) AS t
WHERE strength = 1 OR strength <= {{ most }} AND (linked OR apart){{ " OR own" if list_own }}

-- name: shows_at
-- The fewest shared baskets at which a pair that does not show would have been linked, if any number would.
-- In: listed, figures. Out: secret, grp, a, b, shows_at.
WITH supposed AS (
    SELECT * FROM (
        SELECT secret, grp, a, b, threshold, chance, forced, free, floor(chance) + more AS n_both
        FROM (
            SELECT l.secret, l.grp, l.a, l.b, l.threshold, f.chance, f.forced, f.free,
                {{ sql.unnest(sql.series(1, sql.cast("40 + 8 * sqrt(f.chance)", "int"))) }} AS more
            FROM {{ listed }} AS l JOIN {{ figures }} AS f ON f.grp = l.grp AND f.a = l.a AND f.b = l.b AND f.figure = 0
            WHERE NOT (l.linked OR l.apart)
        ) AS s
    ) AS s
    WHERE n_both <= forced + free
), tested AS (
{{ with_p_values("supposed") }}
)
SELECT secret, grp, a, b, {{ sql.cast("min(n_both)", "bigint") }} AS shows_at FROM tested WHERE p_above <= threshold GROUP BY secret, grp, a, b

-- name: partners
-- What a recommender would choose from, for the things of the listed pairs: a category's `rivals` are the other
-- categories, and an item's the other items. It passes over rare ones.
-- In: listed, joint_counts, totals, things. Out: item (one key for grp, a and rivals), grp, a, rivals, partner, n_both, n_item, n_partner.
WITH shown AS (
    SELECT grp, a, b, n_baskets FROM {{ listed }} UNION SELECT grp, b, a, n_baskets FROM {{ listed }}
), asked AS (
    SELECT DISTINCT s.grp, s.a, b.level AS rivals, s.n_baskets FROM shown AS s JOIN {{ things }} AS b ON b.i = s.b WHERE b.level <> 'side'
)
SELECT j.a || ':' || q.rivals || ':' || j.grp AS item, j.grp, j.a, q.rivals, j.b AS partner, j.n_both, n_a.n AS n_item, n_b.n AS n_partner
FROM {{ joint_counts }} AS j
JOIN {{ things }} AS b ON b.i = j.b
JOIN asked AS q ON q.grp = j.grp AND q.a = j.a AND q.rivals = b.level
JOIN {{ totals }} AS n_a ON n_a.grp = j.grp AND n_a.i = j.a
JOIN {{ totals }} AS n_b ON n_b.grp = j.grp AND n_b.i = j.b
JOIN {{ things }} AS a ON a.i = j.a AND a.level <> 'side'
LEFT JOIN shown AS s ON s.grp = j.grp AND s.a = j.a AND s.b = j.b
WHERE s.a IS NOT NULL OR n_b.n >= {{ recommendable("q.n_baskets") }} AND b.unit <> j.a

-- name: view
-- `place` is the partner's among the item's recommendations, and `place_back` the item's among the partner's.
-- In: listed, things, ranked (partners), shows_at. Out: secret, item, partner, grp, own, n_showing, then the fields of audit.links.View.
WITH by_chance AS (
    SELECT l.secret, l.grp, l.a, l.b,
        1 + count(CASE WHEN r.partner <> l.b AND r.cosine > l.chance / sqrt({{ sql.cast("l.n_a", "double") }} * l.n_b) THEN 1 END) AS place
    FROM {{ listed }} AS l
    JOIN {{ things }} AS b ON b.i = l.b
    JOIN {{ ranked }} AS r ON r.grp = l.grp AND r.a = l.a AND r.rivals = b.level
    WHERE l.own OR l.strength <= {{ most_placed }}
    GROUP BY l.secret, l.grp, l.a, l.b
)
SELECT l.secret, l.item, l.partner, l.grp, l.own, l.n_showing, l.n_both, l.n_a, l.n_b, l.chance,
    {{ sql.cast("l.n_both", "double") }} * l.n_baskets / l.n_a / l.n_b AS lift, l.p_value, l.linked, l.apart, l.beyond_length,
    there.place, back.place AS place_back, c.place AS chance_place, s.shows_at
FROM {{ listed }} AS l
LEFT JOIN {{ ranked }} AS there ON there.grp = l.grp AND there.a = l.a AND there.partner = l.b
LEFT JOIN {{ ranked }} AS back ON back.grp = l.grp AND back.a = l.b AND back.partner = l.a
LEFT JOIN by_chance AS c ON c.secret = l.secret AND c.grp = l.grp AND c.a = l.a AND c.b = l.b
LEFT JOIN {{ shows_at }} AS s ON s.secret = l.secret AND s.grp = l.grp AND s.a = l.a AND s.b = l.b
ORDER BY l.secret, l.strength
