"""The audit: each secret before and after, and what else changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple

from coherent_sql.audit.damage import Damage, Mined, damage, scope_text
from coherent_sql.audit.links import TEST, Pair, View
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.rules import Cells, Check, RuleRecount
from coherent_sql.audit.usefulness import DRIFTS, Money, Unchanged, best_sellers
from coherent_sql.audit.verdict import PRIVATE, Findings, scope
from coherent_sql.counting.encode import Encoded
from coherent_sql.goals import Family
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names, Split


class Drift(NamedTuple):
    item: str
    n_before: int
    n_after: int
    support_before: float
    support_after: float


@dataclass(frozen=True)
class Secret:
    """One split of a secret, or one rule that gave it away."""

    secret: str
    antecedent: Names
    consequent: Names
    before: Cells
    after: Cells
    exposed_before: bool
    exposed_after: bool

    def to_dict(self) -> dict[str, Any]:
        is_rule = bool(self.consequent)
        return {
            "secret": self.secret,
            "antecedent": self.antecedent,
            "consequent": self.consequent,
            "before": self.before.to_dict(is_rule=is_rule) | {"exposed": self.exposed_before},
            "after": self.after.to_dict(is_rule=is_rule) | {"exposed": self.exposed_after},
        }


class LinkChange(NamedTuple):
    """One pair as a recipient would see it, in the source and in the release."""

    pair: Pair
    before: View
    after: View

    def to_dict(self) -> dict[str, Any]:
        return self.pair._asdict() | {"group": None, "before": self.before._asdict(), "after": self.after._asdict()}


@dataclass(frozen=True)
class Audit:
    policy: Policy
    findings: Findings = field(repr=False)  # of the release
    secrets: list[Secret]
    links: list[LinkChange]
    damage: dict[str, Damage]  # by "rules" and "itemsets"
    drift: list[Drift]
    top_sellers: Unchanged
    top_recommendations: Unchanged
    baskets_before: int
    baskets_after: int
    lines_before: int
    lines_added: int
    lines_removed: int
    date: str
    changed: bool
    value: Money | None = None
    absent: Names = ()
    labels: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # the names of the source and, once written, the release
    notes: tuple[str, ...] = ()
    # What only the hider knows:
    lower_bound: int | None = None
    damage_bound: int | None = None
    seed: int | None = None
    ledger: dict[str, Any] | None = None

    @property
    def family(self) -> Family:
        return self.policy.aim.family

    @property
    def hidden(self) -> bool:
        """Whether the goal is met."""
        return self.findings.hidden

    @property
    def linked(self) -> bool:
        """Whether a link shows."""
        return bool(self.findings.showing)

    @property
    def verdict(self) -> str:
        headline = self.findings.headline(lambda name: self.labels.get(name, name))
        return f"Nothing had to change. {headline}" if not self.changed else headline

    @property
    def hiding_failure(self) -> float:
        """The share still exposed, of all that was exposed before or is now."""
        states = [(secret.exposed_before, secret.exposed_after) for secret in self.secrets]
        states += [(link.before.linked, link.after.linked) for link in self.links if self.policy.aim.unlinks]
        return sum(after for _, after in states) / max(1, sum(map(any, states)))

    @property
    def rows_added(self) -> int:
        return self.baskets_after - self.baskets_before

    @property
    def edits(self) -> int:
        return self.lines_added + self.lines_removed

    @property
    def proven_minimal(self) -> bool:
        return self.lower_bound == {"rows": self.rows_added, "edits": self.edits}[self.policy.aim.unit]

    @property
    def scope(self) -> dict[str, str]:
        return {"hidden": scope(self.policy, self.baskets_after), "damage": scope_text(self.damage)}

    @property
    def limits(self) -> list[str]:
        return list(self.policy.aim.limits)

    def to_dict(self) -> dict[str, Any]:
        facts = (
            "family hidden linked changed verdict hiding_failure baskets_before baskets_after rows_added lines_added "
            "lines_removed edits lower_bound proven_minimal damage_bound seed scope hashes notes limits absent labels "
            "date ledger"
        )
        goal = self.policy.aim
        report = {"private": PRIVATE, "baskets": self.baskets_after} | {k: getattr(self, k) for k in facts.split()}
        report |= {
            "goal": goal.name,
            "arrow": goal.arrow,
            "method": None if self.seed is None else self.policy.method,
            "test": TEST,
        }
        report |= {"source": None, "release": None} | self.files | {"dry_run": "release" not in self.files}
        report["share_of_lines_changed"] = self.edits / max(1, self.lines_before)
        report["policy"] = self.policy.as_dict()
        report["secrets"] = [secret.to_dict() for secret in self.secrets]
        report["links"] = [link.to_dict() for link in self.links]
        for kind, harm in self.damage.items():
            report[f"{kind}_before"] = harm.n_before
            report[f"{kind}_lost"] = [changed.to_dict() for changed in harm.lost]
            report[f"{kind}_created"] = [changed.to_dict() for changed in harm.created]
            report[f"n_{kind}_lost"], report[f"n_{kind}_created"] = harm.n_lost, harm.n_created
            report[f"{kind}_lost_with_secrets"] = harm.n_lost + harm.n_secret_lost
        report["top_sellers"] = self.top_sellers._asdict()
        report["top_recommendations"] = self.top_recommendations._asdict()
        report["value"] = self.value and self.value.to_dict()
        return report | {"drift": [drift._asdict() for drift in self.drift]}

    def named_items(self) -> set[str]:
        """Every item that a report prints."""
        changed = [rule for harm in self.damage.values() for rule in harm.lost + harm.created]
        names = {name for rule in changed for name in rule.antecedent + rule.consequent}
        names |= {name for secret in self.secrets for name in secret.antecedent + secret.consequent}
        names |= {name for link in self.links for name in link.pair[1:]} | {drift.item for drift in self.drift}
        return names | {change.name for change in (self.value.items if self.value else ())}


class Side(NamedTuple):
    """One of the two data sets: as the miners see it, as the plain recount does, and what that found."""

    data: Encoded
    recount: Callable[[], Recount]
    found: Findings


def audit(before: Side, after: Side, policy: Policy, mined: Mined, members: Sequence[str], changed: bool) -> Audit:
    """`members` are the items of secret categories. The loss of their rules is not damage."""
    runner = before.data.runner
    pair = {"before": before.data.items, "after": after.data.items, "spelling": before.data.spelling}
    ((added, removed),) = runner.rows("audit/net_lines", **pair)
    sellers, recommendations = best_sellers(before.data, after.data)
    return Audit(
        policy=policy,
        findings=after.found,
        secrets=_secrets(before, after, policy),
        links=_links(before.found, after.found),
        damage=damage(before.data, after.data, replace(policy, items=(*policy.items, *members)), mined),
        drift=[Drift(*row) for row in runner.rows("audit/drift", how_many=DRIFTS, **pair)],
        top_sellers=sellers,
        top_recommendations=recommendations,
        baskets_before=before.data.stats.n_baskets,
        baskets_after=after.data.stats.n_baskets,
        lines_before=before.data.stats.n_lines,
        lines_added=int(added),
        lines_removed=int(removed),
        date=date.today().isoformat(),
        changed=changed,
    )


def _links(before: Findings, after: Findings) -> list[LinkChange]:
    """The pairs that a secret names, the strongest that it covered, and any that show now."""
    old, new = ({link.pair: link.view for link in side.links if link.group is None} for side in (before, after))
    shown = [*(link.pair for link in before.links if link.own), *before.watched, *(k.pair for k in after.showing)]
    return [LinkChange(pair, old.get(pair, View()), new.get(pair, View())) for pair in dict.fromkeys(shown)]


def _secrets(before: Side, after: Side, policy: Policy) -> list[Secret]:
    def key(check: Check) -> tuple[Names, ...]:
        sides = (check.antecedent, check.consequent)
        return tuple(sorted(sides)) if policy.aim.symmetric else sides

    old, new = ([check for check in side.found.checks if check.group is None] for side in (before, after))
    listed = sorted({key(c): c for c in new + old}.values(), key=lambda c: (c.secret, c.antecedent, c.consequent))
    was, now = ({key(check) for check in checks if check.exposed} for checks in (old, new))
    splits = [Split(check.antecedent, check.consequent) for check in listed]
    cells = zip(_cells(before, old, splits, policy), _cells(after, new, splits, policy), strict=True)
    return [
        Secret(c.secret, c.antecedent, c.consequent, *pair, key(c) in was, key(c) in now)
        for c, pair in zip(listed, cells, strict=True)
    ]


def _cells(side: Side, checks: list[Check], splits: list[Split], policy: Policy) -> list[Cells]:
    """A recount lists a wider rule only where it holds, so its cells in the other data set are counted now."""
    known = {Split(check.antecedent, check.consequent): check.cells for check in checks}
    if missing := [split for split in splits if split not in known]:
        with side.data.runner.scope():
            known |= zip(missing, RuleRecount(policy).cells(side.recount(), missing), strict=True)
    return [known[split] for split in splits]
