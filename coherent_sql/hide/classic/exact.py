"""The problem as an integer program: optimal plans where it is small, and lower bounds further on."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from coherent_sql.hide.classic.claims import Claims, Ints, ints
from coherent_sql.hide.classic.problem import Problem
from coherent_sql.hide.solver import Program

MOST_TERMS = 20_000  # over all the programs of one call
MOST_CLAIMS = 120
NODES = 100
TOLERANCE = 1e-4

Objective = Literal["edits", "damage"]


class Outcome(NamedTuple):
    plan: Ints | None  # the best known that is allowed
    bound: float  # no plan of the problem's cuts does better; infinite when none is allowed


def fewest_edits(problem: Problem, plan: Ints | None) -> Outcome:
    """Whatever the damage and the budget."""
    unbounded = replace(problem, border=problem.border.only(ints([])), budget=None)
    return minimise(unbounded, "edits", plan)


def forced_damage(problem: Problem, plan: Ints) -> float:
    """A bound on losses by support. Those by confidence are left out: further removals could avert them."""
    held = problem.border.only(ints(np.flatnonzero((problem.border.sign > 0) & (problem.border.weight >= 1))))
    border = replace(held, left=held.whole, weight=np.floor(held.weight))
    return minimise(replace(problem, border=border), "damage", plan).bound


def minimise(problem: Problem, objective: Objective, plan: Ints | None) -> Outcome:
    """Beat the allowed `plan`, if there is one. Fewer edits may not do more damage than it does.

    Most of the border is never in danger, so a claim enters the program only once a solution breaks it.
    """
    border, bound, terms = problem.border, 0.0, 0
    active = np.zeros(len(border), bool) if plan is None else border.slack(problem.counts_after(plan)) < 0
    step = 1 if objective == "edits" else min(1, border.weight.min(initial=1))
    while True:
        score = None if plan is None else problem.score(plan)
        best = math.inf if score is None else getattr(score, objective)
        watched = border.only(ints(np.flatnonzero(active)))
        model = _Model(problem, watched)
        terms += model.terms
        if bound > best - step + TOLERANCE or terms > MOST_TERMS or model.n_claims > MOST_CLAIMS:
            return Outcome(plan, min(bound, best))
        costs = model.build()
        if score:
            model.program.require(costs[objective], most=best - step)
            model.program.require(costs["damage"], most=score.damage)
        solution = model.program.minimise(costs[objective], nodes=NODES)
        bound = max(bound, min(solution.bound, best))
        if solution.values is None:
            return Outcome(plan, bound)
        found = model.plan(solution.values)
        # The solver's tolerances prove nothing, so its answer is scored on integers like any other.
        if (reached := problem.score(found)).allowed and (score is None or reached < score):
            plan = found
        slack = border.slack(problem.counts_after(found))
        if active[slack < 0].all():
            return Outcome(plan, bound)
        active |= slack < 0


class _Model:
    """A variable for each cut, one for each itemset's loss, and a switch for each claim that may break."""

    def __init__(self, problem: Problem, border: Claims) -> None:
        self.problem, self.border, self.program = problem, border, Program()
        claims = (problem.secrets, problem.kept, border)
        self.needed = np.zeros(len(problem.counts), bool)
        self.needed[np.concatenate([side for some in claims for side in (some.whole, some.left)])] = True
        self.entries = np.flatnonzero(self.needed[problem.hits.itemsets])
        self.terms, self.n_claims = len(self.entries) + len(problem.group), sum(map(len, claims))
        self.loss: dict[int, int] = {}
        self.reach: dict[int, int] = {}

    def build(self) -> dict[Objective, dict[int, float]]:
        problem, program = self.problem, self.program
        groups: list[dict[int, float]] = [{} for _ in problem.sizes]
        for group in problem.group.tolist():
            groups[group][program.variable(int(problem.sizes[group]))] = 1
        for cuts, size in zip(groups, problem.sizes.tolist(), strict=True):
            program.require(cuts, least=size, most=size)
        owners = np.searchsorted(problem.hits.starts, self.entries, side="right") - 1
        for itemset in np.flatnonzero(self.needed).tolist():
            hitting = owners[problem.hits.itemsets[self.entries] == itemset]
            self.reach[itemset] = int(problem.sizes[np.unique(problem.group[hitting])].sum())
            self.loss[itemset] = program.variable(self.reach[itemset])
            program.require(dict.fromkeys(hitting.tolist(), 1) | {self.loss[itemset]: -1}, least=0, most=0)

        edits = {cut: float(size) for cut, size in enumerate(problem.edits.tolist()) if size}
        if problem.budget is not None:
            program.require(edits, most=problem.budget)
        for claims in (problem.secrets, problem.kept):
            for claim in range(len(claims)):
                self._require(claims, claim, program.variable(0))
        damage = {program.variable(1): weight for weight in self.border.weight.tolist()}
        for claim, excuse in enumerate(damage):
            self._require(self.border, claim, excuse)
        return {"edits": edits, "damage": damage}

    def plan(self, values: list[float]) -> Ints:
        return ints(np.rint(values[: len(self.problem.group)]))

    def _require(self, claims: Claims, claim: int, excuse: int) -> None:
        """A pattern holds while each of its measures of loss stays within what it has to spare."""
        program, counts = self.program, self.problem.counts
        whole, left = int(claims.whole[claim]), int(claims.left[claim])
        # Each measure is its terms, what there is to spare, and the least and most that it can come to.
        measures = [({self.loss[whole]: 1}, int(counts[whole] - claims.floor[claim]), 0, self.reach[whole])]
        if whole != left:
            top, bottom = claims.confidence.as_integer_ratio()
            spare = bottom * int(counts[whole] + claims.margin[claim]) - top * int(counts[left])
            terms = {self.loss[whole]: bottom, self.loss[left]: -top}
            measures.append((terms, spare, -top * self.reach[left], bottom * self.reach[whole]))
        if claims.sign[claim] > 0:
            for terms, spare, _, most in measures:
                program.require(terms | {excuse: min(0, spare - most)}, most=spare)
            return
        ways = {excuse: 1}
        for terms, spare, least, _ in measures:
            ways[way := program.variable(1)] = 1
            program.require(terms | {way: min(0, least - spare - 1)}, least=least)
        program.require(ways, least=1)
