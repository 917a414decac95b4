-- JSON records as columns of text, or of lists of text. In a column of lists, a lone value is a list of one.
-- In: values(value), columns (name, pointer, is_list, field: where a list's objects keep the item). Out: the columns.
{% from "load/macros.sql" import json_text %}
SELECT
{% for name, pointer, is_list, field in columns %}
    {% set member = "members[%d]" % loop.index %}
    {% if is_list %}
    list_transform(
        CASE WHEN json_type({{ member }}) = 'ARRAY' THEN json_extract({{ member }}, '$[*]') ELSE [{{ member }}] END,
        lambda e: {{ json_text("json_extract(e, %s)" % (field | literal) if field else "e") }}
    )
    {%- else %}
    {{ json_text(member) }}
    {%- endif %} AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
FROM (
    SELECT {{ "json_extract(value, %s)" % (columns | map(attribute=1) | list | literal) if columns[0][1] else "[value]" }} AS members
    FROM {{ values }}
)
