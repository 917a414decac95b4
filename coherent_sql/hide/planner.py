"""Choose the hider for a job, and hold any plan to the policy's terms."""

from coherent_sql import syntax
from coherent_sql.audit.named import Named
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import RuleRecount
from coherent_sql.errors import CannotHideError
from coherent_sql.hide import tuning, views
from coherent_sql.hide.changes import Changes, no_changes
from coherent_sql.hide.job import Job
from coherent_sql.hide.methods import plan_changes
from coherent_sql.policy import Policy
from coherent_sql.syntax import Split

FROM_LEDGER = " Baskets in the ledger go out as they did before; --no-ledger makes a trial without them."


def plan(job: Job) -> Changes:
    if job.source.categories or job.history:
        return views.hide(job)
    present = job.policy.without(name for name in job.policy.named_items if not job.named.items(name))
    return plan_changes(job.data, present, job.seed) if present.secret_items else no_changes(job.data)


def check_terms(policy: Policy, named: Named, changes: Changes, before: Recount, after: Recount, cause: str) -> None:
    """For the plan as a whole. The insertion and removal hiders also keep each of their own runs within the terms."""
    if protected := sorted(named.ids(*policy.protect)):
        tables = {"added": changes.added, "removed": changes.removed}
        if n := before.runner.rows("hide/changes.protected", protected=protected, **tables)[0][0]:
            raise CannotHideError(f"Hiding changes {n:,} lines of items in --protect. Protect fewer.{cause}")
    for unit, used, budget in [("rows", changes.n_new, policy.max_rows), ("edits", changes.edits, policy.max_edits)]:
        if budget is not None and used > budget:
            cheaper = ", or give --method withhold" if policy.means.moves else ""
            raise CannotHideError(
                f"--method {policy.method} needs {used:,} {unit}, but --max-{unit} is {budget:,}. Raise it{cheaper}."
            )
    if policy.aim.unlinks:
        _check_kept(policy, before, after, cause)


def _check_kept(policy: Policy, before: Recount, after: Recount, cause: str) -> None:
    splits = [entry if isinstance(entry, Split) else Split(entry, ()) for entry in policy.keep]
    with before.runner.scope():
        old, new = (RuleRecount(policy).cells(data, splits) for data in (before, after))
    for split, was, now in zip(splits, old, new, strict=False):
        if now.n_both < tuning.KEPT_SHARE * was.n_both or was.scd > 0 >= now.scd:
            raise CannotHideError(
                f"Hiding the secrets would break what --keep names for {syntax.show_itemset(split.items)}. "
                f"Leave it out of --keep.{cause}"
            )
