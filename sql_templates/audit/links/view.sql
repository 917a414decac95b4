-- The recipient's view of each listed pair. Its place among recommendations is that of the better direction.
-- In: listed, ranked (partners). Out: secret, item, partner, grp, own, near, then the fields of audit.links.View.
WITH direction AS (
    SELECT secret, grp, a, b, a AS from_item, b AS to_item, chance / sqrt({{ sql.cast("n_a", "double") }} * n_b) AS by_chance FROM {{ listed }}
    UNION ALL
    SELECT secret, grp, a, b, b, a, chance / sqrt({{ sql.cast("n_a", "double") }} * n_b) FROM {{ listed }}
), placed AS (
    SELECT d.secret, d.grp, d.a, d.b, min(CASE WHEN r.partner = d.to_item THEN r.place END) AS place,
        1 + count(CASE WHEN r.partner <> d.to_item AND r.cosine > d.by_chance THEN 1 END) AS chance_place
    FROM direction AS d JOIN {{ ranked }} AS r ON r.grp = d.grp AND r.a = d.from_item
    GROUP BY d.secret, d.grp, d.a, d.b, d.from_item
)
SELECT t.secret, t.item, t.partner, t.grp, t.own, t.near, t.n_both, t.n_a, t.n_b, t.chance,
    {{ sql.cast("t.n_both", "double") }} * t.n_baskets / t.n_a / t.n_b AS lift, t.p_value, t.p_value <= t.threshold AS linked, p.place, p.chance_place
FROM {{ listed }} AS t
LEFT JOIN (
    SELECT secret, grp, a, b, min(place) AS place, min(chance_place) AS chance_place FROM placed GROUP BY secret, grp, a, b
) AS p ON p.secret = t.secret AND p.grp = t.grp AND p.a = t.a AND p.b = t.b
ORDER BY t.secret, t.strength
