"""`--keep` under the goal `link`: what a treated item must stay beside, so that a kept rule keeps its four cells."""

from collections.abc import Sequence
from typing import NamedTuple

from coherent_sql import syntax
from coherent_sql.audit.named import Named
from coherent_sql.audit.secrets import secrets
from coherent_sql.audit.treated import Unit
from coherent_sql.errors import CannotHideError
from coherent_sql.policy import Policy
from coherent_sql.syntax import Names, Split


class Tie(NamedTuple):
    """One item of one name of an itemset. The unit's parcels go only to baskets that hold it if their own did."""

    unit: int
    itemset: str
    size: int
    name: str
    i: int


def tied(named: Named, policy: Policy, units: Sequence[Unit]) -> tuple[dict[int, int], list[Tie]]:
    """Each treated item's unit, by its place in `units`, and the ties. Units that a kept rule holds become one."""
    unit_of = {item.i: k for k, unit in enumerate(units) for item in unit.items}
    kept = [entry if isinstance(entry, Split) else Split(entry, ()) for entry in policy.keep]

    def units_in(names: Names) -> set[int]:
        return {unit_of[i] for i in named.ids(*names) if i in unit_of}

    for rule in kept:
        joined = units_in(rule.items)
        unit_of = {i: min(joined) if unit in joined else unit for i, unit in unit_of.items()}
    ties = []
    for rule in kept:
        for unit in units_in(rule.items):
            _check(named, policy, rule, {i for i in unit_of if unit_of[i] == unit})
            for names in (side for side in (*rule, rule.items) if units_in(side)):
                rest = [name for name in names if not units_in((name,))]
                ties += [
                    Tie(unit, syntax.show_itemset(rest), len(rest), name, i) for name in rest for i in named.ids(name)
                ]
    return unit_of, list(dict.fromkeys(ties))


def _check(named: Named, policy: Policy, rule: Split, dealt: set[int]) -> None:
    kept, together = syntax.show_itemset(rule.items), dealt | named.ids(*rule.items)
    for secret in secrets(policy):
        pairs = secret.pairs or [(secret.shown, other) for other in rule.items if not named.ids(other) <= dealt]
        if any(named.ids(a) & together and named.ids(b) & together and named.ids(a, b) & dealt for a, b in pairs):
            raise CannotHideError(
                f"Keeping {kept} together would give away the secret {secret.shown}. Leave it out of --keep."
            )
    if not policy.means.moves:
        raise CannotHideError(
            f"--keep {kept} holds an item that --method withhold leaves out. Give that item as --protect, "
            "so that the other end of its secret is treated."
        )
