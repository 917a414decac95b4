"""The link test: whether a secret's sides share more or fewer baskets than chance allows, and how they rank."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from coherent_sql.audit.recount import Recount
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.things import JOINER, Pair, held, things_of
from coherent_sql.engine.runner import Table
from coherent_sql.policy import Policy
from coherent_sql.syntax import show_itemset

FALSE_ALARMS = 0.05  # the most often that data with no link fails the test, all pairs together
MOST_LISTED = 2_000  # for each secret; more are counted
MOST_PLACED = 20  # of those are also given the place that chance would give them
MANY_PAIRS = 20_000  # from here it pays to screen them first

TEST = (
    "Links are found by one-sided binomial tests, over all baskets and among baskets with as many other lines, "
    f"Bonferroni-corrected for all pairs checked. They raise a false alarm in at most {FALSE_ALARMS:.0%} of runs."
)


class View(NamedTuple):
    """One pair in one data set. The defaults are those of a pair with an absent item."""

    n_both: int = 0
    n_item: int = 0
    n_partner: int = 0
    chance: float = 0.0  # the joint count by chance: plain, unless a banded figure decided
    lift: float = 0.0
    p_value: float = 1.0
    linked: bool = False
    apart: bool = False
    beyond_length: bool = False  # it is linked by more than that long baskets hold more of everything
    place: int | None = None  # of the partner among the item's recommendations; None if they share no basket
    place_back: int | None = None  # of the item among the partner's, where the secret names both
    chance_place: int | None = None  # `place` at a joint count of `chance`
    shows_at: int | None = None  # the joint count from which it would be linked; None if it shows, or never could

    @property
    def shows(self) -> bool:
        return self.linked or self.apart


@dataclass(frozen=True)
class Link:
    pair: Pair
    view: View
    group: str | None = None
    own: bool = False  # the secret names this very pair, or the caller asked for it
    before: View | None = None  # in the source, where that was recounted

    def to_dict(self) -> dict[str, Any]:
        secret, x, y = self.pair
        item, partner = (side[0] if len(side) == 1 else show_itemset(side) for side in (x, y))
        names = {"secret": secret, "item": item, "partner": partner, "antecedent": x, "consequent": y}
        views = {"before": self.before, "after": self.view}
        return names | {"group": self.group} | {time: view._asdict() for time, view in views.items() if view}


class LinkRecount:
    """`listed` is a table of the pairs worth showing, among them those that the caller asks for `also`."""

    def __init__(self, data: Recount, policy: Policy, also: Iterable[Pair] = ()) -> None:
        self.data = data
        runner, things = data.runner, things_of(data, policy, also)
        tables = {"things": things.things, "terms": things.terms, "baskets": data.baskets, "sizes": data.sizes}
        tables["held"] = held(data, things)
        compound = things.groups or things.sides
        tables["totals"] = (
            runner.table("audit/recount.totals", lines=tables["held"], sliced=data.sliced) if compound else data.totals
        )
        tables["subjects"] = runner.table("audit/things.subjects", groups=things.groups, **tables)
        tables["joint_counts"] = runner.table("audit/links.joint_counts", **tables)
        pairs = runner.table("audit/links.pairs", rate=FALSE_ALARMS / max(1, len(secrets(policy))), **tables)
        if (pairs.size or 0) > MANY_PAIRS:
            pairs = runner.table("audit/links.promising", pairs=pairs)
            first = _figures(data, tables["held"], pairs, both_ways=False)
            pairs = runner.table("audit/links.surviving", pairs=pairs, figures=first, nearest=MOST_PLACED)
        tables["figures"] = _figures(data, tables["held"], pairs, both_ways=True)
        tested = runner.query("audit/links.test", pairs=pairs, **tables)
        self.listed = runner.table(
            "audit/link_view.listed", tested=tested, list_own=not data.sliced, most=MOST_LISTED, **tables
        )
        self.shows_at: Table = runner.query("audit/link_view.shows_at", listed=self.listed, **tables)
        self._tables = tables

    def links(self) -> tuple[list[Link], dict[str, int]]:
        """The listed pairs, strongest first; and for each secret how many pairs show in all."""
        runner, tables = self.data.runner, self._tables | {"listed": self.listed, "shows_at": self.shows_at}
        ranked = runner.table("counting/ranked_partners", pairs=runner.query("audit/link_view.partners", **tables))
        links, showing = [], {}
        for secret, x, y, group, own, n_showing, *view in runner.rows(
            "audit/link_view.view", ranked=ranked, most_placed=MOST_PLACED, **tables
        ):
            pair = Pair(secret, tuple(x.split(JOINER)), tuple(y.split(JOINER)))
            links.append(Link(pair, View(*view), group if self.data.sliced else None, own))
            showing[secret] = n_showing
        return links, showing


def _figures(data: Recount, held: Table, pairs: Table, *, both_ways: bool) -> Table:
    runner = data.runner
    with runner.scope() as keep:
        banded = runner.table("audit/links.banded", held=held, baskets=data.baskets, pairs=pairs)
        margins = runner.table(
            "audit/links.margins", banded=banded, baskets=data.baskets, pairs=pairs, both_ways=both_ways
        )
        return keep(runner.table("audit/links.figures", pairs=pairs, margins=margins, both_ways=both_ways))
