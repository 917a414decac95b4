-- The data lines of an ARFF file. A sparse line, {place value, ...}, also gives the places it fills.
-- In: pattern (the escaped path), skip, quoted (the pattern of a quoted value). Out: line, places (from 0; NULL when dense), cells.
{% from "load/macros.sql" import file_lines %}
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
