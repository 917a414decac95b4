{# Read the data lines of an ARFF file as a table with a column for each attribute. #}
{% from "load/macros.sql" import file_lines %}

-- name: records
-- The data lines of an ARFF file. A sparse line, {place value, ...}, also gives the places it fills.
-- In: pattern (the escaped path), skip, quoted (the pattern of a quoted value). Out: line, places (from 0; NULL when dense), cells.
{% set entry = ("(\\d+)\\s+(" ~ quoted ~ "|[^,\\t}]*)") | literal %}
WITH lines AS (
    -- Without a closing comment or instance weight.
    SELECT line, trim(regexp_replace(
        CASE WHEN contains(text, '%') THEN regexp_extract(text, {{ ("^(?:" ~ quoted ~ "|[^%])*") | literal }}) ELSE text END,
        ',\s*\{[\d.]+\}\s*$', ''
    ), e' \t') AS text
    FROM {{ file_lines(pattern) }}
    WHERE line > {{ skip }}
), raw AS (
    SELECT line,
        CASE WHEN text ^@ '{' THEN TRY_CAST(regexp_extract_all(text, {{ entry }}, 1) AS INTEGER[]) END AS places,
        CASE WHEN text ^@ '{' THEN regexp_extract_all(text, {{ entry }}, 2)
            WHEN regexp_matches(text, '[''"\t]') THEN regexp_extract_all(text || ',', {{ ("\\s*(" ~ quoted ~ "|[^,\\t]*)\\s*[,\\t]") | literal }}, 1)
            ELSE string_split(text, ',') END AS parts
    FROM lines
    WHERE text <> ''
)
SELECT line, places, list_transform(parts, lambda c:
    CASE WHEN c ^@ '''' OR c ^@ '"'
        THEN array_to_string(list_transform(string_split(c[2:-2], '\\'), lambda part: regexp_replace(
            replace(replace(replace(part, '\n', chr(10)), '\t', chr(9)), '\r', chr(13)), '\\(.)', '\1', 'g'
        )), '\')
        WHEN c = '?' THEN NULL ELSE nullif(trim(c), '?') END
) AS cells
FROM raw

-- name: misfit
-- The first line whose values do not fit the attributes.
-- In: records(line, places, cells), width. Out: line.
SELECT line FROM {{ records }}
WHERE CASE WHEN places IS NULL THEN len(cells) <> {{ width }} ELSE list_max(places) >= {{ width }} END
ORDER BY line
LIMIT 1

-- name: columns
-- A column for each attribute.
-- In: records(places, cells), columns (name, what a sparse row omits, whether t means true). Out: the columns.
SELECT
{% for name, _, flag in columns %}
    {{ "CASE cells[%d] WHEN 't' THEN 'true' WHEN 'f' THEN 'false' END" % loop.index if flag else "cells[%d]" % loop.index }} AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT CASE WHEN places IS NULL THEN cells ELSE list_transform(
        CAST({{ columns | map(attribute=1) | list | literal }} AS VARCHAR[]),
        lambda omitted, place: CASE WHEN place - 1 IN places THEN cells[list_position(places, place - 1)] ELSE omitted END
    ) END AS cells
    FROM {{ records }}
)
