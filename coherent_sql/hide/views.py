"""Run the insertion and removal hiders on each view of a release that must pass.

They know one table of plain items. A release may have to pass alone and pooled with earlier ones, and for whole
categories as well as for their items. So the first view that exposes something is encoded as a table of its own
and hidden, its changes are put in the release's terms, and all views are recounted.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Check, RuleRecount
from coherent_sql.counting.encode import Encoded, Spelling, encode
from coherent_sql.engine.runner import Table
from coherent_sql.errors import CannotHideError, OptionError
from coherent_sql.hide import tuning
from coherent_sql.hide.changes import Changes, no_changes
from coherent_sql.hide.history import views
from coherent_sql.hide.job import Job
from coherent_sql.hide.loop import followed_by, until_hidden
from coherent_sql.hide.luck import salt
from coherent_sql.hide.methods import plan_changes
from coherent_sql.policy import Policy
from coherent_sql.syntax import Split


class Exposure(NamedTuple):
    policy: Policy  # with the secrets that the view answers for
    view: Recount
    checks: list[Check]


def hide(job: Job) -> Changes:
    categories = job.source.categories or ()
    for entry in job.policy.keep:
        if any(name in categories for name in (entry.items if isinstance(entry, Split) else entry)):
            raise OptionError(f"--method {job.policy.method} can keep rules of items only, not of categories.")
    hider = _ViewHider(job)
    return until_hidden(
        job.data,
        hider.recount,
        hider.mend,
        apply=lambda _, changes: job.release(changes),
        start=job.history.replay if job.history else no_changes(job.data),
        most_rounds=tuning.VIEW_ROUNDS,
        give_up=lambda _: CannotHideError(
            f"No plan was found in {tuning.VIEW_ROUNDS} rounds that hides the secrets at every level "
            "and in all releases pooled. Give a wider --margin, or use the goal link."
        ),
    )


class _ViewHider:
    def __init__(self, job: Job) -> None:
        self.job, self.runner, self.runs = job, job.data.runner, 0
        self._is_category = job.named.is_category
        self.item_policies: dict[Policy, Policy] = {}  # each grows by the items of categories that were found exposed

    def recount(self, release: Recount) -> list[Exposure]:
        for policy, view in views(release, self.job.policy, self.job.history):
            if checks := [check for check in RuleRecount(policy).checks(view) if check.exposed]:
                return [Exposure(policy, view, checks)]
        return []

    def mend(self, release: Recount, unmet: Sequence[Exposure], changes: Changes) -> Changes:
        job, runner, ((whole, view, checks),) = self.job, self.runner, unmet
        if any(self._is_category(name) for check in checks for name in check.antecedent + check.consequent):
            policy, shown = self._category_part(whole), view.with_categories(replace_items=True)
        else:
            so_far = self.item_policies.get(whole) or self._plain_part(whole)
            policy = self.item_policies[whole] = self._with_members(so_far, checks)
            shown = view
        named = runner.table("hide/views.named", baskets=shown.baskets, lines=shown.lines, names=shown.names)
        data = encode(runner, named, Spelling(job.data.spelling.ignore_case), job.data.tuning)
        frozen = None
        if job.history:
            frozen = runner.table("hide/views.frozen", baskets=data.baskets, frozen=job.history.frozen)
        self.runs += 1
        more = plan_changes(data, self._present(policy, data), salt(job.seed, "view", self.runs), frozen)
        shift = data.stats.n_baskets - release.n_baskets
        added, removed = (
            self._translated(data, lines, shift, held)
            for lines, held in [(more.added, None), (more.removed, view.lines)]
        )
        notes = tuple(dict.fromkeys(changes.notes + more.notes))
        return replace(followed_by(job.data, changes, added, removed), n_new=changes.n_new + more.n_new, notes=notes)

    def _translated(self, view: Encoded, lines: Table, shift: int, held: Table | None) -> Table:
        return self.runner.table(
            "hide/views.translated",
            changed=lines,
            view_baskets=view.baskets,
            view_names=view.names,
            names=self.job.source.names,
            members=self.job.source.members,
            held=held,
            shift=shift,
        )

    def _plain_part(self, policy: Policy) -> Policy:
        """The secrets that name no category. A protected category protects each of its items."""
        protect = [item.name for name in policy.protect for item in self.job.named.items(name)]
        return replace(policy.without(filter(self._is_category, policy.named_items)), protect=tuple(protect))

    def _category_part(self, policy: Policy) -> Policy:
        return replace(
            policy,
            itemsets=tuple(names for names in policy.itemsets if any(map(self._is_category, names))),
            rules=tuple(rule for rule in policy.rules if any(map(self._is_category, rule.items))),
            items=tuple(filter(self._is_category, policy.items)),
        )

    def _with_members(self, policy: Policy, checks: list[Check]) -> Policy:
        """Each exposed choice of a category's items becomes a secret of its own."""
        named, whole = self.job.named, self._category_part(self.job.policy)

        def among(check: Check, names: Sequence[str]) -> list[str]:
            ids = named.ids(*names)
            return [name for name in check.antecedent + check.consequent if ids & named.ids(name)]

        itemsets = {syntax.show_itemset(names): names for names in whole.itemsets}
        rules = {syntax.show_rule(*rule, whole.aim.arrow) for rule in whole.rules}
        return policy.extended(
            itemsets=[among(check, itemsets[check.secret]) for check in checks if check.secret in itemsets],
            rules=[(check.antecedent, check.consequent) for check in checks if check.secret in rules],
            items=[name for check in checks if check.secret in whole.items for name in among(check, [check.secret])],
        )

    def _present(self, policy: Policy, view: Encoded) -> Policy:
        """Without what this view lacks."""
        absent = view.runner.rows(
            "counting/lookup.absent", names=view.names, wanted=policy.named_items, spelling=view.spelling, loud=False
        )
        return replace(policy.without(name for (name,) in absent), match_case=True)
