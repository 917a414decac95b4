"""Secrets by category: with a catalogue, `COLUMN=VALUE` stands for every item that has that value there."""

from collections.abc import Iterable
from dataclasses import dataclass

from coherent_sql.counting.encode import Spelling
from coherent_sql.counting.lookup import unknown_items
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import OptionError
from coherent_sql.load.columns import Column, typed
from coherent_sql.load.names import matching
from coherent_sql.load.options import Catalogue
from coherent_sql.policy import Policy


@dataclass(frozen=True)
class Categories:
    """The categories that a policy names."""

    columns: dict[str, Column]  # of the catalogue, by the category's name as it was typed
    members: Table  # (category, name), also of items that the data lacks

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def items_of(self, runner: AnyRunner, names: Iterable[str], spelling: Spelling) -> list[str]:
        wanted = {key(name, spelling) for name in names}
        return sorted(item for category, item in runner.fetch(self.members) if category in wanted)


def named_categories(
    runner: AnyRunner, catalogue: Catalogue | None, policy: Policy, spelling: Spelling
) -> Categories | None:
    if catalogue is None:
        return None
    found = [(name, *parts) for name in policy.named_items if (parts := _column_and_value(name, catalogue))]
    if not found:
        return None
    members = runner.table("audit/recount/members", categories=found, spelling=spelling, **_read(catalogue))
    categories = Categories({name: column for name, column, _ in found}, members)
    if runner.live:
        _require_members(runner, catalogue, categories, spelling)
        _refuse_overlaps(runner, categories, policy, spelling)
    return categories


def catalogue_values(runner: AnyRunner, catalogue: Catalogue, columns: list[Column], spelling: Spelling) -> Table:
    """A query for (name, category), for every item of the catalogue."""
    return runner.query("audit/recount/catalogue_values", columns=columns, spelling=spelling, **_read(catalogue))


def key(name: str, spelling: Spelling) -> str:
    """A name as the recount compares and returns it."""
    return name.lower() if spelling.ignore_case else name


def _read(catalogue: Catalogue) -> dict[str, object]:
    return {"table": catalogue.table, "key": catalogue.key, "escaped": catalogue.escaped}


def _column_and_value(name: str, catalogue: Catalogue) -> tuple[Column, str] | None:
    """A script cannot see the catalogue's columns, so there every name with a = is a category."""
    column, sign, value = (part.strip() for part in name.partition("="))
    if not (column and sign) or (catalogue.columns is not None and not matching(column, catalogue.columns)):
        return None
    return typed(column, catalogue.columns, "--catalogue"), value


def _require_members(runner: AnyRunner, catalogue: Catalogue, categories: Categories, spelling: Spelling) -> None:
    filled = {name for (name,) in runner.fetch(Table(f"(SELECT DISTINCT category FROM {categories.members})"))}
    if empty := [name for name in categories.columns if key(name, spelling) not in filled]:
        values = catalogue_values(runner, catalogue, [categories.columns[name] for name in empty], spelling)
        known = runner.fetch(Table(f"(SELECT DISTINCT category FROM {values} AS v WHERE category IS NOT NULL)"))
        raise unknown_items(empty, [name for (name,) in known], "the catalogue")


def _refuse_overlaps(runner: AnyRunner, categories: Categories, policy: Policy, spelling: Spelling) -> None:
    """What shares items goes together by definition, and a line can move with one category only."""
    mixed = [names for names in policy.secret_itemsets if any(name in categories for name in names)]
    named = sorted({key(name, spelling) for names in mixed for name in names if name not in categories})
    for item, one, other in runner.rows("audit/recount/overlaps", members=categories.members, named=named):
        raise OptionError(f"{one!r} and {other!r} both stand for the item {item!r}. Name categories that share none.")
