-- Every stored spelling of each line goes.
-- In: origin, lines(tid, name).
{% from "macros.sql" import item_key, item_name, trimmed %}
DELETE FROM {{ origin.table }} AS stored
USING (VALUES
{% for tid, name in lines %}
    ({{ tid | string | literal }}, {{ name | literal }}){{ "," if not loop.last }}
{% endfor %}
) AS gone (tid, name)
WHERE {{ trimmed("stored." ~ origin.tid | ident) }} = gone.tid
    AND {{ item_key(item_name("stored." ~ origin.item | ident, spelling), spelling) }} = {{ item_key("gone.name", spelling) }}
