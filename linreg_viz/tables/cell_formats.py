"""Reads what python-calamine does not report: percent formats, formulas and `.ods` merges."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from linreg_viz import limits
from linreg_viz.errors import LessonError
from linreg_viz.tables.numbers import read_cell

#: A zero-based row index and column index.
Position = tuple[int, int]

#: Quoted text, escaped characters and bracketed options in a number format.
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
#: Finds a built-in percent format (ids 9 and 10) or a custom one in `xl/styles.xml`.
_PERCENT_STYLE = re.compile(rb'numFmtId="(?:9|10)"|formatCode="[^"]*%')
_FORMULA_ELEMENT = re.compile(rb"<(?:\w+:)?f[ >]")
SCANNED_SHEET_BYTES = 5_000_000

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class CellFormats:
    percent_cells: set[Position] = field(default_factory=set)
    formulas: dict[Position, str] = field(default_factory=dict)
    #: The first and the last cell of each range.
    merged_ranges: list[tuple[Position, Position]] = field(default_factory=list)


def read_cell_formats(content: bytes, path: Path, sheet_name: str, row_count: int) -> CellFormats:
    """Read the first `row_count` rows. No maintained library reads the formats of `.xlsb`."""
    readers = {".xlsx": _read_xlsx, ".xlsm": _read_xlsx, ".xls": _read_xls, ".ods": _read_ods}
    if not (read := readers.get(path.suffix.lower())):
        return CellFormats()
    try:
        return read(content, sheet_name, row_count)
    except Exception as error:  # These libraries document no exception type for a damaged file.
        message = f"cannot read the cell formats of {path} ({error}); save it again as .xlsx or CSV"
        raise LessonError(message, "data", "file") from None


def _is_percent_format(number_format: str) -> bool:
    return "%" in _FORMAT_LITERAL.sub("", number_format)


def _read_xlsx(content: bytes, sheet_name: str, row_count: int) -> CellFormats:
    formats = CellFormats()
    if not any(_scan_xlsx_parts(content)):
        return formats  # Importing openpyxl would take longer than reading the values did.
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # It warns of every extension that it skips.
        sheet = openpyxl.load_workbook(BytesIO(content), read_only=True)[sheet_name]
        sheet.reset_dimensions()
        for row_index, row in enumerate(sheet.iter_rows(max_row=row_count)):
            for column_index, cell in enumerate(row[: limits.COLUMNS]):
                if cell.value is not None and _is_percent_format(cell.number_format):
                    formats.percent_cells.add((row_index, column_index))
                if cell.data_type != "f":
                    continue
                formula = str(getattr(cell.value, "text", cell.value))  # An array formula has text.
                own_column = rf"\b{cell.column_letter}\d+:{cell.column_letter}\d+\)$"
                if not re.search(own_column, formula):  # A column's total is not data.
                    formats.formulas[row_index, column_index] = formula
    return formats


def _scan_xlsx_parts(content: bytes) -> Iterator[bool]:
    """Yield, for each part of the archive, whether it may hold a percent format or a formula."""
    with ZipFile(BytesIO(content)) as archive:
        for name in archive.namelist():
            pattern = _PERCENT_STYLE if name.endswith("styles.xml") else _FORMULA_ELEMENT
            with archive.open(name) as part:
                yield bool(pattern.search(part.read(SCANNED_SHEET_BYTES)))


def _read_xls(content: bytes, sheet_name: str, row_count: int) -> CellFormats:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=StringIO()
    )
    is_percent = [
        _is_percent_format(book.format_map[style.format_key].format_str or "")
        for style in book.xf_list
    ]
    sheet, formats = book.sheet_by_name(sheet_name), CellFormats()
    for row_index in range(min(row_count, sheet.nrows)):
        for column_index, cell in enumerate(sheet.row(row_index)):
            if is_percent[cell.xf_index]:
                formats.percent_cells.add((row_index, column_index))
    return formats


def _read_ods(content: bytes, sheet_name: str, row_count: int) -> CellFormats:
    formats = CellFormats()
    for row_indices, row in _iterate_ods_rows(content, sheet_name):
        for column_indices, cell in _index_ods_elements(row, "number-columns-repeated"):
            if _is_ods_percentage(cell):
                sampled_rows = range(row_indices.start, min(row_indices.stop, row_count))
                formats.percent_cells.update(product(sampled_rows, column_indices))
            if span := cell.get(f"{_TABLE}number-rows-spanned"):
                top, left = row_indices.start, column_indices.start
                formats.merged_ranges.append(((top, left), (top + int(span) - 1, left)))
    return formats


def _is_ods_percentage(cell: Element) -> bool:
    """Under a format with several sections, only the displayed text reveals a percentage."""
    if (value_type := cell.get(f"{_OFFICE}value-type")) != "float":
        return value_type == "percentage"
    text = "".join(cell.itertext())
    if "%" not in text or not (reading := read_cell(text)):
        return False
    stored = abs(float(cell.get(f"{_OFFICE}value", 0)))
    shown = min(map(abs, reading.values.values()))
    return abs(shown - 100 * stored) < abs(shown - stored)


def _iterate_ods_rows(content: bytes, sheet_name: str) -> Iterator[tuple[range, Element]]:
    def parse_rows() -> Iterator[Element]:
        current_sheet = None
        with ZipFile(BytesIO(content)) as archive, archive.open("content.xml") as file:
            for event, element in iterparse(file, ["start", "end"]):
                if (event, element.tag) == ("start", f"{_TABLE}table"):
                    current_sheet = element.get(f"{_TABLE}name")
                elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
                    if current_sheet == sheet_name:
                        yield element
                    element.clear()

    return _index_ods_elements(parse_rows(), "number-rows-repeated")


def _index_ods_elements(
    elements: Iterable[Element], repeat_attribute: str
) -> Iterator[tuple[range, Element]]:
    """Yield each row or cell with the indices that it covers, since equal ones are stored once."""
    start = 0
    for element in elements:
        stop = start + int(element.get(_TABLE + repeat_attribute, 1))
        yield range(start, stop), element
        start = stop
