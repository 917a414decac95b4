-- The members of a document that is an object.
-- In: document(value). Out: key, kind, inner (the kind of a list's first element).
SELECT key, json_type(member) AS kind, json_type(member, '$[0]') AS inner
FROM (
    SELECT unnest(json_keys(value)) AS key, unnest(json_extract(value, '$.*')) AS member
    FROM {{ document }}
    WHERE json_type(value) = 'OBJECT'
)
