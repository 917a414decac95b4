"""What column names and cell values say about a table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from coherent_sql.load.names import plain

MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-")
FLAGS = frozenset(("1", "1.0", "true", "0", "0.0", "false", "", "?", *MISSING))
WORD_FLAGS = (("t", "f"), ("y", "n"), ("yes", "no"), ("present", "absent"), ("x",), ("\u2713",))  # if all columns are
ABSENT = FLAGS - {"1", "1.0", "true"} | {"f", "n", "no", "absent"}

_ID = "(id|no|nr|num|number|key|code|ref)"
_BASKET = "(transaction|trans|txn|trx|tx|invoice|order|basket|receipt|bill|ticket|cart|session|visit)"
_ITEM = "(item|product|prod|article)"
KEY = re.compile(f"tid|{_BASKET}{_ID}?|(sales?|purchase){_ID}|id{_BASKET}")
# A code names an item more surely than a description, which is often missing or misspelt.
ITEM_TIERS = (
    re.compile(f"({_ITEM}|stock){_ID}|(sku|upc|ean|gtin|asin|barcode){_ID}?|id{_ITEM}"),
    re.compile(f"{_ITEM}(s|names?|list|set|title)?|goods"),
    re.compile(f"{_ITEM}?(description|desc)"),
)
PLURAL = re.compile(f"{_ITEM}(s|names|list|set)|goods|baskets?|transactions")
SCOPE = re.compile(f"(store|shop|branch|outlet|till|register|terminal){_ID}?|date|day")
QUANTITY = re.compile(
    f"(line|lineitem|{_ITEM}|order|net|sales?)?(quantity|qty|units|pcs)(sold|ordered)?|menge|anzahl|aantal|antal"
    "|quantit[e\u00e9a\u00e0]|qt[e\u00e9]|cantidad|quantidade"
)
AMOUNT = re.compile("(line|net|gross)?(amount|sales)|linetotal")
TOTAL = re.compile("(grand ?|sub-? ?)?totals?|sum|all|count")
INDEX = re.compile(r"column1|unnamed0|index|indexlevel0|row(id|no|number)?")
SLOT = re.compile(rf"(?P<stem>{_ITEM}|sku|v|col|)(?P<number>\d*)")
TYPE = re.compile(  # of a column, as Orange, R, pandas and SQL name it; or the rule that SQL clients draw
    r"(?i)<?([cdst]|discrete|continuous|nominal|numeric|number|categorical|string|str|text|(n?var)?char|chr|object|factor"
    r"|fct|bool(ean)?|lgl|(big|small)?int(eger)?|float|double|dbl|real|decimal|date|(date)?time(stamp)?|-{2,})"
    r"\d*(\([\d, ]+\))?>?"
)
ROLES = frozenset(("", "class", "meta", "ignore", "weight", "c", "m", "i", "w"))  # Orange's row below the types
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
has_digit = re.compile(r"\d").search
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# A list as Python, NumPy, R or a database prints it. Its inside is the first group or the second.
BRACKETED = r"(?s:\w+\([\[{](.*)[\]}](?:, dtype=.*)?\)|(?:c|list|set|frozenset)?[\[{(](.*)[\]})])"


def named(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    return [column for column in columns if pattern.fullmatch(plain(column))]


def key_columns(columns: Sequence[str], *, or_id: bool = False) -> list[str]:
    """The columns that may identify a basket. More than one is a tie."""
    keys = named(KEY, columns) or [column for column in columns if or_id and plain(column) == "id"]
    return [key for key in keys if plain(key) == "tid"] or keys


def item_columns(columns: Sequence[str]) -> list[str]:
    """The columns that may hold the item. More than one is a tie."""
    if {"tid", "item"} <= set(map(plain, columns)):
        return [column for column in columns if plain(column) == "item"]
    return next(filter(None, (named(tier, columns) for tier in ITEM_TIERS)), [])


def item_field(fields: Sequence[str]) -> str | None:
    """The field that holds the item, in a list of records."""
    found = item_columns(fields) or [field for field in ("id", "name") if field in fields][:1]
    return found[0] if len(found) == 1 else None


def slot_columns(columns: Sequence[str]) -> list[str]:
    """Item 1, Item 2, ...: places in a basket, where the column means nothing."""
    slots = {column: found for column in columns if (found := SLOT.fullmatch(plain(column)))}
    numbers = sorted(int(found["number"]) for found in slots.values() if found["number"])
    counted = bool(numbers) and numbers[0] <= 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    bare = not numbers or numbers[0] == 2  # a header may repeat `item`, or leave the first without a number
    places = [name for name, found in slots.items() if (counted if found["number"] else bare and found["stem"])]
    return places if len(places) > 1 and len({slots[name]["stem"] for name in places}) == 1 else []


def wander(rows: Sequence[Sequence[str]]) -> bool:
    """Whether words move between columns, as items do, and yet seldom repeat within a row."""
    places = Counter(cell for _, cell in {placed for row in rows for placed in enumerate(row)})
    cells = [cell for row in rows for cell in row if cell]
    moved = sum(places[cell] > 1 and not NUMBER.fullmatch(cell) for cell in cells)
    return moved * 4 >= len(cells) and seldom_repeat(rows)


def seldom_repeat(rows: Sequence[Sequence[str]]) -> bool:
    return sum(are_unique([cell for cell in row if cell]) for row in rows) * 2 >= len(rows)


def are_flags(values: Iterable[str]) -> bool:
    odd = {value.lower() for value in set(values)} - FLAGS
    return any(odd.issubset(pair) for pair in WORD_FLAGS)


def are_marks(values: Sequence[str]) -> bool:
    """Whether a column says what was bought: flags, perhaps with a stray value, or quantities that are often nil."""
    odd = [value for value in values if value.lower() not in FLAGS]
    if len(odd) * 10 <= len(values) or are_flags(odd):
        return True
    return are_numbers(odd) and sum(value.lower() in ABSENT for value in values) * 4 >= len(values)


def form(cell: str) -> str:
    """T7 and T100 have the same form, and so have any two UUIDs."""
    return re.sub(r"[\da-f-]{32,}|\d+", "9", cell)


def are_numbers(values: Iterable[str]) -> bool:
    filled = set(values) - {""}
    return bool(filled) and all(map(NUMBER.fullmatch, filled))


def are_unique(values: Sequence[object]) -> bool:
    return len(set(values)) == len(values)
