"""The paper's Algorithm 2, repeated until nothing is exposed: bare rows, shared where they can be."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import OptionError
from coherent_sql.hide.bitmaps import NOTHING, Basket
from coherent_sql.hide.changes import Changes, insertions
from coherent_sql.hide.conditions.coherence import to_hide, turned
from coherent_sql.hide.conditions.condition import Condition
from coherent_sql.hide.loop import as_changed, until_hidden
from coherent_sql.hide.request import Request

NOTE = "The paper's method inserts identical bare rows and stops on exact ties, so a recipient can spot them."


class Candidate(NamedTuple):
    """The paper's {X, not Y}: `scd` transactions with all of `present` and none of `absent` break the rule."""

    scd: int
    present: Basket
    absent: Basket


def hide(data: Encoded, request: Request) -> Changes:
    policy = request.policy
    if policy.keep or policy.protect or policy.margin or policy.fewest_rows:
        raise OptionError("--method paper takes no --keep, --protect, --margin or --fewest-rows.")
    inserted: list[Basket] = []

    def algorithm_2(_: Encoded, exposed: Sequence[Condition], __: Changes) -> Changes:
        insert_items = [candidate_itemsets(rule) for rule in rule_of_each_secret(exposed, request)]
        inserted.extend(cluster(insert_items, request.secrets))
        return insertions(data, inserted)

    changes = until_hidden(data, lambda current: to_hide(current, request), algorithm_2, apply=as_changed)
    return replace(changes, notes=(NOTE,))


def rule_of_each_secret(exposed: Sequence[Condition], request: Request) -> list[Condition]:
    """Step 1. The splits of one secret pull against each other, so all but the cheapest wait for the recount."""
    rules = sorted(exposed, key=lambda rule: (len(rule.items), candidate_itemsets(rule)[0].scd, rule.x, rule.y))
    chosen = [next((rule for rule in rules if {*secret} <= {*rule.items}), None) for secret in request.itemsets]
    chosen += [rule for sides in request.rules for rule in rules if (rule.x, rule.y) == turned(sides)]
    return [rule for rule in dict.fromkeys(chosen) if rule]


def candidate_itemsets(rule: Condition) -> list[Candidate]:
    """Step 2: {X, not Y} and {not X, Y}, in increasing order of the paper's SCD."""
    both, x_only, y_only, _ = rule.cells
    x, y = frozenset(rule.x), frozenset(rule.y)
    return sorted([Candidate(both - x_only, x, y), Candidate(both - y_only, y, x)], key=lambda one: one.scd)


def cluster(insert_items: list[list[Candidate]], secrets: Sequence[Basket]) -> list[Basket]:
    """Steps 3 to 5: append a rule's first candidate that fits the transactions so far, or else insert its own."""
    transactions: list[tuple[Basket, Basket]] = []  # what each holds, and what it must not

    def fits(candidate: Candidate, present: Basket, absent: Basket) -> bool:
        present |= candidate.present
        # A shared row that held a whole secret would strengthen it, and the rounds might never end.
        return not present & (absent | candidate.absent) and not any(present >= secret for secret in secrets)

    for candidates in insert_items:
        fitting = [one for one in candidates if all(fits(one, *row) for row in transactions[: one.scd])]
        (scd, present, absent), start = (fitting[0], 0) if fitting else (candidates[0], len(transactions))
        transactions += [(NOTHING, NOTHING)] * (start + scd - len(transactions))
        transactions[start : start + scd] = [(p | present, a | absent) for p, a in transactions[start : start + scd]]
    return [present for present, _ in transactions]
