{# Take a user's SQL expression apart, and find the type of each text column that it uses. #}

-- name: parse
-- Parse a SELECT without running it.
-- In: select. Out: tree, its parse tree as JSON.
SELECT json_serialize_sql({{ select | literal }}) AS tree

-- name: unparse
-- The text of a parsed SELECT.
-- In: tree, as JSON. Out: sql.
SELECT json_deserialize_sql({{ tree | literal }}) AS sql

-- name: exact_type
-- The one type that holds every value of a text column exactly, and orders them rightly.
-- In: values, local (the pattern of a date with its year last). Out: type (NULL if there is none), odd (the value most in the way).
WITH judged AS (
    SELECT value, length(split_part(value, '.', 1)) AS whole, length(split_part(value, '.', 2)) AS scale,
        regexp_full_match(value, '[-+]?(\d+(\.\d+)?|\.\d+)') AS fixed,
        regexp_full_match(value, '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?') AS number,
        regexp_full_match(value, '\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?') AS iso_date
    FROM {{ values }} AS seen
    WHERE value <> ''
)
SELECT CASE
        WHEN bool_and(fixed) AND max(scale) = 0 THEN CASE WHEN max(whole) <= 18 THEN 'BIGINT' WHEN max(whole) <= 38 THEN 'HUGEINT' END
        WHEN bool_and(fixed) AND max(scale) <= 9 AND max(whole) <= 29
            THEN format('DECIMAL({}, {})', greatest(max(whole) + max(scale), 18), max(scale))
        WHEN bool_and(number) AND NOT bool_or(fixed AND whole > 15) THEN 'DOUBLE'
        WHEN bool_and(iso_date) THEN 'TIMESTAMP'
        WHEN bool_and(regexp_full_match(value, '\d\d?:\d\d(:[\d.]+)?')) THEN 'TIME'
        -- Words, months and quarters are in order as text.
        WHEN count(*) = 0 OR bool_and(regexp_full_match(value, '\D*|\d{4}-(W?\d\d|Q\d)')) THEN 'VARCHAR'
    END AS type,
    first(value ORDER BY regexp_full_match(value, {{ local | literal }}) DESC, number OR iso_date, value) AS odd
FROM judged
