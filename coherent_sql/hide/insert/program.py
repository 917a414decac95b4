"""How many rows of each type to insert, as an integer program.

A rule holds while all its inequalities do. So a kept rule needs them all, and a hidden rule needs one to fail:
a choice among *ways*, which costs a binary variable for each.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coherent_sql.hide import tuning
from coherent_sql.hide.bitmaps import Basket, Bitmaps
from coherent_sql.hide.conditions.condition import BOTH, NEITHER, Condition
from coherent_sql.hide.insert.candidates import Block, RowType
from coherent_sql.hide.solver import Inequality, Program

BlockRows = list[list[Basket]]  # the rows of each block
Cells = list[list[int]]  # the variables whose rows fall in each cell of a rule


class Result(NamedTuple):
    rows: BlockRows | None  # the cheapest found
    cost: float
    bound: float  # on the cost of any rows
    used: list[list[RowType]]


class RowProgram:
    def __init__(self, blocks: Sequence[Block], least: int, most: float, draft: Sequence[Bitmaps] = ()) -> None:
        """For `least` to `most` rows.

        With a `draft` of each block's rows, a rule commits to the way that the draft comes closest to. That
        leaves no choices to search, and proves nothing.
        """
        self._program = program = Program()
        self._most = most
        self.weight = 20 * sum(len(block.types) for block in blocks)  # with its choices: how slow a search is
        self._size = program.variable(most, lower=least)
        self._variables = [[program.variable(most) for _ in block.types] for block in blocks]
        self._types: dict[int, RowType] = {}
        self._costs: dict[int, int] = {}  # of a row, for the variables of types and of their parts
        self._splits: dict[int, dict[int, list[int]]] = {}  # a type's rows with and without an optional item
        for place, (block, variables) in enumerate(zip(blocks, self._variables, strict=True)):
            self._types.update(zip(variables, block.types, strict=True))
            self._costs.update((variable, self._types[variable].cost) for variable in variables)
            program.require_equal(variables, [self._size])
            for rule in block.rules:
                if rule.should_hold:
                    program.require_all(rule.inequalities(), self._cells(rule, variables), most, None)
                else:
                    self._hide(rule, self._cells(rule, variables), draft[place] if draft else None)
        excess = []
        for variable, row_type in self._types.items():
            if row_type.quota is not None:
                excess.append(program.variable(whole=False))
                program.require({variable: 1, excess[-1]: -1}, most=row_type.quota)
        program.require(dict.fromkeys(excess, 1), most=tuning.SPARE_MIXED_ROWS)

    def smallest(self, nodes: int, *, fractions: bool = False) -> Result:
        """With `fractions` the rows are rounded, so they may miss some conditions by a little."""
        cost = {variable: row_type.cost - 1 for variable, row_type in self._types.items()} | {self._size: 1}
        values, bound = self._program.minimise(cost, nodes=nodes, relaxed=fractions)
        if values is None:
            return Result(None, math.inf, bound, [])
        total = round(sum(price * values[variable] for variable, price in cost.items()), 3)
        used = [[self._types[v] for v in variables if values[v] > 1e-6] for variables in self._variables]
        return Result(self._rows(values), total, bound, used)

    def gentlest(self, bystanders: Sequence[Sequence[Condition]], nodes: int) -> BlockRows | None:
        """The rows that harm the fewest of each block's bystanders, and then are the least odd."""
        harm = self._most * (1 + max(row_type.oddness for row_type in self._types.values()))
        unseen = harm * (1 + sum(map(len, bystanders)))
        cost = {variable: t.oddness + unseen * (t.cost - 1) for variable, t in self._types.items()}
        for rules, variables in zip(bystanders, self._variables, strict=True):
            for rule in rules:
                cost[lost := self._program.variable(1)] = harm
                self._program.require_all(rule.inequalities(), self._cells(rule, variables), self._most, lost)
        values = self._program.minimise(cost, nodes=nodes).values
        return None if values is None else self._rows(values)

    def _rows(self, values: list[float]) -> BlockRows:
        def rows(variable: int) -> Iterator[Basket]:
            counts = {item: round(values[held]) for item, (held, _) in self._splits.get(variable, {}).items()}
            for row in range(round(values[variable])):
                yield self._types[variable].items.union(item for item, n in counts.items() if row < n)

        return [[row for variable in variables for row in rows(variable)] for variables in self._variables]

    def _hide(self, rule: Condition, cells: Cells, draft: Bitmaps | None) -> None:
        def helpers(way: Inequality) -> list[int]:
            return [variable for cell, weight in way.weights.items() if weight > 0 for variable in cells[cell]]

        ways = [one.negated() for one in rule.inequalities()]
        ways = [way for way in ways if way.least <= (self._most if helpers(way) else 0)]
        if rule.cells[NEITHER] >= rule.cells[BOTH] + self._most:  # *neither* cannot become the smaller of the two
            ways = [way for way in ways if NEITHER not in way.weights]
        if draft and ways:
            added = [after - before for after, before in zip(rule.plus(draft).cells, rule.cells, strict=True)]

            def distance(way: Inequality) -> tuple[bool, int, float]:
                short = way.counted_from(added).least
                # Ways through *neither* undo each other, since the rows that help one rule pad the others.
                risky = NEITHER in way.weights or not helpers(way)
                price = min(map(self._costs.__getitem__, helpers(way)), default=0)
                return risky and (short > 0 or not draft.size), price, float(short)

            ways = [min(ways, key=distance)]
        if not any(way.least <= 0 and len(way.terms(cells)) == len(helpers(way)) for way in ways):  # else always met
            self._program.require_any(ways, cells, self._most, None)
            used = {cell for way in ways for cell in way.weights if len(ways) > 1}
            self.weight += sum(len(cells[cell]) + 5 * len(ways) for cell in used)

    def _cells(self, rule: Condition, variables: list[int]) -> Cells:
        """A type whose optional items decide its cell is split into a part for each cell that it can reach."""
        x, y, whole = frozenset(rule.x), frozenset(rule.y), frozenset(rule.items)
        cells: Cells = [[], [], [], []]
        for variable in variables:
            items, optional = self._types[variable][:2]
            bare = full = 2 * (not x <= items) + (not y <= items)
            if optional and (optional := optional & whole):
                full = 2 * (not x <= items | optional) + (not y <= items | optional)
            if bare == full:
                cells[bare].append(variable)
                continue
            if len(optional) == 1:
                reached, splits = [full, bare], self._splits.setdefault(variable, {})
                parts = splits[min(optional)] = splits.get(min(optional)) or self._parts(variable, 2)
            else:
                reached = sorted({bare, full, bare & 2 | full & 1, full & 2 | bare & 1})
                parts = self._parts(variable, len(reached))
            for cell, part in zip(reached, parts, strict=True):
                cells[cell].append(part)
        return cells

    def _parts(self, variable: int, count: int) -> list[int]:
        parts = [self._program.variable(self._most) for _ in range(count)]
        self._program.require_equal(parts, [variable])
        self._costs.update(dict.fromkeys(parts, self._costs[variable]))
        return parts
