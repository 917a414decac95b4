-- The tested pairs worth showing: for each secret its strongest, those that are linked or `near` it, and those it names.
-- In: tested, names, list_own, near (times the threshold), at_most, most (for each secret). Out: the columns of tested, item, partner, near.
SELECT * FROM (
    SELECT t.*, a.name AS item, b.name AS partner,
        t.p_value <= greatest(t.threshold, least(t.threshold * {{ near }}, {{ at_most | literal }})) AS near,
        row_number() OVER (PARTITION BY t.secret ORDER BY t.p_value, t.n_both DESC, t.grp, a.name, b.name) AS strength
    FROM {{ tested }} AS t JOIN {{ names }} AS a ON a.item = t.a JOIN {{ names }} AS b ON b.item = t.b
) AS t
WHERE strength = 1 OR strength <= {{ most }} AND near{{ " OR own" if list_own }}
