-- A line per item, from a list, a list written as text, or a column for each place in the basket.
-- In: table, key, by, carried, columns, plan, element and field (of a typed list). Out: tid, item[, grp], c0, ...
{% from "load/macros.sql" import cells, rest, stored, tid %}
{% set column = columns[0].name | ident %}
{% set quoted = "'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"" %}
WITH listed AS (
    SELECT {{ tid(key) }} AS tid{{ rest(by, carried) }},
{% if element and field %}
        list_transform({{ column }}, lambda e: struct_extract(e, {{ field | literal }}))
{% elif element %}
        {{ column }}
{% elif plan.bracketed %}
        list_transform(
            regexp_extract_all(trim({{ column }})[2:-2], {{ ("\\s*(" ~ quoted ~ "|[^,]+)") | literal }}, 1),
            lambda e: CASE WHEN regexp_full_match(e, {{ quoted | literal }})
                THEN regexp_replace(e[2:-2], {{ "\\\\(['\"\\\\])" | literal }}, '\1', 'g') ELSE e END
        )
{% elif plan.separator %}
        string_split({{ column }}, {{ plan.separator | literal }})
{% else %}
        {{ cells(columns) }}
{% endif %}
        AS items
    FROM {{ table }} AS source
), filled AS (
    -- Padding is no item.
    SELECT * REPLACE (
        list_filter(items, lambda e: {{ "e IS NOT NULL" if element and element.kind != "other" else "CAST(e AS VARCHAR) <> ''" }}) AS items
    )
    FROM listed
), spread AS (
    SELECT * EXCLUDE (items), unnest(CASE WHEN len(items) > 0 THEN items ELSE [NULL] END) AS item FROM filled
)
SELECT tid, {{ stored("item", element.kind if element else "other") }} AS item{{ ", * EXCLUDE (tid, item)" if by or carried }} FROM spread
