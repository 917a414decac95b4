"""Tell from the first rows of a text file whether it is a table, and where its header and data start."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.names import matching, plain
from coherent_sql.load.options import ReadOptions

Grid = list[list[str]]

MAX_TITLE_ROWS = 30
ENOUGH_ROWS = 5  # with fewer, a pattern in numbers may be chance
POSITION = re.compile(r"column(\d+)")


@dataclass(frozen=True)
class Shape:
    start: int  # the records above the data
    header: list[str] | None  # None: no columns, only a basket on each line
    headed: bool = False  # whether the last record above the data is a header
    lead: tuple[str, ...] = ()  # names for the cells that stand before a basket's items


def find_shape(name: str, grid: Grid, options: ReadOptions) -> Shape:
    at = named_header(grid, options)
    if at is not None:
        return _under_header(grid, at)
    top = _top(grid)
    first, rest = grid[top], _filled(grid[top + 1 :])
    stated = [*options.tid, *options.ignore, *options.carry, *filter(None, (options.item_column, options.by))]
    positions = [int(found[1]) for column in stated if (found := POSITION.fullmatch(column))]
    if len(positions) < len(stated) or _heads_flags(first, rest):
        return Shape(top + 1, first, headed=True)
    if options.layout == "wide" or options.layout == "long" or options.item_column:
        if _heads(first, rest) or (options.layout == "wide" and words.are_unique(first) and not positions):
            return Shape(top + 1, first, headed=True)
        return Shape(top, [""] * max(map(len, grid[top:])))
    if options.layout is None and rest:
        if _heads(first, rest) and _is_table(first, rest):
            return Shape(top + 1, first, headed=True)
        counts_up = first == list(map(str, range(len(first))))  # as pandas heads padded baskets
        if (counts_up or _heads(first, rest)) and {len(row) for row in rest} == {len(first)} != {1}:
            raise InputError(
                f"Cannot tell whether line {top + 1} of {name} is a header or a basket. "
                "Give --layout baskets if it is a basket, or --layout wide if the columns are attributes."
            )
    if (at := _lone_header(grid)) is not None:
        return _under_header(grid, at)
    start = _first_basket(grid)
    body = _filled(grid[start:])
    if positions:
        return Shape(start, None, lead=tuple(f"column{n + 1}" for n in range(max(positions))))
    if options.layout is None and _lacks_header(body):
        raise InputError(
            f"{name} has no header, and its lines may be baskets or the rows of a table.\n"
            "Give --layout baskets, --layout wide, or --layout long (with --tid column1 and the like)."
        )
    return Shape(start, None, lead=_lead(name, body, sure=options.layout == "baskets"))


def named_header(grid: Grid, options: ReadOptions) -> int | None:
    """The row whose names the user gave or that we know."""
    stated = [*options.tid, *options.ignore, *filter(None, (options.item_column,))]
    for at, row in enumerate(grid[:MAX_TITLE_ROWS]):
        cells = [cell for cell in row if cell]
        if len(cells) < 2:
            continue
        if stated and all(matching(column, cells) for column in stated):
            return at
        keys = words.key_columns(cells) or [cell for cell in cells if plain(cell) == "id"]
        items = words.item_columns(cells) or words.named(words.PLURAL, cells)
        if keys and items and keys != items:
            return at
        slots = words.slot_columns(cells)
        if len(slots) * 2 > len(cells) and _heads_slots(slots, _filled(grid[at + 1 :])):
            return at
    return None


def width(row: list[str]) -> int:
    """Without the padding."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1]), 0)


def _filled(grid: Grid) -> Grid:
    return [row for row in grid if any(row)]


def _under_header(grid: Grid, at: int) -> Shape:
    """Under `id,items`, a line may run on for as many cells as the basket has items."""
    header, body = grid[at], _filled(grid[at + 1 :])
    last = width(header) - 1
    open_ended = (
        last == 0 or words.PLURAL.fullmatch(plain(header[last])) or words.slot_columns(header[max(last - 1, 0) :])
    )
    runs_on = any(width(row) > last + 1 for row in body)
    if open_ended and runs_on and (last == 0 or words.slot_columns(header) or _unique_first(body)):
        slots = words.slot_columns(header)
        return Shape(at + 1, None, headed=True, lead=tuple(header[: header.index(slots[0]) if slots else last]))
    return Shape(at + 1, header, headed=True)


def _lone_header(grid: Grid) -> int | None:
    """A first line of the one word `items`, `Product`, `tid` or the like."""
    at, row = next((at, row) for at, row in enumerate(grid) if any(row))
    alone = width(row) == 1 and (words.named(words.PLURAL, row) or words.item_columns(row) or words.key_columns(row))
    return at if alone and not _recurs(row, grid[at + 1 :]) else None


def _unique_first(body: Grid) -> bool:
    return words.are_unique([row[0] for row in body])


def _top(grid: Grid) -> int:
    """The first row as wide as a table would be, when those above it could be titles."""
    sizes = [sum(map(bool, row)) for row in grid]
    first = next(at for at, size in enumerate(sizes) if size)
    top = next(at for at, size in enumerate(sizes) if size >= max(max(sizes) - 1, min(max(sizes), 2)))
    titles = [cell for row in grid[:top] for cell in row if cell and not words.NUMBER.fullmatch(cell)]
    return top if titles and top < MAX_TITLE_ROWS and not _recurs(titles, grid[top:]) else first


def _recurs(cells: list[str], body: Grid) -> bool:
    wanted = set(cells) - {""}
    return any(not wanted.isdisjoint(row) for row in body if row != cells)


def _heads(first: list[str], rest: Grid) -> bool:
    """Whether a row could be a header: words that come nowhere else, over every column."""
    names = [cell for cell in first if cell]
    return (
        not any(map(words.NUMBER.fullmatch, names))
        and first not in rest[:ENOUGH_ROWS]
        and not _recurs(first, rest)
        and all(width(row) <= len(first) for row in rest)
        and not (rest and all(re.search(r"\d", row[0]) and _form(row[0]) == _form(first[0]) for row in rest))
    )


def _heads_flags(first: list[str], rest: Grid) -> bool:
    cells = [row[1:] for row in rest if row != first]
    flagged = sum(any(row) and words.are_flags(row) for row in cells)
    return flagged * 2 > len(cells) and not words.are_flags(first[1:]) and len(first) >= max(map(width, rest))


def _heads_slots(slots: list[str], rest: Grid) -> bool:
    """Whether Item 1, Item 2, ... are names, and not themselves items."""
    forms = Counter(_form(cell) for row in rest for cell in row[1:] if cell)
    return forms[_form(slots[-1])] * 2 < forms.total() or not (rest or slots[0].isdecimal())


def _form(cell: str) -> str:
    """T7 and T100 have the same form."""
    return re.sub(r"\d+", "9", cell)


def _is_table(header: list[str], rest: Grid) -> bool:
    full = sum(width(row) == width(header) or not all(row[: width(row)]) for row in rest)
    aligned = all(len(row) == len(header) for row in rest) or full * 2 > len(rest)
    return width(header) > 1 and aligned and not words.wander(rest)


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


def _lacks_header(body: Grid) -> bool:
    """Whether lines of one length are better explained as a table than as baskets."""
    widths = Counter(map(width, body))
    size, count = widths.most_common(1)[0]
    rows = [row[:size] for row in body if width(row) == size]
    if len({tuple(row) for row in rows}) < 2 or size < 2:
        return False
    if len({len(row) for row in body}) == 1 and words.are_flags(cell for row in body for cell in row[1:]):
        return True
    columns = [list(column) for column in zip(*rows, strict=True)]
    if count < len(body):  # a title or a footer may hide a table of ids and words
        numeric = [words.are_numbers(column) for column in columns]
        return count >= 0.8 * len(body) and any(numeric) and not all(numeric) and not _unique_first(rows)
    if size == 2 and _unique_first(rows) and any(re.search("[,;| ]", row[1]) for row in rows):
        return False  # an id and a list
    if all(cell.isdecimal() for row in rows for cell in row):
        ascending = all(int(a) < int(b) for row in rows for a, b in pairwise(row))
        return size == 2 or not (ascending or (size > 3 and all(map(words.are_unique, rows))))
    return not words.wander(rows)


def _lead(name: str, body: Grid, *, sure: bool) -> tuple[str, ...]:
    """Whether the first cell is the basket's size or id, rather than an item."""
    firsts = [row[0] for row in body]
    others = [cell for row in body for cell in row[1:] if cell]
    if len(body) < 2 or not others:
        return ()
    forms = {_form(cell) for cell in firsts if cell}
    apart = sum(_form(cell) in forms for cell in others) * 2 < len(others)
    enough = len(body) >= ENOUGH_ROWS
    sizes = [str(sum(map(bool, row)) - 1) for row in body]
    if firsts == sizes and (apart or (enough and len(set(sizes)) > 1)):
        return ("size",)
    numbered = all("9" in form for form in forms) and len(forms) <= 2 and set(firsts).isdisjoint(others)
    if apart and numbered and words.are_unique([cell for cell in firsts if cell]):
        return ("id",)
    if not apart and enough and all(map(str.isdecimal, firsts)):
        doubt = all(int(a) + 1 == int(b) for a, b in pairwise(firsts))
    else:
        doubt = apart and enough and (numbered or words.are_unique(firsts)) and set(firsts).isdisjoint(others)
        doubt = doubt and (numbered or len(set(others)) * 2 < len(others))
    if doubt and not sure:
        raise InputError(
            f"Cannot tell whether the first cell of each line of {name} ({firsts[0]!r}, ...) is an item.\n"
            "Give --layout baskets if it is, --tid column1 if it names the basket, or --ignore column1."
        )
    return ()
