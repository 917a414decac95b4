"""Support and confidence as conditions, and the recount of the classic rules and itemsets that are secret."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, supersets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.counting.limits import bounded
from coherent_sql.counting.roots import itemset_roots
from coherent_sql.hide import conflicts, tuning
from coherent_sql.hide.conditions.condition import BOTH, X_ONLY, Condition
from coherent_sql.hide.request import Items, Request, Sides
from coherent_sql.hide.solver import Inequality


@dataclass(frozen=True)
class Confidence:
    """The confidence top / bottom."""

    top: int
    bottom: int

    @classmethod
    def of(cls, confidence: Fraction, n_baskets: int) -> "Confidence":
        """One that decides every rule of this data alike, and whose products fit in 64 bits."""
        top, bottom = confidence.limit_denominator(n_baskets).as_integer_ratio()
        if Fraction(top, bottom) >= confidence:
            return cls(top, bottom)
        # The next fraction up among those with a small enough denominator: its Farey neighbour.
        denominator = n_baskets - (n_baskets + pow(top, -1, bottom)) % bottom
        return cls((top * denominator + 1) // bottom, denominator)

    def lead(self, n_both: int, n_x: int, n_y: int, n_baskets: int) -> int:
        return n_both + 1 + -n_x * self.top // self.bottom

    @property
    def inequalities(self) -> list[Inequality]:
        share = Fraction(self.top, self.bottom)
        return [Inequality({BOTH: 1 - share, X_ONLY: -share}, 0)]


SUPPORT_ALONE = Confidence(0, 1)  # the test of an itemset


def secret_conditions(data: Encoded, request: Request) -> list[Condition]:
    """The named secrets, then each rule of a secret item that holds or that removals could make hold."""
    with data.runner.scope():
        rules = _counted(data, request, request.itemsets, request.rules) + _item_rules(data, request)
    return list(dict.fromkeys(rules))


def kept_conditions(data: Encoded, request: Request) -> list[Condition]:
    with data.runner.scope():
        kept = _counted(data, request, request.keep_itemsets, request.keep_rules)
    return [rule._replace(should_hold=True) for rule in kept]


def check_terms(data: Encoded, request: Request, exposed: Iterable[Condition]) -> None:
    """Refuse what needs no search to rule out."""
    for rule in kept_conditions(data, request):
        name, items = request.show_rule(rule.x, rule.y), set(rule.items)
        if rule.gap():
            raise conflicts.nothing_to_keep(name, "does not hold")
        secrets = [f"the itemset {request.show(secret)}" for secret in request.itemsets if items.issuperset(secret)]
        secrets += [f"the item {request.show([item])}" for item in request.items if rule.y and item in items]
        secrets += ["that very rule"] * ((rule.x, rule.y) in request.rules)
        if secrets:
            raise conflicts.keeps_a_secret(name, secrets[0])
    for rule in exposed:
        if request.protect.issuperset(rule.items):
            raise conflicts.all_protected(request.show_rule(rule.x, rule.y))


def fewest_edits(secrets: Iterable[Condition]) -> int:
    """A lower bound: an edit narrows a gap by one at most, and never serves two secrets with no item in common."""
    total, taken = 0, set[int]()
    for gap, items in sorted(((rule.gap(), rule.items) for rule in secrets), reverse=True):
        if gap and taken.isdisjoint(items):
            total += gap
            taken.update(items)
    return total


def conditions(
    data: Encoded, request: Request, rules: Iterable[tuple[Items, Items, Items, int, int]]
) -> list[Condition]:
    """That each (items, x, y, n_both, n_x) should not hold. A classic rule does not depend on the count of Y."""
    n_baskets, floor = data.stats.n_baskets, request.criterion.floor.count
    test = Confidence.of(request.criterion.confidence, n_baskets)
    return [
        Condition(test if y else SUPPORT_ALONE, items, x, y, n_both, n_x, n_both, n_baskets, False, floor)
        for items, x, y, n_both, n_x in rules
    ]


def _counted(data: Encoded, request: Request, itemsets: Iterable[Items], rules: Iterable[Sides]) -> list[Condition]:
    named = [(items, items, ()) for items in itemsets] + [(tuple(sorted(x + y)), x, y) for x, y in rules]
    tables = Itemsets.of(data, (items for rule in named for items in rule[:2])).counted(data) if named else []
    counts = {tuple(items): n for _, table in tables for _, items, n, *_ in data.runner.fetch(table)}
    return conditions(data, request, ((items, x, y, counts[items], counts[x]) for items, x, y in named))


def _item_rules(data: Encoded, request: Request) -> list[Condition]:
    if not request.items:
        return []
    runner, max_size = data.runner, request.policy.max_size
    with bounded(data):
        secrets = Itemsets.of(data, ([item] for item in request.items))
        [(_, singles)] = secrets.counted(data)
        frequent = runner.store(
            supersets(Growth(data, itemset_roots(data, request.criterion.floor, singles, 1), max_size))
        )
        if frequent.empty:
            return []
        found = closure(data, frequent, max_size)
        rows = runner.rows(
            "hide/conditions.item_rules",
            sides=found.sides,
            links=found.links,
            secrets=secrets.table,
            most=tuning.MOST_ITEM_RULES,
        )
    rules = ((tuple(items), tuple(i for i in items if i != y), (y,), n_both, n_x) for items, y, n_both, n_x in rows)
    return conditions(data, request, rules)
