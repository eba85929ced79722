"""One column of a table, and the kind of values that a sample of its cells suggests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linreg_viz.errors import LessonError
from linreg_viz.tables.dates import are_compact_dates, read_date
from linreg_viz.tables.durations import match_duration
from linreg_viz.tables.numbers import PLAIN_NUMBER, UnreadableCell, is_missing, read_cell

SAMPLE = 200


def holds_value(cell: str) -> bool:
    """Return whether `cell` is a number, a date or a duration."""
    if PLAIN_NUMBER.fullmatch(cell) or isinstance(cell, UnreadableCell):
        return True
    return bool(cell and (read_cell(cell) or read_date(cell) or match_duration(cell)))


@dataclass(eq=False)
class Column:
    """`cells` is text still to be read, or an array of numbers or dates."""

    name: str
    cells: Any
    blame: Callable[[int, str], LessonError]
    is_row_name: bool = False
    #: Never chosen as x or y unless it is named.
    is_spare: bool = False
    #: Of a duration.
    unit: str = ""
    #: The levels of a categorical column, in their declared order.
    categories: Sequence[str] = ()
    #: True if every cell that is not empty is a value, as in text that a formula produced.
    is_literal: bool = False

    @property
    def is_read(self) -> bool:
        return isinstance(self.cells, np.ndarray)

    @cached_property
    def sample(self) -> list[str]:
        if self.is_read:
            return []
        spread = self.cells[:: max(1, len(self.cells) // SAMPLE)]
        return [cell for cell in spread if not is_missing(cell)]

    @cached_property
    def is_numeric(self) -> bool:
        if self.categories:
            return False
        return self.is_read or 2 * sum(map(holds_value, self.sample)) > len(self.sample)

    @cached_property
    def is_dates(self) -> bool:
        if self.is_read:
            return bool(self.cells.dtype.kind == "M")
        texts = (cell for cell in self.sample if not PLAIN_NUMBER.fullmatch(cell))
        date_count = sum(bool(read_date(cell)) and not read_cell(cell) for cell in texts)
        return self.is_compact or 2 * date_count > len(self.sample)

    @cached_property
    def is_durations(self) -> bool:
        return 2 * sum(bool(match_duration(cell)) for cell in self.sample) > len(self.sample)

    @cached_property
    def is_compact(self) -> bool:
        """Whether it holds dates that would pass for numbers."""
        return are_compact_dates(self.sample, self.name)
