"""What the recount of one data set found: the rules that hold and the links that show."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from coherent_sql.audit.links import Link, LinkRecount
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Check, RuleRecount
from coherent_sql.audit.things import Pair
from coherent_sql.goals import Goal
from coherent_sql.policy import Policy

WATCHED = 5  # pairs for each secret item or category


@dataclass(frozen=True)
class Findings:
    goal: Goal
    baskets: int
    checks: list[Check]
    links: list[Link]
    n_showing: dict[str, int]  # by secret; `links` lists only so many
    depth: int  # the longest itemset that was looked at for a secret item

    @property
    def holding(self) -> list[Check]:
        return [check for check in self.checks if check.exposed]

    @property
    def showing(self) -> list[Link]:
        return [link for link in self.links if link.view.shows]

    @property
    def n_links(self) -> int:
        return sum(self.n_showing.values())

    @property
    def failing(self) -> set[str]:
        """The secrets for which the goal is not met."""
        linked = {link.pair.secret for link in self.showing} if self.goal.unlinks else set()
        return linked | {check.secret for check in self.holding}

    @property
    def watched(self) -> list[Pair]:
        """The strongest pairs that a secret covers without naming them, for an audit to show again afterwards."""
        return self._first(link for link in self.links if not link.own)

    @property
    def partners(self) -> list[Pair]:
        """The same, but only those that really go together."""
        return self._first(link for link in self.showing if link.view.beyond_length and not link.own)

    def listing(self, data: Recount, policy: Policy, pairs: Sequence[Pair]) -> "Findings":
        """The same findings of `data`, with the figures of some more pairs."""
        if not pairs:
            return self
        with data.runner.scope():
            return replace(self, links=LinkRecount(data, policy, pairs).links()[0])

    def joined(self, slices: "Findings") -> "Findings":
        """With the findings of the same baskets, slice by slice.

        Among many small slices, chance makes some rule coherent. So where links count, only a secret that is linked
        in a slice has its rules listed there.
        """
        linked = {(link.pair.secret, link.group) for link in slices.showing}
        checks = [c for c in slices.checks if not self.goal.unlinks or (c.secret, c.group) in linked]
        showing = dict(Counter(self.n_showing) + Counter(slices.n_showing))
        return replace(self, checks=self.checks + checks, links=self.links + slices.showing, n_showing=showing)

    @staticmethod
    def _first(links: Iterable[Link]) -> list[Pair]:
        pairs = (link.pair for link in links if link.group is None)
        return [pair for _, same in groupby(pairs, lambda pair: pair.secret) for pair in islice(same, WATCHED)]


def findings(data: Recount, policy: Policy, also: Iterable[Pair] = ()) -> Findings:
    rules = RuleRecount(policy)
    with data.runner.scope():
        checks, (links, showing) = rules.checks(data), LinkRecount(data, policy, also).links()
    return Findings(policy.aim, data.n_baskets, checks, links, showing, rules.depth)
