"""Decide a table's layout and columns where there is one sensible reading, and stop where there is not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coherent_sql.errors import InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.columns import is_list
from coherent_sql.load.long import expressions
from coherent_sql.load.names import column_named, listed, plain
from coherent_sql.load.options import Layout, ReadOptions
from coherent_sql.load.rows import Rows

BRACKETED = re.compile(r"\[.*\]|\{.*\}", re.DOTALL)
# A table of this many columns, each of a few words that recur, can only be a table of attributes.
MIN_ATTRIBUTES, MAX_LEVELS, MIN_ROWS_PER_LEVEL = 5, 20, 5


@dataclass(frozen=True)
class Plan:
    layout: Layout
    tid: tuple[str, ...]  # empty: each row is a basket
    items: tuple[str, ...]
    separator: str | None = None  # splits a list that is written as text
    bracketed: bool = False  # ['tea', 'jam'] or {tea,jam}
    on_trial: bool = False  # rests on the sample alone, so the whole table must bear it out
    scopes: tuple[str, ...] = ()  # columns, such as the shop, that an inferred key may need beside it


def infer(rows: Rows, options: ReadOptions) -> Plan:
    tid = tuple(column_named(name, rows.columns, "--tid") for name in options.tid)
    ignored = {column_named(name, rows.columns, "--ignore") for name in options.ignore}
    item = options.item_column and column_named(options.item_column, rows.columns, "--item-column")
    if item in tid:
        raise OptionError(f"--tid and --item-column both name {item!r}.")
    computed = expressions(options, rows.columns)
    if options.by and options.by not in computed:
        ignored.add(column_named(options.by, rows.columns, "--by"))
    free = [name for name in rows.columns if name not in ignored and name not in tid and name != item]
    carried = [column_named(name, rows.columns, "--carry") for name in options.carry if name not in computed]
    spare = [name for name in free if name in carried]
    free = [name for name in free if name not in spare]
    if options.layout == "wide":
        if item:
            raise OptionError("A wide table has no --item-column. Leave columns out with --ignore.")
        return _wide(rows, tid, free, on_trial=False)

    items = [item] if item else _item_columns(rows, free)
    if not item and options.layout != "long" and (slots := _slots(rows, free, items, options.layout)):
        return Plan("baskets", tid or _row_key(rows, [name for name in free if name not in slots]), slots)
    others = [name for name in free + spare if name not in items]
    if len(items) == 1 and (plan := _one_column(rows, options.layout, tid, items[0], others)):
        return plan
    if options.layout == "baskets" and not items:
        key = tid or _row_key(rows, free)
        places = [name for name in free if name not in key and not _is_index(rows, name)]
        if len(places) == 1:
            return _text_list(rows, key, places[0], stated=True) or Plan("baskets", key, (places[0],))
        return Plan("baskets", key, _some(places))
    if options.layout is None and not item:
        if rows.layout == "wide":
            return _wide(rows, tid, free, on_trial=False)
        if plan := _evident_wide(rows, tid, free, named_items=bool(items)):
            return plan
    keys = list(tid) or words.key_columns(others)
    if len(free) + len(tid) + bool(item) == 2 and (tid or options.layout == "long"):
        key = tuple(keys or others[:1])
        return Plan("long", key, _some(items or [name for name in free if name not in key]))
    raise _undecided(rows, bool(tid), keys, items)


def _item_columns(rows: Rows, free: list[str]) -> list[str]:
    lists = [name for name in free if is_list(rows.columns[name])]
    return words.item_columns(free) or lists or words.named(words.PLURAL, free[-1:] if len(free) < 3 else [])


def _slots(rows: Rows, free: list[str], items: list[str], layout: Layout | None) -> tuple[str, ...]:
    """Numbered columns are places in a basket, unless they hold flags, scores or attributes."""
    slots = words.slot_columns(free)
    if not slots or _flags(rows, slots):
        return ()
    # Beside them, `Item(s)` may count the items. Any other item column makes the table long.
    rivals = [name for name in items if name not in slots]
    if not all(words.PLURAL.fullmatch(plain(name)) and words.are_numbers(rows.sample[name]) for name in rivals):
        return ()
    cells = list(zip(*(rows.sample[name] for name in slots), strict=True))
    named = len(plain(slots[0]).rstrip("0123456789")) > 3  # Item 1, rather than V1 or 0
    padded = not all(row[-1] for row in cells) and all(all(row[: sum(map(bool, row))]) for row in cells)
    fits = layout == "baskets" or words.wander(cells) or ((named or padded) and words.seldom_repeat(cells))
    return tuple(slots) if fits else ()


def _one_column(rows: Rows, layout: Layout | None, tid: tuple[str, ...], item: str, others: list[str]) -> Plan | None:
    """One column holds the items: one in each row, or a list of them."""
    if is_list(rows.columns[item]):
        return Plan("baskets", tid or _row_key(rows, others), (item,))
    if layout == "baskets":
        key = tid or _row_key(rows, others)
        return _text_list(rows, key, item, stated=True) or Plan("baskets", key, (item,))
    keys = words.key_columns(others)
    if not keys and [plain(name) for name in others] == ["id"]:
        keys = others
    key = tid or tuple(keys if len(keys) == 1 else ())
    ours = [plain(name) for name in (*key, item)] == ["tid", "item"]  # a release, whatever its items
    if layout is None and not ours and (key or words.PLURAL.fullmatch(plain(item))):
        key_or_id = key or _row_key(rows, others)
        if plan := _text_list(rows, key_or_id, item, stated=False):
            return plan
    if layout is None and ours and rows.textual and all("," in cell for cell in rows.sample[item][:20] or [""]):
        rows.notes.append("Each value of item is taken as one item. If they are lists, give --layout baskets.")
    scopes = () if tid or ours else tuple(words.named(words.SCOPE, others))
    return Plan("long", key, (item,), scopes=scopes) if key else None


def _text_list(rows: Rows, key: tuple[str, ...], item: str, *, stated: bool) -> Plan | None:
    """Read `tea, jam` as a list when no basket has a second row."""
    if rows.columns[item] != "VARCHAR":
        return None
    cells = [cell for cell in rows.sample[item] if cell]
    if cells and all(map(BRACKETED.fullmatch, cells)):
        return Plan("baskets", key, (item,), ",", bracketed=True)
    plural = bool(words.PLURAL.fullmatch(plain(item)))
    counts = {mark: sum(mark in cell for cell in cells) for mark in "|;,\t"}
    mark = max(counts, key=counts.__getitem__)
    if not stated and key and not words.are_unique(list(zip(*(rows.sample[k] for k in key), strict=True))):
        if plural and counts[mark] * 2 > len(cells):
            raise lists_in_several_rows(item)
        return None
    if not counts[mark]:
        tokens = [token for cell in cells for token in cell.split()]
        if len(tokens) == len(cells) or not (stated or plural or words.are_numbers(tokens)):
            return None
        mark = " "
    return Plan("baskets", key, (item,), mark, on_trial=bool(key) and not stated)


def lists_in_several_rows(item: str) -> InputError:
    return InputError(
        f"Column {item!r} seems to hold lists, yet baskets take several rows. "
        "Give --layout baskets to split the lists, or --layout long to keep each as one item."
    )


def _row_key(rows: Rows, columns: Sequence[str]) -> tuple[str, ...]:
    """The id of a table with a row per basket. It can do without one."""
    keys = words.key_columns(columns) or [name for name in columns if plain(name) == "id"]
    return tuple(keys) if len(keys) == 1 and not is_list(rows.columns[keys[0]]) else ()


def _is_index(rows: Rows, name: str) -> bool:
    """The row numbers that pandas and R write."""
    values = rows.sample[name]
    return bool(words.INDEX.fullmatch(plain(name))) and words.are_numbers(values) and words.are_unique(values)


def _flags(rows: Rows, columns: Sequence[str]) -> bool:
    return all(words.are_flags(rows.sample[name]) for name in columns)


def _mostly_flags(values: list[str]) -> bool:
    odd = {value for value in set(values) if value.lower() not in words.FLAGS}
    return not odd or sum(value in odd for value in values) * 10 <= len(values)


def _wide(rows: Rows, tid: tuple[str, ...], free: list[str], *, on_trial: bool) -> Plan:
    free = [name for name in free if not _is_index(rows, name)]
    tid = tid or _row_key(rows, [name for name in free if words.are_unique(rows.sample[name])])
    tid = tid or _row_key(rows, [name for name in free if not _flags(rows, [name])])
    return Plan("wide", tid, _some([name for name in free if name not in tid]), on_trial=on_trial)


def _evident_wide(rows: Rows, tid: tuple[str, ...], free: list[str], *, named_items: bool) -> Plan | None:
    if len(free) < 2:
        return None
    plan = _wide(rows, tid, free, on_trial=True)
    # A stray value among flags is not passed over: the trial on the whole table names it.
    others = [name for name in plan.items if not _mostly_flags(rows.sample[name])]
    if len(plan.items) > 1 and not others:
        return plan
    names = rows.sample[plan.items[0]]
    first, *rest = plan.items
    if not plan.tid and others == [first] and min(len(plan.items), len(names)) > 2 and words.are_unique(names):
        return Plan("wide", (first,), tuple(rest), on_trial=True)
    levels = [set(rows.sample[name]) for name in plan.items]
    most = min(MAX_LEVELS, len(names) // MIN_ROWS_PER_LEVEL)
    if named_items or len(levels) < MIN_ATTRIBUTES or max(map(len, levels)) > most:
        return None
    # Numbers may be quantities, where `tea=0` would be a false item.
    if any(any(map(words.NUMBER.fullmatch, level)) and not words.are_flags(level) for level in levels):
        return None
    if plan.tid and not words.are_unique(rows.sample[plan.tid[0]]):
        return None
    return Plan("wide", plan.tid, plan.items)


def _some(columns: Sequence[str]) -> tuple[str, ...]:
    if not columns:
        raise InputError("No column is left to hold items. Check --tid and --ignore.")
    return tuple(columns)


def _undecided(rows: Rows, keyed: bool, keys: list[str], items: list[str]) -> InputError:
    if not any(rows.sample.values()):
        return InputError(f"The {rows.kind} has no rows.")
    doubts, mends = [], []
    if not keyed and len(keys) != 1:
        doubts.append("identifies a basket" + (f" ({' or '.join(keys)})" if keys else ""))
        mends.append("--tid COLUMN (repeat it for a composite key)")
    if len(items) != 1:
        doubts.append("holds the item" + (f" ({' or '.join(items)})" if items else ""))
        mends.append("--item-column COLUMN")
    wide = "" if items else ", or --layout wide (with --ignore COLUMN) if each row is a basket"
    return InputError(
        f"Cannot tell which column {' or which '.join(doubts)}, among {listed(rows.columns)}.\n"
        f"Give {' and '.join(mends)}{wide}."
    )
