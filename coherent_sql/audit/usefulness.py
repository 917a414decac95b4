"""What the recipient keeps: best sellers, recommendations and money."""

from typing import NamedTuple

from coherent_sql.counting.encode import Encoded, Spelling
from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.errors import InputError

SELLERS = 50
DRIFTS = 10


class Unchanged(NamedTuple):
    unchanged: int
    of: int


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


def best_sellers(before: Encoded, after: Encoded) -> tuple[Unchanged, Unchanged]:
    """How many of the best sellers still are, and how many keep their first recommendation among the others."""
    old = _best_partners(before)
    new = old if after is before else _best_partners(after)
    sellers = Unchanged(len(old.keys() & new.keys()), len(old))
    return sellers, Unchanged(len(old.items() & new.items()), len(old))


def item_money(runner: AnyRunner, lines: Table, field: str, spelling: Spelling, column: str) -> Table:
    """(name, money), from lines (tid, item, field)."""
    table = runner.table("audit/money", lines=lines, value=field, spelling=spelling)
    ((odd,),) = runner.fetch(Table(f"(SELECT min(odd) FROM {table})"))
    if odd is not None:
        raise InputError(f"--value needs plain numbers, but the column {column!r} holds {odd!r}.")
    return table


def money_drift(runner: AnyRunner, column: str, before: Table, after: Table, categories: Table | None) -> Money:
    def drift(by: Table | None) -> list[MoneyChange]:
        rows = runner.rows("audit/money_drift", before=before, after=after, categories=by, how_many=DRIFTS)
        return [MoneyChange(*row) for row in rows]

    total, *items = drift(None)
    return Money(column, total.before, total.after, items, drift(categories)[1:] if categories and items else [])


def _best_partners(data: Encoded) -> dict[str, str | None]:
    runner = data.runner
    with runner.scope():
        sellers = runner.table("audit/sellers", items=data.items, spelling=data.spelling, how_many=SELLERS)
        pairs = runner.query("audit/seller_pairs", sellers=sellers, covers=data.covers)
        ranked = runner.query("counting/ranked_partners", pairs=pairs)
        return dict(runner.rows("audit/best_sellers", sellers=sellers, ranked=ranked))
