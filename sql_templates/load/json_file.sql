{# Find the records of a JSON file, wherever they stand in it, and read them as a table. #}
{% from "load/macros.sql" import json_text %}

-- name: values
-- The records of a JSON file that is one list, or else each of its top-level values.
-- In: pattern (the escaped path), streamed (it is one list), size (the most bytes in one value). Out: value.
SELECT json AS value
FROM read_json_objects(
    {{ pattern | literal }}, format = '{{ "array" if streamed else "unstructured" }}', maximum_object_size = {{ size }},
    compression = 'uncompressed', hive_partitioning = false
)

-- name: members
-- The members of a document that is an object.
-- In: document(value). Out: key, kind, inner (the kind of a list's first element).
SELECT key, json_type(member) AS kind, json_type(member, '$[0]') AS inner
FROM (
    SELECT unnest(json_keys(value)) AS key, unnest(json_extract(value, '$.*')) AS member
    FROM {{ document }}
    WHERE json_type(value) = 'OBJECT'
)

-- name: elements
-- The elements of a list in a JSON document.
-- In: document(value), pointer (to a list in it). Out: value, for each element.
SELECT unnest(json_extract({{ "json_extract(value, %s)" % (pointer | literal) if pointer else "value" }}, '$[*]')) AS value
FROM {{ document }}

-- name: entries
-- An object of lists as records. Each list is a column when `columns` names them, and else a basket.
-- In: document(value), columns (name, pointer), each (the path to a column's values). Out: value.
SELECT to_json(entry) AS value
FROM (
{% if columns %}
    SELECT {% for name, pointer in columns %}unnest(json_extract(json_extract(value, {{ pointer | literal }}), {{ each | literal }})) AS {{ name | ident }}{{ ", " if not loop.last }}{% endfor %}

{% else %}
    SELECT unnest(json_keys(value)) AS id, unnest(json_extract(value, '$.*')) AS items
{% endif %}
    FROM {{ document }}
) AS entry

-- name: arrays
-- What kind of values the records are and, when each is a list, what they hold.
-- In: values(value). Out: kinds, width (of every list, or NULL), numbered (each starts with an id), nested.
SELECT list(DISTINCT kind) AS kinds, CASE WHEN min(len(inner_kinds)) = max(len(inner_kinds)) THEN min(len(inner_kinds)) END AS width,
    bool_and(len(inner_kinds) = 2 AND regexp_matches(value ->> 0, '\d') AND NOT regexp_matches(value ->> 1, '\d')) AS numbered,
    bool_or(list_has_any(inner_kinds, ['ARRAY', 'OBJECT'])) AS nested
FROM (SELECT value, json_type(value) AS kind, json_type(value, '$[*]') AS inner_kinds FROM {{ values }})

-- name: fields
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

-- name: columns
-- JSON records as columns of text, or of lists of text. In a column of lists, a lone value is a list of one.
-- In: values(value), columns (name, pointer, is_list, field: where a list's objects keep the item). Out: the columns.
SELECT
{% for name, pointer, is_list, field in columns %}
    {% set member = "members[%d]" % loop.index %}
    {% if is_list %}
    list_transform(
        CASE WHEN json_type({{ member }}) = 'ARRAY' THEN json_extract({{ member }}, '$[*]') ELSE [{{ member }}] END,
        lambda e: {{ json_text("json_extract(e, %s)" % (field | literal) if field else "e") }}
    )
    {%- else %}
    {{ json_text(member) }}
    {%- endif %} AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT {{ "json_extract(value, %s)" % (columns | map(attribute=1) | list | literal) if columns[0][1] else "[value]" }} AS members
    FROM {{ values }}
)
