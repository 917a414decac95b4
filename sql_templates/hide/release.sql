-- One run of a release's baskets, sorted so that row order says nothing.
-- In: data, placed(t, tid, place), where place counts from 0 in the order of tid. Out: tid, item.
{% set numbers %}(SELECT t, tid FROM {{ placed }} WHERE {{ sql.div("place * " ~ slice[1], data.stats.n_baskets) }} = {{ slice[0] }}){% endset %}
{% include "hide/decoded.sql" %}

ORDER BY tid, item
