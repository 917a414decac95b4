"""Delimited text. Python looks at the first lines; DuckDB reads them all, with its sniffer off."""

import re
from collections.abc import Sequence
from functools import cached_property, partial

import duckdb

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError
from coherent_sql.load import words
from coherent_sql.load.columns import TRIMMED
from coherent_sql.load.formats import File
from coherent_sql.load.grid import find_shape, width
from coherent_sql.load.head import read_head
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, by_column, reading

KINDS = {",": "CSV", ";": "CSV (semicolons)", "\t": "TSV", " ": "text (spaces)"}
# Why a record is no data; templates give its place in this list, counted from 1.
SKIPS = ("blank lines", "repeated headers", "totals and remarks")
TOTALS = [case(w) for w in ("total", "totals", "grand total", "subtotal") for case in (str.title, str.upper)]
ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def column_names(header: Sequence[str]) -> list[str]:
    """Name the unnamed by place, and number the repeats. DuckDB ignores case in names."""
    names: dict[str, str] = {}
    for place, cell in enumerate(header, 1):
        name, copy = cell or f"column{place}", 1
        while name.lower() in names:
            copy += 1
            name = f"{cell or 'column'} {copy}"
        names[name.lower()] = name
    return list(names.values())


class TextRows(Rows):
    """A table with columns, or else a basket on each line: leading cells, then the column `items`."""

    textual = True

    def __init__(self, runner: DuckDBRunner, file: File, options: ReadOptions) -> None:
        self.file = file
        self.head = head = read_head(file, options)
        self.shape = shape = find_shape(file.name, head.grid, options)
        self.body = [row for row in head.grid[shape.start :] if any(row) and row != shape.header][:SAMPLE_ROWS]
        if shape.header is None:
            names = column_names([*shape.lead, "items"])
            # One cell that holds the whole basket is split later, like a list in any other table.
            marks = "[,;| ]" if shape.lead else "[,;|]"
            packed = all(width(row) <= len(names) for row in self.body) and any(
                re.search(marks, cell) for row in self.body for cell in row[len(names) - 1 :]
            )
            self.ragged = not packed
        else:
            names, self.ragged = column_names(shape.header), False
            if shape.headed:  # a separator at the end of each line makes no column
                names = names[: max(width(shape.header), *map(width, self.body), 0)]
        columns = dict.fromkeys(names, "VARCHAR") | ({names[-1]: "VARCHAR[]"} if self.ragged else {})
        kind = KINDS.get(head.delimiter, f"text ({head.delimiter})")
        super().__init__(runner, kind, Table(file.name), columns)
        self.escaped = head.delimiter != " "
        above = head.titles[: shape.start - shape.headed]
        self.skipped.update({"title lines": sum(above), "blank lines": above.count(False)})

    @cached_property
    def sample(self) -> Sample:
        body = [row for row in self.body if row[0] not in TOTALS]
        if len(self.columns) > 2:
            body = [row for row in body if width(row) > 1 or " " not in row[0]]
        return by_column(list(self.columns), body or self.body)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        if key and (rounded := next(filter(ROUNDED.fullmatch, self.sample[key[0]]), None)):
            self.notes.append(f"A spreadsheet has rounded ids such as {rounded}, which may merge baskets.")
        # Only where a blank cell is the one way to say "not bought" is a row of them a basket.
        marks = {cell.lower() for row in self.body for cell in row}
        keep_blank = not key and self.shape.headed and "" in marks and marks <= {"", *words.TRUE}
        step = partial(
            self.runner.table, "load/cells", text=self, names=names, key=key, totals=TOTALS, keep_blank=keep_blank
        )
        table = self._read_fast(step) or self._read_leniently(step)
        self.columns.update(dict.fromkeys(key, TRIMMED))
        skipped = self.runner.rows("load/skipped", table=table)
        self.skipped.update({SKIPS[why - 1]: count for why, count in skipped})
        if not skipped:
            return table
        kept = self.runner.query("load/columns", table=table, names=names, where="cs_skip IS NULL")
        return Table(kept.sql, (table.size or 0) - sum(count for _, count in skipped), kept.step)

    @property
    def keyed_by_first(self) -> bool:
        """Whether the first column holds ids or dates, so that a phrase or `Total` there is a footer."""
        firsts = [cell for cell in next(iter(self.sample.values())) if cell]
        coded = sum(" " not in cell and any(map(str.isdigit, cell)) for cell in firsts)
        return coded > 0.7 * len(firsts) and not words.slot_columns(list(self.columns)[:2])

    def _read_fast(self, step: partial[Table]) -> Table | None:
        """None when the file has uneven lines, or quotes that only the lenient reader accepts."""
        if self.shape.header is None or self.head.delimiter == " " or self.head.mixed_ends or len(self.columns) < 2:
            return None
        try:
            table = step(records=None)
        except EngineError as error:
            if isinstance(error.__cause__, duckdb.InvalidInputException):
                return None
            raise
        # It passes over blank lines in silence. Counting the line ends shows whether there may be any.
        with self.file.path.open("rb") as stream:
            ends = sum(block.count(b"\n") for block in iter(partial(stream.read, 1 << 18), b""))
        if (surplus := ends - self.shape.start - (table.size or 0)) > 0:
            blank = self.runner.rows("load/blank_lines", file=self.file, skip=self.shape.start)[0][0]
            self.skipped["blank lines"] += min(surplus, blank)
        return table

    def _read_leniently(self, step: partial[Table]) -> Table:
        records = self._records(whole=self.head.spans_lines)
        if not self.ragged:
            for line, size in self.runner.rows("load/long_record", records=records, width=len(self.columns)):
                raise InputError(
                    f"Line {line:,} of {self.file.name} has {size} cells, not {len(self.columns)}. "
                    f"Put double quotes round a value that holds {self.head.delimiter!r}."
                )
        table = step(records=records)
        self.runner.drop(records)
        return table

    def _records(self, *, whole: bool) -> Table:
        """A quoted line break is rare, and needs the `whole` file in one piece."""
        given = {"file": self.file, "delimiter": self.head.delimiter, "skip": self.shape.start}
        records = read_text(self.file, partial(self.runner.table, "load/records", whole=whole, **given))
        for (line,) in self.runner.rows("load/unclosed", records=records):
            if whole:
                raise InputError(f"Line {line:,} of {self.file.name} opens a double quote that never closes.")
            self.runner.drop(records)
            return self._records(whole=True)
        return records


def read_text(file: File, step: partial[Table]) -> Table:
    """Run a step that reads a text file, and explain a failure."""
    with reading(file.name):
        try:
            return step()
        except EngineError as error:
            if re.search("invalid unicode|utf-?8", str(error.__cause__), re.IGNORECASE):
                raise file.undecodable(None) from error
            raise
