"""Finds the table among a file's rows: below titles and comments, above footnotes and totals.

Every row between the header and the footnotes is data, so an invalid cell is always reported.
Any other row that is left out gets a note.
"""

from bisect import bisect
from collections.abc import Collection
from functools import partial
from itertools import dropwhile, takewhile
from operator import itemgetter
from pathlib import Path

import numpy as np

from linreg_viz.config.settings import Data, is_workbook
from linreg_viz.errors import LessonError, Origin
from linreg_viz.tables.column import SAMPLE, Column
from linreg_viz.tables.files import read_grid
from linreg_viz.tables.grid import Grid, Row, Rows, get_line_number
from linreg_viz.tables.header import MAX_EXTRA_HEADER_ROWS, HeaderLocator, get_column_names
from linreg_viz.tables.numbers import figures_in, marks_in
from linreg_viz.tables.rows import Shape, has_content, has_value, length
from linreg_viz.tables.splitting import one_table, upright
from linreg_viz.tables.summary_labels import find_named_statistics, is_maximum_points_label
from linreg_viz.tables.summary_rows import MAX_FOOTER_ROWS, SummaryRowDetector
from linreg_viz.tables.table import SAMPLE_COLUMNS, Table, fold, sample_evenly

#: A table with more rows is searched for summary rows only if its ends show a sign of them.
MAX_ROWS_ALWAYS_SEARCHED = 2_000
#: The shape of a wide table is inferred from fewer rows, to bound the number of cells.
MAX_SHAPE_SAMPLE_CELLS = 50_000


def find_table(path: Path, spec: Data, requested_names: Collection[str] = ()) -> Table:
    """Read the table in `path`. The `requested_names` select among several header rows."""
    grid = read_grid(path, spec)
    locator = _TableLocator(grid.rows, path, spec)
    header = locator.remove_header({*requested_names, *spec.x, spec.y or ""} - {""})
    locator.remove_footnotes()
    if spec.summary_rows == "drop":
        locator.remove_maximum_points_row()
        locator.remove_summary_rows()
    columns = locator.build_columns(header, grid)
    return Table(
        columns,
        rows=len(locator.row_indices),
        spec=spec,
        notes=locator.notes,
        is_encoding_a_guess=grid.is_encoding_uncertain,
        has_unquoted_na=grid.has_unquoted_na,
    )


class _TableLocator:
    """Narrows `row_indices` down to the rows of data."""

    def __init__(self, rows: Rows, path: Path, spec: Data) -> None:
        self.path, self.spec, self.notes = path, spec, list[str]()
        row_indices = _find_content_rows(rows)
        transposed = upright(rows, row_indices, path, spec)
        self.is_transposed = transposed is not None
        if transposed:
            rows, row_indices = transposed, _find_content_rows(transposed)
        self.rows = rows
        self.row_indices = one_table(rows, row_indices, path, spec, self.notes)
        column_count = max((len(rows[index]) for index in self.row_indices[-SAMPLE:]), default=1)
        sample_size = min(SAMPLE, MAX_SHAPE_SAMPLE_CELLS // column_count)
        self.shape = Shape([rows[index] for index in sample_evenly(self.row_indices, sample_size)])
        if not self.shape.numeric:
            hint = "check data.sheet" if is_workbook(path) else "check it, or set data.separator"
            raise LessonError(f"{path} holds no table of numbers; {hint}", "data", "file")

    def remove_header(self, requested_names: Collection[str]) -> Row:
        """Remove the header and every row above it, and return the names, if there are any."""
        locator = HeaderLocator(self.rows, self.row_indices, self.shape)
        index = self._find_header_index(locator, requested_names)
        if index is None:
            del self.row_indices[: locator.count_rows_before_numbers()]
            return ()
        names, extra_rows = locator.get_names(index), locator.find_extra_rows(index)
        for extra_index in extra_rows:
            if not self.shape.is_units(self.rows[extra_index]):
                self._add_note("took line {} as a further row of names", extra_index)
        del self.row_indices[: bisect(self.row_indices, max([index, *extra_rows]))]
        header = self.rows[index]
        if any(header) and any(self.rows[i] == header for i in self.row_indices):
            self._add_note("left out repeats of the header on line {}", index)
            self.row_indices = [i for i in self.row_indices if self.rows[i] != header]
        return names

    def _find_header_index(
        self, locator: HeaderLocator, requested_names: Collection[str]
    ) -> int | None:
        if (line_number := self.spec.header) is not None:
            if line_number > len(self.rows):
                raise LessonError(f"{self.path} has only {len(self.rows)} lines", "data", "header")
            return line_number - 1 if line_number else None
        if (index := locator.find_named_row(requested_names)) is not None:
            return index
        if candidates := locator.find_candidates():
            index = locator.select_candidate(candidates, requested_names)
            if len(candidates) > 1:
                self._add_note("took line {} as the header; data.header picks another", index)
            return index
        index, position = locator.find_irregular_header(), locator.count_rows_before_numbers()
        if index is None and self.shape.looks_like_years(self.rows[self.row_indices[position]]):
            message = "this row could be a header or data; set data.header to its line, or to 0"
            raise self.make_row_error(position, message)
        return index

    def remove_footnotes(self) -> None:
        while self.row_indices and self.shape.is_footnote(self.rows[self.row_indices[-1]]):
            self.row_indices.pop()

    def remove_maximum_points_row(self) -> None:
        """A grade book lists the attainable points above its first student, or below its last."""
        rows, indices = self.rows, self.row_indices

        def has_no_values(index: int) -> bool:
            return not has_value(rows[index])

        def is_summary(index: int) -> bool:
            return not self._is_points_row(index) and bool(find_named_statistics(rows[index][0]))

        flag_rows = [*takewhile(has_no_values, indices[:MAX_EXTRA_HEADER_ROWS])]
        first = indices[len(flag_rows) : len(flag_rows) + 1]
        last = [*dropwhile(is_summary, reversed(indices[-MAX_FOOTER_ROWS:]))][:1]
        for index in filter(self._is_points_row, dict.fromkeys(first + last)):
            if sum(rows[other][0] == rows[index][0] for other in indices) == 1:
                self._add_note("left out line {}, which gives the maximum points", index)
                removed = {index, *flag_rows} if index in first else {index}
                self.row_indices = [i for i in self.row_indices if i not in removed]

    def _is_points_row(self, index: int) -> bool:
        row = self.rows[index]
        return not has_value(row[:1]) and is_maximum_points_label(self.shape.label(row))

    def remove_summary_rows(self) -> None:
        row_count = len(self.row_indices)
        if row_count < 3 or (row_count > MAX_ROWS_ALWAYS_SEARCHED and not self._has_summary_sign()):
            return
        body = [self.rows[index] for index in self.row_indices]
        columns = [_get_cells(body, i) for i in sample_evenly(self.shape.numeric, SAMPLE_COLUMNS)]
        marks = {mark for cells in columns for mark in marks_in(cells[:SAMPLE])}
        if self.spec.decimal:
            marks = {self.spec.decimal}
        values, precisions = np.array([figures_in(c, marks) for c in columns]).transpose(1, 2, 0)
        labels = [*map(self.shape.label, body)]
        summaries = SummaryRowDetector(values, precisions, labels).find_summary_rows()
        if summaries:
            note = (
                f"left out rows that sum up the others ({len(summaries)}, from line {{}}); "
                "data.summary_rows: keep keeps them"
            )
            self._add_note(note, self.row_indices[min(summaries)])
        elif len(labels[-1].split()) == 1 and find_named_statistics(labels[-1]) & {"sum", "mean"}:
            note = "kept line {}, since it does not sum up the others"
            self._add_note(note, self.row_indices[-1])
        self.row_indices = [
            index for position, index in enumerate(self.row_indices) if position not in summaries
        ]

    def _has_summary_sign(self) -> bool:
        """Return whether a row at either end names a statistic, or is far larger than the rest."""
        indices = self.row_indices
        end_rows = [self.rows[i] for i in indices[:1] + indices[-MAX_FOOTER_ROWS:]]
        inner_rows = [self.rows[i] for i in sample_evenly(indices[1:-MAX_FOOTER_ROWS], SAMPLE)]

        def find_maximum(rows: list[Row], column_index: int) -> float:
            values = figures_in(_get_cells(rows, column_index), set())[0]
            return float(np.abs(np.nan_to_num(values)).max(initial=0))

        def is_named(row: Row) -> bool:
            return bool(find_named_statistics(self.shape.label(row)))

        if any(map(is_named, end_rows)) and not any(map(is_named, inner_rows[:2])):
            return True
        return any(
            find_maximum(end_rows, column_index) > 100 * find_maximum(inner_rows, column_index) > 0
            for column_index in sample_evenly(self.shape.numeric, SAMPLE_COLUMNS)
        )

    def build_columns(self, header: Row, grid: Grid) -> list[Column]:
        body = [self.rows[index] for index in self.row_indices]
        if not body:
            raise LessonError(f"{self.path} has a header but no rows", "data", "file")
        names = get_column_names(header, self.shape.width, body[:SAMPLE], self.spec.row_names, grid)
        if len(names) > max(map(len, body)) and not (self.spec.x and self.spec.y):
            message = (
                f"the header of {self.path} has {len(names)} names, but its rows have fewer cells; "
                "put quotes around names with spaces, or set data.header: 0"
            )
            raise LessonError(message, "data", "file")
        if set(map(len, body)) != {len(names)}:
            body = self._resize_rows(len(names), header_length=len(header))
        return [
            Column(
                name or f"column {index + 1}",
                list(map(itemgetter(index), body)),
                partial(self.make_row_error, column=_describe_column(index, name)),
                is_row_name=bool(header) and index == 0 and fold(name) in ("", "#", "unnamed: 0"),
            )
            for index, name in enumerate(names)
        ]

    def _resize_rows(self, width: int, header_length: int) -> list[Row]:
        """Pad short rows, and ignore values that stand beside the table under no name."""
        if header_length:
            self.row_indices = [i for i in self.row_indices if any(self.rows[i][:width])]
        body = []
        for position, index in enumerate(self.row_indices):
            row = self.rows[index]
            if len(row) > max(width, header_length) and has_value(row[width:]):
                message = (
                    f"this row has {length(row)} cells where the table has {width} columns; put "
                    "quotes around a value that holds the separator, or set data.separator"
                )
                raise self.make_row_error(position, message)
            body.append(row if len(row) >= width else (*row, *[""] * (width - len(row))))
        return body

    def make_row_error(self, position: int, message: str, column: str = "") -> LessonError:
        """Return an error that quotes the row at `position` in `row_indices`."""
        index = self.row_indices[position]
        line_number = None if self.is_transposed else get_line_number(self.rows, index)
        origin = Origin(str(self.path), line_number, " | ".join(self.rows[index]))
        return LessonError(column + message, origin=origin)

    def _add_note(self, template: str, index: int) -> None:
        self.notes.append(f"{self.path.name}: {template.format(get_line_number(self.rows, index))}")


def _describe_column(index: int, name: str) -> str:
    return f"column {index + 1} ({name}): " if name else f"column {index + 1}: "


def _get_cells(rows: list[Row], column_index: int) -> list[str]:
    return [row[column_index] if column_index < len(row) else "" for row in rows]


def _find_content_rows(rows: Rows) -> list[int]:
    # Most rows start with a digit, which is much faster to test than `has_content`.
    return [i for i, row in enumerate(rows) if (row and row[0][:1].isdigit()) or has_content(row)]
