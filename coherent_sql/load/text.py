"""Delimited text. Python looks at the first lines; DuckDB reads them all, with its sniffer off."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.engine.runner import Table
from coherent_sql.errors import EngineError, InputError
from coherent_sql.load import words
from coherent_sql.load.delimiter import REMARKS, find_delimiter, split
from coherent_sql.load.formats import File
from coherent_sql.load.grid import Grid, Shape, find_shape, width
from coherent_sql.load.long import TRIMMED
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, by_column, reading

HEAD_LINES, HEAD_BYTES = 40, 1 << 15
KINDS = {",": "CSV", ";": "CSV (semicolons)", "\t": "TSV", " ": "text (spaces)"}
# Why a record is no data; templates give its place in this list, counted from 1.
SKIPS = ("blank lines", "repeated headers", "totals and remarks")
TOTALS = [case(w) for w in ("total", "totals", "grand total", "subtotal") for case in (str.title, str.upper)]
ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


def open_text(runner: DuckDBRunner, file: File, options: ReadOptions, kind: str | None = None) -> Rows:
    try:
        with file.path.open(encoding="utf-8-sig", newline="") as text:
            lines = [*islice(text, HEAD_LINES), *text.readlines(HEAD_BYTES)]
            more = bool(text.read(1))
    except UnicodeError as error:
        raise file.undecodable(options.encoding) from error
    delimiter = find_delimiter(file, lines, options) if lines else ","
    grid = split(lines, delimiter)[: -1 if more else None]  # the last record may be cut short
    if not any(map(any, grid)):
        raise InputError(f"{file.name} is empty.")
    remarks = delimiter == " " and words.are_numbers(
        cell for row in grid if row and not row[0].startswith(REMARKS) for cell in row[:50]
    )
    hinted = lines[0].startswith(f"sep={delimiter}")
    shown = [[] if remarks and row and row[0].startswith(REMARKS) else row for row in grid]
    shown[:hinted] = [[]] * hinted
    if not any(map(any, shown)):
        raise InputError(f"{file.name} has no rows.")
    if delimiter == " " and any(row[-2:] == ["-1", "-2"] or _has_utilities(row) for row in shown):
        raise InputError(
            f"{file.name} holds SPMF sequences or utilities. Only plain transactions can be read."
        )
    shape = find_shape(file.name, shown, options)
    rows = TextRows(runner, file, delimiter, shown, shape, remarks=remarks, skip=max(shape.start, hinted))
    rows.kind = kind or rows.kind
    rows.escaped = kind is None and delimiter != " "
    rows.skipped["title lines"] = sum(map(any, grid[: rows.skip - shape.headed]))
    rows.skipped["blank lines"] = rows.skip - shape.headed - rows.skipped["title lines"]
    return rows


def _has_utilities(row: list[str]) -> bool:
    return any(re.fullmatch(r"\d+:\d+:\d+", cell) for cell in row) and all(
        re.fullmatch(r"[\d:]+", cell) for cell in row
    )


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

    def __init__(
        self,
        runner: DuckDBRunner,
        file: File,
        delimiter: str,
        grid: Grid,
        shape: Shape,
        *,
        remarks: bool,
        skip: int,
    ) -> None:
        self.file, self.delimiter, self.shape, self.remarks, self.skip = file, delimiter, shape, remarks, skip
        self.body = [row for row in grid[skip:] if any(row) and row != shape.header][:SAMPLE_ROWS]
        if shape.header is None:
            names = column_names([*shape.lead, "items"])
            # One cell that holds the whole basket is split later, like a list in any other table.
            packed = all(width(row) <= len(names) for row in self.body) and any(
                re.search("[,;|]", cell) for row in self.body for cell in row[len(names) - 1 :]
            )
            self.ragged = not packed
        else:
            names, self.ragged = column_names(shape.header), False
            if shape.headed:  # a separator at the end of each line makes no column
                names = names[: max(width(shape.header), *map(width, self.body), 0)]
        columns = dict.fromkeys(names, "VARCHAR") | ({names[-1]: "VARCHAR[]"} if self.ragged else {})
        super().__init__(runner, KINDS.get(delimiter, f"text ({delimiter})"), Table(file.name), columns)

    @cached_property
    def sample(self) -> Sample:
        body = [row for row in self.body if row[0] not in TOTALS]
        if len(self.columns) > 2:
            body = [row for row in body if width(row) > 1 or " " not in row[0]]
        return by_column(list(self.columns), body or self.body)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        if key and (rounded := next(filter(ROUNDED.fullmatch, self.sample[key[0]]), None)):
            self.notes.append(f"A spreadsheet has rounded ids such as {rounded}, which may merge baskets.")
        step = partial(self.runner.table, "load/cells", text=self, names=names, key=key, totals=TOTALS)
        table = None
        if self.shape.header is not None and self.delimiter != " " and len(self.columns) > 1:
            try:
                table = step(records=None)
            except EngineError as error:  # uneven lines, or quotes that only the slower reader accepts
                if "Invalid Input" not in str(error):
                    raise
            else:
                self._count_blank_lines(table.size or 0)
        if table is None:
            records = read_records(self.runner, self.file, self.delimiter, self.skip)
            self._check_widths(records)
            table = step(records=records)
            self.runner.drop(records)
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

    def _count_blank_lines(self, size: int) -> None:
        """The fast reader passes over them in silence. Counting line ends shows whether there are any."""
        with self.file.path.open("rb") as stream:
            ends = sum(block.count(b"\n") for block in iter(partial(stream.read, 1 << 18), b""))
        if (surplus := ends - self.skip - size) > 0:
            blank = self.runner.rows("load/blank_lines", file=self.file, skip=self.skip)[0][0]
            self.skipped["blank lines"] += min(surplus, blank)

    def _check_widths(self, records: Table) -> None:
        if self.ragged:
            return
        for line, size in self.runner.rows("load/long_record", records=records, width=len(self.columns)):
            raise InputError(
                f"Line {line:,} of {self.file.name} has {size} cells, not {len(self.columns)}. "
                f"Put double quotes round a value that holds {self.delimiter!r}."
            )


def read_records(runner: DuckDBRunner, file: File, delimiter: str, skip: int) -> Table:
    """(line, cells) of a file whose lines may hold any number of cells."""
    step = partial(runner.table, "load/records", file=file, delimiter=delimiter, skip=skip)
    for whole in (False, True):  # a quoted line break is rare, and needs the file in one piece
        records = read_text(file, partial(step, whole=whole))
        unclosed = runner.rows("load/unclosed", records=records)
        if not unclosed:
            return records
        runner.drop(records)
    raise InputError(f"Line {unclosed[0][0]:,} of {file.name} opens a double quote that never closes.")


def read_text(file: File, step: partial[Table]) -> Table:
    """Run a step that reads a text file, and explain a failure."""
    with reading(file.name):
        try:
            return step()
        except EngineError as error:
            if re.search("invalid unicode|utf-?8", str(error.__cause__), re.IGNORECASE):
                raise file.undecodable(None) from error
            raise
