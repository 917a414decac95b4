"""Tell from the first rows of a text file whether it is a table, and where its header and data start."""

import re
from collections import Counter
from itertools import pairwise, zip_longest
from typing import NamedTuple

from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.names import matching, plain
from coherent_sql.load.options import ReadOptions

Grid = list[list[str]]

MAX_TITLE_ROWS = 30
ENOUGH_ROWS = 5  # with fewer, a pattern may be chance


class Shape(NamedTuple):
    start: int  # the records above the data
    header: list[str] | None  # None: no columns, only a basket on each line
    headed: bool = False  # whether a header stands above the data
    lead: tuple[str, ...] = ()  # names for the cells that stand before a basket's items


def find_shape(name: str, grid: Grid, options: ReadOptions) -> Shape:
    stated = [*options.tid, *options.ignore, *options.carry, *filter(None, (options.item_column, options.by))]
    places = [int(column[6:]) for column in stated if re.fullmatch(r"column\d+", column)]
    tabular = options.layout not in (None, "baskets") or bool(options.item_column)
    at = None if options.header is False else _header_row(name, grid, options, len(places) < len(stated), tabular)
    if at is not None:
        return _under_header(grid, at)
    start = _top(grid) if tabular else _first_basket(grid)
    body = _filled(grid[start:])
    if options.delimiter == "::" and not stated and options.layout in (None, "long") and not _unique_first(body):
        return Shape(start, ["basket_id", "item_id", *[""] * (len(body[0]) - 2)])  # as in MovieLens ratings
    if tabular:
        return Shape(start, [""] * max(map(len, body)))
    if places:
        return Shape(start, None, lead=tuple(f"column{n + 1}" for n in range(max(places))))
    if options.layout is None and _is_bare_table(body):
        raise InputError(
            f"{name} has no header, and its lines may be baskets or the rows of a table.\n"
            "Give --layout baskets, --layout wide, or --layout long (with --tid column1 --item-column column2, say)."
        )
    return Shape(start, None, lead=_lead(name, body, sure=options.layout == "baskets"))


def named_header(grid: Grid, options: ReadOptions) -> int | None:
    """The row whose names the user gave or that we know."""
    stated = [*options.tid, *options.ignore, *filter(None, (options.item_column,))]
    for at, row in enumerate(grid[:MAX_TITLE_ROWS]):
        cells = [cell for cell in row if cell]
        keys, slots = words.key_columns(cells, or_id=True), words.slot_columns(cells)
        items = words.item_columns(cells) or words.named(words.PLURAL, cells)
        given = stated and all(matching(name, cells) for name in stated)
        if len(cells) > 1 and (given or (keys and items and keys != items)):
            return at
        if len(slots) * 2 > len(cells):  # Item 1, Item 2, ... are names, unless the items look like that too
            forms = Counter(words.form(cell) for row in grid[at + 1 :] for cell in row[1:] if cell)
            if forms[words.form(slots[-1])] * 2 < forms.total() or not (forms or slots[0].isdecimal()):
                return at
    return None


def width(row: list[str]) -> int:
    """Without the padding."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1]), 0)


def _header_row(file: str, grid: Grid, options: ReadOptions, named: bool, tabular: bool) -> int | None:
    if (at := named_header(grid, options)) is not None:
        return at
    top = _top(grid)
    first, rest = grid[top], _filled(grid[top + 1 :])
    if options.header or named or _heads_flags(first, rest):
        return top
    if tabular:
        return top if _heads(first, rest) else None
    foreign = not any(map(words.NUMBER.fullmatch, first)) and not _recurs(first, rest)
    if foreign and first[1:] and rest[ENOUGH_ROWS:] and _unique_first(rest) and {*map(width, rest)} == {len(first) + 1}:
        return top  # R leaves its row names out of the header, which the reader then reports
    heads = foreign and _heads(first, rest)
    aligned = {len(row) for row in rest} == {len(first)}
    full = sum(width(row) == width(first) or not all(row[: width(row)]) for row in rest) * 2 > len(rest)
    table = width(first) > 1 and (aligned or full) and max(map(width, rest)) <= len(first) and not words.wander(rest)
    if options.layout is None and heads and table:
        return top
    at, (*blanks, name) = next((at, row[: width(row)]) for at, row in enumerate(grid) if any(row))
    below = [re.split(r"\s*[,;|]\s*", ",".join(row[len(blanks) :])) for row in grid[at + 1 :]]
    lone = not any(blanks) and not _recurs([name], below) and not re.search("[,;|]", name)
    over_lists = lone and aligned and len(first) == len(blanks) + 1 and max(map(len, below)) > 1
    known = any(words.named(pattern, [name]) for pattern in (words.KEY, *words.ITEM_TIERS))
    known = known or words.PLURAL.fullmatch(plain(re.sub("(?<=s) .*", "", name))) is not None  # "Products bought"
    if lone and (known or (over_lists and name in ("x", "0", "V1"))):  # as R and pandas name a column
        return at
    padded = aligned and len(first) > 1 and (heads or first == list(map(str, range(len(first)))))
    if options.layout is None and (padded or (over_lists and len(rest) >= ENOUGH_ROWS)):
        raise InputError(
            f"Cannot tell whether line {top + 1} of {file} is a header or a basket.\n"
            "Give --layout baskets, with --header if it is a header, or --layout wide if the columns are attributes."
        )
    return None


def _under_header(grid: Grid, at: int) -> Shape:
    """Under `id,items`, a line may run on for as many cells as the basket has items."""
    header, body = grid[at], _filled(grid[at + 1 :])
    last, slots = width(header) - 1, words.slot_columns(header)
    open_ended = not last or header[last] in (*slots, *words.named(words.PLURAL, header))
    if open_ended and any(width(row) > last + 1 for row in body):
        return Shape(at + 1, None, headed=True, lead=tuple(header[: header.index(slots[0]) if slots else last]))
    if header[:2] != ["tid", "item"] and body[2:] and _are_types(grid[at + 1], body[1:]):
        roles = len(grid[at + 2]) > 1 and words.ROLES.issuperset(grid[at + 2])
        return Shape(at + 2 + roles, header, headed=True)
    # A row of units, or a second header: words that come nowhere else, one of them above numbers.
    second = grid[at + 1] if len(body) > ENOUGH_ROWS and header[:2] != ["tid", "item"] else []
    numbers = any(cell and all(map(words.has_digit, below)) for cell, *below in zip(second, *body[1:], strict=False))
    units = numbers and not any(map(words.has_digit, second)) and not _recurs(second, body[1:])
    return Shape(at + 1 + units, header, headed=True)


def _are_types(row: list[str], below: Grid) -> bool:
    """Whether each cell names a type, and none is a value of its column."""
    columns = [(cell, values) for cell, *values in zip_longest(row, *below, fillvalue="") if cell]
    return len(columns) > 1 and all(words.TYPE.fullmatch(cell) and cell not in values for cell, values in columns)


def _filled(grid: Grid) -> Grid:
    return [row for row in grid if any(row)]


def _unique_first(body: Grid) -> bool:
    return words.are_unique([row[0] for row in body])


def _recurs(cells: list[str], body: Grid) -> bool:
    wanted = set(cells) - {"", *words.named(words.TOTAL, cells)}
    return any(not wanted.isdisjoint(row) for row in body if row != cells)


def _top(grid: Grid) -> int:
    """The first row as wide as a table would be, when those above it could be titles."""
    sizes = [sum(map(bool, row)) for row in grid]
    first = next(at for at, size in enumerate(sizes) if size)
    top = next(at for at, size in enumerate(sizes) if size >= max(max(sizes) - 1, min(max(sizes), 2)))
    titles = [cell for row in grid[:top] for cell in row if cell and not words.NUMBER.fullmatch(cell)]
    return top if titles and top < MAX_TITLE_ROWS and not _recurs(titles, grid[top:]) else first


def _heads(first: list[str], rest: Grid) -> bool:
    """Whether a row could be a header: no cell is like those below it, unless numbers stand beside a word."""
    body = [*rest[:ENOUGH_ROWS], *(row for row in rest if row != first)]  # joined files repeat their header
    columns = [(cell, below) for cell, *below in zip_longest(first, *body, fillvalue="") if cell]
    alike = [cell for cell, below in columns if words.form(cell) in map(words.form, set(below))]
    over_numbers = {cell.lower() for cell, below in columns if cell[0].isalpha() and words.are_numbers(below)}
    return not alike or (bool(over_numbers - words.FLAGS) and words.are_numbers(alike))


def _heads_flags(first: list[str], rest: Grid) -> bool:
    cells = [row[1:] for row in rest if row != first]
    flagged = sum(any(row) and len(row) == len(first) - 1 and words.are_flags(row) for row in cells)
    return flagged * 2 > len(cells) and not words.are_flags(first[1:]) and len(first) >= max(map(width, rest))


def _first_basket(grid: Grid) -> int:
    """Skip a title: `# ` comments, phrases above the file's only gap, or words above lines of numbers."""
    filled = [at for at, row in enumerate(grid) if any(row)]
    gaps = [b for a, b in pairwise(filled) if b > a + 1]
    if len(gaps) == 1 and gaps[0] <= ENOUGH_ROWS <= len(filled) - gaps[0]:
        above = [cell for row in grid[: gaps[0]] for cell in row if cell]
        if any(" " in cell for cell in above) and not _recurs(above, grid[gaps[0] :]):
            return gaps[0]
    worded = [at for at in filled if not words.are_numbers(grid[at][:50])]
    leading = worded == filled[: len(worded)] and 0 < len(worded) * ENOUGH_ROWS <= len(filled)
    if leading and all(width(grid[at]) > 1 or " " in grid[at][0] for at in worded):
        return worded[-1] + 1
    return next((at for at in filled if not grid[at][0].startswith("# ")), filled[0])


def _is_bare_table(body: Grid) -> bool:
    """Whether lines of one length are better explained as a table than as baskets."""
    size, count = Counter(map(width, body)).most_common(1)[0]
    rows = [row[:size] for row in body if width(row) == size]
    if len(set(map(tuple, rows))) < 2 or size < 2:
        return False
    if count < len(body):  # a title or a footer may hide a table of ids and words
        numeric = {words.are_numbers(column) for column in zip(*rows, strict=True)}
        return count >= 0.8 * len(body) and len(numeric) == 2 and not _unique_first(rows)
    if size == 2 and _unique_first(rows) and any(re.search("[,;| ]", row[1]) for row in rows):
        return False  # an id and a list
    if all(cell.isdecimal() for row in rows for cell in row):
        ascending = all(int(a) < int(b) for row in rows for a, b in pairwise(row))
        return size == 2 or not (ascending or (size > 3 and all(map(words.are_unique, rows))))
    return not words.wander([[cell for cell in row if cell.lower() not in words.MISSING] for row in rows])


def _lead(name: str, body: Grid, *, sure: bool) -> tuple[str, ...]:
    """Whether the first cell is the basket's size or id, rather than an item."""
    firsts, others = [row[0] for row in body], [cell for row in body for cell in row[1:] if cell]
    if len(body) < 2 or not others:
        return ()
    forms, enough = {words.form(cell) for cell in firsts if cell}, len(body) >= ENOUGH_ROWS
    apart = sum(words.form(cell) in forms for cell in others) * 2 < len(others)
    if firsts == [str(sum(map(bool, row)) - 1) for row in body] and (apart or (enough and len(set(firsts)) > 1)):
        return ("size",)
    foreign = apart and set(firsts).isdisjoint(others)
    numbered = foreign and all("9" in form for form in forms) and len(forms) <= 1 + enough
    if numbered and words.are_unique([cell for cell in firsts if cell]):
        return ("id",)
    counting = all(map(str.isdecimal, firsts)) and all(int(a) + 1 == int(b) for a, b in pairwise(firsts))
    named = foreign and words.are_unique(firsts) and len(set(others)) * 2 < len(others)
    if enough and not sure and (numbered or counting or named):
        raise InputError(
            f"Cannot tell whether the first cell of each line of {name} ({firsts[0]!r}, ...) is an item.\n"
            "Give --layout baskets if it is, --tid column1 if it names the basket, or --ignore column1."
        )
    return ()
