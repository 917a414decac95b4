"""Turn a reader's rows into lines of (tid, item), by the inferred layout."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from coherent_sql.engine.duckdb_backend import describe
from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.check import check, scopes
from coherent_sql.load.columns import carried_types, is_list, is_nested, kind_of, typed
from coherent_sql.load.long import expressions, long_lines
from coherent_sql.load.lookups import Lookups, Opener, own_column
from coherent_sql.load.names import column_named, listed, name_parts
from coherent_sql.load.notes import notes, quantities
from coherent_sql.load.options import DEFAULT_TABLE, Loaded, Origin, Plan, ReadOptions
from coherent_sql.load.rows import Rows, reading
from coherent_sql.load.where import kept_rows

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


def to_lines(rows: Rows, plan: Plan, options: ReadOptions, opener: Opener) -> Loaded:
    """The origin is the table that `load` makes of these lines."""
    runner, long = rows.runner, plan.layout == "long"
    offered, computed = rows.columns if long else {}, expressions(options, rows.columns)
    own = filter(None, (own_column(spec, offered) for spec in (options.names, options.roll_up)))
    beside = [column_named(name, rows.columns, "") for name in {options.by, *options.carry} - {None, *computed} if name]
    for name in (*plan.tid, *plan.items):
        listing = is_list(rows.columns[name]) and (plan.layout, plan.items) == ("baskets", (name,))
        if is_nested(rows.columns[name]) and not listing:
            mend = "Choose columns with --tid, --item-column or --ignore."
            raise InputError(f"Column {name!r} holds nested values, which are neither ids nor items. {mend}")
    rows.needs_all = len(plan.items) > 1
    needed = [*plan.tid, *plan.items, *scopes(rows, plan, options), *quantities(rows, plan), *own]
    table = kept_rows(rows, plan, needed, beside, options)
    description = _description(rows, plan, table.size, options)
    if long:
        table = _stripped(rows, table, plan.items[0], options.strip)
        lines = long_lines(runner, table, rows.columns, replace(options, tid=plan.tid, item_column=plan.items[0]))
    else:
        given = {
            "key": [typed(name, rows.columns, "--tid") for name in plan.tid],
            "columns": [typed(name, rows.columns, "--item-column") for name in plan.items],
            "by": options.by and typed(options.by, rows.columns, "--by"),
            "carried": carried_types(options.carry, rows.columns),
        }
        spread = partial(_wide_lines, layout=options.layout) if plan.layout == "wide" else _basket_lines
        lines = _stripped(rows, spread(rows, table, plan, given), "item", options.strip)
    check(rows, table, lines, plan, options)
    stored_as = runner.sql.ident(name_parts(options.table or DEFAULT_TABLE)[-1])
    loaded = Loaded(
        lines,
        " ".join(description.split()),
        Origin(stored_as, "tid", "item", describe(runner, lines)["tid"]),
        +rows.skipped,
        escaped=rows.escaped,
        grouped=bool(options.by),
        notes=(*rows.notes, *notes(rows, table, lines, plan)),
        carried=carried_types(options.carry, rows.columns),
        decimal=options.decimal,
        of_order=frozenset(rows.of_order),
        other_columns=tuple(name for name in rows.columns if (name,) != plan.tid and name not in plan.items),
    )
    return Lookups(runner, options, opener, loaded).apply(table, offered, plan.items[0] if long else "item")


def _stripped(rows: Rows, table: Table, column: str, pattern: str | None) -> Table:
    with reading(f"the items with --strip {pattern!r}"):
        return (
            rows.runner.table("load/layouts.stripped", table=table, column=column, pattern=pattern)
            if pattern
            else table
        )


def _basket_lines(rows: Rows, table: Table, plan: Plan, given: Mapping[str, object]) -> Table:
    runner, column, field = rows.runner, plan.items[0], None
    element = rows.columns[column].rpartition("[")[0]  # empty, unless the column is a list
    if element.startswith("STRUCT") and not is_list(element):
        fields = describe(runner, runner.query("load/layouts.fields", table=table, column=column))
        if (field := words.item_field(list(fields))) is None:
            raise InputError(f"Cannot tell which field of {column!r} is the item, among {listed(fields)}.")
        element = fields[field]
        rows.notes.append(f"The items are the field {field!r} of the records in {column!r}.")
    if is_nested(element):
        raise InputError(f"Column {column!r} holds nested lists. A basket must be a flat list of items.")
    kind = element and kind_of(element)
    form = {"kind": kind, "field": field, "separator": plan.separator, "brackets": plan.bracketed and words.BRACKETED}
    lists = runner.query("load/layouts.lists", table=table, **given, **form, quoted=words.QUOTED)
    # A word such as NA at the end of a sampled row may be padding. All rows decide.
    ends = {re.split(r"[\s,;|]", cell)[-1].strip("[]()'\"") for cell in rows.sample[plan.items[-1]]}
    suspects = sorted(end for end in ends if end.lower() in (*words.MISSING, "?", "0", "-1"))
    padding = [word for (word,) in runner.rows("load/layouts.padding", lists=lists, words=suspects)] if suspects else []
    rows.notes += [f"{word!r} only ever pads the end of a row, so it is no item." for word in padding]
    return runner.table("load/layouts.baskets", lists=lists, kind=kind or "other", padding=padding)


def _wide_lines(rows: Rows, table: Table, plan: Plan, given: Mapping[str, object], layout: str | None) -> Table:
    runner = rows.runner
    margin = partial(runner.query, "load/layouts.margin", table=table, key=plan.tid, total=words.TOTAL.pattern)
    if plan.tid and (totals := runner.rows("load/rows.size", table=margin(wanted=True))[0][0]):
        rows.skipped["totals and remarks"] += totals
        table = margin(wanted=False)
    values = runner.table("load/layouts.wide_values", table=table, **given, absent=sorted(words.ABSENT))
    kinds = {"table": table, "flags": sorted(words.FLAGS), "pairs": words.WORD_FLAGS}
    places, odd, worded, numeric, counted, mostly = runner.rows("load/layouts.wide_kinds", values=values, **kinds)[0]
    bare = {"attributes": False, "quantities": numeric}.get(layout or "", worded or counted)
    if places and not bare and (plan.flags_only or layout == "quantities" or (mostly and layout != "attributes")):
        raise InputError(
            f"Column {plan.items[places[0] - 1]!r} holds {odd!r} among flags or quantities. Mend it or --ignore it.\n"
            f"Or give --layout {'attributes' if layout or mostly else 'wide'} for column=value, or --layout quantities."
        )
    if numeric and layout in (None, "wide"):
        read, other = ("quantities: above 0 is present", "attributes") if bare else ("column=value", "quantities")
        rows.notes.append(f"The numbers are read as {read}. If they are {other}, give --layout {other}.")
    return runner.table("load/layouts.wide", table=table, **given, values=values, attributes=not bare and places)


def _description(rows: Rows, plan: Plan, size: int | None, options: ReadOptions) -> str:
    basket, first, last = " + ".join(plan.tid), plan.items[0], plan.items[-1]
    rolled = f", rolled up to {options.roll_up.rstrip(':')}" if options.roll_up else ""
    if plan.layout == "long":
        return f"long {rows.kind}: basket = {basket}, item = {first}{rolled}"
    items = first if first == last else f"{len(plan.items)} columns from {first} to {last}"
    items += f" split at {SEPARATORS.get(plan.separator, repr(plan.separator))}" if plan.separator else ""
    used = {*plan.tid, *plan.items, options.by, *options.carry}
    unused = f"; not used: {listed(name for name in rows.columns if name not in used)}".removesuffix("; not used: ")
    kind = rows.kind if size is None else f"{rows.kind} of {size:,} row{'s' * (size != 1)}"
    return f"{plan.layout} {kind}: basket = {basket or 'row'}, items = {items}{rolled}{unused}"
