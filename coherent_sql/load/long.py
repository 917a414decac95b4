"""A long table, read where it is. Standalone scripts and Spark share this, so it infers nothing."""

import re

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.columns import Types, carried_types, typed
from coherent_sql.load.lookups import Lookups, Opener, own_column
from coherent_sql.load.names import matching, qualified
from coherent_sql.load.options import Catalogue, Loaded, ReadOptions

SQL = re.compile(r'\w\(|::|[<>="*+]|\|\|| [-/%]+ | (?i:like|is|in) ')


def expressions(options: ReadOptions, columns: Types | None) -> list[str]:
    """What --by and --carry give as SQL, such as quarter(day). Each becomes a column, named by its own text."""
    given = dict.fromkeys(filter(None, (options.by, *options.carry)))
    return [text for text in given if SQL.search(text) and not matching(text, columns or ())]


def long_lines(runner: AnyRunner, table: Table, columns: Types | None, options: ReadOptions) -> Table:
    """(tid, item[, grp], c0, ...) as a subquery. Without `columns`, ids become text."""
    item = own_column(options.roll_up, columns) or options.item_column or "item"
    return runner.query(
        "load/layouts.long",
        table=table,
        key=[typed(name, columns, "--tid") for name in options.tid or ("tid",)],
        item=typed(item, columns, "--item-column"),
        by=typed(options.by, columns, "--by") if options.by else None,
        carried=carried_types(options.carry, columns),
    )


def read_in_place(
    runner: AnyRunner, table: Table, columns: Types | None, options: ReadOptions, opener: Opener | None = None
) -> Loaded:
    """Without an `opener`, each lookup is a table beside this one."""
    options = options.for_source()
    key = options.item_column or "item"
    if options.where:
        table = runner.query("load/rows.columns", table=table, names=None, where=options.where)
    if computed := expressions(options, columns):
        table = runner.query("load/rows.columns", table=table, names=None, computed={text: text for text in computed})
        columns = columns and {**columns, **dict.fromkeys(computed, "")}
    loaded = Loaded(
        long_lines(runner, table, columns, options),
        f"a long table: basket = {' + '.join(options.tid or ['tid'])}, item = {key}",
        "the table is not in a DuckDB database",
        grouped=options.by is not None,
        carried=carried_types(options.carry, columns),
        decimal=options.decimal,
        other_columns=tuple(name for name in columns or () if (name,) != options.tid and name != key),
    )
    opener = opener or (lambda name: Catalogue(Table(qualified(runner.sql, name)), None))
    return Lookups(runner, options, opener, loaded).apply(table, columns, key)
