-- Remove the plan's lines, in every stored spelling.
-- In: origin, rows(tid, name), spelling.
{% from "macros.sql" import item_key, item_name, trimmed %}
DELETE FROM {{ origin.table }}
USING (VALUES
{% for tid, name in rows %}
    ({{ tid | string | literal }}, {{ name | literal }}){{ "," if not loop.last }}
{% endfor %}
) AS coherent_sql_gone (gone_tid, gone_name)
WHERE {{ trimmed(origin.tid | ident) }} = gone_tid
    AND {{ item_key(item_name(origin.item | ident, spelling), spelling) }} = {{ item_key("gone_name", spelling) }}
{% if origin.where %}
    AND {{ origin.where }}
{% endif %}
