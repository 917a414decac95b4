-- One run of a release's baskets, sorted so that row order says nothing.
-- In: those of decoded.sql, but placed(t, tid, place) for numbers, where place counts from 0 in the order of tid; n_baskets.
-- Out: tid, item, the carried columns.
{% set numbers %}(SELECT t, tid FROM {{ placed }} WHERE {{ sql.div("place * " ~ slice[1], n_baskets) }} = {{ slice[0] }}){% endset %}
{% include "release/decoded.sql" %}

ORDER BY 1, 2{% for _ in carried %}, {{ loop.index + 2 }}{% endfor %}
