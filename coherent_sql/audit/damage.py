"""Mine two data sets, and compare what holds in them by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import frequent_itemsets
from coherent_sql.counting.lattice import lattice
from coherent_sql.engine.runner import Table
from coherent_sql.mine.coherent import complete_lists
from coherent_sql.mine.found import from_lists, rules_in
from coherent_sql.mine.search import DEFAULT_MIN_COUNT, DEFAULT_SIZE
from coherent_sql.policy import Family, Policy
from coherent_sql.syntax import Names


class Pattern(NamedTuple):
    """A rule, or an itemset when there is no consequent, with its count where it holds."""

    antecedent: Names
    consequent: Names
    n_both: int

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() if self.consequent else {"items": self.antecedent, "count": self.n_both}


@dataclass(frozen=True)
class Damage:
    n_before: int
    lost: list[Pattern]
    created: list[Pattern]


class Mined(NamedTuple):
    """What `coherent_rules` gives for two data sets, where it is known already."""

    before: Table | None = None
    after: Table | None = None


def coherent_rules(data: Encoded, policy: Policy) -> Table:
    """(x, y, n_both, n_x, n_y, grp, n_baskets): the rules whose loss or gain is damage."""
    runner = data.runner
    with runner.scope() as keep:
        rules = complete_lists(data, DEFAULT_MIN_COUNT, _size(policy))
        return keep(runner.union(rules or [runner.query("mine/no_rules")]))


def damage(before: Encoded, after: Encoded, policy: Policy, family: Family, mined: Mined) -> dict[str, Damage]:
    """By "rules" and "itemsets", as far as the policy's thresholds define them."""
    runner = before.runner
    result = {}
    with runner.scope():
        old, new = _patterns(before, policy, family, mined.before), _patterns(after, policy, family, mined.after)
        for kind in old:
            lost = _only_in(before, old[kind], new[kind], _secrets(policy, family, kind))
            result[kind] = Damage(old[kind].size or 0, lost, _only_in(before, new[kind], old[kind], []))
    return result


def damage_scope(policy: Policy, family: Family) -> str:
    if family == "coherent":
        what = f"coherent rules of up to {_size(policy)} items on {DEFAULT_MIN_COUNT} baskets or more"
    else:
        what = "frequent itemsets" if policy.min_confidence is None else "frequent itemsets and rules"
        what += f" of up to {policy.max_size} items" if policy.max_size else " of any size"
    return f"{what}; a secret, or what contains one, does not count as lost"


def _only_in(data: Encoded, held: Table, other: Table, secrets: Sequence[tuple[Names, Names]]) -> list[Pattern]:
    table = data.runner.values("secrets", {"x": "texts", "y": "texts"}, secrets)
    rows = data.runner.rows("audit/changed", held=held, other=other, secrets=table, spelling=data.spelling)
    return [Pattern(tuple(x), tuple(y), n) for x, y, n in rows]


def _size(policy: Policy) -> int:
    return max(DEFAULT_SIZE, policy.max_size or 0)


def _patterns(data: Encoded, policy: Policy, family: Family, rules: Table | None) -> dict[str, Table]:
    runner = data.runner
    splits: dict[str, Table | None]
    with runner.scope() as keep:
        if family == "coherent":
            found = from_lists(data, [rules or coherent_rules(data, policy)])
            sides, splits = found.sides, {"rules": found.splits}
        else:
            criterion = policy.criterion(family)
            frequent = lattice(data, frequent_itemsets(data, criterion.floor, policy.max_size), policy.max_size)
            sides, splits = frequent.sides, {"itemsets": None}
            if policy.min_confidence is not None:
                splits["rules"] = rules_in(frequent, criterion).splits
        named = runner.table("mine/name_sides", data=data, sides=sides, labels=None)
        common = {"sides": named, "spelling": data.spelling, "symmetric": family == "coherent"}
        return {kind: keep(runner.table("audit/patterns", splits=table, **common)) for kind, table in splits.items()}


def _secrets(policy: Policy, family: Family, kind: str) -> Sequence[tuple[Names, Names]]:
    """Splits that are secret, and itemsets (with no right side) that make whatever contains them so."""
    if family == "coherent":
        both_ways = [way for x, y in policy.rules for way in [(x, y), (y, x)]]
        return [*((names, ()) for names in policy.itemsets), *both_ways]
    # A secret item may stay frequent, so an itemset that loses it is damage.
    items = [(name,) for name in policy.items] if kind == "rules" else []
    return [(names, ()) for names in [*policy.secret_itemsets, *items]]
