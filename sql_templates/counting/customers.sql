{# How many different customers have a basket that holds both sides of a rule. For X <=> not Y, that is a basket with X
   and without Y. The baskets come from the bitmaps, once for all the rules that share them. #}
{% from "macros.sql" import together, trimmed, where_slice %}
-- name: owners
-- Each basket's customer, as a number. One line is enough to name them, and a basket that names none is its own.
-- In: source(tid[, grp], column), baskets, grouped, missing (words for no value). Out: t, customer.
WITH named AS (
    SELECT tid{{ ", grp" if grouped }}, min(CASE WHEN NOT array_contains({{ missing | literal }}, lower(name)) THEN name END) AS name
    FROM (
        SELECT *, {{ trimmed("stored") }} AS name
        FROM (SELECT DISTINCT tid{{ ", grp" if grouped }}, {{ column }} AS stored FROM {{ source }} AS s) AS s
    ) AS s
    GROUP BY tid{{ ", grp" if grouped }}
), owned AS (
    SELECT b.t, n.name FROM {{ baskets }} AS b JOIN named AS n ON n.tid = b.tid{{ " AND n.grp = b.grp" if grouped }}
)
SELECT o.t, coalesce(f.t, o.t) AS customer
FROM owned AS o LEFT JOIN (SELECT name, min(t) AS t FROM owned GROUP BY name) AS f ON f.name = o.name

-- name: rules
-- What a basket of each rule holds, and the side that it lacks, or -1.
-- In: rules(x, y[, negative], ...), sides(id, items), negative. Out: the columns of rules, held, lacks.
{% set negated = "r.negative" if negative else "FALSE" %}
SELECT r.*, CASE WHEN {{ negated }} THEN x.items WHEN y.id IS NOT NULL THEN {{ together("x.items", "y.items") }} END AS held,
    CASE WHEN {{ negated }} THEN coalesce(r.y, -1) ELSE -1 END AS lacks
FROM {{ rules }} AS r
JOIN {{ sides }} AS x ON x.id = r.x
LEFT JOIN {{ sides }} AS y ON y.id = r.y

-- name: itemsets
-- The different sets of baskets that the rules rest on.
-- In: rules(held, lacks). Out: id, items, lacks.
SELECT {{ sql.row_id() }} AS id, held AS items, lacks
FROM (SELECT DISTINCT held, lacks FROM {{ rules }} AS r WHERE held IS NOT NULL) AS r

-- name: lacking
-- The sides that must be absent.
-- In: sides, itemsets(lacks). Out: id, items.
SELECT id, items FROM {{ sides }} AS s WHERE id IN (SELECT lacks FROM {{ itemsets }} AS i)

-- name: without
-- Take out the baskets that hold such a side.
-- In: covers (of itemsets), itemsets, lacking (covers of sides). Out: id, block, bits.
SELECT c.id, c.block, c.bits & ~coalesce(l.bits, {{ sql.no_bits() }}) AS bits
FROM {{ covers }} AS c
JOIN {{ itemsets }} AS i ON i.id = c.id
LEFT JOIN {{ lacking }} AS l ON l.id = i.lacks AND l.block = c.block

-- name: size
-- How many baskets there are to look up.
-- In: covers. Out: the count.
SELECT coalesce(sum({{ sql.bit_count("bits") }}), 0) FROM {{ covers }} AS c

-- name: slice
-- As many of the bitmaps as one aggregation can take.
-- In: covers, slice. Out: id, block, bits.
SELECT * FROM {{ covers }} AS c {{ where_slice("id", slice) }}

-- name: counts
-- Count each itemset's customers.
-- In: holders(t, i = the itemset's id), owners. Out: id, n_customers.
SELECT h.i AS id, count(DISTINCT o.customer) AS n_customers
-- Every row finds its match. LEFT keeps the planner from hashing the holders, which are by far the most.
FROM {{ holders }} AS h LEFT JOIN {{ owners }} AS o ON o.t = h.t
GROUP BY h.i

-- name: counted
-- The rules that have enough customers.
-- In: rules(held, lacks, ...), itemsets, counts, least. Out: the rules' first columns, n_customers.
SELECT r.* EXCEPT (held, lacks), coalesce(c.n_customers, 0) AS n_customers
FROM {{ rules }} AS r
LEFT JOIN {{ itemsets }} AS i ON i.items = r.held AND i.lacks = r.lacks
LEFT JOIN {{ counts }} AS c ON c.id = i.id
WHERE coalesce(c.n_customers, 0) >= {{ least }}
