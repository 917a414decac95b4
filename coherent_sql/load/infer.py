"""Decide a table's layout and columns where there is one sensible reading, and stop where there is not."""

import re
from collections.abc import Sequence

from coherent_sql.errors import InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.columns import CARRYING, is_list
from coherent_sql.load.long import expressions
from coherent_sql.load.names import column_named, listed, plain
from coherent_sql.load.options import Layout, Plan, ReadOptions
from coherent_sql.load.rows import Rows

MARKS, WORDY_MARKS = ("|", ";", ",", "\t"), ("\n", " + ", " & ", " / ", " - ", " and ")  # names hold these too
# A table of this many columns, each of a few words that recur, can only be a table of attributes.
MIN_ATTRIBUTES, MAX_LEVELS, MIN_ROWS_PER_LEVEL = 5, 20, 5


def infer(rows: Rows, options: ReadOptions) -> Plan:
    def named(option: str, *names: str | None) -> tuple[str, ...]:
        stored = (name for name in names if name and name not in expressions(options, rows.columns))
        return tuple(column_named(name, rows.columns, option) for name in stored)

    tid, item, layout = named("--tid", *options.tid), named("--item-column", options.item_column), options.layout
    if set(item) & set(tid):
        raise OptionError(f"--tid and --item-column both name {item[0]!r}.")
    taken = {*tid, *item, *named("--ignore", *options.ignore), *named("--by", options.by)}
    left = [name for name in rows.columns if name not in taken]  # these may hold the key
    carried = named(CARRYING, *options.carry)
    free = [name for name in left if name not in carried and not _is_index(rows, name)]  # and these the items
    free = [name for name in free if name not in rows.from_paths or words.item_columns([name])]
    if layout in ("wide", "attributes", "quantities"):
        if item:
            raise OptionError("A wide table has no --item-column. Leave columns out with --ignore.")
        return _wide(rows, tid, left, free)

    lists = [name for name in free if is_list(rows.columns[name])]
    items = list(item) or words.item_columns(free) or lists or words.named(words.PLURAL, free[-1:] * (len(free) < 3))
    if not item and layout != "long" and (slots := _slots(rows, free, items, layout)):
        return Plan("baskets", tid or _row_key(rows, left), slots)
    if not items and (layout == "baskets" or options.separator or (len(free) == 1 and not tid)):
        items = [name for name in free if name not in (tid or _row_key(rows, left))]
        if layout == "baskets" and len(items) != 1:
            return Plan("baskets", tid or _row_key(rows, left), _some(items))
    others = [name for name in left if name not in items]
    if len(items) == 1 and (plan := _one_column(rows, options, tid, items[0], others)):
        return plan
    if layout is None and not item and len(free) + rows.wide > 1:
        plan = _wide(rows, tid, left, free)
        if rows.wide or (not items and _holds_attributes(rows, plan)):
            return plan
        if len(plan.items) > 1 and all(words.are_marks(rows.sample[name]) for name in plan.items):
            return plan._replace(flags_only=True)
    keys = list(tid) or words.key_columns(others)
    if len(left) + len(tid) + len(item) == 2 and (tid or layout == "long"):
        key = tuple(keys or (others or left)[:1])
        return Plan("long", key, _some([name for name in (*item, *left) if name not in key]))
    raise _undecided(rows, bool(tid), keys, items)


def _slots(rows: Rows, free: list[str], items: list[str], layout: Layout | None) -> tuple[str, ...]:
    """Numbered columns are places in a basket, unless they hold flags, scores or attributes."""
    slots = words.slot_columns(free)
    # Beside them, `Item(s)` may count the items. Any other item column makes the table long.
    rivals = [name for name in items if name not in slots]
    counts = all(words.named(words.PLURAL, [name]) and words.are_numbers(rows.sample[name]) for name in rivals if slots)
    if not slots or not counts or all(words.are_flags(rows.sample[name]) for name in slots):
        return ()
    columns = [["" if cell.lower() in words.MISSING else cell for cell in rows.sample[name]] for name in slots]
    cells = list(zip(*columns, strict=True))
    named = len(plain(slots[0]).rstrip("0123456789")) > 3  # Item 1, rather than V1 or 0
    padded = not all(columns[-1]) and all(all(row[: sum(map(bool, row))]) for row in cells)
    fits = layout == "baskets" or words.wander(cells) or ((named or padded) and words.seldom_repeat(cells))
    return tuple(slots) if fits else ()


def _one_column(rows: Rows, options: ReadOptions, tid: tuple[str, ...], item: str, others: list[str]) -> Plan | None:
    """One column holds the items: one in each row, or a list of them."""
    keys = words.key_columns(others, or_id=len(others) == 1)
    long = Plan("long", tid or tuple(keys if len(keys) == 1 else ()), (item,))
    lists = Plan("baskets", tid or _row_key(rows, others), (item,), options.separator)
    if is_list(rows.columns[item]):
        return lists
    if options.layout == "baskets" or options.separator:
        return _text_list(rows, lists, sure=True) or lists
    plural, alone = words.named(words.PLURAL, [item]), all(_is_index(rows, name) for name in others)
    if options.layout is None and not long.is_release and (long.tid or plural or alone):
        found = _text_list(rows, lists, sure=bool(plural))
        unique = words.are_unique(list(zip(*(rows.sample[name] for name in lists.tid), strict=True)))
        marked = sum(bool(re.search("[,;|]", cell)) for cell in rows.sample[item]) * 2 > len(rows.sample[item])
        if found and (found.bracketed or unique or (plural and marked)):  # if its key repeats, the check will ask
            return found
    return long if long.tid else None


def _text_list(rows: Rows, plan: Plan, *, sure: bool) -> Plan | None:
    """Read `tea, jam` as a list. Spaces part the items only if they are numbers, or the column surely holds lists."""
    cells = [cell for cell in rows.sample[plan.items[0]] if cell and rows.columns[plan.items[0]] == "VARCHAR"]
    bracketed = bool(cells) and all(re.fullmatch(words.BRACKETED, cell) for cell in cells)
    text = "\0".join(re.sub(words.QUOTED, "q", cell[1:-1]) if bracketed else cell for cell in cells)
    bracketed = bracketed and "q:" not in text  # a dict is no list
    mark = plan.separator or max(
        MARKS + WORDY_MARKS * sure, key=lambda mark: sum(mark in cell for cell in text.split("\0"))
    )
    if not plan.separator and mark not in text:
        numbers = " " in text and words.are_numbers(re.split("[ \0]", text))
        spaced = sure and not bracketed and text.count(" ") > len(re.findall(r"[^\W\d][^\w\s\0]+\w", text))
        mark = " " if numbers or spaced else "," if bracketed else ""
    return plan._replace(separator=mark, bracketed=bracketed) if mark else None


def _row_key(rows: Rows, columns: Sequence[str]) -> tuple[str, ...]:
    """The id of a table with a row per basket. It can do without one."""
    keys = words.key_columns(columns, or_id=True)
    return tuple(keys) if len(keys) == 1 and not is_list(rows.columns[keys[0]]) else ()


def _is_index(rows: Rows, name: str) -> bool:
    """The row numbers that pandas and R write. Without a header, only numbers that count up are taken for them."""
    if not words.INDEX.fullmatch(plain(name)) or not words.are_numbers(values := rows.sample[name]):
        return False
    counting = all(map(str.isdecimal, values)) and int(values[-1]) - int(values[0]) == len(values) - 1
    return words.are_unique(values) and (rows.headed or counting)


def _wide(rows: Rows, tid: tuple[str, ...], left: list[str], free: list[str]) -> Plan:
    others = [name for name in left if not words.are_marks(rows.sample[name])]
    unique = [name for name in left if words.are_unique(rows.sample[name])]
    tid = tid or _row_key(rows, others) or _row_key(rows, unique)
    totals = [name for name in words.named(words.TOTAL, others) if words.are_numbers(rows.sample[name])]
    first, *rest = items = _some([name for name in free if name not in (*tid, *totals)])
    if not tid and first in unique and {*others} & {*items} == {first} and rest[1:] and rows.sample[first][2:]:
        return Plan("wide", (first,), tuple(rest))  # the first column names the rows
    return Plan("wide", tid, items)


def _holds_attributes(rows: Rows, plan: Plan) -> bool:
    """Columns of numbers leave a doubt, since they may be quantities."""
    levels = [set(rows.sample[name]) for name in plan.items]
    few = max(map(len, levels)) <= min(MAX_LEVELS, len(rows.sample[plan.items[0]]) // MIN_ROWS_PER_LEVEL)
    worded = all(words.are_flags(level) or not any(map(words.NUMBER.fullmatch, level)) for level in levels)
    keyed = all(words.are_unique(rows.sample[name]) for name in plan.tid)
    return len(levels) >= MIN_ATTRIBUTES and few and worded and keyed and not all(map(words.are_flags, levels))


def _some(columns: Sequence[str]) -> tuple[str, ...]:
    if not columns:
        raise InputError("No column is left to hold items. Check --tid and --ignore.")
    return tuple(columns)


def _undecided(rows: Rows, keyed: bool, keys: list[str], items: list[str]) -> InputError:
    if not any(rows.sample.values()):
        return InputError(f"The {rows.kind} has no rows.")
    doubts = {}
    if not keyed and len(keys) != 1:
        doubts["--tid COLUMN (repeat it for a composite key)"] = f"identifies a basket ({' or '.join(keys)})"
    if len(items) != 1:
        doubts["--item-column COLUMN"] = f"holds the item ({' or '.join(items)})"
    mend = " and ".join(doubts) + ("" if items else ", or --layout wide (with --ignore COLUMN) if a row is a basket")
    which = " or which ".join(doubts.values()).replace(" ()", "")
    return InputError(f"Cannot tell which column {which}, among {listed(rows.columns)}.\nGive {mend}.")
