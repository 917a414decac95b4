-- The files of a glob, one under another.
-- In: pieces (file, table, its name for each column), named. Out: the columns, cs_file[, filename].
{% for file, table, own in pieces %}
{{ "UNION ALL " if not loop.first }}SELECT {% for name, theirs in own.items() %}{{ theirs | ident }} AS {{ name | ident }}, {% endfor %}{{ loop.index }} AS cs_file{{ ", %s AS filename" % (file | literal) if named }} FROM {{ table }} AS source
{% endfor %}
