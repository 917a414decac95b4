-- What the columns of a wide table hold, beyond plain flags. All of a column decides. One row.
-- In: values (from wide_values), table, flags (0, 1, NA and the like), pairs (such as yes and no).
-- Out: places (of the columns with other values), odd (the first such value), worded, numeric and counted (all are so),
-- mostly_counted.
WITH columns AS (
    SELECT place, list(DISTINCT lower(value)) FILTER (unflagged) AS odds, first(value ORDER BY TRY_CAST(value AS DOUBLE) NULLS FIRST, value) FILTER (unflagged) AS odd,
        bool_and(NOT unflagged OR TRY_CAST(replace(value, ',', '.') AS DOUBLE) IS NOT NULL) AS numeric,
        1 - coalesce(sum(n) FILTER (present), 0) / (SELECT count(*) FROM {{ table }}) AS absent
    FROM (SELECT *, lower(value) NOT IN {{ flags | literal }} AS unflagged FROM {{ values }})
    GROUP BY place
    HAVING bool_or(unflagged)
)
SELECT list(place ORDER BY numeric, absent, place) AS places, first(odd ORDER BY numeric, absent, place) AS odd,
    bool_and({% for pair in pairs %}list_has_all({{ pair | literal }}, odds){{ " OR " if not loop.last }}{% endfor %}) AS worded,
    bool_and(numeric) AS all_numeric,
    -- Quantities are often nil, unlike ages or classes. A single such column among flags may well be an attribute.
    bool_and(numeric) AND (count(*) > 1 AND count(*) FILTER (absent = 0) * 5 <= count(*) OR min(absent) > 0.5) AS counted,
    count(*) FILTER (numeric AND absent > 0.5) > greatest(count(*) / 2, 1) AS mostly_counted
FROM columns
