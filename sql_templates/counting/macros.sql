{# The bounds that several steps of a growth apply. #}
{% from "macros.sql" import reaches %}

{# Whether the item u may join the root r. #}
{% macro may_join(partners) -%}
u.n >= r.need
{%- if partners == "earlier" %} AND u.i < {{ sql.at("r.items", -1) }}
{%- elif partners != "any" %} AND (u.n > r.n OR u.n = r.n AND u.i > r.id){{ " AND u.n < 2 * r.n" if partners == "band" }}
{%- endif %}
{%- endmacro %}

{# Whether some item of the bucket b might. #}
{% macro might_join(partners) -%}
b.most >= {{ "r.need" if partners in ("any", "earlier") else "r.n" }}
{%- if partners == "earlier" %} AND b.item < {{ sql.at("r.items", -1) }}
{%- elif partners == "band" %} AND b.fewest < 2 * r.n
{%- endif %}
{%- endmacro %}

{# How much of a sketch's bucket an item takes. A bucket must seldom fill by chance, so it holds fewer lines where its
   roots need a smaller share of their baskets. `by_rank`, those are the rarer items, which all need one count. #}
{% macro bucket_share(scale, by_rank) -%}
least(1, {{ scale }} * u.n / u.n_baskets{{ " * u.n" if by_rank }})
{%- endmacro %}

{# Whether X => Y can still reach a confidence, where Y is a root and X a node's items.
   A node's `x_only` marks the baskets that hold X but not Y, among those of the bitmaps' first word. These are the
   longest baskets, which is where chance pairs come from. A majority must beat a half, not just reach it. #}
{% macro may_reach(confidence, floor, x_only, both) -%}
{{ reaches(both, both ~ " + " ~ sql.bit_count(x_only) ~ (" + 1" if floor.majority else ""), confidence) }}
{%- endmacro %}

{# Whether two rows have the same `items`, of one size. Comparing plain values is faster than comparing lists. #}
{% macro same_items(a, b, size) -%}
{% for place in range(1, size + 1) %}{{ sql.at(a ~ ".items", place) }} = {{ sql.at(b ~ ".items", place) }}{{ " AND " if not loop.last }}{% endfor %}
{%- endmacro %}
