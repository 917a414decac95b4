"""The problem as an integer program: optimal plans where it is small, and lower bounds further on."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from coherent_sql.hide.remove.claims import Claims, Ints, ints
from coherent_sql.hide.remove.cuts import first_baskets
from coherent_sql.hide.remove.problem import Problem
from coherent_sql.hide.request import Items
from coherent_sql.hide.solver import Program

MOST_TERMS = 20_000  # over all the programs of one call
MOST_CLAIMS = 120
NODES = 100
TOLERANCE = 1e-4

Choice = tuple[Items, int]  # the itemsets hit, and the edits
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
        claims = len(problem.secrets) + len(problem.kept) + len(watched)
        if bound > best - step + TOLERANCE or claims > MOST_CLAIMS:
            return Outcome(plan, min(bound, best))
        model = _Model(problem, watched)
        terms += model.terms + len(problem.group) // 10
        if terms > MOST_TERMS:
            return Outcome(plan, bound)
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
    """A variable for each choice, one for each itemset's loss, and a switch for each claim that may break.

    These few claims tell few cuts apart. So a *choice* stands for the smallest of a group's cuts that hit
    the same of their itemsets, and groups that offer the same choices are pooled.
    """

    def __init__(self, problem: Problem, border: Claims) -> None:
        self.problem, self.border, self.program = problem, border, Program()
        needed = np.zeros(len(problem.counts), bool)
        for claims in (problem.secrets, problem.kept, border):
            needed[claims.whole] = needed[claims.left] = True
        self.needed: list[int] = np.flatnonzero(needed).tolist()
        offers: list[dict[Items, tuple[int, int]]] = [{} for _ in problem.sizes]
        cuts = zip(problem.group.tolist(), problem.edits.tolist(), problem.hits.among(needed), strict=True)
        for cut, (group, edits, hit) in enumerate(cuts):
            offers[group][hit] = min(offers[group].get(hit, (edits, cut)), (edits, cut))
        self.offers = offers
        self.pools: dict[tuple[Choice, ...], list[int]] = {}
        for group, offer in enumerate(offers):
            choices = tuple(sorted((hit, edits) for hit, (edits, _) in offer.items()))
            self.pools.setdefault(choices, []).append(group)
        self.terms = sum(len(hit) + 2 for choices in self.pools for hit, _ in choices)
        self.loss: dict[int, int] = {}
        self.reach = dict.fromkeys(self.needed, 0)

    def build(self) -> dict[Objective, dict[int, float]]:
        problem, program = self.problem, self.program
        edits: dict[int, float] = {}
        hitting: dict[int, dict[int, float]] = {itemset: {} for itemset in self.needed}
        for choices, groups in self.pools.items():
            size = int(problem.sizes[groups].sum())
            variables = [program.variable(size) for _ in choices]
            program.require(dict.fromkeys(variables, 1), least=size, most=size)
            for variable, (hit, n_edits) in zip(variables, choices, strict=True):
                edits[variable] = n_edits
                for itemset in hit:
                    hitting[itemset][variable] = 1
            for itemset in {itemset for hit, _ in choices for itemset in hit}:
                self.reach[itemset] += size
        for itemset, terms in hitting.items():
            self.loss[itemset] = program.variable(self.reach[itemset])
            program.require(terms | {self.loss[itemset]: -1}, least=0, most=0)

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
        """Deal each pool's choices out to its groups."""
        plan, spare, amounts = 0 * self.problem.group, self.problem.sizes.copy(), iter(values)
        for choices, groups in self.pools.items():
            for hit, _ in choices:
                taken = first_baskets(spare[groups], round(next(amounts)))
                plan[[self.offers[group][hit][1] for group in groups]] += taken
                spare[groups] -= taken
        return plan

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
