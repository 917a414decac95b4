"""Damage: the rules and itemsets that hold in only one of two data sets, compared by their items' names."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, NamedTuple

from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import frequent_itemsets
from coherent_sql.counting.lattice import Lattice, lattice
from coherent_sql.counting.limits import allowance, bounded
from coherent_sql.counting.roots import Floor
from coherent_sql.engine.runner import Table
from coherent_sql.errors import LimitError
from coherent_sql.mine.coherent import complete_lists
from coherent_sql.mine.found import Found, from_lists, rules_in
from coherent_sql.mine.request import DEFAULT_MIN_COUNT, DEFAULT_SIZE
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names

MOST_LISTED = 100_000  # more are counted, but would only swell a report
MOST_SPLITS = 25_000_000  # of the frequent itemsets; comparing their rules takes about 3 GB
SHARE_OF_LIMIT = 25  # an audit is a side job, so it gives up on a search this many times sooner than `mine` does
HIGHEST_COUNT = 9  # raised this far, a min count sheds the rules of a few long, alike baskets and little else
FIRST_SIZE_LIMIT = 5
MOST_WORK = 20_000_000  # joined rows, for the rules of three items around the treated ones


class ChangedRule(NamedTuple):
    """A rule, or an itemset when there is no consequent, with its count where it holds."""

    antecedent: Names
    consequent: Names
    n_both: int

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() if self.consequent else {"items": self.antecedent, "count": self.n_both}


@dataclass(frozen=True)
class Damage:
    """The counts are exact within the scope. The lists stop at `MOST_LISTED`, commonest first."""

    n_before: int
    n_lost: int
    n_created: int
    n_secret_lost: int  # these were meant to go, so they are not among the lost
    lost: list[ChangedRule]
    created: list[ChangedRule]
    scope: str
    narrowed: bool  # the scope is less than the policy asks for


class Scope(NamedTuple):
    """What damage is counted over."""

    min_count: int
    max_size: int | None

    @classmethod
    def of(cls, data: Encoded, policy: Policy) -> "Scope":
        if policy.aim.symmetric:
            return cls(DEFAULT_MIN_COUNT, max(DEFAULT_SIZE, policy.max_size or 0))
        return cls(policy.criterion().floor.baskets(data.stats.n_baskets), policy.max_size)

    def shorter(self) -> "Scope | None":
        size = FIRST_SIZE_LIMIT if self.max_size is None else min(FIRST_SIZE_LIMIT, self.max_size - 1)
        return self._replace(max_size=size) if size else None

    def commoner_or_shorter(self) -> "Scope | None":
        if self.min_count >= HIGHEST_COUNT and self.max_size != 2:
            return self.shorter()
        return self._replace(min_count=2 * self.min_count - 1)


class Mined(NamedTuple):
    """What `coherent_rules` gave a hider for the two data sets. `scope` is the narrower of theirs."""

    before: Table | None = None
    after: Table | None = None
    scope: Scope | None = None


def coherent_rules(data: Encoded, scope: Scope) -> tuple[Table, Scope]:
    """(x, y, n_both, n_x, n_y, grp, n_baskets), in this scope or the widest narrower one that can be mined."""

    def mine(data: Encoded, scope: Scope) -> Table:
        rules = complete_lists(data, scope.min_count, scope.max_size or DEFAULT_SIZE)
        return data.runner.union(rules or [data.runner.query("mine/found.no_rules")])

    return _widest(data, scope, Scope.commoner_or_shorter, mine)


def frequent_lattice(data: Encoded, scope: Scope) -> tuple[Lattice, Scope]:
    """The frequent itemsets, in this scope or up to the largest size that can be mined."""

    def mine(data: Encoded, scope: Scope) -> Table:
        return frequent_itemsets(data, Floor(scope.min_count), scope.max_size)

    itemsets, scope = _widest(data, scope, Scope.shorter, mine)
    return lattice(data, itemsets, scope.max_size), scope


def damage(before: Encoded, after: Encoded, policy: Policy, mined: Mined) -> dict[str, Damage]:
    """By "rules" and "itemsets", as far as the policy's thresholds define them."""
    with before.runner.scope():
        if policy.aim.symmetric:
            return _coherent_damage(before, after, policy, mined)
        return _classic_damage(before, after, policy)


def damage_around(before: Recount, after: Recount, policy: Policy, changed: Collection[int]) -> dict[str, Damage]:
    """The same where only some items' lines have changed, so that only the rules which hold one of them can.

    The two recounts number their items alike.
    """
    old, size = _rules_around(before, changed, DEFAULT_SIZE)
    new, size = _rules_around(after, changed, size)
    old = {sides: rule for sides, rule in old.items() if sum(map(len, sides)) <= size}
    secret = {frozenset(map(before.spelling.key, names)) for names, _ in _secrets(policy)}
    gone, created = (
        sorted((rule for sides, rule in one.items() if sides not in other), key=lambda rule: (-rule.n_both, rule))
        for one, other in [(old, new), (new, old)]
    )

    def holds_a_secret(rule: ChangedRule) -> bool:
        items = list(map(before.spelling.key, rule.antecedent + rule.consequent))
        return any(frozenset(part) in secret for n in range(len(items)) for part in combinations(items, n + 1))

    lost = [rule for rule in gone if not holds_a_secret(rule)]
    text = f"coherent rules of up to {size} items on {DEFAULT_MIN_COUNT} baskets or more that hold a treated item"
    counts = len(old), len(lost), len(created), len(gone) - len(lost)
    return {"rules": Damage(*counts, lost[:MOST_LISTED], created[:MOST_LISTED], text, size < DEFAULT_SIZE)}


def _rules_around(
    data: Recount, centres: Collection[int], size: int
) -> tuple[dict[frozenset[Names], ChangedRule], int]:
    """By their sides, up to this size, or only the pairs if more would be too many."""
    runner, rows = data.runner, []
    if centres:
        with runner.scope():
            tables = {"lines": data.lines, "names": data.names, "totals": data.totals}
            tables["near"] = runner.table("audit/around.near", centres=sorted(centres), **tables)
            tables["partners"] = runner.table("audit/around.partners", **tables)
            if size > 2 and runner.rows("audit/around.work", **tables)[0][0] > MOST_WORK:
                size = 2
            rows = runner.rows("audit/around.rules", triples=size > 2, n_baskets=str(data.n_baskets), **tables)
    found = {frozenset([tuple(sorted(x)), tuple(y)]): n for x, y, n in rows}
    return {sides: ChangedRule(min(sides), max(sides), n) for sides, n in found.items()}, size


def with_members(policy: Policy, named: Named) -> Policy:
    """The items of a secret category are secret too, so the loss of their rules is no damage."""
    return replace(policy, items=(*policy.items, *(item.name for name in policy.items for item in named.items(name))))


def scope_text(damage: dict[str, Damage]) -> str:
    """One sentence on what was compared."""
    scopes = " and ".join(part.scope for part in damage.values())
    narrowed = ", since more were too many to compare" * any(part.narrowed for part in damage.values())
    return f"{scopes}{narrowed}; a secret, or what contains one, does not count as lost"


def _widest(
    data: Encoded, scope: Scope, narrower: Callable[[Scope], Scope | None], mine: Callable[[Encoded, Scope], Table]
) -> tuple[Table, Scope]:
    limited = replace(data, tuning=replace(data.tuning, max_candidates=data.tuning.max_candidates // SHARE_OF_LIMIT))
    while True:
        try:
            with bounded(data) as keep:
                return keep(mine(limited, scope)), scope
        except LimitError:
            if not (less := narrower(scope)):
                raise
            scope = less


def _coherent_damage(before: Encoded, after: Encoded, policy: Policy, mined: Mined) -> dict[str, Damage]:
    asked = Scope.of(before, policy)
    old, new, scope = mined
    if not (old and new and scope):
        old, scope = coherent_rules(before, asked)
        new, scope = coherent_rules(after, scope)
    if scope != asked:
        old = before.runner.query(
            "audit/damage.in_scope", rules=old, min_count=scope.min_count, max_size=scope.max_size
        )
    was, now = from_lists(before, [old]), from_lists(after, [new])
    was, now = Found(_named(before, was.sides), was.splits), Found(_named(after, now.sides), now.splits)
    text = f"coherent rules of up to {scope.max_size} items on {scope.min_count:,} baskets or more"
    return {"rules": _compare(before, policy, was, now, text, scope != asked)}


def _classic_damage(before: Encoded, after: Encoded, policy: Policy) -> dict[str, Damage]:
    runner, asked = before.runner, Scope.of(before, policy)
    old, scope = frequent_lattice(before, asked)
    new, scope = frequent_lattice(after, Scope.of(after, policy)._replace(max_size=scope.max_size))
    named = _named(before, old.sides), _named(after, new.sides)

    def compare(kind: str, size: int | None, splits: Callable[[Lattice, Table], Table]) -> Damage:
        was, now = (
            Found(sides, splits(found, runner.query("audit/damage.short_itemsets", sides=found.sides, max_size=size)))
            for sides, found in zip(named, (old, new), strict=True)
        )
        text = f"{kind} of up to {size} items" if size else f"{kind} of any size"
        return _compare(before, policy, was, now, text, size != asked.max_size)

    result = {"itemsets": compare("frequent itemsets", scope.max_size, lambda _, itemsets: itemsets)}
    if policy.min_confidence is not None:
        size = size_for_rules(old) or scope.max_size
        result["rules"] = compare("rules", size, lambda found, only: rules_in(found, policy.criterion(), only).splits)
    return result


def size_for_rules(frequent: Lattice) -> int | None:
    """The largest size up to which the itemsets have few enough splits to list; None if they all do."""
    total = 0
    for size, n_itemsets in frequent.data.runner.rows("audit/damage.itemset_sizes", sides=frequent.sides):
        total += n_itemsets * (2**size - 2)
        if total > min(MOST_SPLITS, allowance(frequent.data)):
            return max(2, int(size) - 1)
    return None


def _named(data: Encoded, sides: Table) -> Table:
    return data.runner.table("audit/damage.named_sides", sides=sides, items=data.items, spelling=data.spelling)


def _compare(data: Encoded, policy: Policy, old: Found, new: Found, scope: str, narrowed: bool) -> Damage:
    runner, symmetric = data.runner, policy.aim.symmetric
    with runner.scope():
        old, new = (Found(found.sides, runner.store(found.splits)) for found in (old, new))

        def only_in(one: Found, other: Found) -> Table:
            tables = {"rules": one.splits, "sides": one.sides, "others": other.splits, "other_sides": other.sides}
            return runner.table("audit/damage.changed", symmetric=symmetric, **tables)

        def listed(rules: Table, sides: Table) -> list[ChangedRule]:
            if rules.empty:
                return []
            rows = runner.rows("audit/damage.listed", rules=rules, sides=sides, symmetric=symmetric, most=MOST_LISTED)
            return [ChangedRule(tuple(x), tuple(y), n) for x, y, n in rows]

        gone, created = only_in(old, new), only_in(new, old)
        secrets = runner.values("secrets", {"x": "texts", "y": "texts"}, _secrets(policy))
        lost = runner.table(
            "audit/damage.not_secret", rules=gone, sides=old.sides, secrets=secrets, spelling=data.spelling
        )
        n_before, n_gone, n_lost, n_created = (table.size or 0 for table in (old.splits, gone, lost, created))
        lists = listed(lost, old.sides), listed(created, new.sides)
    return Damage(n_before, n_lost, n_created, n_gone - n_lost, *lists, scope, narrowed)


def _secrets(policy: Policy) -> list[tuple[Names, Names]]:
    """Itemsets (with no right side) that make whatever contains them secret, and splits that are secret alone."""
    if policy.aim.symmetric and not policy.aim.unlinks:
        itemsets, splits = list(policy.itemsets), [way for x, y in policy.rules for way in [(x, y), (y, x)]]
    else:
        itemsets, splits = [*policy.secret_itemsets, *((name,) for name in policy.items)], []
    return [*((names, ()) for names in itemsets), *splits]
