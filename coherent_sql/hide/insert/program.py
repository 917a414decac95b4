"""How many rows of each pattern to insert, as an integer program.

A rule is coherent while four inequalities hold. A kept rule needs all four, and a hidden rule needs one to
fail: a choice that costs a binary variable for each *way*.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coherent_sql.hide.insert.patterns import Block, Pattern
from coherent_sql.hide.insert.rows import Basket, Rows, Rule
from coherent_sql.hide.solver import Program

SPARE_ROWS = 16  # shared by the patterns that have a quota, so that a small plan is never rationed

Plan = list[list[Basket]]  # the rows of each block
Cells = list[list[int]]  # the variables whose rows fall in each cell of a rule

BOTH, X_ONLY, Y_ONLY, NEITHER = range(4)


class Way(NamedTuple):
    """An inequality: the inserted rows in one cell outnumber those in another by `need` or more."""

    more: int
    fewer: int
    need: int

    @classmethod
    def of(cls, rule: Rule, more: int, fewer: int, lead: int) -> "Way":
        return cls(more, fewer, lead - rule.cells[more] + rule.cells[fewer])

    def terms(self, cells: Cells) -> dict[int, int]:
        return dict.fromkeys(cells[self.more], 1) | dict.fromkeys(cells[self.fewer], -1)


class Result(NamedTuple):
    plan: Plan | None  # the cheapest found
    cost: float
    bound: float  # on the cost of any plan
    used: list[list[Pattern]]


class Model:
    def __init__(
        self, blocks: Sequence[Block], least: int, most: float, *, draft: Sequence[Rows] | None = None
    ) -> None:
        """Plans of `least` to `most` rows.

        With a `draft` of each block's rows, a rule commits to the way that the draft comes closest to. That
        leaves no choices to search, and proves nothing.
        """
        self._program = program = Program()
        self._most = most
        self.weight = 20 * sum(len(block.patterns) for block in blocks)  # with its choices: how slow a search is
        self._size = program.variable(most, lower=least)
        self._variables = [[program.variable(most) for _ in block.patterns] for block in blocks]
        self._patterns: dict[int, Pattern] = {}
        self._wholes: dict[int, int] = {}  # the pattern that a part of its rows belongs to
        self._splits: dict[int, dict[int, list[int]]] = {}  # a pattern's rows with and without a free item
        for place, (block, variables) in enumerate(zip(blocks, self._variables, strict=True)):
            self._patterns.update(zip(variables, block.patterns, strict=True))
            self._add_up(variables, [self._size])
            for rule in block.rules:
                if rule.held:
                    self._hold(rule, self._cells(rule, variables))
                else:
                    self._hide(rule, self._cells(rule, variables), draft[place] if draft else None)
        excess = []
        for variable, pattern in self._patterns.items():
            if pattern.quota is not None:
                excess.append(program.variable(whole=False))
                program.require({variable: 1, excess[-1]: -1}, most=pattern.quota)
        program.require(dict.fromkeys(excess, 1), most=SPARE_ROWS)

    def smallest(self, nodes: int, *, fractions: bool = False) -> Result:
        """With `fractions` the plan is rounded, so it may miss some aims by a little."""
        cost = {variable: pattern.cost - 1 for variable, pattern in self._patterns.items()} | {self._size: 1}
        solution = self._program.minimise(cost, nodes=nodes, relaxed=fractions)
        values = solution.values
        if values is None:
            return Result(None, math.inf, solution.bound, [])
        total = round(sum(price * values[variable] for variable, price in cost.items()), 3)
        used = [[self._patterns[v] for v in variables if values[v] > 1e-6] for variables in self._variables]
        return Result(self._plan(values), total, solution.bound, used)

    def gentlest(self, bystanders: Sequence[Sequence[Rule]], nodes: int) -> Plan | None:
        """The plan that harms the fewest of each block's bystanders, and then has the least odd rows."""
        harm = self._most * (1 + max(pattern.oddness for pattern in self._patterns.values()))
        unseen = harm * (1 + sum(map(len, bystanders)))
        cost = {variable: p.oddness + unseen * (p.cost - 1) for variable, p in self._patterns.items()}
        for rules, variables in zip(bystanders, self._variables, strict=True):
            for rule in rules:
                lost = self._program.variable(1)
                cost[lost] = harm
                self._hold(rule, self._cells(rule, variables), unless=lost)
        return self._plan(self._program.minimise(cost, nodes=nodes).values)

    def _plan(self, values: list[float] | None) -> Plan | None:
        if values is None:
            return None

        def rows(variable: int) -> Iterator[Basket]:
            counts = {item: round(values[held]) for item, (held, _) in self._splits.get(variable, {}).items()}
            for row in range(round(values[variable])):
                yield self._patterns[variable].items.union(item for item, n in counts.items() if row < n)

        return [[row for variable in variables for row in rows(variable)] for variables in self._variables]

    def _hold(self, rule: Rule, cells: Cells, unless: int | None = None) -> None:
        for way in (Way.of(rule, more, fewer, 1) for more in (BOTH, NEITHER) for fewer in (X_ONLY, Y_ONLY)):
            if way.need > -self._most:
                excuse = {} if unless is None else {unless: way.need + self._most}
                self._program.require({**way.terms(cells), **excuse}, least=way.need)

    def _hide(self, rule: Rule, cells: Cells, draft: Rows | None) -> None:
        both, _, _, neither = rule.cells
        rivals = [BOTH, NEITHER] if neither < both + self._most else [BOTH]
        ways = [Way.of(rule, more, fewer, rule.margin) for fewer in rivals for more in (X_ONLY, Y_ONLY)]
        ways = [way for way in ways if way.need <= (self._most if cells[way.more] else 0)]
        if both < rule.floor:  # it may stay too rare to count
            ways.append(Way(len(cells), BOTH, 1 + both - rule.floor))
            cells = [*cells, []]
        if draft and ways:
            added = [*(a - b for a, b in zip(rule.plus(draft).cells, rule.cells, strict=True)), 0]

            def distance(way: Way) -> tuple[bool, int, int]:
                short = way.need - added[way.more] + added[way.fewer]
                # Ways through *neither* undo each other, since the rows that help one rule pad the others.
                risky = way.fewer == NEITHER or not cells[way.more]
                return risky and (short > 0 or not draft.size), self._price(cells[way.more]), short

            ways = [min(ways, key=distance)]
        if len(ways) == 1:
            self._program.require(ways[0].terms(cells), least=ways[0].need)
        elif not any(way.need <= 0 and not cells[way.fewer] for way in ways):
            self._choose(ways, cells)

    def _price(self, variables: list[int]) -> int:
        return min(self._patterns[self._wholes.get(v, v)].cost for v in variables) if variables else 0

    def _choose(self, ways: list[Way], cells: Cells) -> None:
        """The convex hull of the ways: each gets a share of every cell, and only the chosen one is not 0."""
        program = self._program
        used = sorted({cell for way in ways for cell in (way.more, way.fewer)})
        chosen = [program.variable(1) for _ in ways]
        shares = [{cell: program.variable(whole=False) for cell in used} for _ in ways]
        program.require(dict.fromkeys(chosen, 1), least=1, most=1)
        self.weight += sum(len(cells[cell]) + 5 * len(ways) for cell in used)
        for cell in used:
            self._add_up(cells[cell], [share[cell] for share in shares])
        for way, choice, share in zip(ways, chosen, shares, strict=True):
            program.require({share[way.more]: 1, share[way.fewer]: -1, choice: -way.need}, least=0)
            program.require({**dict.fromkeys(share.values(), 1), choice: -self._most}, most=0)

    def _cells(self, rule: Rule, variables: list[int]) -> Cells:
        x, y, whole = frozenset(rule.x), frozenset(rule.y), frozenset(rule.items)
        cells: Cells = [[], [], [], []]
        for variable in variables:
            items, free = self._patterns[variable][:2]
            bare = full = 2 * (not x <= items) + (not y <= items)
            if free and (free := free & whole):
                full = 2 * (not x <= items | free) + (not y <= items | free)
            if bare == full:
                cells[bare].append(variable)
                continue
            if len(free) == 1:
                reached, splits = [full, bare], self._splits.setdefault(variable, {})
                parts = splits[min(free)] = splits.get(min(free)) or self._parts(variable, 2)
            else:
                reached = sorted({bare, full, bare & 2 | full & 1, full & 2 | bare & 1})
                parts = self._parts(variable, len(reached))
            for cell, part in zip(reached, parts, strict=True):
                cells[cell].append(part)
        return cells

    def _parts(self, variable: int, count: int) -> list[int]:
        parts = [self._program.variable(self._most) for _ in range(count)]
        self._add_up(parts, [variable])
        self._wholes.update(dict.fromkeys(parts, variable))
        return parts

    def _add_up(self, left: list[int], right: list[int]) -> None:
        self._program.require(dict.fromkeys(left, 1) | dict.fromkeys(right, -1), least=0, most=0)
