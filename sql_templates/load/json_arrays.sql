-- What the records hold, when each is a list.
-- In: values(value). Out: pairs (all have two elements), numbered (each starts with an id, not an item), nested.
SELECT bool_and(len(kinds) = 2) AS pairs,
    pairs AND bool_and(regexp_matches(value ->> 0, '\d')) AND NOT bool_or(regexp_matches(value ->> 1, '\d')) AS numbered,
    bool_or(list_has_any(kinds, ['ARRAY', 'OBJECT'])) AS nested
FROM (SELECT value, json_type(value, '$[*]') AS kinds FROM {{ values }})
