-- The chosen columns of a text file: from `records`, or else through DuckDB's fast and strict reader.
-- In: records, or pattern, skip and delimiter; columns (all names), ragged (the last takes every further cell), header,
-- names, key; and what marks a line as no data: keep_blank, remarks, footers (the pattern of a total).
-- Out: the named columns, cs_skip (1 blank, 2 a repeated header, 3 a total or remark; NULL for data).
{% from "macros.sql" import trimmed %}
WITH source AS (
{% if records %}
    SELECT
    {% for name in columns %}
        {{ "cells[%d:]" % loop.index if ragged and loop.last else "nullif(cells[%d], '')" % loop.index }} AS c{{ loop.index }},
    {% endfor %}
        len(cells) AS size, trim(coalesce(array_to_string(cells, ''), ''), e' \t') = '' AS blank
    FROM {{ records }}
{% else %}
    SELECT *, {{ columns | length }} AS size,
        {% for name in columns %}(c{{ loop.index }} IS NULL OR c{{ loop.index }} = ' '){{ " AND " if not loop.last }}{% endfor %} AS blank
    FROM read_csv(
        {{ pattern | literal }}, auto_detect = false, header = false, skip = {{ skip }},
        delim = {{ delimiter | literal }}, quote = '"', escape = '"', comment = '', strict_mode = true,
        compression = 'none', hive_partitioning = false,
        columns = { {% for name in columns %}'c{{ loop.index }}': 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} }
    )
{% endif %}
)
SELECT
{% for name in names %}
    {% set cell = "c%d" % (columns.index(name) + 1) %}
    {{ trimmed(cell) if name in key else cell }} AS {{ name | ident }},
{% endfor %}
    CAST(CASE
        WHEN blank{{ " AND coalesce(size, 1) = 1" if keep_blank }} THEN 1
{% if remarks %}
        WHEN left({{ "c1[1]" if ragged and columns | length == 1 else "c1" }}, 1) IN ('#', '%', '@') THEN 3
{% endif %}
{% if header and columns | length > 1 %}
        -- Joined files repeat their header, with its byte-order mark.
        WHEN {% for name in header[:columns | length] %}{{ "c%d %s" % (loop.index, "IN " ~ [name, " " ~ name, "\ufeff" ~ name] | literal if name else "IS NULL") }}{{ " AND " if not loop.last }}{% endfor %} THEN 2
    {% if footers and columns[:2] == ["tid", "item"] %}
        -- A release may hold any tid, but none of its lines lacks the comma.
        WHEN size = 1 AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
    {% elif footers %}
        WHEN c1 BETWEEN '0' AND ':' AND c2 IS NOT NULL THEN NULL -- spares most lines the patterns
        WHEN regexp_matches(c1, {{ ("(?i)^\\W*(?:" ~ footers ~ ")\\b|^\\W+$") | literal }}) THEN 3
        WHEN coalesce({% for name in columns[1:] %}c{{ loop.index + 1 }}{{ ", " if not loop.last }}{% endfor %}) IS NULL
            AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
    {% endif %}
{% endif %}
    END AS TINYINT) AS cs_skip
FROM source
