-- Each row's items as a list: from a list, from a list written as text, or from a column for each place.
-- In: table, key, columns, by, carried; kind and field (of a list's elements); separator, brackets and quoted (patterns).
-- Out: tid[, grp], c0, ..., items.
{% from "load/macros.sql" import cells, rest, tid %}
{% set column = columns[0].name | ident %}
SELECT {{ tid(key) }} AS tid{{ rest(by, carried) }},
{% if field %}
    list_transform({{ column }}, lambda e: struct_extract(e, {{ field | literal }}))
{% elif kind %}
    {{ column }}
{% elif brackets %}
    {% set inside = "regexp_replace(trim(%s), %s, '\\1\\2')" % (column, ("^" ~ brackets ~ "$") | literal) %}
    {% set element = "\\s*(?:np\\.\\w+\\((%s|[^)]*)\\)|u?(%s)|([^\\x{%x}]+))" % (quoted, quoted, (separator.strip() or separator).encode("utf-32-be").hex()[:8] | int(base=16)) %}
    list_transform(
        list_transform(regexp_extract_all({{ inside }}, {{ element | literal }}), lambda e: regexp_replace(e, {{ element | literal }}, '\1\2\3')),
        lambda e: CASE WHEN regexp_full_match(e, {{ quoted | literal }})
            THEN regexp_replace(e[2:-2], {{ "\\\\(['\"\\\\])" | literal }}, '\1', 'g') ELSE e END
    )
{% elif separator %}
    string_split(CAST({{ column }} AS VARCHAR), {{ separator | literal }})
{% else %}
    {{ cells(columns) }}
{% endif %}
    AS items
FROM {{ table }} AS source
