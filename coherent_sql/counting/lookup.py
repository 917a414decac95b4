"""Find the items that a user names."""

import difflib
from collections.abc import Iterable, Sequence

from coherent_sql.counting.encode import Encoded
from coherent_sql.counting.itemsets import Itemsets
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import UnknownItemError
from coherent_sql.syntax import Names, comma_hint

NEAR_NAMES = 3


def item_ids(data: Encoded, names: Iterable[str], place: str = "the data") -> dict[str, int]:
    """Each name's id. An unknown name is an error, never an empty answer."""
    wanted = list(dict.fromkeys(names))
    found = _known_ids(data, wanted)
    if unknown := [name for name in wanted if name not in found]:
        known = [name for (name,) in data.runner.rows("counting/lookup.all_names", names=data.names)]
        raise unknown_items(unknown, known, place)
    return found


def _known_ids(data: Encoded, wanted: Sequence[str]) -> dict[str, int]:
    if not wanted:
        return {}
    return dict(data.runner.rows("counting/lookup.ids", names=data.names, spelling=data.spelling, wanted=wanted))


def unknown_items(names: Sequence[str], known: Sequence[str], place: str) -> UnknownItemError:
    """The error for names that `place` lacks. It lists each with the known names that are nearest to it."""
    by_case: dict[str, list[str]] = {}
    for other in known:
        by_case.setdefault(other.casefold(), []).append(other)

    def nearest(name: str) -> str:
        keys = difflib.get_close_matches(name.casefold(), by_case, n=NEAR_NAMES)
        return " or ".join([repr(other) for key in keys for other in by_case[key]][:NEAR_NAMES])

    hints = {name: nearest(name) for name in names}
    if len(hints) == 1:
        ((name, near),) = hints.items()
        hint = f"Did you mean {near}?" if near else "`info` lists the commonest items."
        return UnknownItemError(f"The item {name!r} is not in {place}. {hint}{comma_hint(names, known)}")
    listed = "; ".join(f"{name!r} (did you mean {near}?)" if near else repr(name) for name, near in hints.items())
    return UnknownItemError(f"{len(hints)} items are not in {place}: {listed}.{comma_hint(names, known)}")


def require_items(data: Encoded, names: Iterable[str]) -> None:
    """Stop at names that the data lacks, now or when a script runs. An empty answer would mislead."""
    wanted = list(names)
    if data.runner.live:
        item_ids(data, wanted)
    elif wanted:
        data.runner.table("counting/lookup.absent", names=data.names, wanted=wanted, spelling=data.spelling, loud=True)


def named_itemsets(data: Encoded, itemsets: Sequence[Sequence[str]], *, checked: bool = False) -> Itemsets:
    """The itemsets, in each group that has all their items. Unless `checked` before, they pass `require_items`."""
    if not checked:
        require_items(data, (name for names in itemsets for name in names))
    by_name = wanted_table(data.runner, itemsets)
    table = data.runner.table(
        "counting/lookup.named_itemsets", names=data.names, spelling=data.spelling, wanted=by_name
    )
    return Itemsets(table, tuple(sorted(set(map(len, itemsets)))))


def case_twins(data: Encoded, among: Sequence[str] | None = None) -> list[Names]:
    """The sets of items that differ only in case, commonest first; or only those that hold one of some names."""
    return [tuple(names) for names, _ in data.runner.rows("counting/lookup.case_twins", names=data.names, among=among)]


def wanted_table(runner: AnyRunner, itemsets: Sequence[Sequence[str]]) -> Table:
    """(itemset, size, name): a row for each item of each itemset."""
    rows = [(number, len(names), name) for number, names in enumerate(itemsets) for name in names]
    return Table(f"({runner.sql.values({'itemset': 'int', 'size': 'int', 'name': 'text'}, rows)})")
