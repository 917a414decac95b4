{# Numbers as tills and spreadsheets write them: $1,204.50, 1.204,50 EUR, (3.00), 3.00-. Portable.

   A decimal comma is read by swapping the two marks, so one pattern serves both notations. #}
{% from "macros.sql" import trimmed %}
{% set BLANK = "[ \u00a0\u2009\u202f]" %}
{% set CURRENCY = "(?:[A-Z]{0,3}\\p{Sc}|(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|HKD|SGD|INR|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY"
    "|BRL|MXN|ZAR|AED|[Kk]r|Fr|Rs|Rp|RM|Ft|lei|z\u0142|K\u010d|\u5186|\u5143)[.,]?)" %}
{% set SIGNS = "[-+\u2212]?" ~ BLANK ~ "*" %}
{% set GROUPED = "[1-9][0-9]{0,2}(?:(?:[,'\u2019]|" ~ BLANK ~ ")[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" %}
{% set DIGITS = "((?:" ~ GROUPED ~ "|[0-9]+)(?:[.][0-9]*)?(?:[eE][-+]?[0-9]+)?|[.][0-9]+)" %}
{# A leading quote is how CSV keeps -$3 from running as a formula. #}
{% set AMOUNT = "^'?" ~ SIGNS ~ "[(]?(?:" ~ CURRENCY ~ BLANK ~ "*)?" ~ SIGNS ~ "[(]?" ~ DIGITS
    ~ "[-)]?(?:" ~ BLANK ~ "*" ~ CURRENCY ~ ")?[-)]?$" %}

{% macro pointed(text, decimal) -%}
{{ "translate(%s, ',.', '.,')" % text if decimal == "," else text }}
{%- endmacro %}

{# Trimmed text as a number that CAST reads, such as -1204.50; NULL if it is none. #}
{% macro bare(text, decimal) -%}
CASE WHEN {{ sql.matches(text, "^[^0-9]*[-\u2212(]|-[^0-9]*$" | literal) }} THEN '-' ELSE '' END || nullif(translate(
    regexp_extract({{ pointed(text, decimal) }}, {{ AMOUNT | literal }}, 1), {{ "+,'\u2019 \u00a0\u2009\u202f" | literal }}, '+'
), '')
{%- endmacro %}

-- name: values
-- The different values of a column.
-- In: table, column. Out: value, as trimmed text.
SELECT DISTINCT {{ trimmed("cell") }} AS value
FROM (SELECT DISTINCT {{ column | ident }} AS cell FROM {{ table }} AS source) AS cells

-- name: survey
-- How the values fit each notation. One row.
-- In: values. Out: the fields of load.numbers.Survey.
SELECT min(CASE WHEN by_point IS NULL AND by_comma IS NULL THEN value END) AS odd,
    min(CASE WHEN by_point IS NOT NULL AND by_comma IS NULL THEN value END) AS only_point,
    min(CASE WHEN by_point IS NULL AND by_comma IS NOT NULL THEN value END) AS only_comma,
    min(CASE WHEN by_point <> by_comma THEN value END) AS either,
    min(CASE WHEN coalesce(by_point, by_comma) IS NOT NULL AND NOT {{ sql.matches("value", "^-?[0-9]+$" | literal) }} THEN value END) AS marked,
    min(CASE WHEN coalesce(by_point, by_comma) IS NOT NULL THEN currency END) AS currency,
    max(CASE WHEN coalesce(by_point, by_comma) IS NOT NULL THEN currency END) AS other_currency
FROM (
    SELECT value, {{ bare("value", ".") }} AS by_point, {{ bare("value", ",") }} AS by_comma,
        nullif(translate(regexp_extract(value, {{ CURRENCY | literal }}, 0), '.,', ''), '') AS currency
    FROM {{ values }} AS v
) AS readings

-- name: require
-- Stop a script, which cannot choose a notation by looking, unless the text fits the one that it was written for.
-- In: survey, table, column, decimal (None if it was not stated), name. Out: nothing.
SELECT {{ sql.fail(("Cannot tell how " ~ name ~ " writes its numbers. Generate the script with --decimal, for ") | literal ~ " || value") }} AS value
FROM (
    SELECT {{ {".": "only_comma", ",": "only_point"}.get(decimal, "coalesce(only_comma, CASE WHEN only_point IS NULL THEN either END)") }} AS value
    FROM {{ survey }} AS s
) AS doubts
WHERE value IS NOT NULL AND EXISTS (
    SELECT 1 FROM {{ table }} AS source WHERE {{ "TRUE" if decimal else "lower(typeof(%s)) IN ('varchar', 'string')" % (column | ident) }}
)

-- name: bare_values
-- The values as numbers that CAST reads. Those that are none are left out.
-- In: values, decimal. Out: value.
SELECT {{ bare("value", decimal) }} AS value FROM {{ values }} AS v

-- name: number
{# An expression, not a SELECT. In: value (SQL), decimal, type. Out: the number, or NULL. Plain numbers skip the patterns. #}
coalesce(
    TRY_CAST({{ pointed(sql.cast(value, "text"), decimal) }} AS {{ type }}),
    TRY_CAST({{ bare(trimmed(value), decimal) }} AS {{ type }})
)
