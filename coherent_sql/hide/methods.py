"""The hiding methods, and the budget that binds them all."""

from collections.abc import Callable

from coherent_sql.counting.encode import Encoded
from coherent_sql.errors import CannotHideError
from coherent_sql.goals import Family
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.classic import optimal as classic_optimal
from coherent_sql.hide.classic import paper as classic_paper
from coherent_sql.hide.coherent import optimal as coherent_optimal
from coherent_sql.hide.coherent import paper as coherent_paper
from coherent_sql.hide.goal import Goal, goal_for
from coherent_sql.policy import Policy

HIDERS: dict[tuple[Family, str | None], Callable[[Encoded, Goal], Changes]] = {
    ("coherent", "optimal"): coherent_optimal.hide,
    ("coherent", "paper"): coherent_paper.hide,
    ("classic", "optimal"): classic_optimal.hide,
    ("classic", "paper"): classic_paper.hide,
}


def plan_changes(data: Encoded, policy: Policy, family: Family, seed: int) -> Changes:
    with data.runner.scope() as keep:
        changes = HIDERS[family, policy.method](data, goal_for(data, policy, family, seed))
        for table in filter(None, changes.mined):
            keep(table)
        edits = (keep(changes.added).size or 0) + (keep(changes.removed).size or 0)
    for unit, used, budget in [("rows", changes.n_new, policy.max_rows), ("edits", edits, policy.max_edits)]:
        if budget is not None and used > budget:
            raise CannotHideError(
                f"--method {policy.method} needs {used:,} {unit}, but --max-{unit} is {budget:,}. Raise it."
            )
    return changes
