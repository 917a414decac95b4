"""Hide by removals, with the least damage and then the fewest edits.

Damage is itemsets lost when every secret is an itemset, and otherwise rules lost plus rules made. In a table of
attributes, another value of the column takes the place of each one removed.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import CannotHideError
from coherent_sql.hide import conflicts, tuning
from coherent_sql.hide.attributes import Columns
from coherent_sql.hide.changes import Changes, lines_table
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import check_terms, fewest_edits, kept_conditions, secret_conditions
from coherent_sql.hide.loop import as_changed, followed_by, until_hidden
from coherent_sql.hide.remove.border import border
from coherent_sql.hide.remove.groups import Groups, group, holders
from coherent_sql.hide.remove.problem import Problem, pose
from coherent_sql.hide.remove.program import Solved, solve
from coherent_sql.hide.request import Items, Request, Sides


class Attempt(NamedTuple):
    groups: Groups
    problem: Problem
    solved: Solved
    watched_all: bool  # no itemset or rule at risk was left out, so its damage is the true one


def hide(data: Encoded, request: Request) -> Changes:
    remover = Remover(data, request)
    # Removals alone must end. A new value can bring a secret back, so with attributes the rounds are bounded.
    most_rounds = tuning.MOST_VALUE_ROUNDS if remover.columns.of else None
    changes = until_hidden(
        data, remover.recount, remover.mend, apply=as_changed, most_rounds=most_rounds, give_up=remover.no_plan
    )
    return replace(changes, least_size=remover.least_size, least_damage=remover.least_damage)


class Remover:
    """One round is enough unless the secrets tell too many baskets apart to be taken all at once."""

    def __init__(self, data: Encoded, request: Request) -> None:
        self.data, self.request, self.columns = data, request, Columns(data)
        self.margins: dict[Sides, tuple[int, int]] = {}  # the `floor` and `margin` of each secret that held at first
        self.kept: list[Condition] = []
        self.rounds = self.spent = self.least_size = self.least_damage = 0

    def recount(self, current: Encoded) -> list[Condition]:
        """Nothing if all is hidden. Otherwise every secret, since hiding one can expose another."""
        request, secrets = self.request, secret_conditions(current, self.request)
        if not self.rounds:
            check_terms(current, request, exposed := [rule for rule in secrets if rule.gap()])
            for rule in exposed:
                floor = max(1, rule.floor - request.margin(rule.floor))
                self.margins[rule.x, rule.y] = floor, request.margin(rule.n_both + 1 - rule.lead)
        self.kept = kept_conditions(current, request)
        if lost := [rule for rule in self.kept if rule.gap()]:
            raise self.no_plan(lost)
        for place, rule in enumerate(secrets):
            floor, margin = self.margins.get((rule.x, rule.y), (rule.floor, 0))
            secrets[place] = rule._replace(floor=floor, margin=margin)
        secrets.sort(key=lambda rule: -rule.gap())
        return secrets if secrets and secrets[0].gap() else []

    def mend(self, current: Encoded, secrets: Sequence[Condition], changes: Changes) -> Changes:
        request, budget = self.request, self.request.policy.max_edits
        if not self.spent:
            self.least_size = fewest_edits(secrets)
        if budget is not None and self.least_size > budget:
            raise conflicts.over_budget(request, self.least_size)
        best = self._attempt(current, secrets, widely=False)
        score = best.solved.score
        # Removing a secret item's partners needs a border, which is a search of all the data.
        improvable = score.damage or (score.edits > self.least_size and current.stats.n_lines < tuning.SMALL_LINES)
        worth_trying = request.items and improvable and len(secrets) <= tuning.FEW_SECRETS
        if worth_trying or (not score.allowed and (request.items or request.keep_rules or self.columns.of)):
            other = self._attempt(current, secrets, widely=True)
            if (other.watched_all or not score.allowed) and other.solved.score <= score:
                best = other
        groups, problem, (solution, score, _, _), _ = best
        if score.unkept:
            slack = problem.kept.slack(problem.counts_after(solution))
            raise self.no_plan([rule for rule, spare in zip(self.kept, slack, strict=True) if spare < 0])
        if score.overspent:
            raise conflicts.over_budget(request, self.least_size)
        if not score.edits:
            if not (request.frozen and self.margins and request.policy.margin is None):
                raise self.no_plan(self.kept)
            self.margins, self.least_size = {}, 0  # a margin that nobody asked for gives way to the ledger
        self.rounds, self.spent = self.rounds + 1, self.spent + score.edits
        salt, added = request.random.getrandbits(32), lines_table(current)
        removed = groups.lines(problem.runs(solution), salt)
        if self.columns.table:
            tables = {"attributes": self.columns.table, "items": self.data.items, "baskets": current.baskets}
            lists = {"named": sorted(request.names), "protected": sorted(request.protect)}
            added = current.runner.table("hide/remove/groups.new_values", removed=removed, salt=salt, **tables, **lists)
        return followed_by(self.data, changes, added, removed)

    def no_plan(self, rules: Sequence[Condition], *, proven: bool = False) -> CannotHideError:
        terms = [f"--keep {self.request.show_rule(rule.x, rule.y)}" for rule in rules if rule.should_hold]
        terms += ["the need for one value in each column"] * bool(self.columns.of)
        return conflicts.no_plan(self.request, terms, proven=proven)

    def _attempt(self, current: Encoded, secrets: Sequence[Condition], *, widely: bool) -> Attempt:
        """`widely` allows every victim, and allows propping up a kept rule by thinning out its left side."""
        request, policy = self.request, self.request.policy
        # The itemsets worth breaking, each with the most baskets that hiding could need it broken in.
        targets = Counter({rule.x: rule.n_x for rule in self.kept if rule.y and widely})
        for rule in secrets:
            targets[rule.items] = max(targets[rule.items], rule.n_both - rule.floor + 1)
        most_removed = Counter[int]()
        for items, baskets in (targets := +targets).items():
            most_removed.update(dict.fromkeys(self._victims(items, widely), baskets))
        near = border(current, request, most_removed)
        first, second = (near.by_rules, []) if request.rules or request.items else (near.by_itemsets, near.by_rules)

        needed = [item for rule in (secrets[0], *self.kept) for item in rule.items]
        wanted = (item for rule in (*secrets, *first, *second) for item in rule.items)
        groups = group(current, needed, wanted, request.frozen, holders(current, targets))
        prices = {item: 2 if item in self.columns.of else 1 for item in most_removed}  # a new value is an edit too
        budget = None if policy.max_edits is None else policy.max_edits - self.spent
        problem, tie_break = pose(groups, request, [secrets, self.kept, first, second], targets, prices, budget)
        solved = solve(problem, request.random, tie_break)
        every_choice = problem.complete and (widely or not (request.items or request.keep_rules))
        if every_choice and not (self.rounds or self.columns.of or request.frozen):
            if solved.least_edits is None:
                raise self.no_plan(self.kept, proven=True)
            self.least_size, self.least_damage = max(self.least_size, solved.least_edits), solved.least_damage
        return Attempt(groups, problem, solved, near.complete and len(problem.border) == len(first))

    def _victims(self, items: Items, widely: bool) -> list[int]:
        """The items that may be removed. Best is a secret item, which harms no other rule."""
        request, columns = self.request, self.columns

        def replaceable(item: int, barred: Container[int]) -> bool:
            return item not in columns.of or any(other >= 0 and other not in barred for other in columns.others(item))

        free = [item for item in items if item not in request.protect and replaceable(item, request.protect)]
        safe = [item for item in free if replaceable(item, request.names)]
        return free if widely else [item for item in free if item in request.items] or safe or free
