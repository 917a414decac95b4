"""The treated items. They follow from the secrets as typed, so that any two releases agree on them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from coherent_sql.audit.named import Item, Named
from coherent_sql.audit.secrets import secrets
from coherent_sql.errors import CannotHideError
from coherent_sql.policy import Policy


class Unit(NamedTuple):
    """What is dealt as one: an item, a category, or a column of attributes."""

    name: str  # as a secret has it
    items: list[Item]

    @property
    def lines(self) -> int:
        return sum(item.n for item in self.items)


def treated_names(named: Named, policy: Policy, earlier: Iterable[str] = (), protect: Iterable[str] = ()) -> list[str]:
    """One end of every secret pair: the first, unless that is protected or the pair is covered already."""
    protect = [*policy.protect, *protect]
    chosen = {named.whole(name): name for name in earlier}

    def barred(name: str) -> list[str]:
        whole = named.whole(name)
        return [other for other in protect if named.key(other) == whole or named.ids(other) & named.ids(whole)]

    for name in chosen.values():
        for other in barred(name):
            raise CannotHideError(f"The ledger has {name} as treated, and it must stay so. Drop --protect {other}.")
    for secret in secrets(policy):
        for ends in sorted(secret.ends, key=lambda ends: not any(map(barred, ends))):  # the forced choices first
            if any(named.whole(name) in chosen for name in ends):
                continue
            if not (free := [name for name in ends if not barred(name)]):
                terms = " and ".join(dict.fromkeys(f"--protect {other}" for name in ends for other in barred(name)))
                raise CannotHideError(
                    f"{secret.shown} can be hidden only by changing {' or '.join(ends)}, which is barred by {terms}. "
                    "Leave one item free."
                )
            chosen[named.whole(free[0])] = free[0]
    return list(chosen.values())


def treated_units(named: Named, policy: Policy, earlier: Mapping[str, Sequence[str]]) -> list[Unit]:
    """`earlier` gives the names that a ledger has as treated, each with the items that it stood for then."""
    names = sorted(treated_names(named, policy, earlier), key=lambda name: (named.is_category(name), named.whole(name)))
    offers = [(name, named.items(named.whole(name))) for name in names]
    offers += [(name, [item for old in earlier[name] for item in named.items(old)]) for name in sorted(earlier)]
    units, taken = [], set[Item]()
    for turn, (name, items) in enumerate(offers):  # an item that is named itself does not move with its category
        if (left := [item for item in items if item not in taken]) or turn < len(names):
            units.append(Unit(name, left))
            taken.update(left)
    return units


def cheaper_choice(named: Named, policy: Policy, earlier: Iterable[str]) -> str | None:
    """A note, if turning some pairs to their other end would halve the lines to treat."""

    def lines(protect: list[str]) -> int:
        names = treated_names(named, policy, earlier, protect)
        return sum(item.n for name in names for item in named.items(named.whole(name)))

    protect, now = list[str](), lines([])
    least = now
    for name in sorted(treated_names(named, policy, earlier), key=lambda name: -sum(i.n for i in named.items(name)))[
        :5
    ]:
        try:
            if (turned := lines([*protect, name])) < least:
                protect, least = [*protect, name], turned
        except CannotHideError:
            continue
    if 2 * least > now or not protect:
        return None
    options = " ".join(f"--protect {name!r}" for name in protect)
    return f"{options} would treat {least:,} lines instead of {now:,}. Make the same choice in every release."
