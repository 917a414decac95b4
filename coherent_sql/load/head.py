"""The first lines of a text file, split into cells: all that Python ever sees of it."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from coherent_sql.errors import InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.files import File
from coherent_sql.load.grid import Grid, named_header
from coherent_sql.load.options import ReadOptions

HEAD_LINES, HEAD_BYTES = 40, 1 << 15
UNIT = "\x1f"  # ASCII's unit separator, which text does not hold: it stands in for a long delimiter, or for none
SPELT = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
QUOTED = re.compile(r'(?:^|(?<=[,;\t| ]))"(?:[^"]|"")*"', re.MULTILINE)
LABELLED = re.compile(r"[^\s,;:]*\d ?: [^:]*$")  # T1: tea, jam
REMARKS = ("#", "%", "@")  # as in SPMF files
SECOND_LIST = re.compile(r"[\])}]\s*[,;|\t]\s*[\[({]")
SPMF_EXTRAS = re.compile(r"[\d ]+(:[-\d. ]+){2,3}|.* -1 -2( .*)?")


class Head(NamedTuple):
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
    delimiter = SPELT.get(options.delimiter or "", options.delimiter) or _delimiter(file, lines, options)
    if re.search('["\r\n]', delimiter):
        raise OptionError(f"--delimiter takes tab, space, or any text without a quote, not {options.delimiter!r}.")
    records = _split(lines, delimiter)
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


def _split(lines: list[str], delimiter: str) -> Grid:
    """A row per record, as DuckDB counts them: a blank line is one, and so is a cell's worth of lines."""
    if delimiter == " " and not any('"' in line for line in lines):
        return [line.split() for line in lines]
    if len(delimiter) > 1:
        lines, delimiter = [line.replace(delimiter, UNIT) for line in lines], UNIT
    try:
        return [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
    except csv.Error:  # a cell too long for the csv module
        return [[cell.strip() for cell in line.split(delimiter)] for line in lines]


def _delimiter(file: File, lines: list[str], options: ReadOptions) -> str:
    if declared := re.fullmatch(r"sep=([,;\t|])\s*", lines[0]):  # Excel's hint
        return declared[1]
    bare = [line for line in QUOTED.sub("q", "".join(lines)).splitlines() if line.strip()]
    data = [line.strip() for line in bare if not line.startswith(REMARKS)] or bare
    if sum(bool(SPMF_EXTRAS.fullmatch(line)) for line in data) * 2 > len(data):
        raise InputError(f"{file.name} is an SPMF utility file or holds sequences. Only plain transactions are read.")
    counts = {mark: n for mark in ",;\t|" if (n := sum(mark in line for line in bare))}
    tabbed = file.suffix == ".tsv" or counts.get("\t", 0) * 2 > len(bare)
    for mark in counts if tabbed else (*counts, " "):
        if named_header(_split(lines[:HEAD_LINES], mark), options) is not None:
            return mark
    if all(LABELLED.match(line) for line in bare):
        return ":"
    if data[1:] and all(re.fullmatch(words.BRACKETED, line) and not SECOND_LIST.search(line) for line in data[1:]):
        return UNIT  # each line is one list
    numeric = [line for line in data if words.are_numbers(line.split()[:50])]
    if len(numeric) > 0.9 * len(data) and any(" " in line for line in numeric):
        return " "
    if tabbed:
        return "\t"
    if not counts:
        spaced = sum(" " in line for line in data)
        if spaced and (file.suffix == ".csv" or spaced < sum(bool(re.search(r"\w[#~^+*>]+\w", line)) for line in data)):
            raise InputError(f"Spaces may part the items of {file.name}. Give --delimiter: space, comma or the like.")
        return " " if spaced else ","
    best, *others = sorted(counts, key=counts.__getitem__, reverse=True)
    rivals = [mark for mark in others if counts[mark] * 2 > counts[best]]
    if file.suffix != ".csv" and counts[best] * 10 < sum(line.count(" ") > 1 for line in data):
        raise InputError(f"Spaces or {best!r} may part the items of {file.name}. Give --delimiter space or {best!r}.")
    # A table has the same number of delimiters on every line, which a mark inside names does not.
    even = [mark for mark in (best, *rivals) if not rivals or len({line.count(mark) for line in bare}) == 1]
    if len(even) != 1:
        raise InputError(f"Either {best!r} or {rivals[0]!r} parts the cells of {file.name}. Give one as --delimiter.")
    return even[0]
