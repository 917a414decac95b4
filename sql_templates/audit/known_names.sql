-- Every name that a secret may use: the data's items, the catalogue's, and the categories that have items.
-- In: names, spelling[, catalogue][, members]. Out: name.
{% from "macros.sql" import item_name %}
SELECT name FROM {{ names }} AS n
{% if catalogue %}
UNION ALL SELECT {{ item_name(catalogue.key.name | ident, spelling) }} FROM {{ catalogue.table }} AS c
{% endif %}
{% if members %}
UNION ALL SELECT category FROM {{ members }} AS m
{% endif %}
