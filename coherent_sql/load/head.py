"""The first lines of a text file, split into cells: all that Python ever sees of it."""

import re
from dataclasses import dataclass
from itertools import islice

from coherent_sql.errors import InputError
from coherent_sql.load import words
from coherent_sql.load.delimiter import REMARKS, find_delimiter, split
from coherent_sql.load.formats import File
from coherent_sql.load.grid import Grid
from coherent_sql.load.options import ReadOptions

HEAD_LINES, HEAD_BYTES = 40, 1 << 15
SPMF_EXTRAS = re.compile(r"[\d ]+:\d+:[\d ]+|[-\d ]+ -1 -2")


@dataclass(frozen=True)
class Head:
    delimiter: str
    grid: Grid  # a remark or a `sep=` line is an empty row here
    titles: list[bool]  # whether each record holds anything, remarks included
    remarks: bool  # a file of numbers, where a line that starts with #, % or @ is no basket
    mixed_ends: bool  # DuckDB's strict reader then skips the wrong lines, in silence
    spans_lines: bool  # some quoted cell holds a line break


def read_head(file: File, options: ReadOptions) -> Head:
    try:
        with file.path.open(encoding="utf-8-sig", newline="") as text:
            lines = [*islice(text, HEAD_LINES), *text.readlines(HEAD_BYTES)]
            more = bool(text.read(1))
    except UnicodeError as error:
        raise file.undecodable(options.encoding) from error
    if not any(map(str.strip, lines)):
        raise InputError(f"{file.name} is empty.")
    if sum(bool(SPMF_EXTRAS.fullmatch(line.strip())) for line in lines) * 2 > len(lines):
        raise InputError(f"{file.name} holds SPMF sequences or utilities, not plain transactions.")
    delimiter = find_delimiter(file, lines, options)
    records = split(lines, delimiter)
    spans_lines = len(records) < len(lines)
    if more and spans_lines:
        records.pop()  # it may be cut short
    data = [[] if row and row[0].startswith(REMARKS) else row for row in records]
    remarks = delimiter == " " and words.are_numbers(cell for row in data for cell in row[:50])
    grid = data if remarks else list(records)
    if lines[0].startswith(f"sep={delimiter}"):
        grid[0] = []
    if not any(map(any, grid)):
        raise InputError(f"{file.name} has no rows.")
    ends = {line[len(line.rstrip("\r\n")) :] for line in lines} - {""}
    return Head(delimiter, grid, list(map(any, records)), remarks, len(ends) > 1, spans_lines)
