"""The audit: each secret before and after, and what else changed."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coherent_sql.audit.damage import Damage, Mined, damage, damage_scope
from coherent_sql.audit.recount import Recount
from coherent_sql.audit.verdict import LIMITS, PRIVATE, Cells, Check, checks, scope
from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.lookup import count_by_name
from coherent_sql.engine.runner import Row
from coherent_sql.mine.found import Criterion
from coherent_sql.policy import Family, Policy
from coherent_sql.syntax import Names

DRIFTS = 10
SPLIT_COLUMNS = (
    {"secret": "text", "x": "texts", "y": "texts"}
    | dict.fromkeys(["n_both", "n_x", "n_y", "n_baskets"], "bigint")
    | {"own": "boolean", "directed": "boolean"}
)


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


def audit(before: Side, after: Side, policy: Policy, family: Family, mined: Mined) -> Audit:
    runner, pair = before.data.runner, {"before": before.data, "after": after.data}
    ((added, removed),) = runner.rows("audit/net_lines", **pair)
    return Audit(
        family=family,
        policy=policy,
        secrets=_secrets(before, after, policy, family),
        damage=damage(before.data, after.data, policy, family, mined),
        drift=[Drift(*row) for row in runner.rows("audit/drift", how_many=DRIFTS, **pair)],
        baskets_before=before.data.stats.n_baskets,
        baskets_after=after.data.stats.n_baskets,
        lines_before=before.data.stats.n_lines,
        lines_added=int(added),
        lines_removed=int(removed),
    )


def _secrets(before: Side, after: Side, policy: Policy, family: Family) -> list[Secret]:
    old, new = checks(before.recount, policy, family), checks(after.recount, policy, family)

    def key(check: Check) -> tuple[Names, ...]:
        sides = (check.antecedent, check.consequent)
        return tuple(sorted(sides)) if family == "coherent" else sides

    listed = list({key(check): check for check in new + old}.values())
    listed.sort(key=lambda check: (check.secret, check.antecedent, check.consequent))
    was, now = ({key(check) for check in side if check.exposed} for side in (old, new))
    cells = [_cells(side.data, listed, policy.criterion(family)) for side in (before, after)]
    return [
        Secret(c.secret, c.antecedent, c.consequent, cells[0][k], cells[1][k], key(c) in was, key(c) in now)
        for k, c in enumerate(listed)
    ]


def _cells(data: Encoded, splits: list[Check], criterion: Criterion) -> dict[int, Cells]:
    """By place in `splits`. The recount gives a rule's cells only where it holds; bitmaps give the rest."""
    runner, n_baskets = data.runner, data.stats.n_baskets
    sides = [(check.antecedent + check.consequent, check.antecedent, check.consequent) for check in splits]
    with runner.scope():
        counts = {(): n_baskets} | count_by_name(data, [names for three in sides for names in three if names])
        rows: list[Row] = [
            (str(k), three[1], three[2], *(counts[names] for names in three), n_baskets, True, True)
            for k, three in enumerate(sides)
        ]
        table = runner.values("splits", SPLIT_COLUMNS, rows)
        return {
            int(k): Cells(*row[2:-1]) for k, *row in runner.rows("audit/verdict", splits=table, criterion=criterion)
        }
