"""Locates a table's header, which may span several rows, and derives the column names."""

import re
from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from linreg_viz.errors import LessonError
from linreg_viz.tables.grid import MAX_PREAMBLE_ROWS, Grid, Row, Rows
from linreg_viz.tables.numbers import figures_in
from linreg_viz.tables.rows import Shape, has_content, has_value, length
from linreg_viz.tables.table import SAMPLE_COLUMNS, fold

#: Besides the row of names, a header may have this many rows of units, tickers or questions.
MAX_EXTRA_HEADER_ROWS = 3
#: The search for requested names ends after this many rows of data.
MAX_SEARCHED_DATA_ROWS = 100


@dataclass(frozen=True)
class HeaderLocator:
    rows: Rows
    #: The indices of the rows that are not blank or comments, in ascending order.
    row_indices: list[int]
    shape: Shape

    def find_named_row(self, requested_names: Collection[str]) -> int | None:
        """Return the first row that has all of two or more `requested_names`."""
        positions = map(str, range(1, self.shape.width + 1))
        names = set(map(fold, requested_names)).difference(positions)
        if len(names) < 2:
            return None
        start = max(self.row_indices[0] - 1, 0)  # numpy writes its header as a comment.
        data_row_count = 0
        for index, row in enumerate(self.rows[start : start + MAX_PREAMBLE_ROWS], start):
            is_plausible = has_content(row) or len(row) <= self.shape.width + 1
            if is_plausible and names <= set(map(fold, row)):
                return index
            data_row_count += self.shape.is_full(row)
            if data_row_count > MAX_SEARCHED_DATA_ROWS:
                break
        return None

    def find_candidates(self) -> list[int]:
        """Return the rows of names that precede the data."""
        candidates: list[int] = []
        for index in self.row_indices[:MAX_PREAMBLE_ROWS]:
            row = self.rows[index]
            if self.shape.is_names(row) and not (candidates and self.shape.is_units(row)):
                candidates.append(index)
            # Before any names, a single row such as "Year,2026" may be a note above them.
            elif self.shape.is_full(row) and (candidates or not self._find_rows_below(index)):
                break
        return candidates

    def select_candidate(self, candidates: Sequence[int], requested_names: Collection[str]) -> int:
        """Prefer the most requested names, then the most distinct names, then the last row."""
        names = set(map(fold, requested_names))

        def get_rank(index: int) -> tuple[int, int, int]:
            row = self.rows[index]
            return len(names & set(map(fold, row))), len(set(self.shape.cells(row))), index

        return max(candidates, key=get_rank)

    def find_irregular_header(self) -> int | None:
        """Return a header that has numbers among its names, or that is written as a comment."""
        index = self.row_indices[self.count_rows_before_numbers()]
        cells = self.shape.cells(self.rows[index])
        if any(not re.search(r"\d|^-?inf", cell.lower()) for cell in cells):
            return index
        above = self.rows[index - 1] if index else ()
        if above and above[0].startswith("#") and 0 <= length(above) - self.shape.width <= 1:
            return index - 1
        return None

    def count_rows_before_numbers(self) -> int:
        rows = (self.rows[index] for index in self.row_indices[:MAX_PREAMBLE_ROWS])
        return next((count for count, row in enumerate(rows) if self.shape.has_numbers(row)), 0)

    def find_extra_rows(self, header_index: int) -> list[int]:
        """Return the rows below `header_index` that still belong to the header."""
        extra_rows = self._find_rows_below(header_index)
        following = self._get_following(max([header_index, *extra_rows]))[:1]
        if following and self._is_index_name(following[0]) and len(self.find_candidates()) > 1:
            return extra_rows + following
        return extra_rows

    def get_names(self, header_index: int) -> Row:
        names = self._strip_prefix(self.rows[header_index])
        extra_rows = self.find_extra_rows(header_index)
        if extra_rows and self._is_index_name(extra_rows[-1]):
            names = [self.rows[extra_rows.pop()][0], *names[1:]]
        # pandas writes `Close, Close` above `A, B` for two columns. Both rows name them.
        above = [index for index in self.find_candidates() if index == header_index - 1]
        block = [self.rows[index] for index in [*above, header_index, *extra_rows[:1]]]
        named = [name for name in names if name]
        if len(set(named)) < len(named) and len(set(map(len, block))) == 1:
            joined = [" ".join(filter(None, cells)) for cells in zip(*block, strict=True)]
            if len(set(joined)) == len(joined) == len(names):
                return [names[0], *joined[1:]]
        return names

    def _get_following(self, index: int) -> list[int]:
        start = bisect(self.row_indices, index)
        return self.row_indices[start : start + MAX_EXTRA_HEADER_ROWS]

    def _find_rows_below(self, index: int) -> list[int]:
        """Return the consecutive rows of names that follow row `index`."""
        following = self._get_following(index)
        return list(takewhile(lambda below: self.shape.is_names(self.rows[below]), following))

    def _is_index_name(self, index: int) -> bool:
        """pandas writes the name of the index on a row of its own, as in `Date,,,`."""
        row = self.rows[index]
        return length(row) == 1 < len(row) and 0 in self.shape.numeric and not has_value(row)

    def _strip_prefix(self, header: Row) -> Row:
        """Remove numpy's comment sign, or a leading cell such as `Data:`."""
        if header and re.match("#(?! of )", header[0]):
            header = [header[0].removeprefix("#"), *header[1:]]
            return header[1:] if length(header) > self.shape.width else header
        if length(header) == self.shape.width + 1 and header[0].endswith(":"):
            return header[1:]
        return header


def get_column_names(
    header: Row, width: int, sample: Sequence[Row], row_names: bool | None, grid: Grid
) -> list[str]:
    """Return a name for each column, which is empty where the `header` gives none.

    If the header is one name short, `row_names` says whether the first column is the unnamed one.
    """
    names = [" ".join(cell.split()) for cell in header]
    if not names:
        return [""] * max(width, *map(length, sample))
    if set(map(length, sample)) != {len(names) + 1}:
        return names[: max(length(names), width)]
    if row_names is None:
        row_names = _infer_row_names(sample, grid)
    return ["", *names] if row_names else [*names, ""]


def _infer_row_names(sample: Sequence[Row], grid: Grid) -> bool:
    """Return whether the first column holds R's row names, for which R writes no header."""
    first_cells = [row[0].strip() for row in sample]
    if len(set(first_cells)) < len(sample):
        return False
    if grid.is_quoted:
        return True
    is_counter = first_cells == [str(number) for number in range(1, len(sample) + 1)]
    if not is_counter and _ends_in_summary(sample):
        return False
    if grid.is_whitespace_separated and (is_counter or not has_value(first_cells)):
        return True
    message = (
        f"each row has {length(sample[0])} cells, but the header has one name fewer; set "
        "data.row_names to true if the first column has no name, or to false for the last"
    )
    raise LessonError(message, "data", "file")


def _ends_in_summary(sample: Sequence[Row]) -> bool:
    """Return whether the last column is the sum or the mean of some columns just before it."""
    cells = [row[: length(row)][-SAMPLE_COLUMNS:] for row in sample]
    *columns, (last, precision) = (figures_in(column, set()) for column in zip(*cells, strict=True))
    sums = np.cumsum([values for values, _ in reversed(columns)], axis=0)[1:]
    means = sums / np.arange(2, len(sums) + 2)[:, None]
    return bool((np.abs(np.vstack([sums, means]) - last) <= 0.501 * precision).all(axis=1).any())
