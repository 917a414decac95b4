-- The chosen columns of a text file: from `records`, or else through DuckDB's fast and strict reader.
-- In: text (a load.text.TextRows), records, names, key, totals. Out: the columns, cs_skip (why it is no data).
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
        {{ text.file.pattern | literal }}, auto_detect = false, header = false, skip = {{ text.skip }},
        delim = {{ text.delimiter | literal }}, quote = '"', escape = '"', comment = '', strict_mode = true,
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
        WHEN blank THEN 1
{% if header and all | length > 1 %}
        WHEN {% for name in header[:all | length][:3] %}{{ "c%d IS NULL" % loop.index if not name else "c%d IN %s" % (loop.index, "(%s, %s)" % (name | literal, (("\ufeff" if loop.first else " ") ~ name) | literal)) }}{{ " AND " if not loop.last }}{% endfor %} THEN 2
{% endif %}
{% if text.remarks %}
        WHEN left({{ "c1[1]" if text.ragged and all | length == 1 else "c1" }}, 1) IN ('#', '%', '@') THEN 3
{% endif %}
{% if header and all | length > 1 %}
        WHEN size = 1 AND regexp_matches(trim(c1), '^#| ') AND {{ text.keyed_by_first }} THEN 3
    {% if text.keyed_by_first and all != ["tid", "item"] %}
        WHEN c1 IN ({{ totals | map("literal") | join(", ") }}) THEN 3
        WHEN c2 IS NULL AND coalesce({% for name in all[1:] %}c{{ loop.index + 1 }}{{ ", " if not loop.last }}{% endfor %}) IS NULL AND regexp_matches(trim(c1), '^#| ') THEN 3
    {% endif %}
{% endif %}
    END AS TINYINT) AS cs_skip
FROM source
