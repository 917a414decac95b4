"""What a recount found, and the words for it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby, islice

from coherent_sql import syntax
from coherent_sql.audit.links import Link, LinkRecount, Pair, View
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Check, RuleRecount
from coherent_sql.goals import Goal
from coherent_sql.mine.summary import counted
from coherent_sql.policy import Policy

PRIVATE = "PRIVATE: this names the secrets. Never hand it over with the release."

WATCHED = 5  # pairs for each secret item or category

Show = Callable[[str], str]
"""Gives the name to print for an item."""


@dataclass(frozen=True)
class Findings:
    goal: Goal
    baskets: int
    checks: list[Check]
    links: list[Link]
    depth: int  # the longest itemset that was looked at for a secret item

    @property
    def holding(self) -> list[Check]:
        return [check for check in self.checks if check.exposed]

    @property
    def showing(self) -> list[Link]:
        return [link for link in self.links if link.view.linked]

    @property
    def hidden(self) -> bool:
        """Whether the goal is met."""
        return not (self.holding or (self.goal.unlinks and self.showing))

    @property
    def watched(self) -> list[Pair]:
        """The pairs that a secret covers without naming them, and that an audit should show again afterwards."""
        found = [link.pair for link in self.links if not link.own]
        return [pair for _, pairs in groupby(found, lambda pair: pair.secret) for pair in islice(pairs, WATCHED)]

    def named_items(self) -> set[str]:
        """Every item that a report prints."""
        in_rules = {name for check in self.checks for name in check.antecedent + check.consequent}
        return in_rules | {name for link in self.links for name in link.pair[1:]}

    def joined(self, slices: "Findings") -> "Findings":
        """With the findings of the same baskets, slice by slice."""
        return Findings(self.goal, self.baskets, self.checks + slices.checks, self.links + slices.links, self.depth)

    def headline(self, show: Show = str) -> str:
        """The word HIDDEN is kept for data with no link left."""
        where = f"in {counted(self.baskets, 'basket')}"
        n_rules, n_links = len(self.holding), len(self.showing)
        strongest = min(self.showing, key=lambda link: link.view.p_value, default=None)
        figures = f" {described(strongest, show)}" if strongest else ""
        if not self.hidden:
            rules = f"{counted(n_rules, 'rule')} still {'holds' if n_rules == 1 else 'hold'}" if n_rules else ""
            links = f"{counted(n_links, 'link')} {'shows' if n_links == 1 else 'show'}" if n_links else ""
            return f"EXPOSED: {' and '.join(filter(None, [rules, links]))} {where}.{figures}"
        if strongest:
            return f"The rules no longer hold {where}, but the link still shows.{figures}"
        return f"HIDDEN: nothing is exposed {where}."


def findings(data: Recount, policy: Policy, also: Iterable[Pair] = ()) -> Findings:
    rules = RuleRecount(policy)
    with data.runner.scope():
        checks, links = rules.checks(data), LinkRecount(data, policy, also).links()
    return Findings(policy.aim, data.baskets.size or 0, checks, links, rules.depth)


def described(link: Link, show: Show = str) -> str:
    view, (_, item, partner) = link.view, link.pair
    where = "" if link.group is None else f" of the slice {link.group!r}"
    return (
        f"{show(item)} and {show(partner)} share {counted(view.n_both, 'basket')}{where} where chance gives "
        f"{view.chance:,.1f}, at a lift of {view.lift:,.1f}{_place(view)}."
    )


def _place(view: View) -> str:
    return f", and one is recommendation {view.place:,} for the other" if view.place else ""


def scope(policy: Policy, n_baskets: int) -> str:
    """What "hidden" covers, in words."""
    parts = _coherent_scope(policy) if policy.aim.symmetric else _classic_scope(policy, n_baskets)
    if policy.aim.unlinks:
        parts += ["every link between the items of a secret"] if policy.secret_itemsets else []
        parts += [f"every link of {syntax.show_itemset(policy.items)} with another item"] if policy.items else []
    return "; ".join(parts)


def _coherent_scope(policy: Policy) -> list[str]:
    parts = []
    if policy.itemsets:
        extra = {policy.extra_items(names) for names in policy.itemsets}
        reach = "plus one more item" if extra == {1} else f"within {policy.max_size} items (or plus one item)"
        parts.append(
            f"every split of each secret itemset, and every coherent rule of that itemset {reach} "
            "that rests on two baskets or more"
        )
    if policy.rules:
        parts.append("the one split that each secret rule names")
    return parts


def _classic_scope(policy: Policy, n_baskets: int) -> list[str]:
    criterion, parts = policy.criterion(), []
    terms = f"at a count of {criterion.floor.baskets(n_baskets):,}"
    if policy.items:
        size = f"of up to {policy.max_size} items" if policy.max_size else "of any size"
        parts.append(f"every rule {size} with {syntax.show_itemset(policy.items)} on either side")
    if policy.rules:
        parts.append("each secret rule, in its own direction")
    if parts:
        terms += f" and a confidence of {float(criterion.confidence):g}"
    if policy.itemsets:
        parts.append("each secret itemset")
    return [f"{'; '.join(parts)}, {terms}"]
