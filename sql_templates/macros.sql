{# Expressions shared by the templates. Each definition that must agree everywhere stands here once. #}

{% import "formulas.sql" as formulas %}
{% set escape_formula, unescape_formula = formulas.escape_formula, formulas.unescape_formula %}

{# A value as text without blanks round it; NULL if that leaves nothing. #}
{% macro trimmed(value) -%}
{{ sql.trimmed(sql.exact_text(value)) }}
{%- endmacro %}

{# The item that a stored value stands for, or NULL. #}
{% macro item_name(value, spelling) -%}
{{ sql.compose(trimmed(unescape_formula(sql.exact_text(value))) if spelling.escaped else trimmed(value)) }}
{%- endmacro %}

{# A name as a reader sees it: in one case, and with one plain space for any run of spaces. #}
{% macro loosely(name) -%}
lower({{ sql.replace_all(name, SPACES | literal, "' '") }})
{%- endmacro %}

{# Two names are one item when their keys are equal. #}
{% macro item_key(name, spelling) -%}
{{ loosely(name) if spelling.ignore_case else name }}
{%- endmacro %}

{# Whether a name is an item at all: not blank, and not excluded. #}
{% macro is_item(name, spelling) -%}
{{ name }} IS NOT NULL
{%- for item in spelling.exclude %} AND {{ item_key(name, spelling) }} <> {{ item_key(item | literal, spelling) }}{% endfor %}
{%- endmacro %}

{# Two numbers as one key; the second is below 2^31. #}
{% macro slot(high, low) -%}
{{ high }} * 2147483648 + {{ low }}
{%- endmacro %}

{# Whether two item ids, the lower first, are a row of pairs(root, item). #}
{% macro among_pairs(low, high, pairs) -%}
{{ slot(low, high) }} IN (SELECT {{ slot("least(root, item)", "greatest(root, item)") }} FROM {{ pairs }})
{%- endmacro %}

{# Where basket t lies in a bitmap. #}
{% macro block_of(t) -%}
{{ sql.div(t, sql.word_bits) }}
{%- endmacro %}

{% macro bit_of(t) -%}
{{ sql.bit(t ~ " % " ~ sql.word_bits) }}
{%- endmacro %}

{# The SCD: the fewest inserted baskets that break X <=> Y. A rule is coherent when it is over 0.
   Its twin in Python is counting/scd.py. #}
{% macro scd_of_cells(both, x_only, y_only, neither) -%}
(least({{ both }}, {{ neither }}) - greatest({{ x_only }}, {{ y_only }}))
{%- endmacro %}

{# The same from the counts of both, X, Y and all baskets. #}
{% macro scd(both, x, y, n) -%}
{{ scd_of_cells(both, x ~ " - " ~ both, y ~ " - " ~ both, n ~ " - " ~ x ~ " - " ~ y ~ " + " ~ both) }}
{%- endmacro %}

{# part / whole >= fraction, on integers. #}
{% macro reaches(part, whole, fraction, wide=false) -%}
{% set kind = "wide" if wide or fraction.denominator > 10 ** 7 else "bigint" %}
{{ sql.cast(part, kind) }} * {{ fraction.denominator }} >= {{ sql.cast(whole, kind) }} * {{ fraction.numerator }}
{%- endmacro %}

{# The fewest baskets, of n, that meet a counting.Floor. #}
{% macro min_count(floor, n) -%}
{% if floor.share -%}
greatest({{ floor.count }}, {{ sql.cast(sql.div(sql.cast(n, "wide") ~ " * " ~ floor.share.numerator ~ " + " ~ (floor.share.denominator - 1), floor.share.denominator), "bigint") }})
{%- else -%}
{{ floor.count }}
{%- endif %}
{%- endmacro %}

{# The baskets that whatever grows from a root must keep, when the root is in `root` of n baskets. #}
{% macro need(floor, root, n) -%}
{{ "greatest(%d, %s + 1)" % (floor.count, sql.div(root, 2)) if floor.majority else min_count(floor, n) }}
{%- endmacro %}

{# Whether X => Y meets a mine.Criterion, from the counts of both, X, Y and all baskets. #}
{% macro holds(criterion, both, x, y, n) -%}
{% if criterion.kind == "classic" -%}
{{ both }} >= {{ min_count(criterion.floor, n) }} AND {{ reaches(both, x, criterion.confidence) }}
{%- if criterion.lift %} AND {{ reaches(sql.cast(both, "wide") ~ " * " ~ n, sql.cast(x, "wide") ~ " * " ~ y, criterion.lift, wide=true) }}{% endif %}
{%- elif criterion.kind == "coherent" -%}
{{ both }} >= {{ criterion.floor.count }} AND {{ scd(both, x, y, n) }} > 0
{%- else -%}
least({{ x }}, {{ y }}) - {{ both }} >= {{ criterion.floor.count }} AND {{ scd("(" ~ x ~ " - " ~ both ~ ")", x, "(" ~ n ~ " - " ~ y ~ ")", n) }} > 0
{%- endif %}
{%- endmacro %}

{# Two lists of items as one itemset. #}
{% macro together(x, y) -%}
array_sort(flatten({{ sql.list(x, y) }}))
{%- endmacro %}

{# Whether a list of items includes one of some itemsets, a table with the column `items`;
   true when there is no such table. Looking for the rarest item first is ten times cheaper. #}
{% macro contains_any(items, itemsets) -%}
{% if itemsets -%}
EXISTS (SELECT 1 FROM {{ itemsets }} AS wanted WHERE array_contains({{ items }}, {{ sql.at("wanted.items", 1) }}) AND {{ sql.has_all(items, "wanted.items") }})
{%- else -%}
TRUE
{%- endif %}
{%- endmacro %}

{# Keeps one slice of Runner.sliced. #}
{% macro where_slice(key, slice) -%}
{{ "WHERE (%s) %% %d = %d" % (key, slice[1], slice[0]) if slice[1] > 1 }}
{%- endmacro %}

{# The same for a run of whole words of the baskets from `first` to `end`. A run is quick to find where the rows
   are in basket order. #}
{% macro where_baskets(t, slice, end, first=0) -%}
{% if slice[1] > 1 -%}
{% set run = ((end - first) // sql.word_bits // slice[1] + 1) * sql.word_bits %}
WHERE {{ t }} >= {{ first + slice[0] * run }} AND {{ t }} < {{ first + (slice[0] + 1) * run }}
{%- elif first -%}
WHERE {{ t }} >= {{ first }}
{%- endif %}
{%- endmacro %}

{# A query's rows with an id in front. Numbering them as they are made would keep DuckDB to one thread. #}
{% macro with_ids() -%}
WITH made AS {{ sql.whole() }} (
{{ caller() -}}
)
SELECT {{ sql.row_id() }} AS id, * FROM made
{%- endmacro %}
