-- Each root with each word of the signatures that might hold a partner, and how its baskets are cut into chunks.
-- In: roots, buckets, partners, layout, own_items (how many items a root has in each of its baskets).
-- Out: id, root, grp, words, word, own (the buckets of those items), chunks, part (of the need, for each chunk).
{% from "macros.sql" import with_ids %}
{% from "counting/pairs/partners.sql" import might_join %}
{% from "counting/sketch/contents.sql" import contents %}
{% set places = range(1, own_items + 1) %}
{% set chunks = "(" ~ sql.div("r.n", layout.chunk) ~ " + 1)" %}
{% call with_ids() %}
SELECT r.id AS root, r.grp, b.words, b.word,
    {{ sql.cast(0, "bigint") }}{% for k in places %} | CASE WHEN own{{ k }}.word = b.word THEN own{{ k }}.mask ELSE 0 END{% endfor %} AS own,
    {{ sql.cast(chunks, "int") }} AS chunks, {{ sql.div("r.need + " ~ chunks ~ " - 1", chunks) }} AS part
FROM {{ roots }} AS r
{% for k in places %}
LEFT JOIN {{ buckets }} AS own{{ k }} ON own{{ k }}.i = {{ sql.at("r.items", k) }}
{% endfor %}
JOIN {{ contents(buckets, "word") }} AS b ON b.grp = r.grp
WHERE {{ might_join(partners) }}
{% endcall %}
