{# Recognise a table of attributes, for the hiders that insert baskets or change values. #}

-- name: named
-- The items named column=value whose column could be in most baskets. A lone value that some baskets lack is a flag.
-- In: items. Out: i, attribute (the column's smallest i), gaps (the baskets with no value, if none holds two).
SELECT i, attribute, {{ sql.cast("n_baskets - n_lines", "bigint") }} AS gaps
FROM (
    SELECT i, n_baskets, min(i) OVER same AS attribute, sum(n) OVER same AS n_lines, count(*) OVER same AS n_values
    FROM {{ items }} AS i
    WHERE instr(name, '=') > 1
    WINDOW same AS (PARTITION BY substr(name, 1, instr(name, '=')))
) AS named
WHERE 2 * n_lines > n_baskets AND (n_values > 1 OR n_lines = n_baskets)

-- name: single
-- The values of the columns that no basket holds twice, which is when the values' bitmaps do not overlap.
-- In: named(i, attribute, gaps), covers. Out: i, attribute, gaps.
SELECT i, attribute, gaps FROM {{ named }} AS v
WHERE attribute NOT IN (
    SELECT v.attribute
    FROM {{ named }} AS v JOIN {{ covers }} AS c ON c.id = v.i
    GROUP BY v.attribute, c.block
    HAVING sum({{ sql.bit_count("c.bits") }}) > {{ sql.bit_count("bit_or(c.bits)") }}
)
