-- The chosen columns of a text file: from `records`, or else through DuckDB's fast and strict reader.
-- In: text (a load.text.TextRows), records, names, key, totals, keep_blank.
-- Out: the columns, cs_skip (why it is no data).
{% from "macros.sql" import trimmed %}
{% set all = text.columns | list %}
{% set header = text.shape.header if text.shape.headed else none %}
WITH source AS (
{% if records %}
    SELECT
    {% for name in all %}
        {{ "cells[%d:]" % loop.index if text.ragged and loop.last else "nullif(cells[%d], '')" % loop.index }} AS c{{ loop.index }},
    {% endfor %}
        len(cells) AS size, trim(coalesce(array_to_string(cells, ''), ''), e' \t') = '' AS blank
    FROM {{ records }}
{% else %}
    SELECT *, {{ all | length }} AS size,
        {% for name in all %}(c{{ loop.index }} IS NULL OR c{{ loop.index }} = ' '){{ " AND " if not loop.last }}{% endfor %} AS blank
    FROM read_csv(
        {{ text.file.pattern | literal }}, auto_detect = false, header = false, skip = {{ text.shape.start }},
        delim = {{ text.head.delimiter | literal }}, quote = '"', escape = '"', comment = '', strict_mode = true,
        compression = 'none', hive_partitioning = false,
        columns = { {% for name in all %}'c{{ loop.index }}': 'VARCHAR'{{ ", " if not loop.last }}{% endfor %} }
    )
{% endif %}
)
SELECT
{% for name in names %}
    {% set cell = "c%d" % (all.index(name) + 1) %}
    {{ trimmed(cell) if name in key else cell }} AS {{ name | ident }},
{% endfor %}
    CAST(CASE
        WHEN blank{{ " AND coalesce(size, 1) = 1" if keep_blank }} THEN 1
{% if text.head.remarks %}
        WHEN left({{ "c1[1]" if text.ragged and all | length == 1 else "c1" }}, 1) IN ('#', '%', '@') THEN 3
{% endif %}
{% if header and all | length > 1 %}
        -- Joined files repeat their header, with its byte-order mark.
        WHEN {% for name in header[:all | length] %}{{ "c%d %s" % (loop.index, "IN " ~ [name, " " ~ name, "\ufeff" ~ name] | literal if name else "IS NULL") }}{{ " AND " if not loop.last }}{% endfor %} THEN 2
    {% if text.keyed_by_first %}
        {# A release may hold any tid, but none of its lines lacks the comma. #}
        {% if all == ["tid", "item"] %}
        WHEN size = 1 AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
        {% else %}
        WHEN c1 IN ({{ totals | map("literal") | join(", ") }}) THEN 3
        WHEN coalesce({% for name in all[1:] %}c{{ loop.index + 1 }}{{ ", " if not loop.last }}{% endfor %}) IS NULL
            AND regexp_matches(trim(c1), '^#| |^\D+$') THEN 3
        {% endif %}
    {% endif %}
{% endif %}
    END AS TINYINT) AS cs_skip
FROM source
