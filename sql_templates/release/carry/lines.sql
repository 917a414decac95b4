-- The release's lines with their values, repeats and all.
-- In: rows, outgoing(t, i), incoming, fields. Out: t, i, the fields.
{% set columns %}t, i{% for field in fields %}, {{ field }}{% endfor %}{% endset %}
SELECT {{ columns }} FROM {{ rows }} AS r
WHERE i IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {{ outgoing }} AS o WHERE o.t = r.t AND o.i = r.i)
UNION ALL
SELECT {{ columns }} FROM {{ incoming }} AS n
