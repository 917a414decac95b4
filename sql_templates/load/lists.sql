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
    {# NumPy wraps each element, as in np.str_('tea'). An element is quoted, or runs to the separator. #}
    {% set inside = "regexp_replace(%s, %s, '\\1', 'g')" % (inside, ("np\\.\\w+\\((%s|[^)]*)\\)" % quoted) | literal) %}
    {% set element = "\\s*(%s|[^%s]+)" % (quoted, (separator.strip() or separator) | replace("\\", "\\\\")) %}
    -- A list without quotes or inner brackets needs no patterns.
    CASE WHEN regexp_full_match({{ column }}, '[\[{(][^''"(]*[\]})]') THEN string_split({{ column }}[2:-2], {{ (separator.strip() or separator) | literal }})
    ELSE list_transform(
        regexp_extract_all({{ inside }}, {{ element | literal }}, 1),
        lambda e: CASE WHEN regexp_full_match(e, {{ quoted | literal }})
            THEN regexp_replace(e[2:-2], {{ "\\\\(['\"\\\\])" | literal }}, '\1', 'g') ELSE e END
    ) END
{% elif separator %}
    string_split(CAST({{ column }} AS VARCHAR), {{ separator | literal }})
{% else %}
    {{ cells(columns) }}
{% endif %}
    AS items
FROM {{ table }} AS source
