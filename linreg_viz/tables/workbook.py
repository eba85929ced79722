"""Reads one sheet of a workbook into text cells that match what the spreadsheet displays."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from linreg_viz.errors import LessonError, suggest
from linreg_viz.tables.cell_formats import CellFormats, read_cell_formats
from linreg_viz.tables.grid import Grid, validate_size
from linreg_viz.tables.numbers import Exact, PossiblePercentage, UncachedFormula

Values = list[list[Any]]

#: Formats are slow to read, so they are read for this many cells from the top of the sheet.
FORMAT_SAMPLE_CELLS, MIN_FORMAT_SAMPLE_ROWS = 50_000, 50

#: How python-calamine returns an OpenDocument duration of 24 hours or more.
_ISO_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")


def read_workbook(content: bytes, path: Path, sheet: str | None) -> Grid:
    try:
        sheets = _read_sheets(content, path, sheet)
    except CalamineError as error:
        message = f"cannot read {path} as a workbook ({error}); save it again as .xlsx or CSV"
        raise LessonError(message, "data", "file") from None
    names = [name for name, values in sheets.items() if _has_table(values)]
    if len(names) > 1:
        message = f"{path} has several tables; add data.sheet and {suggest('', names)}"
        raise LessonError(message, "data", "file")
    # A table may have too few numbers to be recognised until its formulas are filled in.
    name = next(iter(names or [name for name, values in sheets.items() if values]), None)
    if name is None:
        return Grid([])
    values = sheets[name]
    row_count = max(FORMAT_SAMPLE_CELLS // len(values[0]), MIN_FORMAT_SAMPLE_ROWS)
    formats = read_cell_formats(content, path, name, min(row_count, len(values)))
    _apply_percent_formats(values, formats, sampled_row_count=row_count)
    _mark_uncached_formulas(values, formats)
    if path.suffix.lower() == ".xlsb":
        _mark_possible_percentages(values)
    _fill_merged_cells(values, formats.merged_ranges)
    _convert_times_past_midnight(values)
    return Grid([tuple(map(_format_cell, row)) for row in values])


def _read_sheets(content: bytes, path: Path, requested: str | None) -> dict[str, Values]:
    """Return the requested sheet, or else every visible sheet, by name."""
    supports_merged_cells = path.suffix.lower() != ".ods"
    sheets = {}
    with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if requested is not None:
            names = [_find_sheet_name(requested, book.sheet_names)]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=supports_merged_cells)
            validate_size(path, row_count=sheet.total_height, column_count=sheet.total_width)
            sheets[name] = sheet.to_python(skip_empty_area=False, empty_as_none=True)
            if supports_merged_cells:
                _fill_merged_cells(sheets[name], sheet.merged_cell_ranges)
    return sheets


def _find_sheet_name(requested: str, names: list[str]) -> str:
    choices = {str(position): name for position, name in enumerate(names, 1)}
    choices |= {name.strip().casefold(): name for name in names}
    if requested.casefold() not in choices:
        message = f"no sheet is called {requested}; {suggest(requested, names)}"
        raise LessonError(message, "data", "sheet")
    return choices[requested.casefold()]


def _has_table(values: Values) -> bool:
    def is_data_row(row: list[Any]) -> bool:
        cells = [str(cell) for cell in row if cell not in (None, "")]
        return len(cells) > 1 and any(cell.lstrip("-$€£ ")[:1].isdigit() for cell in cells)

    return sum(map(is_data_row, values[:200])) > 1


def _fill_merged_cells(values: Values, ranges: Any) -> None:
    """Copy a vertically merged cell into each row of its range."""
    for (top, left), (bottom, _) in ranges:
        for row in values[top + 1 : bottom + 1]:
            row[left : left + 1] = values[top][left : left + 1]


def _apply_percent_formats(values: Values, formats: CellFormats, sampled_row_count: int) -> None:
    """Replace 0.07 by `7%`. Below the sampled rows, a column keeps its last sampled format."""
    for column_index in {column_index for _, column_index in formats.percent_cells}:
        is_percent = False
        for row_index, row in enumerate(values):
            if column_index >= len(row) or type(row[column_index]) not in (int, float):
                continue
            if row_index < sampled_row_count:
                is_percent = (row_index, column_index) in formats.percent_cells
            if is_percent:
                row[column_index] = Exact(f"{Decimal(repr(row[column_index])).scaleb(2):f}%")


def _mark_uncached_formulas(values: Values, formats: CellFormats) -> None:
    """A library that writes formulas cannot compute them, and saves either no result or zero."""
    width = max([len(values[0]), *(column_index + 1 for _, column_index in formats.formulas)])
    for row in values if width > len(values[0]) else ():
        row += [None] * (width - len(row))
    results = [values[row_index][column_index] for row_index, column_index in formats.formulas]
    are_all_zero = len(results) > 1 and set(results) == {0}
    for (row_index, column_index), formula in formats.formulas.items():
        if are_all_zero or values[row_index][column_index] is None:
            values[row_index][column_index] = UncachedFormula(formula)


def _convert_times_past_midnight(values: Values) -> None:
    """Under the format `h:mm`, 25:00 is reported as a date in January 1900."""
    first_rows = values[:MIN_FORMAT_SAMPLE_ROWS]
    columns = {i for row in first_rows for i, cell in enumerate(row) if isinstance(cell, time)}
    for row in values if columns else ():
        for index in columns:
            if isinstance(cell := row[index], date) and cell.year == 1900:
                row[index] = datetime.fromisoformat(cell.isoformat()) - datetime(1899, 12, 31)


def _mark_possible_percentages(values: Values) -> None:
    """Without formats, fractions under a name with a percent sign are ambiguous."""
    for column_index, column in enumerate(zip(*values, strict=True)):
        numbers = {i: cell for i, cell in enumerate(column) if type(cell) in (int, float)}
        names = column[: min(numbers, default=0)]
        if any("%" in str(name) for name in names) and max(map(abs, numbers.values())) <= 1:
            for row_index, number in numbers.items():
                values[row_index][column_index] = PossiblePercentage(number)


def _format_cell(cell: Any) -> str:
    match cell:
        case float():
            return Exact(repr(cell).removesuffix(".0"))
        case str() if cell.startswith("PT") and (parts := _ISO_DURATION.fullmatch(cell)):
            return ":".join(parts.groups())
        case str():
            return cell
        case None:
            return ""
        case time():
            return cell.isoformat()
        case timedelta():
            minutes, seconds = divmod(abs(cell).total_seconds(), 60)
            sign = "-" if cell < timedelta() else ""
            return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)
