"""The audit: each secret before and after, and what else changed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coherent_sql.audit.damage import Damage, damage, damage_scope
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import LIMITS, PRIVATE, Cells, Check, checks, scope
from coherent_sql.counting.encode import Encoded
from coherent_sql.policy import Family, Policy
from coherent_sql.syntax import Names, Split

DRIFTS = 10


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
        return {
            "secret": self.secret,
            "antecedent": self.antecedent,
            "consequent": self.consequent,
            "before": self.before.to_dict() | {"exposed": self.exposed_before},
            "after": self.after.to_dict() | {"exposed": self.exposed_after},
        }


@dataclass(frozen=True)
class Audit:
    family: Family
    policy: Policy
    secrets: list[Secret]
    damage: dict[str, Damage]  # by "rules" and "itemsets"
    drift: list[Drift]
    baskets_before: int
    baskets_after: int
    lines_before: int
    lines_added: int
    lines_removed: int
    # What only the hider knows:
    lower_bound: int | None = None
    damage_bound: int | None = None
    seed: int | None = None
    notes: tuple[str, ...] = ()
    hashes: dict[str, str] = field(default_factory=dict)

    @property
    def hidden(self) -> bool:
        return not any(secret.exposed_after for secret in self.secrets)

    @property
    def hiding_failure(self) -> float:
        """The share still exposed, of all that was exposed before or is now."""
        at_stake = [secret for secret in self.secrets if secret.exposed_before or secret.exposed_after]
        return sum(secret.exposed_after for secret in at_stake) / max(1, len(at_stake))

    @property
    def rows_added(self) -> int:
        return self.baskets_after - self.baskets_before

    @property
    def edits(self) -> int:
        return self.lines_added + self.lines_removed

    @property
    def proven_minimal(self) -> bool:
        return self.lower_bound == (self.rows_added if self.family == "coherent" else self.edits)

    @property
    def scope(self) -> dict[str, str]:
        return {
            "hidden": scope(self.policy, self.family, self.baskets_after),
            "damage": damage_scope(self.policy, self.family),
        }

    @property
    def limits(self) -> list[str]:
        return LIMITS[self.family]

    def to_dict(self) -> dict[str, Any]:
        facts = (
            "family hidden hiding_failure baskets_before baskets_after rows_added lines_added lines_removed edits "
            "lower_bound proven_minimal damage_bound seed scope hashes notes limits"
        )
        report = {"private": PRIVATE, "baskets": self.baskets_after} | {k: getattr(self, k) for k in facts.split()}
        report["share_of_lines_changed"] = self.edits / max(1, self.lines_before)
        report["policy"] = self.policy.as_dict()
        report["secrets"] = [secret.to_dict() for secret in self.secrets]
        for kind, harm in self.damage.items():
            report[f"{kind}_before"] = harm.n_before
            report[f"{kind}_lost"] = [pattern.to_dict() for pattern in harm.lost]
            report[f"{kind}_created"] = [pattern.to_dict() for pattern in harm.created]
        return report | {"drift": [drift._asdict() for drift in self.drift]}


class Side(NamedTuple):
    """One of the two data sets, as the miners see it and as the plain recount does."""

    data: Encoded
    recount: Recount


def audit(before: Side, after: Side, policy: Policy, family: Family) -> Audit:
    runner, pair = before.data.runner, {"before": before.data, "after": after.data}
    ((added, removed),) = runner.rows("audit/net_lines", **pair)
    return Audit(
        family=family,
        policy=policy,
        secrets=_secrets(before.recount, after.recount, policy, family),
        damage=damage(before.data, after.data, policy, family),
        drift=[Drift(*row) for row in runner.rows("audit/drift", how_many=DRIFTS, **pair)],
        baskets_before=before.data.stats.n_baskets,
        baskets_after=after.data.stats.n_baskets,
        lines_before=before.data.stats.n_lines,
        lines_added=int(added),
        lines_removed=int(removed),
    )


def _secrets(before: Recount, after: Recount, policy: Policy, family: Family) -> list[Secret]:
    old, new = checks(before, policy, family), checks(after, policy, family)

    def key(check: Check) -> tuple[Names, ...]:
        sides = (check.antecedent, check.consequent)
        return tuple(sorted(sides)) if family == "coherent" else sides

    listed: dict[tuple[Names, ...], Check] = {}
    for check in old + new:
        listed.setdefault(key(check), check)
    if not listed:
        return []
    # Each split once more as a rule of its own, for its cells on the side where it does not hold.
    alone = Policy(
        rules=tuple(Split(check.antecedent, check.consequent) for check in listed.values()),
        min_count=policy.min_count,
        min_support=policy.min_support,
        min_confidence=policy.criterion(family).confidence,
    )
    cells = [{key(check): check.cells for check in checks(side, alone, family)} for side in (before, after)]
    exposed = [{key(check) for check in side if check.exposed} for side in (old, new)]
    return [
        Secret(c.secret, c.antecedent, c.consequent, cells[0][k], cells[1][k], k in exposed[0], k in exposed[1])
        for k, c in listed.items()
    ]
