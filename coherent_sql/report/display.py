"""A titled table that prints as text in a terminal and as HTML in a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from coherent_sql.report.text import cell, printable, table


@dataclass(frozen=True)
class Display:
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    note: str = ""

    def text(self) -> str:
        rows = [table(self.header, self.rows)] if self.rows else []
        return "\n".join([*map(printable, self.title.splitlines()), *rows, *map(printable, self.note.splitlines())])

    def html(self) -> str:
        rows = ""
        if self.rows:
            sides = [
                "left" if any(isinstance(v, str) for v in column) else "right"
                for column in zip(*self.rows, strict=True)
            ]
            body = "".join(_row("td", row, sides) for row in self.rows)
            rows = f"<table><thead>{_row('th', self.header, sides)}</thead><tbody>{body}</tbody></table>"
        note = "".join(f"<p>{escape(line)}</p>" for line in self.note.splitlines())
        # The classes stop Jupyter from typesetting the text between two dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.title)}</b></p>{rows}{note}</div>'


class Displayed(ABC):
    """Gives a class both of its reprs. A dataclass must say `repr=False` to keep the text one."""

    @abstractmethod
    def _display(self) -> Display: ...

    def __repr__(self) -> str:
        return self._display().text()

    def _repr_html_(self) -> str:
        return self._display().html()


def _row(tag: str, values: Sequence[object], sides: Sequence[str]) -> str:
    cells = (
        f'<{tag} style="text-align: {side}">{escape(cell(value))}</{tag}>'
        for value, side in zip(values, sides, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"
