-- What kind of values the records are and, when each is a list, what they hold.
-- In: values(value). Out: kinds, width (of every list, or NULL), numbered (each starts with an id), nested.
SELECT list(DISTINCT kind) AS kinds, CASE WHEN min(len(inner_kinds)) = max(len(inner_kinds)) THEN min(len(inner_kinds)) END AS width,
    bool_and(len(inner_kinds) = 2 AND regexp_matches(value ->> 0, '\d') AND NOT regexp_matches(value ->> 1, '\d')) AS numbered,
    bool_or(list_has_any(inner_kinds, ['ARRAY', 'OBJECT'])) AS nested
FROM (SELECT value, json_type(value) AS kind, json_type(value, '$[*]') AS inner_kinds FROM {{ values }})
