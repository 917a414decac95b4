"""Coherence as a condition, and the recount of the coherent rules that give a secret away."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.growth import Growth, supersets
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.counting.lattice import closure
from coherent_sql.counting.limits import bounded
from coherent_sql.counting.roots import Floor, itemset_roots
from coherent_sql.counting.scd import scd
from coherent_sql.engine.runner import Table
from coherent_sql.hide import conflicts
from coherent_sql.hide.conditions.condition import BOTH, NEITHER, X_ONLY, Y_ONLY, Condition
from coherent_sql.hide.request import Items, Request, Sides
from coherent_sql.hide.solver import Inequality
from coherent_sql.mine.found import as_lists, rules_in

WIDER_FLOOR = 2  # the baskets that a rule must rest on to give away a secret that it is wider than


class Coherence:
    inequalities = tuple(Inequality({more: 1, fewer: -1}, 1) for more in (BOTH, NEITHER) for fewer in (X_ONLY, Y_ONLY))

    def lead(self, n_both: int, n_x: int, n_y: int, n_baskets: int) -> int:
        return scd(n_both, n_x - n_both, n_y - n_both, n_baskets - n_x - n_y + n_both)


COHERENCE = Coherence()


def exposed_rules(data: Encoded, request: Request) -> Table:
    """(x, y, n_both, n_x, n_y, n_baskets): sides are lists of ids, and x holds the smallest id."""
    runner = data.runner
    with bounded(data) as keep:
        secrets = Itemsets.of(data, request.itemsets)
        wider = []
        for size, counted in secrets.counted(data):
            extra = request.policy.extra_items(range(size))
            # With one extra item, a side lies within the secret, so the rule is in most of its baskets.
            roots = itemset_roots(data, Floor(WIDER_FLOOR, majority=extra == 1), counted, size)
            wider.append(supersets(Growth(data, roots, size + extra)))
        rules = runner.values("rules", {"x": "ints", "y": "ints"}, request.rules)
        watched = runner.table("hide/conditions.watched", secrets=secrets.table, wider=wider, rules=rules)
        found = as_lists(data, rules_in(closure(data, watched, None), request.criterion, only=watched))
        return keep(runner.table("hide/conditions.exposed", found=found, watched=watched, rules=rules))


def to_hide(data: Encoded, request: Request) -> list[Condition]:
    """A condition for each exposed rule."""
    named = {turned(rule) for rule in request.rules}
    with data.runner.scope():
        exposed = weakest_first(data, exposed_rules(data, request))
    return [
        rule if rule.items in request.itemsets or (rule.x, rule.y) in named else rule._replace(floor=WIDER_FLOOR)
        for rule in exposed
    ]


def to_keep(data: Encoded, request: Request) -> list[Condition]:
    """A condition for each kept rule, and for each coherent split of a kept itemset."""
    entries = {request.show_rule(x, y): [turned((x, y))] for x, y in request.keep_rules}
    entries |= {request.show(items): list(_splits(items)) for items in request.keep_itemsets}
    splits = tuple(split for entry in entries.values() for split in entry)
    holding = to_hide(data, replace(request, itemsets=(), rules=splits)) if splits else []
    for name, entry in entries.items():
        if {(rule.x, rule.y) for rule in holding}.isdisjoint(entry):
            raise conflicts.nothing_to_keep(name, "is not coherent")
    return [rule._replace(should_hold=True) for rule in dict.fromkeys(holding)]


def weakest_first(data: Encoded, rules: Table, unless: Table | None = None, most: int | None = None) -> list[Condition]:
    """A table of rules, less those of another, as conditions that they should not hold."""
    rows = data.runner.rows("hide/conditions.weakest", rules=rules, unless=unless, most=most)
    return [Condition(COHERENCE, tuple(sorted(x + y)), tuple(x), tuple(y), *counts) for x, y, *counts in rows]


def turned(sides: Sides) -> Sides:
    """With the smallest id on the left, as SQL returns rules."""
    return min(sides), max(sides)


def _splits(items: Items) -> Iterable[Sides]:
    for size in range(1, len(items)):
        for y in combinations(items[1:], size):
            yield tuple(item for item in items if item not in y), y
