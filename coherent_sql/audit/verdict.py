"""What a recount found, and how far it looked."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.recount import Recount
from coherent_sql.policy import Family, Policy
from coherent_sql.syntax import Names

PRIVATE = "PRIVATE: this names the secrets. Never hand it over with the release."
NOT_ANONYMOUS = "Hiding a rule does not make shoppers anonymous: real baskets stay recognisable."
LIMITS = {
    "coherent": [
        "A hidden rule is no longer coherent, but its items still go together: cells (80, 20, 20, 9880) stop "
        "being coherent while lift stays above 50, so a miner that uses other measures can still find them.",
        NOT_ANONYMOUS,
    ],
    "classic": [
        "A hidden rule is below these thresholds only: a recipient who mines with lower ones can find it.",
        NOT_ANONYMOUS,
    ],
}


class Cells(NamedTuple):
    n_both: int
    n_antecedent_only: int
    n_consequent_only: int
    n_neither: int
    excess: int  # baskets on the wrong side of the boundary; 0 is hidden by an exact tie

    @property
    def scd(self) -> int:
        return min(self.n_both, self.n_neither) - max(self.n_antecedent_only, self.n_consequent_only)

    @property
    def confidence(self) -> float:
        return self.n_both and self.n_both / (self.n_both + self.n_antecedent_only)

    @property
    def lift(self) -> float:
        return self.n_both and self.confidence * sum(self[:4]) / (self.n_both + self.n_consequent_only)

    def to_dict(self) -> dict[str, float]:
        return self._asdict() | {"scd": self.scd, "confidence": self.confidence, "lift": self.lift}


@dataclass(frozen=True)
class Check:
    """One split that was recounted. A classic itemset has no consequent."""

    secret: str
    antecedent: Names
    consequent: Names
    cells: Cells
    exposed: bool

    def to_dict(self) -> dict[str, Any]:
        sides = {"secret": self.secret, "antecedent": self.antecedent, "consequent": self.consequent}
        return sides | self.cells.to_dict() | {"exposed": self.exposed}


def checks(recount: Recount, policy: Policy, family: Family) -> list[Check]:
    rows = recount.runner.fetch(recount.verdict(policy, family))
    return [Check(secret, tuple(x), tuple(y), Cells(*cells), exposed) for secret, x, y, *cells, exposed in rows]


def scope(policy: Policy, family: Family, n_baskets: int) -> str:
    """What "hidden" covers, in words."""
    parts = []
    if family == "coherent":
        if policy.itemsets:
            extra = {policy.extra_items(names) for names in policy.itemsets}
            reach = "plus one more item" if extra == {1} else f"within {policy.max_size} items (or plus one item)"
            parts.append(
                f"every split of each secret itemset, and every coherent rule of that itemset {reach} "
                "that rests on two baskets or more"
            )
        if policy.rules:
            parts.append("the one split that each secret rule names")
        return "; ".join(parts)
    criterion = policy.criterion(family)
    terms = f"at a count of {criterion.floor.baskets(n_baskets):,}"
    if policy.items:
        size = f"of up to {policy.max_size} items" if policy.max_size else "of any size"
        parts.append(f"every rule {size} with {syntax.show_itemset(policy.items)} on either side")
    if policy.rules:
        parts.append("each secret rule, in its own direction")
    if parts:
        terms += f" and a confidence of {float(criterion.confidence):g}"
    if policy.itemsets:
        parts.append("each secret itemset")
    return f"{'; '.join(parts)}, {terms}"
