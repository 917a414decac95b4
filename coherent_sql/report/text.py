"""Values, sentences and tables as plain text that fits the terminal, for commands and for a result's repr."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

UNLIMITED = sys.maxsize
NARROWEST = 20
GAP = "  "
BEFORE_ARROW = re.compile(r" (?=<?=> )")


def line_width(stream: TextIO) -> int:
    """COLUMNS, or else the terminal's width. A file or a pipe has no limit."""
    if (stated := os.environ.get("COLUMNS", "")).isdecimal() and int(stated):
        return max(int(stated), NARROWEST)
    try:
        return max(os.get_terminal_size(stream.fileno()).columns or UNLIMITED, NARROWEST)
    except (AttributeError, OSError, ValueError):
        return UNLIMITED


def printable(text: str) -> str:
    """Control characters as escapes, so that no item can move the cursor or recolour the screen."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}" if abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def wrapped(line: str, width: int) -> list[str]:
    """The line as it is if it fits, and else broken between words."""
    if _length(line) <= width:
        return [line]
    from rich.cells import chop_cells

    lines: list[str] = []
    for word in (piece for whole in line.split(" ") for piece in chop_cells(whole, width) or [""]):
        if lines and _length(longer := f"{lines[-1]} {word}") <= width:
            lines[-1] = longer
        elif word or not lines:
            lines.append(word)
    return [each.rstrip() for each in lines]


def table(header: Sequence[str], rows: Sequence[Sequence[object]], width: int | None = None) -> str:
    """Aligned columns, with numbers to the right. Nothing is cut: a row that is too wide goes on below, indented."""
    width = width or line_width(sys.stdout)
    texts = [[printable(name) for name in header], *([cell(value) for value in row] for row in rows)]
    sizes = [max(map(_length, column)) for column in zip(*texts, strict=True)]
    numeric = [all(not isinstance(row[k], str) for row in rows) for k in range(len(header))]

    def aligned(text: str, k: int) -> str:
        padding = " " * (sizes[k] - _length(text))
        return padding + text if numeric[k] else text + padding

    tiers = _tiers(sizes, width)
    lines: list[str] = []
    for row in texts:
        for tier in tiers:
            start = (GAP if tier[0] else "") + "".join(aligned(row[k], k) + GAP for k in tier[:-1])
            lines += _overflowing(start, aligned(row[tier[-1]], tier[-1]).rstrip(), width)
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _tiers(sizes: Sequence[int], width: int) -> list[list[int]]:
    """The columns on each line of a row. A long one, such as the rule, ends its line, so the figures stay together."""
    if sum(sizes) + len(GAP) * (len(sizes) - 1) <= width:
        return [list(range(len(sizes)))]
    long = min(max(sizes), width // 3)
    tiers: list[list[int]] = [[]]
    used = 0
    for k, size in enumerate(sizes):
        needed = min(size, 2 * width // 3)  # the rest of a longer cell is wrapped
        if k and (sizes[k - 1] >= long or used + needed > width):
            tiers.append([])
            used = len(GAP)
        tiers[-1].append(k)
        used += size + len(GAP)
    return tiers


def _overflowing(start: str, last: str, width: int) -> Iterator[str]:
    """A row's line, whose last cell may need more lines. A rule breaks first at its arrow."""
    room = width - _length(start)
    if _length(last) <= room:
        yield start + last
        return
    lines = [line for side in BEFORE_ARROW.split(last) for line in wrapped(side, room - len(GAP))]
    yield start + lines[0]
    yield from (" " * _length(start) + GAP + line for line in lines[1:])


def _length(text: str) -> int:
    """In the terminal's cells, of which some characters take two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
