-- Several files as one source. To keep them `apart`, each basket id gets its file's number.
-- In: parts (tables of lines, each with whether it is escaped), grouped, fields, apart. Out: part, tid, item[, grp], the fields.
{% from "macros.sql" import unescape_formula %}
{% for lines, escaped in parts %}
{{ "UNION ALL " if not loop.first }}SELECT {{ loop.index }} AS part, {{ "'%d:' || " % loop.index if apart }}{{ sql.cast("tid", "text") }} AS tid,
    {{ unescape_formula(sql.cast("item", "text")) if escaped else sql.cast("item", "text") }} AS item{{ ", grp" if grouped }}
    {%- for field in fields %}, {{ field }}{% endfor %}

FROM {{ lines }} AS l
{% endfor %}
