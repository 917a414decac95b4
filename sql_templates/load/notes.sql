{# Look in what was read for signs that it does not mean what the user may think. #}

-- name: negative
-- Count the lines whose quantity is below zero. As text, that shows by its sign alone.
-- In: table, column, is_text. Out: n.
SELECT count(*) AS n FROM {{ table }} AS source
{% if is_text %}
WHERE ({{ column | ident }} < '0' OR {{ column | ident }} > ':' OR suffix({{ column | ident }}, '-'))
    AND regexp_matches(CAST({{ column | ident }} AS VARCHAR), {{ "^[^\\pL\\d]*[-\u2212(][^\\pL1-9]*[1-9]|[1-9][\\d.,]*-$" | literal }})
{% else %}
WHERE TRY_CAST({{ column | ident }} AS DOUBLE) < 0
{% endif %}

-- name: rounded
-- A basket id and an item that look like 5.01231E+12, if there are any. One row.
-- In: lines, limit (the most lines to look at; None for all). Out: tid, item.
SELECT {% for name in ("tid", "item") %}min({{ name }}) FILTER (regexp_full_match(trim({{ name }}), '\d([.,]\d+)?[eE]\+\d\d')){{ ", " if not loop.last }}{% endfor %}

FROM (SELECT CAST(tid AS VARCHAR) AS tid, CAST(item AS VARCHAR) AS item FROM {{ lines }} AS lines{{ " LIMIT %d" % limit if limit }})
WHERE contains(tid, '+') OR contains(item, '+')
