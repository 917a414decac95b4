"""A sheet of a workbook, read as the CSV that a spreadsheet would save."""

import csv
import io
from dataclasses import replace
from datetime import datetime, time
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from coherent_sql.engine.duckdb_backend import DuckDBRunner
from coherent_sql.errors import InputError
from coherent_sql.load.files import File
from coherent_sql.load.names import choices, listed, matching
from coherent_sql.load.options import ReadOptions
from coherent_sql.load.rows import Rows
from coherent_sql.load.text import TextRows


def open_workbook(runner: DuckDBRunner, file: File, options: ReadOptions) -> Rows:
    try:
        with file.path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheet = _sheet(book, file, options.sheet)
            cells = sheet.to_python(skip_empty_area=True)
    except CalamineError as error:
        raise InputError(f"{file.name} is damaged, protected or not a workbook: {error}.") from error
    # An id that is merged down its basket's rows belongs to each of them.
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in cells[first - top + 1 : last - top + 1]:
                row[column - left] = cells[first - top][column - left]
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(_shown, row) for row in cells)
    text.seek(0)
    rows = TextRows(runner, file.holding(text), replace(options, delimiter=","))
    rows.kind, rows.escaped = f"sheet {sheet.name}", False
    return rows


def _sheet(book: CalamineWorkbook, file: File, wanted: str | None) -> CalamineSheet:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    load = partial(book.get_sheet_by_name, load_merged_cells=file.suffix != ".ods")
    if wanted is not None:
        if name := matching(wanted, names := [sheet.name for sheet in sheets]):
            return load(name)
        raise InputError(f"{file.name} has no sheet {wanted!r}. {choices(wanted, names, 'sheets')}")
    shown = [load(sheet.name) for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in shown if sheet.height]
    if not filled:
        raise InputError(f"{file.name} is empty.")
    if len(filled) > 1:
        raise InputError(f"{file.name} has several sheets ({listed(s.name for s in filled)}). Give --sheet NAME.")
    return filled[0]


def _shown(cell: object) -> object:
    """A workbook holds every number as a float, so 42 arrives as 42.0."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell
