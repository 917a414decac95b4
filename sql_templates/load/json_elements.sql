-- The elements of a list in a JSON document.
-- In: document(value), pointer (to a list in it). Out: value, for each element.
SELECT unnest(json_extract({{ "json_extract(value, %s)" % (pointer | literal) if pointer else "value" }}, '$[*]')) AS value
FROM {{ document }}
