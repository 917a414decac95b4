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
