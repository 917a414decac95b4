{# Turn rows into lines of (tid, item): from a long table, from a list in each row, from a wide table or from a matrix. #}
{% from "macros.sql" import trimmed %}
{% from "load/macros.sql" import cells, rest, stored, tid %}

-- name: long
-- The lines of a long table.
-- In: table, key, item, by, carried. Out: tid, item[, grp], c0, ...
SELECT {{ tid(key) }} AS tid, {{ stored(item.name | ident, item.kind) }} AS item{{ rest(by, carried) }}
FROM {{ table }} AS source

-- name: stripped
-- Remove whatever matches a pattern from each value of a column.
-- In: table, column, pattern. Out: the same columns.
SELECT * REPLACE (regexp_replace(trim(CAST({{ column | ident }} AS VARCHAR)), {{ pattern | literal }}, '', 'g') AS {{ column | ident }})
FROM {{ table }} AS source

-- name: fields
-- The first record of each list, spread out, so that its fields can be described as columns.
-- In: table, column. Out: a column for each field.
SELECT unnest({{ column | ident }}[1]) FROM {{ table }} AS source

-- name: lists
-- Each row's items as a list: from a list, from a list written as text, or from a column for each place.
-- In: table, key, columns, by, carried; kind and field (of a list's elements); separator, brackets and quoted (patterns).
-- Out: tid[, grp], c0, ..., items.
{% set column = columns[0].name | ident %}
SELECT {{ tid(key) }} AS tid{{ rest(by, carried) }},
{% if field %}
    list_transform({{ column }}, lambda e: struct_extract(e, {{ field | literal }}))
{% elif kind %}
    {{ column }}
{% elif brackets %}
    {% set inside = "regexp_replace(trim(%s), %s, '\\1\\2')" % (column, ("^" ~ brackets ~ "$") | literal) %}
    {# NumPy wraps each element, as in np.str_('tea'). An element is quoted, or runs to the separator. #}
    {% set inside = "regexp_replace(%s, %s, '\\1', 'g')" % (inside, ("np\\.\\w+\\((%s|[^)]*)\\)" % quoted) | literal) %}
    {% set element = "\\s*(%s|[^%s]+)" % (quoted, (separator.strip() or separator) | replace("\\", "\\\\")) %}
    -- A list without quotes or inner brackets needs no patterns.
    CASE WHEN regexp_full_match({{ column }}, '[\[{(][^''"(]*[\]})]') THEN string_split({{ column }}[2:-2], {{ (separator.strip() or separator) | literal }})
    ELSE list_transform(
        regexp_extract_all({{ inside }}, {{ element | literal }}, 1),
        lambda e: CASE WHEN regexp_full_match(e, {{ quoted | literal }})
            THEN regexp_replace(e[2:-2], {{ "\\\\(['\"\\\\])" | literal }}, '\1', 'g') ELSE e END
    ) END
{% elif separator %}
    string_split(CAST({{ column }} AS VARCHAR), {{ separator | literal }})
{% else %}
    {{ cells(columns) }}
{% endif %}
    AS items
FROM {{ table }} AS source

-- name: padding
-- The words that only ever fill up rows of one length. A number must also repeat in a row, since 0 may be an item.
-- In: lists(items), words. Out: word.
WITH lengths AS (SELECT min(len(items)) = max(len(items)) AND min(len(items)) > 1 AS even FROM {{ lists }})
SELECT word
FROM (
    SELECT word, items[list_position(items, word):] AS tail
    FROM (SELECT list_transform(items, lambda e: trim(CAST(e AS VARCHAR))) AS items FROM {{ lists }} WHERE (FROM lengths)),
        unnest({{ words | literal }}) AS suspects (word)
    WHERE word IN items
)
GROUP BY word
HAVING bool_and(list_distinct(tail) = [word]) AND (TRY_CAST(word AS INTEGER) IS NULL OR max(len(tail)) > 1)

-- name: baskets
-- A line for each item of a list, and one with no item for an empty list.
-- In: lists(tid, ..., items), kind (of the elements), padding (words that are no items). Out: tid, item, the rest.
WITH filled AS (
    SELECT * REPLACE (
        list_filter(items, lambda e: {{ "e IS NOT NULL" if kind != "other" else "CAST(e AS VARCHAR) <> ''" }}
{% if padding %}
            AND trim(CAST(e AS VARCHAR)) NOT IN {{ padding | literal }}
{% endif %}
        ) AS items
    )
    FROM {{ lists }}
), spread AS (
    SELECT tid, unnest(CASE WHEN len(items) > 0 THEN items ELSE [NULL] END) AS item, * EXCLUDE (tid) FROM filled
)
SELECT * EXCLUDE (items) REPLACE ({{ stored("item", kind) }} AS item) FROM spread

-- name: spark_lists
-- A line for each element of a list column, on Spark. An empty list keeps its basket.
-- In: table, item. Out: the same columns[, tid].
SELECT * EXCEPT ({{ item | ident }}), explode_outer({{ item | ident }}) AS {{ item | ident }}
FROM (SELECT *{{ ", " ~ sql.row_id() ~ " AS tid" if numbered }} FROM {{ table }}) AS source

-- name: margin
-- The rows of totals in a pivot table, or else its other rows.
-- In: table, key, total (the pattern of their key), wanted (true for the totals). Out: the same columns.
SELECT * FROM {{ table }} AS source
WHERE coalesce(regexp_full_match(regexp_replace(lower(CAST({{ key[0] | ident }} AS VARCHAR)), '[ :]', '', 'g'), {{ total | literal }}), false) = {{ wanted | literal }}

-- name: wide_values
-- The distinct cells of each column of a wide table, and whether each would mean "present" as a flag or a quantity.
-- In: table, columns, absent (words). Out: place (of the column, from 1), cell, value (trimmed), n (its rows), present.
WITH seen AS (
    SELECT place, cell, count(*) AS n
    FROM (
        SELECT unnest(range(1, {{ columns | length + 1 }})) AS place, unnest({{ cells(columns) }}) AS cell
        FROM {{ table }} AS source
    )
    GROUP BY place, cell
)
SELECT place, cell, {{ trimmed("cell") }} AS value, n,
    lower(value) NOT IN {{ absent | literal }} AND coalesce(TRY_CAST(replace(value, ',', '.') AS DOUBLE) > 0, true) AS present
FROM seen
WHERE value <> '?'

-- name: wide_kinds
-- What the columns of a wide table hold, beyond plain flags. All of a column decides. One row.
-- In: values (from wide_values), table, flags (0, 1, NA and the like), pairs (such as yes and no).
-- Out: places (of the columns with other values), odd (the first such value), worded, numeric and counted (all are so),
-- mostly_counted.
WITH columns AS (
    SELECT place, list(DISTINCT lower(value)) FILTER (unflagged) AS odds, first(value ORDER BY TRY_CAST(value AS DOUBLE) NULLS FIRST, value) FILTER (unflagged) AS odd,
        bool_and(NOT unflagged OR TRY_CAST(replace(value, ',', '.') AS DOUBLE) IS NOT NULL) AS numeric,
        1 - coalesce(sum(n) FILTER (present), 0) / (SELECT count(*) FROM {{ table }}) AS absent
    FROM (SELECT *, lower(value) NOT IN {{ flags | literal }} AS unflagged FROM {{ values }})
    GROUP BY place
    HAVING bool_or(unflagged)
)
SELECT list(place ORDER BY numeric, absent, place) AS places, first(odd ORDER BY numeric, absent, place) AS odd,
    bool_and({% for pair in pairs %}list_has_all({{ pair | literal }}, odds){{ " OR " if not loop.last }}{% endfor %}) AS worded,
    bool_and(numeric) AS all_numeric,
    -- Quantities are often nil, unlike ages or classes. A single such column among flags may well be an attribute.
    bool_and(numeric) AND (count(*) > 1 AND count(*) FILTER (absent = 0) * 5 <= count(*) OR min(absent) > 0.5) AS counted,
    count(*) FILTER (numeric AND absent > 0.5) > greatest(count(*) / 2, 1) AS mostly_counted
FROM columns

-- name: wide
-- A line per item of a wide table, and one with no item for each empty basket.
-- In: table, key, columns, by, carried, values (from wide_values), attributes (the places that give column=value).
-- Out: tid, item[, grp], c0, ...
WITH meanings AS MATERIALIZED (
    SELECT place, cell, rtrim({{ columns | map(attribute="name") | list | literal }}[place]) AS name,
        CASE WHEN place IN CAST({{ (attributes or []) | literal }} AS BIGINT[]) THEN name || '=' || value WHEN present THEN name END AS item
    FROM {{ values }}
), listed AS MATERIALIZED (
    SELECT {{ tid(key) }} AS tid{{ rest(by, carried) }}, {{ sql.row_id() }} AS row, {{ cells(columns) }} AS cells FROM {{ table }} AS source
), held AS MATERIALIZED (
    SELECT c.* EXCLUDE (place, cell), m.item
    FROM (
        SELECT * EXCLUDE (cells), unnest(range(1, {{ columns | length + 1 }})) AS place, unnest(cells) AS cell FROM listed
    ) AS c
    JOIN meanings AS m ON m.place = c.place AND m.cell = c.cell
    WHERE m.item IS NOT NULL
)
SELECT tid, item{{ ", * EXCLUDE (tid, item, row)" if by or carried }} FROM held
UNION ALL
SELECT tid, NULL{{ ", * EXCLUDE (tid, row, cells)" if by or carried }} FROM listed ANTI JOIN held USING (row)

-- name: matrix
-- The lines of a matrix, and one with no item for each empty row.
-- In: present(tid, place), both from 0; height; names (of the columns, or none). Out: tid, item.
SELECT baskets.tid, {{ "%s[place + 1]" % (names | literal) if names else "place" }} AS item
FROM range({{ height }}) AS baskets (tid)
LEFT JOIN {{ present }} AS present ON present.tid = baskets.tid
