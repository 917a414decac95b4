"""The audit: the one result of `hide` and `verify`, behind the terminal, JSON and the page."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from coherent_sql.audit import verdict
from coherent_sql.audit.damage import ChangedRule, Damage, scope_text
from coherent_sql.audit.findings import Findings
from coherent_sql.audit.links import TEST, Link
from coherent_sql.audit.money import Money
from coherent_sql.audit.rules import Cells, Check
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.siblings import Sibling
from coherent_sql.audit.totals import Disclosure
from coherent_sql.audit.treated import Unit
from coherent_sql.audit.usefulness import Drift, Lines, Unchanged
from coherent_sql.audit.verdict import Advice
from coherent_sql.goals import Family
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names

PRIVATE = "PRIVATE: this names the secrets. Never hand it over with the release."


@dataclass(frozen=True)
class SecretRule:
    """One split of a secret, or one rule that gave it away. A slice has no figures from before."""

    secret: str
    antecedent: Names
    consequent: Names
    before: Cells | None
    after: Cells
    exposed_before: bool
    exposed_after: bool
    group: str | None = None

    def to_dict(self) -> dict[str, Any]:
        rule = {"secret": self.secret, "antecedent": self.antecedent, "consequent": self.consequent}
        states = {"before": (self.before, self.exposed_before), "after": (self.after, self.exposed_after)}
        return (rule if self.group is None else rule | {"group": self.group}) | {
            time: cells.to_dict(is_rule=bool(self.consequent)) | {"exposed": exposed}
            for time, (cells, exposed) in states.items()
            if cells
        }


class Earlier(NamedTuple):
    """Baskets that went out before a secret was one, and hold all of it."""

    secret: str
    baskets: int


@dataclass(frozen=True)
class Audit:
    policy: Policy
    findings: Findings = field(repr=False)  # of the release
    links: list[Link]
    totals: list[Disclosure] = field(default_factory=list)
    earlier: list[Earlier] = field(default_factory=list)
    excused: frozenset[str] = frozenset()  # secrets that may show: by accepted totals, or in earlier baskets
    siblings: list[Sibling] = field(default_factory=list)
    treated: list[Unit] = field(default_factory=list)
    absent: Names = ()
    labels: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # the source, table and filter; the release once written
    notes: tuple[str, ...] = ()
    date: str = field(default_factory=lambda: date.today().isoformat())
    # What a comparison with the source adds:
    source: Findings | None = field(default=None, repr=False)
    changed: bool = True
    secrets: list[SecretRule] = field(default_factory=list)
    damage: dict[str, Damage] = field(default_factory=dict)  # by "rules" and "itemsets"
    lines: Lines = field(default_factory=Lines)
    drift: list[Drift] = field(default_factory=list)
    top_sellers: Unchanged | None = None
    top_recommendations: Unchanged | None = None
    value: Money | None = None
    # What only `hide` knows:
    seed: int | None = None
    lower_bound: int | None = None
    damage_bound: int | None = None
    ledger: dict[str, Any] | None = None

    @property
    def family(self) -> Family:
        return self.policy.aim.family

    @property
    def hidden(self) -> bool:
        """Whether the goal is met."""
        return self.findings.failing <= self.excused and (self.policy.accept_totals or not self.totals)

    @property
    def linked(self) -> bool:
        """Whether a link shows: in the baskets, in the totals or in what went out before."""
        return bool(self.findings.showing or self.totals or self.earlier)

    @property
    def verdict(self) -> str:
        return verdict.headline(self)

    @property
    def advice(self) -> Advice:
        return verdict.advice(self)

    @property
    def checks(self) -> list[Check]:
        return self.findings.checks

    @property
    def exposed(self) -> list[Check]:
        """The rules that still hold."""
        return self.findings.holding

    @property
    def hiding_failure(self) -> float:
        """The share still exposed, of all that was exposed before or is now."""
        now = sum(secret.exposed_after for secret in self.secrets)
        at_stake = sum(secret.exposed_before or secret.exposed_after for secret in self.secrets)
        if self.policy.aim.unlinks and self.source:
            now += self.findings.n_links
            at_stake += max(self.source.n_links, self.findings.n_links)
        return now / max(1, at_stake)

    @property
    def baskets(self) -> int:
        return self.findings.baskets

    baskets_after = baskets

    @property
    def baskets_before(self) -> int:
        return (self.source or self.findings).baskets

    @property
    def rows_added(self) -> int:
        return self.baskets_after - self.baskets_before

    @property
    def lines_added(self) -> int:
        return self.lines.added

    @property
    def lines_removed(self) -> int:
        return self.lines.removed

    @property
    def lines_moved(self) -> int:
        return self.lines.moved

    @property
    def edits(self) -> int:
        """As --max-edits counts them: a moved line is removed in one basket and added in another."""
        return self.lines.added + self.lines.removed + 2 * self.lines.moved

    @property
    def proven_minimal(self) -> bool:
        return self.lower_bound == {"rows": self.rows_added, "edits": self.edits}[self.policy.aim.unit]

    @property
    def scope(self) -> dict[str, str]:
        damage = {"damage": scope_text(self.damage)} if self.source else {}
        return {"hidden": verdict.scope(self)} | damage

    @property
    def limits(self) -> list[str]:
        return list(self.policy.aim.limits)

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def named_items(self) -> set[str]:
        """Every item that a report prints."""
        changed = [rule for harm in self.damage.values() for rule in harm.lost + harm.created]
        listed: list[ChangedRule | SecretRule | Check] = [*changed, *self.secrets, *self.checks]
        rules = [(rule.antecedent, rule.consequent) for rule in listed]
        names = {name for x, y in rules + [link.pair[1:] for link in self.links] for name in x + y}
        names |= {name for secret in secrets(self.policy) for name in secret.names} | {*self.absent, *self.lines.gone}
        names |= {name for d in self.totals for name in (d.item, d.partner)} | {unit.name for unit in self.treated}
        names |= {name for sibling in self.siblings for name in sibling[:3]} | {drift.item for drift in self.drift}
        return names | {change.name for change in (self.value.items if self.value else ())}

    def to_dict(self) -> dict[str, Any]:
        goal, (action, advice) = self.policy.aim, self.advice
        report: dict[str, Any] = {"private": PRIVATE, "action": action, "advice": advice}
        report |= self._facts("verdict hidden linked family baskets scope notes limits absent labels hashes date")
        report |= {"goal": goal.name, "arrow": goal.arrow, "test": TEST, "sensitivity": verdict.sensitivity(self)}
        report |= {"source": None, "release": None} | self.files | {"dry_run": "release" not in self.files}
        report |= {key: [entry.to_dict() for entry in getattr(self, key)] for key in ("exposed", "checks", "links")}
        report |= {key: [entry._asdict() for entry in getattr(self, key)] for key in ("totals", "earlier", "siblings")}
        report["n_links"] = self.findings.n_links
        report["treated"] = [
            {"name": unit.name, "items": [item.name for item in unit.items], "lines": unit.lines}
            for unit in self.treated
        ]
        return report | (self._comparison(self.source) if self.source else {})

    def _comparison(self, source: Findings) -> dict[str, Any]:
        report = self._facts(
            "changed hiding_failure baskets_before baskets_after rows_added lines_added lines_removed lines_moved "
            "edits lower_bound proven_minimal damage_bound seed ledger"
        )
        report["method"] = None if self.seed is None else self.policy.method
        report["n_links_before"] = source.n_links
        report["items_gone"] = self.lines.gone
        lines = self.lines
        report["share_of_lines_changed"] = (lines.added + lines.removed + lines.moved) / max(1, lines.before)
        report["policy"] = self.policy.as_dict()
        report["secrets"] = [secret.to_dict() for secret in self.secrets]
        for kind, harm in self.damage.items():
            report[f"{kind}_before"] = harm.n_before
            report[f"{kind}_lost"] = [changed.to_dict() for changed in harm.lost]
            report[f"{kind}_created"] = [changed.to_dict() for changed in harm.created]
            report[f"n_{kind}_lost"], report[f"n_{kind}_created"] = harm.n_lost, harm.n_created
            report[f"{kind}_lost_with_secrets"] = harm.n_lost + harm.n_secret_lost
        for key in ("top_sellers", "top_recommendations"):
            report[key] = getattr(self, key)._asdict()
        report["value"] = self.value and self.value.to_dict()
        return report | {"drift": [drift._asdict() for drift in self.drift]}

    def _facts(self, names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names.split()}
