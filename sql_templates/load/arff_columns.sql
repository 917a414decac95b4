-- A column for each attribute.
-- In: records(places, cells), columns (name, what a sparse row omits, whether t means true). Out: the columns.
SELECT
{% for name, _, flag in columns %}
    {{ "CASE cells[%d] WHEN 't' THEN 'true' WHEN 'f' THEN 'false' END" % loop.index if flag else "cells[%d]" % loop.index }} AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT CASE WHEN places IS NULL THEN cells ELSE list_transform(
        CAST({{ columns | map(attribute=1) | list | literal }} AS VARCHAR[]),
        lambda omitted, place: CASE WHEN place - 1 IN places THEN cells[list_position(places, place - 1)] ELSE omitted END
    ) END AS cells
    FROM {{ records }}
)
