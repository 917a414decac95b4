-- Split text into cells, however many a line has. Only a line with a quote needs a regular expression.
-- In: pattern (the escaped path), delimiter, skip, whole (let a quoted cell span lines). Out: line, cells, unclosed.
{% from "load/macros.sql" import file_lines %}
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
