-- The secrets. The first n_left names are a rule's left side; with no n_left, every split counts.
-- In: rows. Out: id, secret, names, n_left, extra (how many more items give it away), own.
{% from "macros.sql" import item_key %}
SELECT id, secret, {{ sql.transform("names", "name", item_key("name", spelling)) }} AS names, n_left, extra, TRUE AS own
FROM ({{ sql.values({"id": "bigint", "secret": "text", "names": "texts", "n_left": "int", "extra": "int"}, rows) }}) AS s
