"""The methods that insert baskets or remove lines, and the budget that binds them all."""

from importlib import import_module

from coherent_sql.counting.encode import Encoded
from coherent_sql.engine.runner import Table
from coherent_sql.hide import conflicts
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.loop import keep_tables
from coherent_sql.hide.request import request_for
from coherent_sql.policy import Policy


def plan_changes(data: Encoded, policy: Policy, seed: int, frozen: Table | None = None) -> Changes:
    """`frozen` is (t): the baskets that may not change."""
    # Each edit has a folder and each method a module there, imported late since some bring NumPy.
    method = import_module(f"coherent_sql.hide.{policy.means.edit}.{policy.method}")
    with data.runner.scope() as keep:
        request = request_for(data, policy, seed, frozen)
        changes: Changes = method.hide(data, request)
        keep_tables(changes, keep)
    edits = (changes.added.size or 0) + (changes.removed.size or 0)
    for used, budget in [(changes.n_new, policy.max_rows), (edits, policy.max_edits)]:
        if budget is not None and used > budget:
            raise conflicts.over_budget(request, changes.least_size, used)
    return changes
