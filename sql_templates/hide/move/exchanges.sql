-- Pair each waiting basket with a random one of its cell. A unit draws a number, and the seats that add up to it
-- are partners. So the pairs never overlap, every basket is as likely, and only the waiting ones are looked at.
-- In: waiting(unit, t, attempt), seats, salt. Out: exchange, unit, t, other; a row for each side.
WITH pair AS (
    SELECT w.unit, a.t, b.t AS other, {{ sql.luck(salt, "w.unit", "least(a.t, b.t)", "greatest(a.t, b.t)") }} AS exchange
    FROM {{ waiting }} AS w
    JOIN {{ seats }} AS a ON a.t = w.t
    JOIN {{ seats }} AS b ON b.cell = a.cell
        AND b.seat = ({{ sql.luck(salt, "w.unit", "w.attempt", "a.cell") }} % a.size + a.size - a.seat) % a.size
)
SELECT exchange, unit, t, other FROM pair UNION SELECT exchange, unit, other, t FROM pair
