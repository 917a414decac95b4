-- A digest of what the baskets hold, whatever their ids.
-- In: lines, names. Out: digest.
{% from "audit/macros.sql" import named_lines %}
SELECT sum({{ sql.cast(sql.luck("digest"), "wide") }})
FROM (SELECT bit_xor({{ sql.luck("name") }}) AS digest FROM {{ named_lines(lines, names) }} AS l GROUP BY tid) AS b
