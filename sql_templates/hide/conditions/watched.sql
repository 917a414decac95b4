-- The itemsets whose splits may expose a secret. For a secret rule, only that one split does.
-- In: secrets(items), wider (tables of items), rules(x, y). Out: items, every_split.
{% from "macros.sql" import together %}
SELECT items, TRUE AS every_split FROM {{ secrets }}
{% for table in wider %}
UNION SELECT items, TRUE FROM {{ table }} AS w
{% endfor %}
UNION SELECT {{ together("x", "y") }}, FALSE FROM {{ rules }}
