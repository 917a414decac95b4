"""Deal until the recount passes. It reads the release, the policy and the earlier releases, so the guarantee holds."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from coherent_sql.audit.compare import Side
from coherent_sql.audit.findings import Findings
from coherent_sql.audit.links import Link
from coherent_sql.engine.runner import Table
from coherent_sql.hide import tuning
from coherent_sql.hide.link.deal import Deal, Dealer


class Recounted(NamedTuple):
    release: Side
    failed: list[Findings]  # of the views that do not pass


def until_it_passes(
    dealer: Dealer, units: Mapping[str, set[int]], recount: Callable[[Table], Recounted]
) -> tuple[Deal, Recounted]:
    """Chance now and then leaves a pair together, or high among recommendations, and in small data often makes a rule.

    Then that secret's `units` are dealt again. The last deal is returned when more than chance is plainly at work.
    """
    attempts = dict.fromkeys(sorted({unit for dealt in units.values() for unit in dealt}), 0)
    in_a_row = Counter[str]()  # the deals in which each secret's link has shown
    while True:
        with dealer.runner.scope() as keep:
            deal = dealer.deal(attempts)
            release, failed = recounted = recount(deal.rows)
            in_a_row = Counter({s: in_a_row[s] + 1 for found in failed for s in found.n_showing if found.n_showing[s]})
            failing = {secret for found in failed for secret in found.failing}
            hopeless = {secret for secret, n in in_a_row.items() if n >= tuning.LINK_DEALS} | {
                check.secret
                for found in failed
                for check in found.holding
                if check.cells.excess > tuning.RULE_SIGMAS * math.sqrt(check.cells.n_both)
            }
            if max(attempts.values()) < tuning.LINK_DEALS:
                failing |= {link.pair.secret for link in release.found.links if _ranks_early(link)}
            again = {unit for secret in failing - hopeless for unit in units[secret]}
            if not again or max(attempts.values()) >= tuning.MOST_DEALS:
                for table in (*deal, release.data.lines, release.data.baskets, release.data.sizes, release.data.totals):
                    keep(table)
                return deal, recounted
        attempts |= {unit: attempts[unit] + 1 for unit in again}


def _ranks_early(link: Link) -> bool:
    """Whether luck has put a named partner among the first recommendations, far ahead of its usual place."""
    place, usual = link.view.place or math.inf, link.view.chance_place or 0
    return link.own and place <= tuning.FIRST_SCREEN and usual > max(tuning.FIRST_SCREEN, 2 * place)
