"""The distortion paper's method: lower the right sides, raise the left sides, then hide what that made."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import OptionError
from coherent_sql.hide import conflicts, tuning
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.conditions.confidence import fewest_edits, secret_conditions
from coherent_sql.hide.loop import as_changed, followed_by, until_hidden
from coherent_sql.hide.remove.groups import Groups, Run, group
from coherent_sql.hide.request import Items, Request

NOTE = "The paper's method invents purchases and stops on the thresholds, so a recipient can spot its edits."


def hide(data: Encoded, request: Request) -> Changes:
    policy = request.policy
    if policy.keep or policy.protect or policy.margin:
        raise OptionError("--method paper takes no --keep, --protect or --margin.")

    def on_the_right(rule: Condition) -> list[int]:
        """The secret items there. In a rule that is itself named, all count as secret."""
        return [item for item in rule.y if (rule.x, rule.y) in request.rules or item in request.items]

    def exposed_in(current: Encoded) -> list[Condition]:
        """In the paper's order: rules with a secret on the right, then the others; short ones first."""
        holding = [rule for rule in secret_conditions(current, request) if rule.gap()]
        return sorted(holding, key=lambda rule: (not on_the_right(rule), len(rule.items), rule.items, rule.x))

    def edit(current: Encoded, exposed: Sequence[Condition], changes: Changes) -> Changes:
        exposed = exposed[: tuning.PAPER_RULES_AT_ONCE]
        groups = group(current, exposed[0].items, (item for rule in exposed for item in rule.items), request.frozen)
        lots = Lots(groups, request, len(exposed))
        for rule in map(lots.recounted, (rule for rule in exposed if groups.items.issuperset(rule.items))):
            if rule.gap() and not ((rule.x, rule.y) in addable and lots.add(rule)):
                secret = [item for item in rule.items if item in request.items]
                lots.remove(rule, (on_the_right(rule) or secret or rule.items)[-1])
            addable.discard((rule.x, rule.y))
        if not lots.edited:
            raise conflicts.no_plan(request, [])
        return followed_by(data, changes, groups.lines(lots.runs(added=True)), groups.lines(lots.runs(added=False)))

    first = exposed_in(data)
    # Only the first rules are hidden by adding, each once. Removals do the rest, so the rounds must end.
    addable = {(rule.x, rule.y) for rule in first if rule.y and not on_the_right(rule)}
    changes = until_hidden(
        data, lambda current: first if current is data else exposed_in(current), edit, apply=as_changed
    )
    return replace(changes, least_size=fewest_edits(first), notes=(NOTE,))


class Lots:
    """A lot is a run of one group's baskets that are still alike. Each edit splits at most one lot."""

    def __init__(self, groups: Groups, request: Request, most_edits: int) -> None:
        self.request, self.used, room = request, len(groups.sizes), len(groups.sizes) + most_edits
        self.group, self.start = np.arange(room), np.zeros(room, np.int64)
        self.size = np.array(groups.sizes + [0] * most_edits)
        self.row = {item: row for row, item in enumerate(sorted(groups.items))}
        self.holds = np.zeros((len(self.row), room), bool)  # whether each lot holds each item
        rows = [self.row[item] for items in groups.contents for item in items]
        self.holds[rows, np.repeat(np.arange(self.used), list(map(len, groups.contents)))] = True
        self.held_at_first, self.edited = self.holds.copy(), set[int]()

    def recounted(self, rule: Condition) -> Condition:
        def change(items: Items) -> int:
            return int(self.size @ self._with(items) - self.size @ self._with(items, self.held_at_first))

        return rule._replace(n_both=rule.n_both + change(rule.items), n_x=rule.n_x + change(rule.x))

    def remove(self, rule: Condition, item: int) -> None:
        """Take the item from the first baskets that support the rule, until it drops below a threshold."""
        confidence, needed = self.request.criterion.confidence, rule.n_both - rule.floor + 1
        if rule.y and (fall := 1 - confidence if item in rule.x else 1):
            needed = min(needed, math.floor((rule.n_both - confidence * rule.n_x) / fall) + 1)
        self._set(np.flatnonzero(self._with(rule.items)), needed, (item,), False)

    def add(self, rule: Condition) -> bool:
        """Add the left side's secret items to the first baskets that then support it but not the rule, if enough do."""
        secret = tuple(item for item in rule.x if item in self.request.items)
        rest = self._with(tuple(item for item in rule.x if item not in secret))
        lots, confidence = (
            np.flatnonzero(rest & ~self._with(secret) & ~self._with(rule.y)),
            self.request.criterion.confidence,
        )
        if enough := rule.n_both < confidence * (rule.n_x + int(self.size[lots].sum())):
            self._set(lots, math.floor(rule.n_both / confidence) + 1 - rule.n_x, secret, True)
        return enough

    def runs(self, *, added: bool) -> Iterator[Run]:
        items = np.array(list(self.row))
        for lot in sorted(self.edited):
            group, start, size = int(self.group[lot]), int(self.start[lot]), int(self.size[lot])
            changed = (self.holds[:, lot] == added) & (self.held_at_first[:, lot] != added)
            yield from (Run(group, start, start + size, item) for item in items[changed].tolist())

    def _with(self, items: Items, table: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        rows = (self.holds if table is None else table)[[self.row[item] for item in items]]
        return np.asarray(rows.all(axis=0) & (self.size > 0))

    def _set(self, lots: NDArray[np.intp], baskets: int, items: Items, present: bool) -> None:
        """Edit the first `baskets` baskets of the lots, or all that they have."""
        reached = np.cumsum(self.size[lots])
        lots = lots[: np.searchsorted(reached, baskets) + 1]
        if (over := self.size[lots].sum() - baskets) > 0:
            lot, rest, self.used = lots[-1], self.used, self.used + 1
            self.size[lot] -= over
            self.group[rest], self.size[rest], self.start[rest] = (
                self.group[lot],
                over,
                self.start[lot] + self.size[lot],
            )
            self.holds[:, rest], self.held_at_first[:, rest] = self.holds[:, lot], self.held_at_first[:, lot]
            self.edited.add(rest)
        for item in items:
            self.holds[self.row[item], lots] = present
        self.edited.update(lots.tolist())
