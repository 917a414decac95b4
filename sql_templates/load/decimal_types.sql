-- The DECIMAL that holds every number of a text column exactly. Past 38 digits, the column stays text. One row.
-- In: table, names. Out: a type for each name.
SELECT
{% for name in names | map("ident") %}
    {% set whole, scale = "max(length(split_part(ltrim(%s, '-'), '.', 1)))" % name, "max(length(split_part(%s, '.', 2)))" % name %}
    CASE WHEN {{ whole }} + {{ scale }} <= 38 AND NOT bool_or(suffix({{ name }}, 'Infinity'))
        THEN format('DECIMAL({},{})', greatest({{ whole }} + {{ scale }}, 18), {{ scale }})
        ELSE 'VARCHAR'
    END{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }}
