"""`--method withhold`: leave whole items out, and invent nothing.

Leaving out only the shared lines would not do. The two items would then be found as a hole: a pair with the same
partners that is never bought together.
"""

from dataclasses import replace

from coherent_sql import syntax
from coherent_sql.hide.changes import Changes, no_changes
from coherent_sql.hide.cover import items_to_treat
from coherent_sql.hide.job import Job


def hide(job: Job) -> Changes:
    names, nothing = items_to_treat(job, kept_may_change=False), no_changes(job.data)
    if not (ids := job.ids(*names)):
        return job.with_history(replace(nothing, treated=tuple(names)))
    removed = job.runner.table("hide/withheld", lines=job.lines, items=ids, frozen=job.frozen)
    note = f"Left out: {syntax.show_itemset(names)}."
    return job.with_history(replace(nothing, removed=removed, treated=tuple(names), notes=(note,)))
