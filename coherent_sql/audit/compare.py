"""Put an audit together: from a release's findings, and from those of its source where that is at hand."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from coherent_sql.audit.audit import Audit, SecretRule
from coherent_sql.audit.findings import Findings
from coherent_sql.audit.links import Link, View
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Cells, Check, RuleRecount
from coherent_sql.audit.usefulness import best_sellers, item_changes
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names, Split


class Side(NamedTuple):
    """One of the two data sets, and what its recount found."""

    data: Recount
    found: Findings


def audit(policy: Policy, after: Side, before: Side | None, changed_items: Collection[int] | None = None) -> Audit:
    """`changed_items` are the only ones whose lines differ, where that is known."""
    if not before:
        return Audit(policy, after.found, after.found.links)
    lines, drift = item_changes(before.data, after.data)
    sellers, recommendations = best_sellers(before.data, after.data, changed_items)
    return Audit(
        policy,
        after.found,
        _links(before.found, after.found),
        source=before.found,
        secrets=_secrets(before, after, policy),
        lines=lines,
        drift=drift,
        top_sellers=sellers,
        top_recommendations=recommendations,
    )


def _links(before: Findings, after: Findings) -> list[Link]:
    """The pairs that a secret names, the strongest that it covered, and any that show now."""
    old, new = ({link.pair: link.view for link in side.links if link.group is None} for side in (before, after))
    named = [*(link.pair for link in before.links if link.own), *before.watched]
    listed = [Link(pair, new.get(pair, View()), None, True, old[pair]) for pair in named]
    for link in after.showing:
        if link.group is not None:
            listed.append(link)
        elif link.pair not in named:
            listed.append(replace(link, before=old.get(link.pair)))
    return listed


def _secrets(before: Side, after: Side, policy: Policy) -> list[SecretRule]:
    def key(check: Check) -> tuple[Names, ...]:
        sides = (check.antecedent, check.consequent)
        return tuple(sorted(sides)) if policy.aim.symmetric else sides

    old, new = ([check for check in side.found.checks if check.group is None] for side in (before, after))
    listed = sorted({key(c): c for c in new + old}.values(), key=lambda c: (c.secret, c.antecedent, c.consequent))
    was, now = ({key(check) for check in checks if check.exposed} for checks in (old, new))
    splits = [Split(check.antecedent, check.consequent) for check in listed]
    cells = zip(_cells(before.data, old, splits, policy), _cells(after.data, new, splits, policy), strict=True)
    whole = [
        SecretRule(c.secret, c.antecedent, c.consequent, *pair, key(c) in was, key(c) in now)
        for c, pair in zip(listed, cells, strict=True)
    ]
    sliced = (check for check in after.found.holding if check.group is not None)
    return whole + [
        SecretRule(c.secret, c.antecedent, c.consequent, None, c.cells, False, True, c.group) for c in sliced
    ]


def _cells(data: Recount, checks: list[Check], splits: list[Split], policy: Policy) -> list[Cells]:
    """A recount lists a wider rule only where it holds, so its cells in the other data set are counted now."""
    known = {Split(check.antecedent, check.consequent): check.cells for check in checks}
    known |= {Split(y, x): cells.turned() for (x, y), cells in known.items() if policy.aim.symmetric}
    if missing := [split for split in splits if split not in known]:
        with data.runner.scope():
            known |= zip(missing, RuleRecount(policy).cells(data, missing), strict=True)
    return [known[split] for split in splits]
