"""Values and tables as plain text, for the terminal and for a result's repr."""

import sys
from collections.abc import Sequence


def printable(text: str) -> str:
    """Control characters as escapes, so that no item can move the cursor or recolour the screen."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}" if abs(value) >= 0.01 else f"{value:.2g}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns, with numbers to the right. No cell is wrapped, cut, or read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=None, pad_edge=False)
    for k, name in enumerate(header):
        numeric = all(not isinstance(row[k], str) for row in rows)
        drawn.add_column(Text(printable(name)), justify="right" if numeric else "left", no_wrap=True)
    for row in rows:
        drawn.add_row(*(Text(cell(value)) for value in row))
    lines = Console(width=sys.maxsize).render_lines(drawn, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)
