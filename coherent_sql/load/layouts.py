"""Turn a reader's rows into lines of (tid, item), by the inferred layout."""

from dataclasses import replace

from coherent_sql.engine.runner import Table
from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.columns import Column, carried_types, is_list, is_nested, kind_of, typed
from coherent_sql.load.infer import Plan, lists_in_several_rows
from coherent_sql.load.long import expressions, long_lines
from coherent_sql.load.lookups import Lookup, Lookups, Opener, own_column
from coherent_sql.load.names import column_named, listed, name_parts
from coherent_sql.load.options import DEFAULT_TABLE, Loaded, Origin, ReadOptions
from coherent_sql.load.rows import Rows, describe

MAX_SPANNING = 0.02  # a few real baskets run past midnight
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}


def to_lines(rows: Rows, plan: Plan, options: ReadOptions, opener: Opener) -> Loaded:
    """The origin is the table that `load` makes of these lines."""
    runner, long = rows.runner, plan.layout == "long"
    offered = rows.columns if long else {}
    own = filter(None, (own_column(spec, offered) for spec in (options.names, options.roll_up)))
    computed = expressions(options, rows.columns)
    beside = {**dict.fromkeys(options.carry, "--carry"), options.by or "": "--by"}
    stored = [
        column_named(name, rows.columns, option) for name, option in beside.items() if name and name not in computed
    ]
    _check_flat(rows, plan)
    needed = [*plan.tid, *plan.items, *plan.scopes, *own, *stored]
    if len(plan.items) > 1:
        rows.require_all_columns()
    table = _kept_rows(rows, plan, needed, options.where, computed)
    description = " ".join(_description(rows, plan, table.size, options).split())
    chosen = replace(options, tid=plan.tid, item_column=plan.items[0], where=None)
    if computed:
        rows.columns.update({text: kind for text, kind in describe(runner, table).items() if text in computed})
    if long:
        _check_key(rows, table, plan)
    lines = long_lines(runner, table, rows.columns, chosen) if long else _spread(rows, table, plan, chosen)
    loaded = Loaded(
        lines,
        description,
        Origin(
            runner.sql.ident(name_parts(options.table or DEFAULT_TABLE)[-1]),
            "tid",
            "item",
            describe(runner, lines)["tid"],
        ),
        {why: count for why, count in rows.skipped.items() if count},
        escaped=rows.escaped,
        grouped=bool(options.by),
        notes=tuple(rows.notes),
        carried=carried_types(options.carry, rows.columns),
    )
    return Lookups(runner, options, opener, Lookup(table, offered)).apply(loaded, plan.items[0] if long else "item")


def _check_flat(rows: Rows, plan: Plan) -> None:
    for name in (*plan.tid, *plan.items):
        sql_type = rows.columns[name]
        basket = is_list(sql_type) and plan.layout == "baskets" and plan.items == (name,)
        if not basket and is_nested(sql_type):
            raise InputError(
                f"Column {name!r} holds nested values, which are neither ids nor items. "
                "Choose columns with --tid, --item-column or --ignore."
            )


def _check_key(rows: Rows, table: Table, plan: Plan) -> None:
    """Receipt numbers that start again in each shop, or on each day, would merge baskets."""
    for scope in plan.scopes:
        spanning, total = rows.runner.rows("load/spanning_keys", table=table, key=plan.tid[0], scope=scope)[0]
        if spanning > total * MAX_SPANNING:
            raise InputError(
                f"{spanning:,} of {total:,} values of {plan.tid[0]!r} occur with more than one {scope!r}.\n"
                f"Give --tid {scope!r} --tid {plan.tid[0]!r} if those are different baskets, "
                f"or --tid {plan.tid[0]!r} if not."
            )


def _kept_rows(rows: Rows, plan: Plan, needed: list[str], where: str | None, computed: list[str]) -> Table:
    needed = list(dict.fromkeys(needed))
    if where is None and not computed:
        table = rows.fetch(needed, plan.tid)
    else:
        from coherent_sql.load.where import filtered

        table = filtered(rows, plan, needed, where, computed)
    if table.empty:
        raise InputError(f"The {rows.kind} has no rows.")
    return table


def _spread(rows: Rows, table: Table, plan: Plan, options: ReadOptions) -> Table:
    """A line per item, from a row per basket."""
    runner = rows.runner
    shared = {
        "table": table,
        "key": [typed(name, rows.columns, "--tid") for name in plan.tid],
        "by": options.by and typed(options.by, rows.columns, "--by"),
        "carried": carried_types(options.carry, rows.columns),
    }
    columns = [typed(name, rows.columns, "--item-column") for name in plan.items]
    if plan.layout == "wide":
        meanings = runner.table("load/meanings", table=table, columns=columns, yes=words.TRUE, no=words.FALSE)
        if plan.on_trial and (odd := runner.rows("load/odd_cell", meanings=meanings, flags=sorted(words.FLAGS))):
            raise InputError(
                f"Column {plan.items[odd[0][0] - 1]!r} holds {odd[0][1]!r} among 0/1 or true/false values. "
                "Mend it, --ignore it, or give --layout wide to read it as column=value."
            )
        return runner.table("load/wide", columns=columns, meanings=meanings, **shared)
    if plan.on_trial and runner.rows("load/repeated_key", table=table, key=plan.tid):
        raise lists_in_several_rows(plan.items[0])
    sql_type = rows.columns[plan.items[0]]
    if not is_list(sql_type):
        return runner.table("load/baskets", columns=columns, plan=plan, element=None, field=None, **shared)
    field, element = _element(rows, table, plan.items[0])
    return runner.table("load/baskets", columns=columns, plan=plan, element=element, field=field, **shared)


def _element(rows: Rows, table: Table, column: str) -> tuple[str | None, Column]:
    """What a list holds: the field with the item when it holds records, and the kind of value."""
    sql_type = rows.columns[column].rpartition("[")[0]
    field = None
    if sql_type.startswith("STRUCT") and not is_list(sql_type):
        fields = describe(rows.runner, rows.runner.query("load/fields", table=table, column=column))
        field = words.item_field(list(fields))
        if field is None:
            raise InputError(f"Cannot tell which field of {column!r} is the item, among {listed(fields)}.")
        sql_type = fields[field]
        rows.notes.append(f"The items are the field {field!r} of the records in {column!r}.")
    if is_nested(sql_type):
        raise InputError(f"Column {column!r} holds nested lists. A basket must be a flat list of items.")
    return field, Column("item", kind_of(sql_type))


def _description(rows: Rows, plan: Plan, size: int | None, options: ReadOptions) -> str:
    basket = " + ".join(plan.tid)
    rolled = f", rolled up to {options.roll_up}" if options.roll_up else ""
    if plan.layout == "long":
        return f"long {rows.kind}: basket = {basket}, item = {plan.items[0]}{rolled}"
    first, last = plan.items[0], plan.items[-1]
    items = first if first == last else f"{len(plan.items)} columns from {first} to {last}"
    if plan.separator:
        items += f" split at {SEPARATORS[plan.separator]}"
    unused = [name for name in rows.columns if name not in {*plan.tid, *plan.items, options.by, *options.carry}]
    return (
        f"{plan.layout} {rows.kind}{'' if size is None else f' of {size:,} row' + 's' * (size != 1)}: "
        f"basket = {basket or 'row'}, items = {items}{rolled}" + (f"; not used: {listed(unused)}" if unused else "")
    )
