"""A long table that stays where it is: the source of a standalone script, and of a run on Spark."""

from collections.abc import Mapping
from dataclasses import replace

from coherent_sql.engine.runner import AnyRunner, Table
from coherent_sql.load.long import Column, long_lines, typed
from coherent_sql.load.names import qualified
from coherent_sql.load.options import Loaded, ReadOptions


def read_in_place(runner: AnyRunner, table: Table, columns: Mapping[str, str] | None, options: ReadOptions) -> Loaded:
    """Nothing is inferred. A lookup is TABLE:COLUMN, joined on its column of the item column's name."""
    key = options.item_column or "item"
    description = f"a long table: basket = {' + '.join(options.tid or ['tid'])}, item = {key}"
    rolled_by_lookup = ":" in (options.roll_up or "")
    lines = long_lines(runner, table, columns, replace(options, roll_up=None) if rolled_by_lookup else options)
    grouped = options.by is not None

    def look_up(spec: str) -> Table:
        lookup, _, value = spec.rpartition(":")
        sides = {"table": qualified(runner.sql, lookup), "key": Column(key, "other"), "value": Column(value, "other")}
        return runner.table("load/lookup", lines=lines, escaped=False, table_escaped=False, **sides)

    if options.roll_up:
        if rolled_by_lookup:
            found = look_up(options.roll_up)
            runner.table("load/require_one_value", found=found)
            lines = runner.query("load/rolled_up", lines=lines, found=found, grouped=grouped)
        key = options.roll_up.rpartition(":")[2]
    labels = None
    if options.names and ":" in options.names:
        labels = runner.query("load/found", found=look_up(options.names))
    elif options.names:
        item, label = (typed(name, columns, "--names") for name in (key, options.names))
        kept = runner.query("load/matching_rows", table=table, where=options.where)
        labels = runner.table("load/labels", table=kept, item=item, label=label)
    return Loaded(lines, description, "the table is not in a DuckDB database", labels=labels, grouped=grouped)
