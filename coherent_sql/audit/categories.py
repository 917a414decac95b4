"""Secrets by category: with a catalogue, `COLUMN=VALUE` stands for every item that has that value there."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

from coherent_sql.counting.encode import Spelling
from coherent_sql.counting.lookup import unknown_items
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import OptionError
from coherent_sql.load.columns import Column, typed
from coherent_sql.load.names import matching
from coherent_sql.load.options import Catalogue
from coherent_sql.mine.summary import counted
from coherent_sql.policy import Policy

log = logging.getLogger("coherent_sql")

NAMED = 3


@dataclass(frozen=True)
class Categories:
    """The categories that a policy names."""

    columns: dict[str, Column]  # of the catalogue, by the category's name as it was typed
    members: Table  # (category, typed, name), also of items that the data lacks
    peers: Table | None  # (category, name): the other values of those columns

    def __contains__(self, name: object) -> bool:
        return name in self.columns


def named_categories(
    runner: AnyRunner,
    catalogue: Catalogue | None,
    policy: Policy,
    spelling: Spelling,
    names: Table,
    also: Iterable[str] = (),
) -> Categories | None:
    """`names` is (name): the data's items. `also` names categories beside the policy's."""
    if catalogue is None:
        return None
    wanted = dict.fromkeys([*policy.named_items, *also])
    found = [(name, *parts) for name in wanted if (parts := _column_and_value(name, catalogue))]
    if not found:
        return None
    inputs = {"catalogue": catalogue, "names": names, "exactly": policy.match_case, "spelling": spelling}
    members = runner.table("audit/categories.members", categories=found, **inputs)
    columns = {name: column for name, column, _ in found}
    values = catalogue_values(runner, catalogue, dict.fromkeys(columns.values()), spelling)
    categories = Categories(columns, members, runner.table("audit/categories.peers", values=values, members=members))
    if runner.live:
        _check_members(runner, categories, values, spelling)
        _refuse_overlaps(runner, categories, policy, spelling)
    return categories


def catalogue_values(runner: AnyRunner, catalogue: Catalogue, columns: Iterable[Column], spelling: Spelling) -> Table:
    """A query for (name, category), for every item of the catalogue."""
    return runner.query("audit/categories.values", catalogue=catalogue, columns=list(columns), spelling=spelling)


def describing_columns(catalogue: Catalogue) -> list[Column]:
    every = (typed(name, catalogue.columns, "--catalogue") for name in catalogue.columns or ())
    return [column for column in every if column != catalogue.key]


def _column_and_value(name: str, catalogue: Catalogue) -> tuple[Column, str] | None:
    """A script cannot see the catalogue's columns, so there every name with a = is a category."""
    column, sign, value = (part.strip() for part in name.partition("="))
    if not (column and sign) or (catalogue.columns is not None and not matching(column, catalogue.columns)):
        return None
    return typed(column, catalogue.columns, "--catalogue"), value


def _check_members(runner: AnyRunner, categories: Categories, values: Table, spelling: Spelling) -> None:
    """Stop at a category with no item, and say where one was taken more widely than it was typed."""
    cells: dict[str, list[str]] = dict(runner.rows("audit/categories.cells", members=categories.members))
    filled = set(map(spelling.key, cells))
    if empty := [name for name in categories.columns if spelling.key(name) not in filled]:
        known = [name for (name,) in runner.rows("audit/categories.known", values=values)]
        raise unknown_items(empty, known, "the catalogue")
    for name, covered in cells.items():
        if wider := [cell for cell in covered if cell != name.partition("=")[2].strip()]:
            log.info(
                "%s also covers %s of the catalogue, such as %s. --match-case takes it exactly as typed.",
                name,
                counted(len(wider), "other value"),
                ", ".join(map(repr, wider[:NAMED])),
            )


def _refuse_overlaps(runner: AnyRunner, categories: Categories, policy: Policy, spelling: Spelling) -> None:
    """What shares items goes together by definition, and a line can move with one category only."""
    mixed = [names for names in policy.secret_itemsets if any(name in categories for name in names)]
    named = sorted({spelling.key(name) for names in mixed for name in names if name not in categories})
    for item, one, other in runner.rows("audit/categories.overlaps", members=categories.members, named=named):
        raise OptionError(f"{one!r} and {other!r} both stand for the item {item!r}. Name categories that share none.")
