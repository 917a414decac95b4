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
from coherent_sql.load.files import File
from coherent_sql.load.grid import find_shape, width
from coherent_sql.load.head import UNIT, read_head
from coherent_sql.load.names import column_names
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import SAMPLE_ROWS, Rows, Sample, by_column

KINDS = {",": "CSV", ";": "CSV (semicolons)", "\t": "TSV", " ": "text (spaces)", UNIT: "text"}
SKIPS = {1: "blank lines", 2: "repeated headers", 3: "totals and remarks"}  # by the code in load/text.cells


class TextRows(Rows):
    """A table with columns, or else a basket on each line: leading cells, then the column `items`."""

    textual = True

    def __init__(self, runner: DuckDBRunner, file: File, options: ReadOptions) -> None:
        self.file = file
        self.head = head = read_head(file, options)
        self.shape = shape = find_shape(file.name, head.grid, options)
        self.body = [row for row in head.grid[shape.start :] if any(row) and row != shape.header][:SAMPLE_ROWS]
        names = column_names([*shape.lead, "items"] if shape.header is None else shape.header)
        if shape.header and shape.headed:  # a separator at the end of each line makes no column
            names = names[: max(width(shape.header), *map(width, self.body), 0)]
        # One cell that holds the whole basket is split later, like a list in any other table.
        marks = "[,;| ]" if shape.lead or head.delimiter == UNIT else "[,;|]"
        listed = options.separator or any(re.search(marks, cell) for row in self.body for cell in row[len(names) - 1 :])
        self.ragged = shape.header is None and not (listed and all(width(row) <= len(names) for row in self.body))
        columns = dict.fromkeys(names, "VARCHAR") | ({names[-1]: "VARCHAR[]"} if self.ragged else {})
        super().__init__(runner, KINDS.get(head.delimiter, f"text ({head.delimiter})"), Table(file.name), columns)
        self.escaped, self.headed = head.delimiter != " ", shape.headed
        above = head.titles[: shape.start - shape.headed]
        self.skipped.update({"title lines": sum(above), "blank lines": above.count(False)})

    @cached_property
    def sample(self) -> Sample:
        last = len(self.columns) - 1
        if self.ragged:
            return by_column(list(self.columns), [[*row[:last], ",".join(row[last:][-3:])] for row in self.body])
        body = [row for row in self.body if last < 2 or width(row) > 1 or " " not in row[0]]  # without footers
        return by_column(list(self.columns), [r for r in body if not words.named(words.TOTAL, r[:1])] or self.body)

    def fetch(self, names: Sequence[str], key: Sequence[str]) -> Table:
        marks = {cell.lower() for row in self.body for cell in row} if self.headed and not key else set()
        firsts = [cell for cell in next(iter(self.sample.values())) if cell] if self.headed else []
        coded = sum(" " not in cell for cell in filter(words.has_digit, firsts)) > 0.7 * len(firsts)
        form = {"columns": list(self.columns), "ragged": self.ragged, "header": self.headed and self.shape.header}
        skips = {
            # Only where a blank cell is the one way to say "not bought" is a row of them a basket.
            "keep_blank": marks & words.ABSENT == {""} and words.are_flags(marks),
            "remarks": self.head.remarks,
            # Below a first column of ids or dates, a phrase or `Total` is a footer.
            "footers": coded and not words.slot_columns(list(self.columns)[:2]) and words.TOTAL.pattern,
        }
        step = partial(self.runner.table, "load/text.cells", names=names, key=key, **form, **skips)
        table = self._read_fast(step) or self._read_leniently(step, whole=self.head.spans_lines)
        self.columns.update(dict.fromkeys(key, TRIMMED))
        skipped: dict[int, int] = dict(self.runner.rows("load/text.skipped", table=table))
        self.skipped.update({SKIPS[why]: count for why, count in skipped.items()})
        kept = self.runner.query("load/rows.columns", table=table, names=names, where=skipped and "cs_skip IS NULL")
        return Table(kept.sql, (table.size or 0) - sum(skipped.values()), kept.step)

    def _read_fast(self, step: partial[Table]) -> Table | None:
        """None when the file has uneven lines, or quotes that only the lenient reader accepts."""
        delimiter, place = self.head.delimiter, {"pattern": self.file.pattern, "skip": self.shape.start}
        if not self.shape.header or len(self.columns) < 2 or delimiter == " " or delimiter[1:] or self.head.mixed_ends:
            return None
        try:
            table = step(records=None, delimiter=delimiter, **place)
        except EngineError as error:
            if isinstance(error.__cause__, duckdb.InvalidInputException):
                return None
            raise
        # It passes over blank lines in silence. Counting the line ends shows whether there may be any.
        with self.file.path.open("rb") as stream:
            ends = sum(block.count(b"\n") for block in iter(partial(stream.read, 1 << 18), b""))
        if (surplus := ends - self.shape.start - (table.size or 0)) > 0:
            self.skipped["blank lines"] += min(surplus, self.runner.rows("load/text.blank_lines", **place)[0][0])
        return table

    def _read_leniently(self, step: partial[Table], *, whole: bool) -> Table:
        """A quoted line break is rare, and needs the `whole` file in one piece."""
        runner, delimiter, name, skip = self.runner, self.head.delimiter, self.file.name, self.shape.start
        records = self.file.read_by(runner.table, "load/text.records", whole=whole, delimiter=delimiter, skip=skip)
        for (line,) in runner.rows("load/text.first_line", table=records, flag="unclosed"):
            if whole:
                raise InputError(f"Line {line:,} of {name} opens a double quote that never closes.")
            return self._read_leniently(step, whole=True)
        width = len(self.columns)
        for line, size in () if self.ragged else runner.rows("load/text.long_record", records=records, width=width):
            raise InputError(
                f"Line {line:,} of {name} has {size} cells, not {width}. Put double quotes round a value "
                f"that holds {delimiter!r}.\nIf every line has one cell more, such as row names, add it to the header."
            )
        return step(records=records)
