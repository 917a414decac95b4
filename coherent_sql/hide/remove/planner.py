"""The best plan for one round's problem: a greedy start, local search, then the integer program."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coherent_sql.hide.remove import exact
from coherent_sql.hide.remove.claims import Claims, Ints, ints
from coherent_sql.hide.remove.problem import Problem, Score
from coherent_sql.hide.remove.search import first_plan, improve

WORK = 3_000_000_000  # array elements that the local search may visit
WORK_PER_CUT = 1_000_000  # a problem with few choices is searched out sooner


class Solved(NamedTuple):
    plan: Ints
    score: Score
    least_edits: int | None  # over the problem's cuts, whatever the budget; None when no plan is allowed
    least_damage: int


def solve(problem: Problem, chance: random.Random, tie_break: Claims | None = None) -> Solved:
    """`tie_break` is a second border, spared as far as costs neither more damage nor more edits."""
    plan = first_plan(problem, chance)
    score = problem.score(plan)
    smallest, bound = exact.fewest_edits(problem, None if score.exposed or score.unkept else plan)
    if bound == math.inf:
        return Solved(plan, score, None, 0)
    least_edits = _whole(bound)
    if smallest is not None:
        plan = min(plan, smallest, key=problem.score)
    if problem.budget is not None and least_edits > problem.budget:
        return Solved(plan, problem.score(plan), least_edits, 0)
    work = min(WORK, WORK_PER_CUT * len(plan))
    plan = improve(problem, plan, chance, work, Score(0, 0, 0, 0, least_edits))
    least_damage = 0
    if problem.score(plan).allowed:
        plan, least_damage = _polish(problem, plan, least_edits)
        if tie_break:
            plan = _break_ties(problem, plan, tie_break, chance, work // 2)
    return Solved(plan, problem.score(plan), least_edits, least_damage)


def _polish(problem: Problem, plan: Ints, least_edits: int) -> tuple[Ints, int]:
    """The plan after the integer program, and a bound on the damage."""
    found, bound = exact.minimise(problem, "damage", plan)
    if found is not None and problem.score(found).edits > least_edits:
        found = exact.minimise(problem, "edits", found).plan
    plan = plan if found is None else found
    border = problem.border
    if (border.whole != border.left).any() or (border.weight % 1).any():
        bound = exact.forced_damage(problem, plan)
    return plan, _whole(bound)


def _break_ties(problem: Problem, plan: Ints, border: Claims, chance: random.Random, work: int) -> Ints:
    spared = problem.border.only(ints(np.flatnonzero(problem.border.slack(problem.counts_after(plan)) > 0)))
    edits = problem.score(plan).edits
    second = replace(problem, kept=problem.kept + spared, border=border, budget=edits)
    return improve(second, plan, chance, work, Score(0, 0, 0, 0, edits))


def _whole(bound: float) -> int:
    return math.ceil(bound - exact.TOLERANCE)
