-- What the records hold, when each is a list.
-- In: values(value). Out: pairs (all have two elements), numbered (all are a number and a word), nested.
SELECT bool_and(len(kinds) = 2) AS pairs, bool_and(kinds = ['UBIGINT', 'VARCHAR']) AS numbered,
    bool_or(list_has_any(kinds, ['ARRAY', 'OBJECT'])) AS nested
FROM (SELECT json_type(value, '$[*]') AS kinds FROM {{ values }})
