"""What a change does to a column of money."""

from typing import NamedTuple

from coherent_sql.audit.usefulness import DRIFTS
from coherent_sql.counting.encode import Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError


class MoneyChange(NamedTuple):
    name: str
    before: float
    after: float


class Money(NamedTuple):
    """The lists hold the largest drifts. They are empty where every total is exact."""

    column: str
    before: float
    after: float
    items: list[MoneyChange]
    categories: list[MoneyChange]

    def to_dict(self) -> dict[str, object]:
        lists = {key: [change._asdict() for change in getattr(self, key)] for key in ("items", "categories")}
        return self._asdict() | lists


def item_money(runner: AnyRunner, lines: Table, field: str, number: str, spelling: Spelling, column: str) -> Table:
    """(name, money), from lines (tid, item, field). `number` is the SQL that reads the field's amounts."""
    table = runner.table("audit/money.items", lines=lines, value=field, number=number, spelling=spelling)
    ((odd,),) = runner.rows("audit/money.odd", items=table)
    if odd is not None:
        raise InputError(f"--value needs numbers, but the column {column!r} holds {odd!r}.")
    return table


def money_drift(runner: AnyRunner, column: str, before: Table, after: Table, categories: Table | None) -> Money:
    def drift(by: Table | None) -> list[MoneyChange]:
        rows = runner.rows("audit/money.drift", before=before, after=after, categories=by, how_many=DRIFTS)
        return [MoneyChange(*row) for row in rows]

    total, *items = drift(None)
    return Money(column, total.before, total.after, items, drift(categories)[1:] if categories and items else [])
