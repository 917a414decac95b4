"""The fewest rows that hide the known rules, bare of any item that those rules do not name."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coherent_sql.hide.insert.patterns import NOTHING, Block, Menu, Menus
from coherent_sql.hide.insert.program import Model, Plan, Result
from coherent_sql.hide.insert.rows import Basket, Rows, Rule

RULES_AT_ONCE = 150  # most rules fall with the strongest, so they enter the program only when they do not
MOST_TERMS = 100_000  # rules times patterns
MOST_WEIGHT = 20_000  # a heavier program keeps its guessed ways
WORK = 150_000_000_000  # branches times the square of the weight
MOST_NODES, GUESS_NODES = 5_000, 20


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
        while failing := {rule for rule in rules if rule.gap(rows)}:
            if not failing.isdisjoint(active):  # the solver's tolerance let a rule through
                return None
            active += _closest(rules, active, rows, max(RULES_AT_ONCE, 3 * len(active)))
            if not (solved := replace(self, menus=replace(self.menus, rules=active))._solve(found.least)):
                return None
            found, rows = solved, Rows.of(solved.baskets)
        return found

    def revised(self, last: Skeleton) -> Skeleton | None:
        """After new rules came to light. A large plan that had no proof is topped up, not solved again."""
        rules, rows = self.menus.rules, Rows.of(last.baskets)
        if not any(rule.gap(rows) for rule in rules):
            return last
        if len(rules) > RULES_AT_ONCE and len(last.baskets) > last.least:
            menus = replace(self.menus, rules=[rule.plus(rows) for rule in rules])
            unseen = self.any_combination or self._unseen(last)
            more = Sizing(menus, (), unseen, None).skeleton()
            fits = more and rows.size + len(more.baskets) <= (self.max_rows or math.inf)
            if more and fits and (unseen or not self._unseen(more)):
                return last._replace(baskets=last.baskets + more.baskets)
        return self.skeleton()

    def _unseen(self, skeleton: Skeleton) -> bool:
        return any(basket & self.menus.sensitive not in self.menus.seen for basket in skeleton.baskets)

    def _solve(self, least: int) -> Skeleton | None:
        menus = self.menus
        needs = [max(0, r.scd + r.margin) for r in menus.rules if not r.held and r.n_both >= r.floor]
        plain = max(1, *needs)
        least = max(least, plain)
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
            if tier == menus.real_first:
                least = plain  # a bound for real combinations does not hold for others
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
        if not menu.complete:
            return least
        return _whole(_search(menu.blocks, least, size - 1).bound, least, size)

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
        model = Model(blocks, size, size)
        nodes = _nodes(model) // 50
        return (model.gentlest(bystanders, nodes) if nodes >= GUESS_NODES else None) or plan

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


def _closest(rules: Sequence[Rule], taken: Sequence[Rule], rows: Rows, count: int) -> list[Rule]:
    """Of the other rules to hide, those that the rows leave strongest."""
    known = set(taken)
    others = [rule for rule in rules if rule not in known]
    return sorted(others, key=lambda rule: (-rule.gap(rows), -rule.plus(rows).scd))[:count]


def _smallest(blocks: list[Block], least: int, ceiling: int) -> tuple[Plan | None, int]:
    """A guess at each rule's way gives a first plan; the full program then beats it or proves it."""
    guess = _guess(blocks, least)
    if guess.cost == least:
        return guess.plan, least
    most = int(min(max(ceiling, _size(guess.plan) if guess.plan else 0), guess.cost - 1))
    full = _search(blocks, least, most)
    return (full if full.cost < guess.cost else guess).plan, _whole(full.bound, least, most + 1)


def _search(blocks: list[Block], least: int, most: int) -> Result:
    if _terms(blocks) <= MOST_TERMS and (model := Model(blocks, least, most)).weight <= MOST_WEIGHT:
        return model.smallest(_nodes(model))
    return Result(None, math.inf, least, [])


def _guess(blocks: list[Block], least: int) -> Result:
    """Take the rules in growing batches, so that each follows the way that the stronger ones have paved."""
    blank = draft = [Rows(0, {})] * len(blocks)
    batch = [block._replace(rules=[rule for rule in block.rules if rule.held]) for block in blocks]
    while any(len(part.rules) < len(block.rules) for part, block in zip(batch, blocks, strict=True)):
        for part, block, rows in zip(batch, blocks, draft, strict=True):
            part.rules.extend(_closest(block.rules, part.rules, rows, 1 + len(part.rules)))
        if not (plan := Model(batch, least, math.inf, draft=draft).smallest(0, fractions=True).plan):
            break
        draft = list(map(Rows.of, plan))
    trials = [(Model(blocks, least, math.inf, draft=d).smallest(0, fractions=True), d) for d in (blank, draft)]
    rough, draft = min(trials, key=lambda trial: trial[0].cost)
    if not rough.plan:
        return rough
    # Whole numbers are quick to find among the few patterns that the fractions use.
    few = [Block(used, block.rules) for used, block in zip(rough.used, blocks, strict=True)]
    whole = Model(few, least, math.inf, draft=draft).smallest(GUESS_NODES)
    return whole if whole.plan else Model(blocks, least, math.inf, draft=draft).smallest(GUESS_NODES)


def _whole(bound: float, least: int, most: int) -> int:
    return math.ceil(max(least, min(bound, most)) - 1e-4)


def _size(plan: Plan) -> int:
    return len(plan[0])


def _terms(blocks: list[Block]) -> int:
    return sum(len(block.patterns) * len(block.rules) for block in blocks)


def _nodes(model: Model) -> int:
    return min(MOST_NODES, WORK // (1 + model.weight * model.weight))
