"""`--method swap`: deal one item of each secret pair afresh, so that it is linked with nothing.

Every line of the item is dealt, since moving only the surplus would leave the two items their other common
partners. A recount follows. Where a pair still stands out, by chance or because its items share a season or a
store, just its surplus is dealt again. If that does not help, more items are dealt, and then without regard to length.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import Findings, findings
from coherent_sql.errors import CannotHideError
from coherent_sql.hide import tuning
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.cover import changeable, is_suspect, items_to_treat
from coherent_sql.hide.job import Job
from coherent_sql.hide.loop import until_hidden
from coherent_sql.hide.move.deal import Dealer, Surplus
from coherent_sql.hide.move.pools import pools


class Unmet(NamedTuple):
    secret: str
    surplus: Surplus
    exposes: bool


class StuckError(CannotHideError):
    def __init__(self, secrets: set[str]) -> None:
        self.secrets = secrets


def hide(job: Job) -> Changes:
    names = items_to_treat(job, kept_may_change=True)
    grouped, notes = pools(job)
    stuck: set[str] = set()
    for by_length in (True, True, False):
        names = list(dict.fromkeys([*names, *changeable(job, stuck, kept_may_change=True)]))
        try:
            changes = _Attempt(job, Dealer(job, names, grouped, by_length=by_length)).run()
            return replace(changes, treated=tuple(names), notes=notes if names else ())
        except StuckError as error:
            stuck |= error.secrets
    raise _conflict(job, stuck)


class _Attempt:
    def __init__(self, job: Job, dealer: Dealer) -> None:
        self.job, self.dealer = job, dealer
        self.polish = tuning.POLISHING_ROUNDS if dealer.names else 0
        self.slices_pass = False

    def run(self) -> Changes:
        changes = until_hidden(
            self.job.data,
            self._recount,
            self._mend,
            apply=self._apply,
            start=self.dealer.deal(),
            most_rounds=tuning.SWAP_ROUNDS,
            give_up=lambda unmet: StuckError({each.secret for each in unmet}),
        )
        return self.job.with_history(changes)

    def _apply(self, _: object, changes: Changes) -> tuple[Recount, Findings]:
        whole = self.job.with_history(changes)
        release = self.job.release(whole)
        return release, self.job.found(whole, release)

    def _recount(self, state: tuple[Recount, Findings]) -> list[Unmet]:
        job, (release, found) = self.job, state
        unmet = _unmet(found)
        if job.has_pool:
            unmet += _unmet(findings(job.pool(release), job.policy))
        if job.groups and self.polish and not self.slices_pass:
            in_slices = _unmet(findings(job.slices(release), job.policy))
            self.slices_pass = not in_slices  # the few lines that are dealt again after that hardly change a slice
            unmet += [each._replace(exposes=False) for each in in_slices]
        return [each for each in unmet if each.exposes or self.polish]

    def _mend(self, state: tuple[Recount, Findings], unmet: Sequence[Unmet], changes: Changes) -> Changes:
        mended = self.dealer.deal_again(changes, state[0].lines, [each.surplus for each in unmet])
        self.polish = max(0, self.polish - 1) if mended else 0
        if not mended and (exposed := {each.secret for each in unmet if each.exposes}):
            raise StuckError(exposed)
        return mended or changes


def _unmet(found: Findings) -> list[Unmet]:
    """A rule has as many baskets too many as its SCD, and a pair as many as it has above chance."""
    unmet = [
        Unmet(c.secret, Surplus(c.antecedent + c.consequent, c.cells.excess, c.group), True) for c in found.holding
    ]
    for link in found.links:
        view, (secret, *names) = link.view, link.pair
        if link.near or (link.own and link.group is None and is_suspect(link)):
            unmet.append(Unmet(secret, Surplus(names, math.ceil(view.n_both - view.chance), link.group), view.linked))
    return unmet


def _conflict(job: Job, secrets: set[str]) -> CannotHideError:
    policy = job.policy
    terms = [
        name
        for name, given in [("--keep", policy.keep), ("--protect", policy.protect), ("--within", policy.within)]
        if given
    ]
    ways = [f"relax {' or '.join(terms)}"] if terms else []
    cause = f"too few lines can move under {' and '.join(terms)}" if terms else "too few lines can be exchanged"
    if job.frozen or job.has_pool:
        cause += ", and the ledger's baskets cannot change"
        ways.append("release more new baskets at once")
    ways.append("give --method withhold")
    return CannotHideError(
        f"No swap was found that hides {'; '.join(sorted(secrets))}: {cause}. {', or '.join(ways).capitalize()}."
    )
