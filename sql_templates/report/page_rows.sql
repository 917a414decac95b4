-- The first rules for the rules page, as one compact JSON array of arrays. Infinity becomes null.
-- In: table, columns (name and type), limit. Out: json.
SELECT '[' || string_agg(row, ',' ORDER BY place) || ']'
FROM (
    SELECT row_number() OVER () AS place, CAST(json_array(
    {% for name, kind in columns.items() %}
    {% set column = name | ident %}
        {{ "CASE WHEN isfinite(" ~ column ~ ") THEN " ~ column ~ " END" if kind == "DOUBLE" else column }}{{ "," if not loop.last }}
    {% endfor %}
    ) AS VARCHAR) AS row
    FROM (SELECT * FROM {{ table }} LIMIT {{ limit }})
)
