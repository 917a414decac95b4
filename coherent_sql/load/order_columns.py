"""Some shops write an order's status, store or total on its first line only. It holds for the other lines too."""

from collections.abc import Sequence
from typing import NamedTuple

from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load.columns import is_nested, is_text
from coherent_sql.load.options import Plan
from coherent_sql.load.rows import Rows

EVIDENCE = 5  # baskets, below which a line's own value may stand first by chance
NEARLY_ALL = 0.9  # exports that overlap repeat a few orders


class Signs(NamedTuple):
    """Counts of the baskets that have several lines."""

    n: int
    n_filled: int
    n_once: int  # with a value on one line only
    n_on_top: int  # which is the first


def order_columns(rows: Rows, table: Table, plan: Plan, names: Sequence[str], fill: bool | None) -> list[str]:
    """Those of these columns that are the order's. `fill` is what --fill-down or --no-fill-down says."""
    names = [name for name in names if name not in (*plan.tid, *plan.items) and not is_nested(rows.columns[name])]
    if fill is False or plan.layout != "long" or not names:
        return []
    runner, given, found = rows.runner, _given(rows, table, plan), []
    (gaps,) = runner.rows("load/order_columns.gaps", names=names, **given)
    for name in (name for name, gap in zip(names, gaps, strict=True) if gap):
        signs = Signs(*runner.rows("load/order_columns.signs", name=name, **given)[0])
        if not 0 < signs.n_once >= NEARLY_ALL * signs.n_filled:
            continue
        on_top = signs.n_on_top == signs.n_once
        if fill or (on_top and signs.n_once >= EVIDENCE):
            found.append(name)
            rows.notes.append(
                f"Column {name!r} is filled on one line of a basket only, so its other lines take that value. "
                "--no-fill-down leaves them blank."
            )
        elif on_top or signs.n_once >= max(NEARLY_ALL * signs.n, EVIDENCE):
            raise InputError(
                f"Column {name!r} is filled on only {'the first' if on_top else 'one'} line of a basket.\n"
                "Give --fill-down if the value holds for the whole basket, or --no-fill-down if it is that line's own."
            )
    return found


def filled(rows: Rows, table: Table, plan: Plan, names: Sequence[str]) -> Table:
    return rows.runner.table("load/order_columns.filled", names=names, **_given(rows, table, plan)) if names else table


def _given(rows: Rows, table: Table, plan: Plan) -> dict[str, object]:
    return {"table": table, "key": plan.tid, "texts": [name for name, kind in rows.columns.items() if is_text(kind)]}
