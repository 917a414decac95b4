"""Apply --where, and compute the expressions of --by, --carry and --value."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import OutOfMemoryException

from coherent_sql.engine.duckdb_backend import describe, reason
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError, OptionError
from coherent_sql.load.expressions import MEND, Typing, columns_in, parse
from coherent_sql.load.long import expressions
from coherent_sql.load.names import choices
from coherent_sql.load.options import Plan, ReadOptions
from coherent_sql.load.order_columns import filled, order_columns
from coherent_sql.load.rows import Rows


def kept_rows(rows: Rows, plan: Plan, needed: list[str], beside: list[str], options: ReadOptions) -> Table:
    """The rows that meet --where: the needed columns, those `beside` them, and a column for each expression."""
    runner, where, computed = rows.runner, options.where, expressions(options, rows.columns)
    if filtered := bool(where and rows.filter_at_source(plan, beside, options)):
        where = None
    trees = {text: parse(runner, text) for text in filter(None, (where, *computed))}
    used = {text: columns_in(tree, rows.columns) for text, tree in trees.items()}
    asked = list(dict.fromkeys([*beside, *(name for names in used.values() for name in names)]))
    table = rows.fetch(list(dict.fromkeys([*needed, *asked])), plan.tid)
    if table.empty:
        raise InputError(f"The {rows.kind} has no rows.")
    if options.fill_down and plan.tid and not filtered:
        table = runner.table("load/rows.filled_down", table=table, key=plan.tid)
    unseen = [name for name in asked if not (filtered and name in beside)]
    of_order = order_columns(rows, table, plan, unseen, options.fill_down)
    table = filled(rows, table, plan, of_order)
    rows.of_order.update(of_order)
    rows.of_order.update(text for text in computed if used[text] and rows.of_order.issuperset(used[text]))
    if not trees:
        return table
    typing = Typing(rows, table, {*plan.tid, *plan.items}, options.decimal)
    typed = {text: typing.typed(text, tree) for text, tree in trees.items()}
    rows.condition, added = where and typed[where], {text: typed[text] for text in computed}
    with explained(rows, list(trees)):
        names = sorted({*needed, *beside})
        kept = runner.table("load/rows.columns", table=table, names=names, where=rows.condition, computed=added)
    size = runner.rows("load/rows.size", table=table)[0][0] if table.size is None else table.size
    if size and kept.empty:
        raise InputError(f"--where {where!r} keeps none of the {size:,} rows.")
    rows.skipped["dropped by --where"] += size - (kept.size or 0)
    rows.columns.update({text: kind for text, kind in describe(runner, kept).items() if text in computed})
    return kept


@contextmanager
def explained(rows: Rows, texts: list[str]) -> Iterator[None]:
    """Blame these expressions for a step that fails."""
    try:
        yield
    except EngineError as error:
        cause = reason(error.__cause__ or error).partition(" when casting from")[0].rstrip(".")
        if missing := re.match(r'Referenced column "(.+)" (was )?not found', cause):
            known = choices(missing[1], list(rows.columns), "columns")
            raise OptionError(f"There is no column {missing[1]!r}; text goes in single quotes. {known}") from error
        if isinstance(error.__cause__, OutOfMemoryException):
            raise
        raise OptionError(f"{' or '.join(map(repr, texts))} failed: {cause}.\n{MEND}") from error
