"""Find the character that separates the cells of a text file, from its first lines."""

import csv
import re

from coherent_sql.errors import InputError, OptionError
from coherent_sql.load import words
from coherent_sql.load.formats import File
from coherent_sql.load.grid import Grid, named_header
from coherent_sql.load.options import ReadOptions

MARKS = ",;\t|"
SPELT = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
QUOTED = re.compile(r'(?:^|(?<=[,;\t| ]))"(?:[^"]|"")*"', re.MULTILINE)
LABELLED = re.compile(r"[^\s,;:]*\d ?: [^:]*$")  # T1: tea, jam
REMARKS = ("#", "%", "@")  # as in SPMF files


def split(lines: list[str], delimiter: str) -> Grid:
    """A row per record, as DuckDB counts them: a blank line is one, and so is a cell's worth of lines."""
    if delimiter == " " and not any('"' in line for line in lines):
        return [line.split() for line in lines]
    try:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error:  # a cell too long for the csv module
        return [[cell.strip() for cell in line.split(delimiter)] for line in lines]


def find_delimiter(file: File, lines: list[str], options: ReadOptions) -> str:
    if options.delimiter is not None:
        stated = SPELT.get(options.delimiter, options.delimiter)
        if len(stated) != 1 or not stated.isascii() or stated in '"\r\n':
            raise OptionError(f"--delimiter takes one character, tab or space, not {options.delimiter!r}.")
        return stated
    if declared := re.fullmatch(r"sep=([,;\t|])\s*", lines[0]):  # Excel's hint
        return declared[1]
    bare = [line for line in QUOTED.sub("q", "".join(lines)).splitlines() if line.strip()]
    counts = {mark: n for mark in MARKS if (n := sum(mark in line.strip() for line in bare))}
    for mark in (*counts, " "):
        if named_header(split(lines[:40], mark), options) is not None:
            return mark
    if all(LABELLED.match(line) for line in bare):
        return ":"
    data = [line for line in bare if not line.startswith(REMARKS)] or bare
    numeric = [words.are_numbers(line.split()[:50]) for line in data]
    if sum(numeric) > 0.9 * len(data) and any(" " in line.strip() for line in data):
        return " "
    if file.suffix == ".tsv" or counts.get("\t", 0) * 2 > len(bare):
        return "\t"
    if not counts:
        spaced = sum(" " in line.strip() for line in data)
        if spaced and file.suffix == ".csv":
            raise _unsure(file, "spaces part the items or belong to their names", "space or --delimiter comma")
        return " " if spaced else ","
    best, *others = sorted(counts, key=counts.__getitem__, reverse=True)
    rivals = [mark for mark in others if counts[mark] * 2 > counts[best]]
    if not rivals:
        if file.suffix != ".csv" and counts[best] * 10 < sum(line.strip().count(" ") > 1 for line in data):
            raise _unsure(file, f"spaces or {best!r} part the items", f"space or --delimiter {best!r}")
        return best
    # A table has the same number of delimiters on every line, which a mark inside names does not.
    even = [mark for mark in (best, *rivals) if len({line.count(mark) for line in bare}) == 1]
    if len(even) == 1:
        return even[0]
    raise _unsure(file, f"{best!r} or {rivals[0]!r} parts the cells", "with one of them")


def _unsure(file: File, doubt: str, mend: str) -> InputError:
    return InputError(f"Cannot tell whether {doubt} in {file.name}. Give --delimiter {mend}.")
