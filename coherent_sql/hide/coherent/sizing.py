"""The fewest rows that hide the known rules, bare of any item that those rules do not name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.hide.coherent.patterns import NOTHING, Block, Menu, Menus
from coherent_sql.hide.coherent.program import Model, Plan
from coherent_sql.hide.coherent.rows import Basket, Rows, Rule

RULES_AT_ONCE = 150  # most rules fall with the strongest, so they enter the program only when they do not
MOST_TERMS = 60_000  # rules times patterns; a larger program keeps its guessed ways
WORK = 5_000_000  # terms times branches
MOST_NODES = 5_000


class Skeleton(NamedTuple):
    baskets: list[Basket]
    least: int  # no plan under the same terms is smaller
    rationed: bool  # quotas may have cost rows


@dataclass(frozen=True)
class Sizing:
    menus: Menus  # its rules must all end as they should
    bystanders: Sequence[Rule]  # rules to spare, where that costs no rows
    any_combination: bool
    max_rows: int | None

    def skeleton(self) -> Skeleton | None:
        """None when no plan was found. One that exceeds `max_rows` is returned, to say what is needed."""
        rules, rows = self.menus.rules, Rows(0, {})
        active = [rule for rule in rules if rule.held]
        found = Skeleton([], 0, False)
        while failing := sorted((rule for rule in rules if rule.gap(rows)), key=lambda r: -r.gap(rows)):
            if not set(active).isdisjoint(failing):  # the solver's tolerance let a rule through
                return None
            active += failing[: max(RULES_AT_ONCE, len(active))]
            if not (solved := replace(self, menus=replace(self.menus, rules=active))._solve(found.least)):
                return None
            found, rows = solved, Rows.of(solved.baskets)
        return found

    def _solve(self, least: int) -> Skeleton | None:
        menus = self.menus
        needs = [r.scd + r.margin for r in menus.rules if not r.held and r.n_both >= r.floor]
        least = max(least, *needs)
        tiers: list[Callable[[], Menu]] = [menus.anything]
        if not self.any_combination:
            tiers = [lambda: menus.real(rationed=True), lambda: menus.real(rationed=False), menus.real_first]
        # Finite, because a choice of ways needs a bound on the rows.
        ceiling = 50 + 4 * min(sum(needs), 2 * len(menus.secrets) * least)
        tried, plan, rationed = None, None, False
        for tier in tiers:
            menu = tier()
            if menu.blocks == tried or (plan and tier == menus.real_first):
                continue
            tried = menu.blocks
            found, bound = _smallest(menu.blocks, least, ceiling)
            if found:
                blocks, plan = menu.blocks, found
                rationed = any(pattern.quota is not None for pattern in blocks[0].patterns)
                if menu.complete:
                    least = bound
                elif _size(plan) > least and tier != menus.real_first:
                    least = self._bound(least, _size(plan))
                if self.max_rows is None or _size(plan) <= self.max_rows:
                    break
        if not plan:
            return None
        return Skeleton(self._baskets(self._gentlest(blocks, plan)), least, rationed)

    def _bound(self, least: int, size: int) -> int:
        """From patterns that can do whatever any allowed row can."""
        menus = self.menus
        menu = menus.anything(relaxed=True) if self.any_combination else menus.real(rationed=False, relaxed=True)
        if not menu.complete or _terms(menu.blocks) > MOST_TERMS:
            return least
        *_, bound = Model(menu.blocks, least, size - 1).smallest(_nodes(menu.blocks))
        return _whole(bound, least, size)

    def _gentlest(self, blocks: list[Block], plan: Plan) -> Plan:
        """Filler can mend most harm later, but not harm to a rule of sensitive items alone."""
        if _terms(blocks) > MOST_TERMS // 4:
            return plan
        size = _size(plan)
        bystanders = []
        for block in blocks:
            items = self.menus.sensitive
            if len(blocks) > 1:
                items &= {item for rule in block.rules for item in rule.items}
            exposed = [rule for rule in self.bystanders if rule.scd <= size and items.issuperset(rule.items)]
            bystanders.append(exposed[:RULES_AT_ONCE])
        return Model(blocks, size, size).gentlest(bystanders, _nodes(blocks) // 50) or plan

    def _baskets(self, plan: Plan) -> list[Basket]:
        """Each block starts where the last one ended, so that secrets share as few rows as they can."""
        size, start = _size(plan), 0
        baskets = [NOTHING] * size
        for rows in plan:
            rows.sort(key=self.menus.sensitive.isdisjoint)
            for place, items in enumerate(rows, start):
                baskets[place % size] |= items
            start += sum(not self.menus.sensitive.isdisjoint(items) for items in rows)
        self.menus.random.shuffle(baskets)
        return baskets


def _smallest(blocks: list[Block], least: int, ceiling: int) -> tuple[Plan | None, int]:
    """A guess at each rule's way gives a first plan; the full program then beats it or proves it."""
    nodes = _nodes(blocks)
    plan, cost, _ = Model(blocks, least, math.inf, guess=True).smallest(nodes // 10)
    if cost == least or _terms(blocks) > MOST_TERMS:
        return plan, least
    most = max(ceiling, _size(plan)) if plan else ceiling
    most = int(min(most, cost - 1))
    better, price, bound = Model(blocks, least, most).smallest(nodes)
    return (better if price < cost else plan), _whole(bound, least, most + 1)


def _whole(bound: float, least: int, most: int) -> int:
    return math.ceil(max(least, min(bound, most)) - 1e-4)


def _size(plan: Plan) -> int:
    return len(plan[0])


def _terms(blocks: list[Block]) -> int:
    return sum(len(block.patterns) * len(block.rules) for block in blocks)


def _nodes(blocks: list[Block]) -> int:
    return max(10, min(MOST_NODES, WORK // (1 + _terms(blocks))))
