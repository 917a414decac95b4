"""How many rows of each pattern to insert, as an integer program.

A rule is coherent while four inequalities hold. A kept rule needs all four, and a hidden rule needs one to
fail: a choice that costs a binary variable for each *way*.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coherent_sql.hide.coherent.patterns import Block, Pattern
from coherent_sql.hide.coherent.rows import Rule
from coherent_sql.hide.solver import Program

SPARE_ROWS = 16  # shared by the patterns that have a quota, so that a small plan is never rationed

Weights = tuple[int, int, int, int]  # of both, X only, Y only and neither
Counts = list[list[int]]  # rows, by block and pattern

BY_BOTH: tuple[Weights, ...] = ((-1, 1, 0, 0), (-1, 0, 1, 0))
BY_NEITHER: tuple[Weights, ...] = ((0, 1, 0, -1), (0, 0, 1, -1))
TOO_RARE: Weights = (-1, 0, 0, 0)


class Way(NamedTuple):
    """An inequality: the gains of the inserted rows add up to `need` or more."""

    gains: dict[int, int]  # by variable
    need: int


class Model:
    def __init__(self, blocks: Sequence[Block], least: int, most: float, *, guess: bool = False) -> None:
        """Plans of `least` to `most` rows. `guess` commits each rule to its likeliest way, which is fast."""
        self._program = program = Program()
        self._blocks, self._most = blocks, most
        self._size = program.variable(most, lower=least)
        self._variables = [[program.variable(most) for _ in block.patterns] for block in blocks]
        self._patterns: dict[int, Pattern] = {}
        for block, variables in zip(blocks, self._variables, strict=True):
            self._patterns.update(zip(variables, block.patterns, strict=True))
            program.require({**dict.fromkeys(variables, 1), self._size: -1}, least=0, most=0)
            for rule in block.rules:
                if rule.held:
                    for way in self._to_hold(rule, variables):
                        program.require(way.gains, least=way.need)
                else:
                    self._hide(rule, variables, guess)
        excess = []
        for variable, pattern in self._patterns.items():
            if pattern.quota is not None:
                excess.append(program.variable(whole=False))
                program.require({variable: 1, excess[-1]: -1}, most=pattern.quota)
        program.require(dict.fromkeys(excess, 1), most=SPARE_ROWS)

    def smallest(self, nodes: int) -> tuple[Counts | None, float]:
        """The cheapest plan found, and a bound on the cost of any."""
        cost = {variable: pattern.cost - 1 for variable, pattern in self._patterns.items()}
        solution = self._program.minimise({**cost, self._size: 1}, nodes=nodes)
        return self._counts(solution.values), solution.bound

    def gentlest(self, bystanders: Sequence[Sequence[Rule]], nodes: int) -> Counts | None:
        """The plan that harms the fewest of each block's bystanders, and then has the least odd rows."""
        harm = self._most * (1 + max(pattern.oddness for pattern in self._patterns.values()))
        unseen = harm * (1 + sum(map(len, bystanders)))
        cost = {variable: p.oddness + unseen * (p.cost > 1) for variable, p in self._patterns.items()}
        for rules, variables in zip(bystanders, self._variables, strict=True):
            for rule in rules:
                lost = self._program.variable(1)
                cost[lost] = harm
                for way in self._to_hold(rule, variables):
                    self._program.require({**way.gains, lost: way.need + self._most}, least=way.need)
        return self._counts(self._program.minimise(cost, nodes=nodes).values)

    def _counts(self, values: list[float] | None) -> Counts | None:
        if values is None:
            return None
        return [[round(values[variable]) for variable in variables] for variables in self._variables]

    def _to_hold(self, rule: Rule, variables: list[int]) -> list[Way]:
        opposite = [(-a, -b, -c, -d) for a, b, c, d in BY_BOTH + BY_NEITHER]
        ways = self._ways(rule, variables, [(weights, 1) for weights in opposite])
        return [way for way in ways if way.need > -self._most]

    def _hide(self, rule: Rule, variables: list[int], guess: bool) -> None:
        both, _, _, neither = rule.cells
        aims = [(weights, rule.margin) for weights in BY_BOTH]
        if neither < both + (0 if guess else self._most):
            aims += [(weights, rule.margin) for weights in BY_NEITHER]
        if both < rule.floor and not guess:
            aims.append((TOO_RARE, 1 - rule.floor))
        ways = [
            way
            for way in self._ways(rule, variables, aims)
            if way.need <= 0 or (way.need <= self._most and 1 in way.gains.values())
        ]
        if guess and ways:
            # Ways through *neither* undo each other, since most rows that help one rule pad the others.
            ways = [min(ways[:2], key=self._price)]
        if len(ways) == 1:
            self._program.require(ways[0].gains, least=ways[0].need)
        elif not any(way.need <= 0 and -1 not in way.gains.values() for way in ways):
            self._choose(ways)

    def _price(self, way: Way) -> tuple[float, int]:
        costs = (self._patterns[variable].cost for variable, gain in way.gains.items() if gain > 0)
        return min(costs, default=math.inf), way.need

    def _choose(self, ways: list[Way]) -> None:
        program = self._program
        chosen = [program.variable(1) for _ in ways]
        program.require(dict.fromkeys(chosen, 1), least=1, most=1)
        for way, choice in zip(ways, chosen, strict=True):
            helping = {variable: 1 for variable, gain in way.gains.items() if gain > 0}
            if len(helping) < len(way.gains):
                program.require({**way.gains, choice: -way.need - self._most}, least=-self._most)
            if way.need > 0:  # implied by the line above, but far tighter on fractions
                program.require({**helping, choice: -way.need}, least=0)

    def _ways(self, rule: Rule, variables: list[int], aims: list[tuple[Weights, int]]) -> list[Way]:
        """Each aim is a weighted sum of the rule's cells and the least that it must come to."""
        x, y = frozenset(rule.x), frozenset(rule.y)
        by_cells: dict[tuple[int, ...], list[int]] = {}
        for variable in variables:
            by_cells.setdefault(_cells(x, y, self._patterns[variable]), []).append(variable)
        ways = []
        for weights, least in aims:
            gains: dict[int, int] = {}
            for cells, members in by_cells.items():
                if gain := max(weights[cell] for cell in cells):
                    gains.update(dict.fromkeys(members, gain))
            ways.append(Way(gains, least - sum(w * n for w, n in zip(weights, rule.cells, strict=True))))
        return ways


def _cells(x: frozenset[int], y: frozenset[int], pattern: Pattern) -> tuple[int, ...]:
    """The cells that a row of the pattern can fall in."""
    lacks_x, lacks_y = not x <= pattern.items, not y <= pattern.items
    if not pattern.free:
        return (2 * lacks_x + lacks_y,)
    most = pattern.items | pattern.free
    return tuple(2 * a + b for a in {lacks_x, not x <= most} for b in {lacks_y, not y <= most})
