-- The itemsets that removals can reach, leaving out those with a secret item or itemset.
-- In: reach, hidden(items). Out: items.
{% from "macros.sql" import contains_any %}
SELECT items FROM {{ reach }} AS r WHERE reach > 0 AND NOT {{ contains_any("r.items", hidden) }}
