-- In: origin, lines(tid, name).
INSERT INTO {{ origin.table }} ({{ origin.tid | ident }}, {{ origin.item | ident }}) VALUES
{% for tid, name in lines %}
    ({{ tid | string | literal }}, {{ name | literal }}){{ "," if not loop.last }}
{% endfor %}
