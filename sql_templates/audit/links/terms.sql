-- The pairs of names that must not be linked. With no b, a is paired with every other item. A pair that is not
-- `checked` is among those already, and is named only to be listed.
-- In: rows, spelling. Out: secret, a, b, checked.
{% from "macros.sql" import item_key %}
SELECT secret, {{ item_key("a", spelling) }} AS a, {{ item_key("b", spelling) }} AS b, checked
FROM ({{ sql.values({"secret": "text", "a": "text", "b": "text", "checked": "boolean"}, rows) }}) AS t
