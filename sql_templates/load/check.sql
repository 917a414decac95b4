{# Look in what was read for signs that it does not mean what the user may think. #}

-- name: some_baskets
-- Whole baskets from all over the data, and a fair share of the lines that have no tid.
-- In: lines, limit. Out: tid, item, both as text.
SELECT CAST(tid AS VARCHAR) AS tid, CAST(item AS VARCHAR) AS item
FROM {{ lines }} AS lines
ORDER BY CASE WHEN lines.tid IS NULL THEN hash(-{{ sql.row_id() }}) ELSE hash(lines.tid) END
LIMIT {{ limit }}

-- name: spanning_keys
-- Count the basket ids that occur with more than one value of another column, such as the shop.
-- In: table, key, scope. Out: spanning (the keys seen with more than one value of the scope), total.
SELECT count(*) FILTER (spans) AS spanning, count(*) AS total
FROM (
    SELECT min({{ scope | ident }}) < max({{ scope | ident }}) AS spans
    FROM {{ table }} AS source
    WHERE {{ key | ident }} IS NOT NULL
    GROUP BY {{ key | ident }}
)

-- name: repeated_key
-- Whether any key has two rows.
-- In: table, key. Out: one row if so.
SELECT 1 FROM {{ table }} AS source
WHERE {{ key[0] | ident }} IS NOT NULL
GROUP BY {{ key | map("ident") | join(", ") }}
HAVING count(*) > 1
LIMIT 1

-- name: negative
-- Count the lines whose quantity is below zero. As text, that shows by its sign alone.
-- In: table, column, is_text. Out: n.
SELECT count(*) AS n FROM {{ table }} AS source
{% if is_text %}
WHERE ({{ column | ident }} < '0' OR {{ column | ident }} > ':' OR suffix({{ column | ident }}, '-'))
    AND regexp_matches(CAST({{ column | ident }} AS VARCHAR), {{ "^[^\\pL\\d]*[-\u2212(][^\\pL1-9]*[1-9]|[1-9][\\d.,]*-$" | literal }})
{% else %}
WHERE TRY_CAST({{ column | ident }} AS DOUBLE) < 0
{% endif %}

-- name: rounded
-- A basket id and an item that look like 5.01231E+12, if there are any. One row.
-- In: lines, limit (the most lines to look at; None for all). Out: tid, item.
SELECT {% for name in ("tid", "item") %}min({{ name }}) FILTER (regexp_full_match(trim({{ name }}), '\d([.,]\d+)?[eE]\+\d\d')){{ ", " if not loop.last }}{% endfor %}

FROM (SELECT CAST(tid AS VARCHAR) AS tid, CAST(item AS VARCHAR) AS item FROM {{ lines }} AS lines{{ " LIMIT %d" % limit if limit }})
WHERE contains(tid, '+') OR contains(item, '+')
