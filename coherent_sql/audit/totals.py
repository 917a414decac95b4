"""The check on totals: whether counts by store, by release or by price single out a secret partner.

However well its lines are mixed, an item that sells where, when and for what its partner does points at that partner.
"""

from collections.abc import Iterable
from typing import NamedTuple

from coherent_sql.audit.links import FALSE_ALARMS
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.things import Pair, things_of
from coherent_sql.engine.runner import Table
from coherent_sql.policy import Policy

FIRST_FEW = 10  # a partner further down the list is not singled out
SIGMAS = 4  # of sampling noise, by which two items must be alike
LEAD = 2  # times the likeness of the next item, which singles one out however few there are
DAMPING = 25  # an item whose residuals are smaller than five sigmas is not very like anything


class Disclosure(NamedTuple):
    secret: str
    item: str
    partner: str
    by: str  # what the totals are by
    place: int | None = None  # of the partner when items are ranked by likeness; None where the totals make a link
    among: int | None = None


def by_baskets(data: Recount, policy: Policy, partners: Iterable[Pair], groups: Table, by: str) -> list[Disclosure]:
    """For totals by `groups`, a table of (t, value). `partners` are known ones of secrets that name none."""
    counts = data.runner.query("audit/totals.by_basket", lines=data.lines, baskets=data.baskets, groups=groups)
    return _singled_out(data, policy, partners, counts, by, any_partner=True)


def by_lines(
    data: Recount, policy: Policy, partners: Iterable[Pair], rows: Table, field: str, by: str
) -> list[Disclosure]:
    """For totals by a column of the line. Some item always has the same price, so only known partners count."""
    counts = data.runner.query("audit/totals.by_line", rows=rows, field=field)
    return _singled_out(data, policy, partners, counts, by, any_partner=False)


def _singled_out(
    data: Recount, policy: Policy, partners: Iterable[Pair], counts: Table, by: str, *, any_partner: bool
) -> list[Disclosure]:
    runner = data.runner
    with runner.scope():
        things = things_of(data, policy, partners)
        tables = {"things": things.things, "terms": things.terms, "sizes": data.sizes}
        counts = runner.table("audit/totals.counts", counts=runner.store(counts), groups=things.groups)
        likeness = runner.table("audit/totals.likeness", counts=counts, damping=DAMPING, **tables)
        limits = {"rate": FALSE_ALARMS * 0.8, "screen": FIRST_FEW, "sigmas": SIGMAS, "lead": LEAD}
        rows = runner.rows("audit/totals.singled_out", likeness=likeness, open=any_partner, **limits, **tables)
    return [Disclosure(secret, item, partner, by, place, among) for secret, item, partner, place, among in rows]
