-- The named items, and their companions if there are any.
-- In: names, wanted (a list of names), spelling[, companions(i)]. Out: the columns of names.
{% from "macros.sql" import item_key %}
SELECT * FROM {{ names }}
WHERE {{ item_key("name", spelling) }} IN ({% for name in wanted %}{{ item_key(name | literal, spelling) }}{{ ", " if not loop.last }}{% endfor %})
{% if companions %}
    OR i IN (SELECT i FROM {{ companions }} AS c)
{% endif %}
