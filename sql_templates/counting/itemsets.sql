{# Count given itemsets on bitmaps, and sort them by size. An itemset is a list of item ids in ascending order. #}
{% from "counting/macros.sql" import same_items %}

-- name: single_items
-- Items as itemsets.
-- In: items. Out: id, items, n, grp, n_baskets.
SELECT i AS id, {{ sql.list("i") }} AS items, n, grp, n_baskets FROM {{ items }} AS i

-- name: distinct_itemsets
-- Each itemset once, with an id. Comparing plain columns is faster than comparing lists.
-- In: itemsets(items), all of one size; columns (a name for each place). Out: id, items.
SELECT {{ sql.row_id() }} AS id, {{ sql.list(*columns) }} AS items
FROM (
    SELECT DISTINCT {% for column in columns %}{{ sql.at("items", loop.index) }} AS {{ column }}{{ ", " if not loop.last }}{% endfor %}

    FROM {{ itemsets }} AS s
) AS s

-- name: known_counts
-- The counts of those itemsets that were counted before.
-- In: itemsets(id, items), known(items, n), size. Out: id, n.
SELECT DISTINCT s.id, k.n FROM {{ itemsets }} AS s JOIN {{ known }} AS k ON {{ same_items("k", "s", size) }}

-- name: uncounted
-- The other itemsets.
-- In: itemsets(id, items), counts(id). Out: id, items.
SELECT id, items FROM {{ itemsets }} AS s WHERE id NOT IN (SELECT id FROM {{ counts }} AS c)

-- name: used
-- The items that some candidates name.
-- In: candidates, expressions (on their columns). Out: i.
SELECT {{ sql.unnest(sql.list(*expressions)) }} AS i FROM {{ candidates }} AS c

-- name: intersect
-- The baskets of each candidate: those of its base that also hold each of its extra items.
-- In: candidates(id, ...), base_covers, covers (of items), n_blocks, to_count, slice (of the blocks);
-- base and extras, which are expressions on the candidates. Out: id, block, bits.
{# One dense key lets DuckDB index an array instead of hashing, and stops it from pairing whole blocks. #}
{% macro slot(block, item) %}{{ sql.cast(item, "bigint") }} * {{ n_blocks or 2147483648 }} + {{ block }}{% endmacro %}
{% macro sliced(table) -%}
{% if slice[1] > 1 -%}
{% set run = n_blocks // slice[1] + 1 %}
(SELECT * FROM {{ table }} AS w WHERE block >= {{ slice[0] * run }} AND block < {{ (slice[0] + 1) * run }})
{%- else -%}
{{ table }}
{%- endif %}
{%- endmacro %}
{% set bits %}b.bits{% for extra in extras %} & e{{ loop.index }}.bits{% endfor %}{% endset %}
{% if not to_count %}
{# Inside the join, the test for empty words would undo that. #}
SELECT * FROM (
{% endif %}
SELECT c.id, b.block, {{ bits }} AS bits
FROM (
    SELECT id, {{ base }} AS base{% for extra in extras %}, {{ extra }} AS i{{ loop.index }}{% endfor %}

    FROM {{ candidates }} AS c
) AS c
JOIN {{ sliced(base_covers) }} AS b ON b.id = c.base
{% for extra in extras %}
JOIN (
    SELECT {{ slot("block", "id") }} AS slot, bits FROM {{ sliced(covers) }} AS w
    WHERE id IN (SELECT {{ extra }} FROM {{ candidates }} AS c)
) AS e{{ loop.index }} ON e{{ loop.index }}.slot = {{ slot("b.block", "c.i" ~ loop.index) }}
{% endfor %}
{% if not to_count %}
{{ sql.fence() }}) AS met WHERE bits <> 0
{% endif %}

-- name: count
-- How many baskets each bitmap holds. An empty one may have no row.
-- In: covers(id, block, bits). Out: id, n.
SELECT id, {{ sql.cast("sum(" ~ sql.bit_count("bits") ~ ")", "bigint") }} AS n
FROM {{ covers }} AS c
GROUP BY id

-- name: total
-- Add up the counts of slices.
-- In: counts(id, n). Out: id, n.
SELECT id, {{ sql.cast("sum(n)", "bigint") }} AS n FROM {{ counts }} AS c GROUP BY id

-- name: counted_itemsets
-- Itemsets with their counts and their group. One that is in no basket counts 0.
-- In: itemsets(id, items), counts(id, n), items. Out: id, items, n, grp, n_baskets.
SELECT s.id, s.items, coalesce(c.n, 0) AS n, i.grp, i.n_baskets
FROM {{ itemsets }} AS s
JOIN {{ items }} AS i ON i.i = {{ sql.at("s.items", 1) }}
LEFT JOIN {{ counts }} AS c ON c.id = s.id

-- name: largest
-- The size of the largest itemset.
-- In: itemsets(items). Out: that size, or 1 if there is none.
SELECT coalesce(max({{ sql.size("items") }}), 1) FROM {{ itemsets }} AS s

-- name: of_size
-- The itemsets of one size.
-- In: tables(items, ...). Out: items{{ ", n, grp, n_baskets" if counted }}.
{% for table in tables %}
SELECT items{{ ", n, grp, n_baskets" if counted }} FROM {{ table }} AS s WHERE {{ sql.size("items") }} = {{ size }}{{ " UNION ALL" if not loop.last }}
{% endfor %}

-- name: by_size
-- The itemsets of one size.
-- In: itemsets(items, ...), size. Out: the same columns.
SELECT * FROM {{ itemsets }} AS s WHERE {{ sql.size("items") }} = {{ size }}

-- name: subsets
-- Each itemset with one item taken out, for every item.
-- In: itemsets(items). Out: whole, item, items.
SELECT whole, item, {{ sql.filter("whole", "other", "other <> item") }} AS items
FROM (SELECT items AS whole, {{ sql.unnest("items") }} AS item FROM {{ itemsets }} AS s) AS s

-- name: sides
-- Give itemsets ids, so that rules can refer to them by number.
-- In: itemsets(items, n, grp, n_baskets). Out: id, and the same.
SELECT {{ sql.small_id() }} AS id, items, n, grp, n_baskets FROM {{ itemsets }} AS s
