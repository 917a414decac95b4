-- Each root with each word that might hold a partner. Its baskets will be summed in chunks, so that the counts
-- fit their lanes; a bucket that meets the need meets its part of it in some chunk.
-- In: meeting, layout, buckets. Out: id, root, grp, words, word, own (the buckets of the root's items), chunks, part.
{% from "macros.sql" import with_ids %}
{% from "counting/partners.sql" import might_join %}
{% from "counting/sketch/contents.sql" import contents %}
{% set places = range(1, 1 if meeting.roots.absent else meeting.roots.size + 1) %}
{% set chunks = "(" ~ sql.div("r.n", layout.chunk) ~ " + 1)" %}
{% call with_ids() %}
SELECT r.id AS root, r.grp, b.words, b.word,
    {{ sql.cast(0, "bigint") }}{% for k in places %} | CASE WHEN own{{ k }}.word = b.word THEN own{{ k }}.mask ELSE 0 END{% endfor %} AS own,
    {{ sql.cast(chunks, "int") }} AS chunks, {{ sql.div("r.need + " ~ chunks ~ " - 1", chunks) }} AS part
FROM {{ meeting.roots.table }} AS r
{% for k in places %}
LEFT JOIN {{ buckets }} AS own{{ k }} ON own{{ k }}.i = {{ sql.at("r.items", k) }}
{% endfor %}
JOIN {{ contents(buckets, "word") }} AS b ON b.grp = r.grp
WHERE {{ might_join(meeting.partners) }}
{% endcall %}
