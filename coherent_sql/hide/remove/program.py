"""Solve one round's problem: a greedy start, local search, then the integer program, which also gives the bounds."""

import math
import random
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from coherent_sql.hide import tuning
from coherent_sql.hide.conditions.condition import BOTH, X_ONLY
from coherent_sql.hide.remove.arrays import ConditionArrays, Ints, ints
from coherent_sql.hide.remove.problem import Problem, Score
from coherent_sql.hide.remove.removals import first_baskets
from coherent_sql.hide.remove.search import first_solution, improve
from coherent_sql.hide.request import Items
from coherent_sql.hide.solver import TOLERANCE, Inequality, Program, whole_bound

Objective = Literal["edits", "damage"]


class Solved(NamedTuple):
    solution: Ints
    score: Score
    least_edits: int | None  # over the problem's removals, whatever the budget; None when no solution is allowed
    least_damage: int


def solve(problem: Problem, chance: random.Random, tie_break: ConditionArrays) -> Solved:
    """`tie_break` is a second border, spared as far as costs neither more damage nor more edits."""
    best, border, least_damage = first_solution(problem, chance), problem.border, 0.0
    smallest, bound = minimise(replace(problem, border=border.only(ints([])), budget=None), "edits", best)
    if bound == math.inf:
        return Solved(best, problem.score(best), None, 0)
    least_edits = whole_bound(bound)
    work = min(tuning.SEARCH_WORK, tuning.WORK_PER_REMOVAL * len(best) + tuning.WORK_PER_BYSTANDER * len(border))
    best = min(best, smallest, key=problem.score)
    if problem.budget is None or least_edits <= problem.budget:
        best = improve(problem, best, chance, work, least_edits)
    if problem.score(best).allowed:
        best, least_damage = minimise(problem, "damage", best)
        if problem.score(best).edits > least_edits:
            best, _ = minimise(problem, "edits", best)
        if (border.whole != border.left).any() or (border.weight % 1).any():
            # Bound only the losses by support, since further removals could avert those by confidence.
            held = border.only(ints(np.flatnonzero((border.sign > 0) & (border.weight >= 1))))
            by_support = replace(held, left=held.whole, weight=np.floor(held.weight))
            _, least_damage = minimise(replace(problem, border=by_support), "damage", best)
        if tie_break:
            spared, edits = np.flatnonzero(border.slack(problem.counts_after(best)) > 0), problem.score(best).edits
            second = replace(problem, kept=problem.kept + border.only(ints(spared)), border=tie_break, budget=edits)
            best = improve(second, best, chance, work // 2, edits)
    return Solved(best, problem.score(best), least_edits, whole_bound(least_damage))


def minimise(problem: Problem, objective: Objective, known: Ints) -> tuple[Ints, float]:
    """A solution no worse than the `known` one, even in damage, and a bound: infinite if none is allowed.

    Most of the border is never in danger, so a condition enters the program only once a solution breaks it.
    """
    border, bound, terms = problem.border, 0.0, 0
    active = border.slack(problem.counts_after(known)) < 0
    # Saving an edit or two is worth less than sparing a rule.
    most_terms = tuning.MOST_REMOVAL_TERMS // (3 if objective == "edits" and border else 1)
    step = 1 if objective == "edits" else min(1, border.weight.min(initial=1))
    while True:
        score = problem.score(known)
        best = getattr(score, objective) if score.allowed else math.inf
        n_conditions = len(problem.secrets) + len(problem.kept) + active.sum()
        if bound > best - step + TOLERANCE or n_conditions > tuning.MOST_PROGRAM_CONDITIONS:
            return known, min(bound, best)
        model = RemovalProgram(problem, border.only(ints(np.flatnonzero(active))))
        if (terms := terms + model.terms + len(problem.group) // 10) > most_terms:
            return known, bound
        costs = model.build()
        if score.allowed:
            model.program.require(costs[objective], most=best - step)
            model.program.require(costs["damage"], most=score.damage)
        values, reached = model.program.minimise(costs[objective], nodes=tuning.REMOVAL_NODES)
        bound = max(bound, min(reached, best))
        if values is None:
            return known, bound
        # The solver's tolerances prove nothing, so its answer is scored on integers like any other.
        found = model.solution(values)
        known = min(known, found, key=problem.score)
        broken = border.slack(problem.counts_after(found)) < 0
        if active[broken].all():
            return known, bound
        active |= broken


class RemovalProgram:
    """A variable for each choice, one for each itemset's loss, and a switch for each bystander that may be harmed.

    These few conditions tell few removals apart. So a *choice* stands for the smallest of a group's removals that
    hit the same of their itemsets, and groups that offer the same choices are pooled.
    """

    def __init__(self, problem: Problem, border: ConditionArrays) -> None:
        self.problem, self.program = problem, Program()
        self.conditions = problem.secrets + problem.kept + border
        self.n_firm = len(self.conditions) - len(border)
        self.needed = np.zeros(len(problem.counts), bool)
        self.needed[self.conditions.whole] = self.needed[self.conditions.left] = True
        self.offers: list[dict[Items, tuple[int, int]]] = [{} for _ in problem.sizes]
        removals = zip(
            problem.group.tolist(), problem.edits.tolist(), problem.hits.among(self.needed).lists(), strict=True
        )
        for removal, (group, edits, hit) in enumerate(removals):
            self.offers[group][hit] = min(self.offers[group].get(hit, (edits, removal)), (edits, removal))
        self.pools: dict[tuple[tuple[Items, int], ...], list[int]] = {}  # groups, by their itemsets hit and edits
        for group, offer in enumerate(self.offers):
            self.pools.setdefault(tuple(sorted((hit, edits) for hit, (edits, _) in offer.items())), []).append(group)
        self.terms = sum(len(hit) + 2 for choices in self.pools for hit, _ in choices)

    def build(self) -> dict[Objective, dict[int, float]]:
        program, conditions = self.program, self.conditions
        costs: dict[Objective, dict[int, float]] = {"edits": {}, "damage": {}}
        hitting: dict[int, list[int]] = {itemset: [] for itemset in np.flatnonzero(self.needed).tolist()}
        reach = dict.fromkeys(hitting, 0)
        for choices, groups in self.pools.items():
            size = int(self.problem.sizes[groups].sum())
            variables = [self._count(size) for _ in choices]
            program.require(dict.fromkeys(variables, 1), least=size, most=size)
            for variable, (hit, edits) in zip(variables, choices, strict=True):
                costs["edits"][variable] = edits
                for itemset in hit:
                    hitting[itemset].append(variable)
            for itemset in {itemset for hit, _ in choices for itemset in hit}:
                reach[itemset] += size
        loss = {itemset: [self._count(reach[itemset])] for itemset in hitting}
        for itemset, variables in hitting.items():
            program.require_equal(variables, loss[itemset])
        if self.problem.budget is not None:
            program.require(costs["edits"], most=self.problem.budget)
        for place, rule in enumerate(conditions.rules):
            itemsets, excuse = list(dict.fromkeys([conditions.whole[place], conditions.left[place]])), None
            if place >= self.n_firm:
                costs["damage"][excuse := program.variable(1)] = conditions.weight[place]
            holds = [_over_losses(one) for one in rule.inequalities()[-len(itemsets) :]]  # the last is the support
            amounts, most = [loss[itemset] for itemset in itemsets], sum(reach[itemset] for itemset in itemsets)
            if rule.should_hold:
                program.require_all(holds, amounts, most, excuse)
            else:
                program.require_any([one.negated() for one in holds], amounts, most, excuse)
        return costs

    def _count(self, most: int) -> int:
        return self.program.variable(most, whole=most <= tuning.WIDEST_INTEGER)

    def solution(self, values: list[float]) -> Ints:
        """Deal each pool's choices out to its groups."""
        solution, spare, amounts = 0 * self.problem.group, self.problem.sizes.copy(), iter(values)
        for choices, groups in self.pools.items():
            rounded = np.diff(np.rint(np.cumsum([0, *islice(amounts, len(choices))])))  # so that the total stays
            for (hit, _), baskets in zip(choices, rounded, strict=True):
                taken = first_baskets(spare[groups], int(baskets))
                solution[[self.offers[group][hit][1] for group in groups]] += taken
                spare[groups] -= taken
        return solution


def _over_losses(over_cells: Inequality) -> Inequality:
    """A basket that the whole loses moves from *both* to *X only*, and one that the left side loses leaves that."""
    both, x_only = over_cells.weights[BOTH], over_cells.weights.get(X_ONLY, 0)
    return over_cells._replace(weights={k: weight for k, weight in enumerate([x_only - both, -x_only]) if weight})
