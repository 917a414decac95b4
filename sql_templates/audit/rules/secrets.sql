-- The secrets, once for each slice. The first n_left names are a rule's left side; with no n_left, every split counts.
-- In: rows, sizes, own (whether to list a secret that is not exposed).
-- Out: id, grp, secret, names, n_left, extra (how many more items give it away), own.
{% from "macros.sql" import item_key %}
SELECT {{ sql.row_id() }} AS id, z.grp, secret, {{ sql.transform("names", "name", item_key("name", spelling)) }} AS names,
    n_left, extra, {{ own | literal }} AS own
FROM ({{ sql.values({"secret": "text", "names": "texts", "n_left": "int", "extra": "int"}, rows) }}) AS s
CROSS JOIN {{ sizes }} AS z
