"""The cells of a file as text, before the table among them has been located."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from linreg_viz import limits
from linreg_viz.errors import LessonError

Row = Sequence[str]
Rows = Sequence[Row]

#: The header must be within this many rows of the start of the file.
MAX_PREAMBLE_ROWS = 2000


class Grid(NamedTuple):
    rows: Rows
    #: True if the text was decoded as Windows-1252 because it is not Unicode.
    is_encoding_uncertain: bool = False
    #: True if the file quotes its text but not `NA`, as R does for a missing value.
    has_unquoted_na: bool = False
    #: True if a line starts with a quote, as it does where R writes row names.
    is_quoted: bool = False
    is_whitespace_separated: bool = False


def get_line_number(rows: Rows, row_index: int) -> int:
    """Return the 1-based line on which a row starts, counting line breaks inside cells."""
    return row_index + 1 + "".join(map("".join, rows[:row_index])).count("\n")


def validate_size(path: Path, row_count: int, column_count: int = 0) -> None:
    if row_count > limits.ROWS + MAX_PREAMBLE_ROWS or column_count > limits.COLUMNS:
        message = f"{path} is past the limit of {limits.ROWS:,} rows or {limits.COLUMNS:,} columns"
        raise LessonError(message, "data", "file")
