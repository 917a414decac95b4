"""Choose the hider for a job, and hold its plan to the policy's terms."""

from coherent_sql import syntax
from coherent_sql.audit.rules import RuleRecount
from coherent_sql.audit.verdict import findings
from coherent_sql.counting.lookup import case_twins
from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide import tuning, views, withhold
from coherent_sql.hide.changes import Changes
from coherent_sql.hide.job import Job
from coherent_sql.hide.methods import plan_changes
from coherent_sql.hide.move import swap
from coherent_sql.syntax import Split

FROM_LEDGER = " Baskets in the ledger go out as they did before; --no-ledger makes a trial without them."


def plan(job: Job) -> Changes:
    policy = job.policy
    _refuse_case_twins(job)
    if policy.aim.unlinks:
        changes = swap.hide(job) if policy.method == "swap" else withhold.hide(job)
        _check_kept(job, changes)
    elif job.categories or job.frozen or job.has_pool:
        changes = views.hide(job)
    else:
        present = policy.without(name for name in policy.named_items if not job.items(name))
        changes = plan_changes(job.data, present, job.seed) if present.secret_items else job.start
    _check_protected(job, changes)
    _check_budget(job, changes)
    if not job.found(changes).hidden:
        raise CannotHideError(f"The recount found a secret still exposed, so the plan was dropped.{_cause(job)}")
    if policy.method == "withhold" and job.has_pool and not findings(job.pool(job.release(changes)), policy).hidden:
        raise CannotHideError("A secret shows in this release pooled with those in the ledger. Give --method swap.")
    return changes


def _cause(job: Job) -> str:
    return FROM_LEDGER if job.frozen else ""


def _refuse_case_twins(job: Job) -> None:
    """A recipient who merges 85123A with 85123a could find the secret again."""
    if job.policy.match_case or job.data.spelling.ignore_case:
        return
    for twins in case_twins(job.data, job.policy.secret_items):
        raise OptionError(
            f"The items {' and '.join(map(repr, twins))} differ only in case. "
            "Give --ignore-case to treat them as one, or --match-case to hide only the one you named."
        )


def _check_kept(job: Job, changes: Changes) -> None:
    splits = [entry if isinstance(entry, Split) else Split(entry, ()) for entry in job.policy.keep]
    if not splits:
        return
    with job.runner.scope():
        recount = RuleRecount(job.policy)
        cells = zip(splits, recount.cells(job.source, splits), recount.cells(job.release(changes), splits), strict=True)
    for split, before, after in cells:
        if after.n_both < tuning.KEPT_SHARE * before.n_both or before.scd > 0 >= after.scd:
            raise CannotHideError(
                f"Hiding the secrets would break what --keep names for {syntax.show_itemset(split.items)}, since "
                f"those items have to change. Leave it out of --keep.{_cause(job)}"
            )


def _check_protected(job: Job, changes: Changes) -> None:
    if protected := job.ids(*job.policy.protect):
        ((n,),) = job.runner.rows(
            "hide/protected_lines", added=changes.added, removed=changes.removed, protected=protected
        )
        if n:
            raise CannotHideError(f"Hiding changes {n:,} lines of items in --protect. Protect fewer.{_cause(job)}")


def _check_budget(job: Job, changes: Changes) -> None:
    """For the plan as a whole. The insertion and removal hiders also keep each of their own runs within it."""
    policy = job.policy
    for unit, used, budget in [("rows", changes.n_new, policy.max_rows), ("edits", changes.edits, policy.max_edits)]:
        if budget is not None and used > budget:
            cheaper = ", or give --method withhold" if policy.method == "swap" else ""
            raise CannotHideError(
                f"--method {policy.method} needs {used:,} {unit}, but --max-{unit} is {budget:,}. Raise it{cheaper}."
            )
