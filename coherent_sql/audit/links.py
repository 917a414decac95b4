"""The recipient's view: whether a secret's items share more baskets than chance allows, and how a miner ranks them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from math import inf
from typing import Any, NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.recount import Recount
from coherent_sql.engine.runner import Table
from coherent_sql.policy import Policy

FALSE_ALARMS = 0.05  # the most often that data with no link is called linked, all pairs together
# As a pool grows, two rare items that sell no more look ever less like chance, and what went out cannot be mended.
# So a hider also mends the pairs whose p-value is within this factor of being linked, up to this p-value.
NEAR = {"near": 10_000, "at_most": 1e-5}
FIRST_SCREEN = 20  # recommendations
MOST_LISTED = 2_000  # for each secret

TEST = (
    "Links are found by a one-sided binomial test, stratified by basket length and Bonferroni-corrected for "
    f"all pairs checked. It raises a false alarm in at most {FALSE_ALARMS:.0%} of runs."
)


class View(NamedTuple):
    """One pair in one data set. The defaults are those of a pair with an absent item."""

    n_both: int = 0
    n_item: int = 0
    n_partner: int = 0
    chance: float = 0.0  # the joint count that the baskets' lengths alone would give
    lift: float = 0.0
    p_value: float = 1.0
    linked: bool = False
    place: int | None = None  # of the partner among the item's recommendations; None if they share no basket
    chance_place: int | None = None  # the same at a joint count of `chance`


class Pair(NamedTuple):
    secret: str
    item: str
    partner: str


@dataclass(frozen=True)
class Link:
    pair: Pair
    view: View
    group: str | None = None
    own: bool = False  # the secret names this very pair
    near: bool = False  # it is linked, or nearly

    def to_dict(self) -> dict[str, Any]:
        return self.pair._asdict() | {"group": self.group, "after": self.view._asdict()}


def secret_pairs(policy: Policy) -> list[tuple[str, str, str | None]]:
    """(secret, a, b) for each two names that must not be linked. With no b, a must be linked with nothing."""
    arrow = policy.aim.arrow
    return [
        *((syntax.show_itemset(names), a, b) for names in policy.itemsets for a, b in combinations(names, 2)),
        *((syntax.show_rule(*rule, arrow), a, b) for rule in policy.rules for a, b in product(*rule)),
        *((name, name, None) for name in policy.items),
    ]


def chance_notes(links: Iterable[Link], labels: Mapping[str, str]) -> list[str]:
    """Say where a secret's partner is still recommended early, but only as early as any such item would be."""
    high = [
        syntax.show_itemset(labels.get(name, name) for name in link.pair[1:])
        for link in links
        if link.own
        and not link.view.linked
        and max(link.view.place or inf, link.view.chance_place or inf) <= FIRST_SCREEN
    ]
    note = f"Chance alone puts the partner among the first {FIRST_SCREEN} recommendations, so it stays there for: "
    return [f"{note}{'; '.join(high)}."] if high else []


class LinkRecount:
    """`listed` is a table of the pairs worth showing, among them those that the caller asks for `also`."""

    def __init__(self, data: Recount, policy: Policy, also: Iterable[Pair] = ()) -> None:
        self.data = data = data.with_categories()
        runner, pairs = data.runner, secret_pairs(policy)
        rows = [*((*pair, True) for pair in pairs), *((*pair, False) for pair in also)]
        tables = {"lines": data.lines, "names": data.names}
        tables["terms"] = runner.table("audit/links/terms", rows=rows, spelling=data.spelling)
        tables["subjects"] = runner.table("audit/links/subjects", members=data.members, **tables)
        tables["totals"] = runner.table("audit/links/totals", **tables)
        tables["joint_counts"] = runner.table("audit/links/joint_counts", **tables)
        tables["pairs"] = runner.table("audit/links/pairs", **tables)
        rate = FALSE_ALARMS / max(1, len({secret for secret, *_ in pairs}))
        tested = runner.query("audit/links/test", baskets=data.baskets, rate=rate, **tables)
        self.listed: Table = runner.table(
            "audit/links/listed", tested=tested, list_own=not data.sliced, most=MOST_LISTED, **NEAR, **tables
        )
        self._tables = tables

    def links(self) -> list[Link]:
        runner, sliced = self.data.runner, self.data.sliced
        partners = runner.query("audit/links/partners", listed=self.listed, **self._tables)
        ranked = runner.query("counting/ranked_partners", pairs=partners)
        return [
            Link(Pair(secret, item, partner), View(*view), group if sliced else None, own, near)
            for secret, item, partner, group, own, near, *view in runner.rows(
                "audit/links/view", listed=self.listed, ranked=ranked
            )
        ]
