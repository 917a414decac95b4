-- The keys of all records, in the order they first come. Records of one structure are looked at once.
-- In: values(value). Out: key, is_list, inner (the keys of a list's objects), is_object.
SELECT key, bool_or(json_type(member) = 'ARRAY') AS is_list,
    max(CASE WHEN json_type(member, '$[0]') = 'OBJECT' THEN json_keys(member, '$[0]') END) AS inner,
    bool_or(json_type(member) = 'OBJECT') AS is_object
FROM (
    SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place, unnest(json_extract(value, '$.*')) AS member
    FROM (SELECT value, json_keys(value) AS keys FROM (SELECT DISTINCT json_structure(value) AS value FROM {{ values }}))
)
GROUP BY key
ORDER BY min(place), key
