-- Add the plan's rows, with a value for every column of the table.
-- In: origin, rows(tid, name, cells).
INSERT INTO {{ origin.table }} ({{ [origin.tid, origin.item] | map("ident") | join(", ") }}{% for name in origin.others %}, {{ name | ident }}{% endfor %}) VALUES
{% for tid, name, cells in rows %}
    ({{ tid | string | literal }}, {{ name | literal }}{% for cell in cells %}, {{ cell | literal }}{% endfor %}){{ "," if not loop.last }}
{% endfor %}
