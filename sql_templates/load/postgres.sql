{# Read a PostgreSQL table. All steps but the last run on the server, in its SQL. #}

-- name: begin
-- One read-only snapshot for the table and its lookups. Every scan starts at the top, so samples of columns line up.
-- In: nothing. Out: nothing.
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL synchronize_seqscans = off;
SET LOCAL client_encoding = 'UTF8'

-- name: tables
-- The tables and views, in the order in which a bare name finds them.
-- In: nothing. Out: database, schema, name, is_view, bare (a bare name finds it).
SELECT current_database()::text AS database, nspname::text AS schema, relname::text AS name,
    relkind IN ('v', 'm') AS is_view, pg_table_is_visible(c.oid) AS bare
FROM pg_catalog.pg_class AS c
JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_|^information_schema$'
ORDER BY bare DESC, relispartition, nspname, relname

-- name: columns
-- The columns that the user may read. A domain has the type that it is built on.
-- In: table. Out: name, type.
SELECT attname::text AS name,
    CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END AS type
FROM pg_catalog.pg_attribute AS a
JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
WHERE attrelid = {{ table | string | literal }}::regclass AND attnum > 0 AND NOT attisdropped
    AND has_column_privilege(attrelid, attnum, 'SELECT')
ORDER BY attnum

-- name: rows
-- Some columns of some rows. The columns `of_order` first take the value that their basket has on another line.
-- In: table, alias, columns (all names), casts (our name, the server's, and the cast by which it crosses), where, key,
-- of_order, limit. Out: a column for each of `casts`.
SELECT
{% for name, theirs, cast in casts %}
    {{ "nullif(%s%s, 'NaN')" % (theirs | ident, cast) if "numeric" in cast else theirs | ident ~ cast }} AS {{ name | ident }}{{ "," if not loop.last }}
{% endfor %}
{% if of_order %}
FROM (
    SELECT
    {% for name in columns %}
        {% if name in of_order %}
        {% set blank = "coalesce(trim(%s::text), '') = ''" % (name | ident) %}
        CASE WHEN {{ blank }} THEN first_value({{ name | ident }}) OVER (PARTITION BY {{ key | map("ident") | join(", ") }} ORDER BY {{ blank }})
            ELSE {{ name | ident }} END AS
        {% endif %}
        {{ name | ident }}{{ "," if not loop.last }}
    {% endfor %}
    FROM {{ table }}
) AS {{ alias | ident }}
{% else %}
FROM {{ table }}
{% endif %}
{% if where %}
WHERE (
    {{ where }}
)
{% endif %}
{{ "LIMIT %d" % limit if limit }}

-- name: decimal_types
-- The DECIMAL that holds every number of a text column exactly. Past 38 digits, the column stays text. One row.
-- In: table, names. Out: a type for each name.
SELECT
{% for name in names | map("ident") %}
    {% set whole, scale = "max(length(split_part(ltrim(%s, '-'), '.', 1)))" % name, "max(length(split_part(%s, '.', 2)))" % name %}
    CASE WHEN {{ whole }} + {{ scale }} <= 38 AND NOT bool_or(suffix({{ name }}, 'Infinity'))
        THEN format('DECIMAL({},{})', greatest({{ whole }} + {{ scale }}, 18), {{ scale }})
        ELSE 'VARCHAR'
    END{{ "," if not loop.last }}
{% endfor %}
FROM {{ table }}
