{# Cut a delimited text file into records and cells, and find the lines that hold no data. #}
{% from "load/macros.sql" import file_lines %}
{% from "macros.sql" import trimmed %}

-- name: records
-- Split text into cells, however many a line has. Only a line with a quote needs a regular expression.
-- In: pattern (the escaped path), delimiter, skip, whole (let a quoted cell span lines). Out: line, cells, unclosed.
{# A longer delimiter is swapped for one character while the text is split. #}
{% set stated, delimiter = delimiter, delimiter if delimiter.encode() | length == 1 else "\x1f" %}
{% set mark = " \\t" if delimiter == " " else "\\x%02x" % delimiter.encode()[0] %}
{% set pad = "" if delimiter == " " else " *" %}
{% set quoted = pad ~ '"(?:[^"]|"")*"' ~ pad %}
{% set cell = "(?:" ~ quoted ~ "|[^" ~ mark ~ "\\r\\n]*)" %}
{% macro swapped(text) %}{{ text if stated == delimiter else "replace(%s, %s, chr(31))" % (text, stated | literal) }}{% endmacro %}
WITH lines AS (
{% if whole %}
    SELECT unnest(texts) AS text, generate_subscripts(texts, 1) AS line
    FROM (
        SELECT regexp_extract_all(
            rtrim(ltrim({{ swapped("content") }}, chr(65279)), e'\r\n') || chr(10),
            {{ ("(" ~ cell ~ "(?:[" ~ mark ~ "]" ~ cell ~ ")*)(?:\\r\\n|\\n|\\r)") | literal }}, 1
        ) AS texts
        FROM read_text({{ pattern | literal }})
    )
{% else %}
    SELECT {{ swapped("text") }} AS text, line FROM {{ file_lines(pattern) }}
{% endif %}
), raw AS (
    SELECT line, contains(text, '"') AS has_quote,
        CASE WHEN has_quote
            THEN regexp_extract_all(text || {{ delimiter | literal }}, {{ ("(" ~ cell ~ ")[" ~ mark ~ "]") | literal }}, 1)
            ELSE string_split({{ "replace(text, chr(9), ' ')" if delimiter == " " else "text" }}, {{ delimiter | literal }}) END AS parts
    FROM lines
    WHERE line > {{ skip }}
), unquoted AS (
    SELECT line,
        CASE WHEN has_quote THEN list_transform(parts, lambda c:
            CASE WHEN regexp_full_match(c, {{ quoted | literal }}) THEN replace(replace(trim(c)[2:-2], '""', '"'), {{ delimiter | literal }}, {{ stated | literal }}) ELSE c END
        ) ELSE parts END AS cells,
        CASE WHEN has_quote
            THEN len(list_filter(parts, lambda c: regexp_full_match(c, ' *"(?:[^"]|"")*'))) > 0 END AS unclosed
    FROM raw
)
SELECT line, {{ "list_filter(cells, lambda c: c <> '')" if delimiter == " " else "cells" }} AS cells, unclosed FROM unquoted

-- name: blank_lines
-- Count the empty lines of a text file, which the fast reader passes over.
-- In: pattern (the escaped path), skip. Out: n, the empty lines below the header.
SELECT count(*) AS n FROM {{ file_lines(pattern) }} WHERE text IS NULL AND line > {{ skip }}

-- name: long_record
-- The first record with values beyond the last column.
-- In: records, width. Out: line, size.
SELECT line, len(cells) AS size
FROM {{ records }}
WHERE len(cells) > {{ width }} AND trim(array_to_string(cells[{{ width + 1 }}:], '')) <> ''
ORDER BY line
LIMIT 1

-- name: cells
-- The chosen columns of a text file: from `records`, or else through DuckDB's fast and strict reader.
-- In: records, or pattern, skip and delimiter; columns (all names), ragged (the last takes every further cell), header,
-- names, key; and what marks a line as no data: keep_blank, remarks, footers (the pattern of a total).
-- Out: the named columns, cs_skip (1 blank, 2 a repeated header, 3 a total or remark; NULL for data).
WITH source AS (
{% if records %}
    SELECT
    {% for name in columns %}
        {{ "cells[%d:]" % loop.index if ragged and loop.last else "nullif(cells[%d], '')" % loop.index }} AS c{{ loop.index }},
    {% endfor %}
        len(cells) AS size, trim(coalesce(array_to_string(cells, ''), ''), e' \t') = '' AS blank
    FROM {{ records }}
{% else %}
    SELECT *, {{ columns | length }} AS size,
        {% for name in columns %}(c{{ loop.index }} IS NULL OR c{{ loop.index }} = ' '){{ " AND " if not loop.last }}{% endfor %} AS blank
    FROM read_csv(
        {{ pattern | literal }}, auto_detect = false, header = false, skip = {{ skip }},
        delim = {{ delimiter | literal }}, quote = '"', escape = '"', comment = '', strict_mode = true,
        compression = 'none', hive_partitioning = false,
        columns = { {% for name in columns %}'c{{ loop.index }}': 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} }
    )
{% endif %}
)
SELECT
{% for name in names %}
    {% set cell = "c%d" % (columns.index(name) + 1) %}
    {{ trimmed(cell) if name in key else cell }} AS {{ name | ident }},
{% endfor %}
    CAST(CASE
        WHEN blank{{ " AND coalesce(size, 1) = 1" if keep_blank }} THEN 1
{% if remarks %}
        WHEN left({{ "c1[1]" if ragged and columns | length == 1 else "c1" }}, 1) IN ('#', '%', '@') THEN 3
{% endif %}
{% if header and columns | length > 1 %}
        -- Joined files repeat their header, with its byte-order mark.
        WHEN {% for name in header[:columns | length] %}{{ "c%d %s" % (loop.index, "IN " ~ [name, " " ~ name, "\ufeff" ~ name] | literal if name else "IS NULL") }}{{ " AND " if not loop.last }}{% endfor %} THEN 2
    {% if footers and columns[:2] == ["tid", "item"] %}
        -- A release may hold any tid, but none of its lines lacks the comma.
        WHEN size = 1 AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
    {% elif footers %}
        WHEN c1 BETWEEN '0' AND ':' AND c2 IS NOT NULL THEN NULL -- spares most lines the patterns
        WHEN regexp_matches(c1, {{ ("(?i)^\\W*(?:" ~ footers ~ ")\\b|^\\W+$") | literal }}) THEN 3
        WHEN coalesce({% for name in columns[1:] %}c{{ loop.index + 1 }}{{ ", " if not loop.last }}{% endfor %}) IS NULL
            AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
    {% endif %}
{% endif %}
    END AS TINYINT) AS cs_skip
FROM source

-- name: skipped
-- The records that are no data.
-- In: table(cs_skip). Out: cs_skip, n.
SELECT cs_skip, count(*) AS n FROM {{ table }} WHERE cs_skip IS NOT NULL GROUP BY cs_skip ORDER BY cs_skip

-- name: first_line
-- The first line of a file for which a flag is set.
-- In: table(line, the flag), flag. Out: line.
SELECT line FROM {{ table }} WHERE {{ flag }} ORDER BY line LIMIT 1
