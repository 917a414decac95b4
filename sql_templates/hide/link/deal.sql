{# Deal the parcels into random baskets. The inputs are those that cut.sql leaves, and none says where a parcel was. #}

{% macro each(fields, prefix="") %}{% for field in fields %}, {{ prefix }}{{ field }}{% endfor %}{% endmacro %}

-- name: cells
-- A cell is the parcels of one unit, pool and kind, with the seats that they can take.
-- In: parcels, seats[, ties]. Out: unit, pool, kind, n_parcels, n_seats (with other lines), n_vacant.
WITH pool AS (
    SELECT pool, count(CASE WHEN vacancy < 0 THEN 1 END) AS n_seats, count(CASE WHEN vacancy >= 0 THEN 1 END) AS n_vacant
    FROM {{ seats }} AS s GROUP BY pool
{% if ties %}
), tied AS (
    SELECT k.unit, s.pool, k.kind, count(*) AS n FROM {{ ties }} AS k JOIN {{ seats }} AS s ON s.t = k.t GROUP BY k.unit, s.pool, k.kind
{% endif %}
)
SELECT c.unit, c.pool, c.kind, c.n_parcels,
    {{ "CASE WHEN c.kind = 0 THEN p.n_seats - coalesce(every.n, 0) ELSE own.n END" if ties else "p.n_seats" }} AS n_seats,
    CASE WHEN c.kind = 0 THEN p.n_vacant ELSE 0 END AS n_vacant
FROM (SELECT unit, pool, kind, max(parcel) + 1 AS n_parcels FROM {{ parcels }} AS p GROUP BY unit, pool, kind) AS c
JOIN pool AS p ON p.pool = c.pool
{% if ties %}
LEFT JOIN tied AS own ON own.unit = c.unit AND own.pool = c.pool AND own.kind = c.kind
LEFT JOIN (SELECT unit, pool, sum(n) AS n FROM tied GROUP BY unit, pool) AS every ON every.unit = c.unit AND every.pool = c.pool
{% endif %}

-- name: vacant_cells
-- In: cells. Out: pool, n_vacant, unit, n_parcels, n_seats, where there are vacant baskets to fill.
SELECT pool, n_vacant, unit, n_parcels, {{ sql.cast("n_seats", "bigint") }} FROM {{ cells }} AS c WHERE n_vacant > 0 ORDER BY pool, unit

-- name: places
-- A cell's parcels are shuffled. The first `n_own` each start a vacant basket, from `first` on. The rest take the
-- luckiest of the baskets that hold something by then, one each. Only the luckiest need sorting, so all but a few
-- more than are wanted are dropped first: eight standard deviations more.
-- In: cells, seats, shares (unit, pool, first, n_own), salts (unit, salt)[, ties]. Out: unit, pool, kind, parcel, t.
WITH cell AS (
    SELECT c.unit, c.pool, c.kind, c.n_parcels, c.n_seats, d.salt, coalesce(s.first, 0) AS first, coalesce(s.n_own, 0) AS n_own
    FROM {{ cells }} AS c
    JOIN ({{ sql.values({"unit": "int", "salt": "bigint"}, salts) }}) AS d ON d.unit = c.unit
    LEFT JOIN {{ shares }} AS s ON s.unit = c.unit AND s.pool = c.pool AND c.kind = 0
), shuffled AS (
    SELECT unit, pool, kind, parcel, row_number() OVER (PARTITION BY unit, pool, kind ORDER BY {{ sql.luck("salt", "pool", "parcel") }}) - 1 AS turn
    FROM (SELECT *, {{ sql.unnest(sql.series(0, "n_parcels - 1")) }} AS parcel FROM cell) AS p
), offered AS (
    SELECT c.unit, c.pool, c.kind, c.n_own, s.t, {{ sql.luck("c.salt", "s.key") }} AS luck
    FROM {{ seats }} AS s
    JOIN (
        SELECT *, 9.3e18 * (n_parcels - n_own + 8 * sqrt(n_parcels - n_own) + 40) / greatest(1, n_seats + first) AS cutoff FROM cell
    ) AS c ON c.pool = s.pool
{% if ties %}
    LEFT JOIN {{ ties }} AS k ON k.unit = c.unit AND k.t = s.t
{% endif %}
    WHERE s.vacancy < c.first AND {{ sql.luck("c.salt", "s.key") }} < c.cutoff{{ " AND coalesce(k.kind, 0) = c.kind" if ties }}
), taken AS (
    SELECT unit, pool, kind, t, n_own + row_number() OVER (PARTITION BY unit, pool, kind ORDER BY luck) - 1 AS turn FROM offered
    UNION ALL
    SELECT c.unit, c.pool, c.kind, s.t, s.vacancy - c.first
    FROM cell AS c JOIN {{ seats }} AS s ON s.pool = c.pool AND s.vacancy >= c.first AND s.vacancy < c.first + c.n_own
    WHERE s.vacancy >= 0
)
SELECT p.unit, p.pool, p.kind, p.parcel, s.t
FROM shuffled AS p JOIN taken AS s ON s.unit = p.unit AND s.pool = p.pool AND s.kind = p.kind AND s.turn = p.turn

-- name: rows
-- In: parcels, places, of_line (fields). Out: t, i, of_line.
SELECT s.t, p.i{{ each(of_line, "p.") }}
FROM {{ parcels }} AS p JOIN {{ places }} AS s ON s.unit = p.unit AND s.pool = p.pool AND s.kind = p.kind AND s.parcel = p.parcel

-- name: donors
-- A vacant basket takes the columns of a random basket of its pool that has other lines, if there is one.
-- In: seats, salt. Out: t, donor0.
WITH donor AS (
    SELECT t, pool, row_number() OVER (PARTITION BY pool ORDER BY key) - 1 AS turn FROM {{ seats }} AS s WHERE vacancy < 0
)
SELECT v.t, d.t AS donor0
FROM {{ seats }} AS v
JOIN (SELECT pool, count(*) AS n FROM donor GROUP BY pool) AS p ON p.pool = v.pool
JOIN donor AS d ON d.pool = v.pool AND d.turn = {{ sql.luck(salt, "v.key") }} % p.n
WHERE v.vacancy >= 0

-- name: basket_values
-- In: baskets (with other lines), of_basket (fields)[, donors]. Out: t, of_basket.
SELECT t{{ each(of_basket) }} FROM {{ baskets }} AS b
{% if donors %}
UNION ALL
SELECT d.t{{ each(of_basket, "b.") }} FROM {{ donors }} AS d JOIN {{ baskets }} AS b ON b.t = d.donor0
{% endif %}

-- name: moves
-- For the change script alone, which edits the source: where each parcel came from.
-- In: origins, places, parcels. Out: origin, t, i.
SELECT DISTINCT o.t AS origin, s.t, p.i
FROM {{ parcels }} AS p
JOIN {{ places }} AS s ON s.unit = p.unit AND s.pool = p.pool AND s.kind = p.kind AND s.parcel = p.parcel
JOIN {{ origins }} AS o ON o.unit = p.unit AND o.pool = p.pool AND o.kind = p.kind AND o.parcel = p.parcel

-- name: script_donors
-- In: donors. Out: the same, as release/invented.sql takes them.
SELECT t, donor0, donor0 AS donor1, donor0 AS donor2 FROM {{ donors }} AS d
