"""The paper's Algorithm 2, repeated until nothing is exposed: bare rows, shared where they can be."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import OptionError
from coherent_sql.hide.changes import Changes, applied, insertions
from coherent_sql.hide.insert.exposure import exposed_rules
from coherent_sql.hide.request import Items, Request, Sides

NOTE = "The paper's method inserts identical bare rows and stops on exact ties, so a recipient can spot them."


class Candidate(NamedTuple):
    present: frozenset[int]
    absent: frozenset[int]
    scd: int


@dataclass
class Row:
    present: set[int] = field(default_factory=set)
    absent: set[int] = field(default_factory=set)


def hide(data: Encoded, request: Request) -> Changes:
    policy = request.policy
    if policy.keep or policy.protect or policy.margin or policy.fewest_rows:
        raise OptionError("--method paper takes no --keep, --protect, --margin or --fewest-rows.")
    baskets: list[set[int]] = []
    while True:
        with data.runner.scope():
            current = applied(data, insertions(data, baskets)) if baskets else data
            choices = _one_rule_per_secret(current, request)
        if not choices:
            return replace(insertions(data, baskets), notes=(NOTE,))
        rows: list[Row] = []
        for candidates in choices:
            _place(rows, candidates, request)
        baskets += [row.present for row in rows]


def _one_rule_per_secret(data: Encoded, request: Request) -> list[list[Candidate]]:
    """The splits of one secret pull against each other, so each waits for the next recount."""
    by_rule: dict[Sides, list[Candidate]] = {}
    for x, y, present, absent, scd in data.runner.rows(
        "hide/insert/paper_candidates", exposed=exposed_rules(data, request)
    ):
        by_rule.setdefault((tuple(x), tuple(y)), []).append(Candidate(frozenset(present), frozenset(absent), scd))
    chosen = [
        next((rule for rule in by_rule if {*secret} <= {*rule[0], *rule[1]}), None) for secret in request.itemsets
    ]
    chosen += [min(rule, rule[::-1]) for rule in request.rules]
    return [by_rule[rule] for rule in dict.fromkeys(chosen) if rule in by_rule]


def _place(rows: list[Row], candidates: list[Candidate], request: Request) -> None:
    """Append the cheaper candidate that fits the rows so far; if neither does, give the cheaper its own."""
    secrets: list[Items] = [*request.itemsets, *(x + y for x, y in request.rules)]

    def fits(candidate: Candidate, row: Row) -> bool:
        merged = row.present | candidate.present
        # A shared row that held a whole secret would strengthen it, and the rounds might never end.
        return not merged & (row.absent | candidate.absent) and not any(merged.issuperset(s) for s in secrets)

    shared = [c for c in candidates if all(fits(c, row) for row in rows[: c.scd])]
    candidate, start = (shared[0], 0) if shared else (candidates[0], len(rows))
    rows += [Row() for _ in range(start + candidate.scd - len(rows))]
    for row in rows[start : start + candidate.scd]:
        row.present |= candidate.present
        row.absent |= candidate.absent
