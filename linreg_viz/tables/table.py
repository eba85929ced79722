"""Named columns that are read on demand, so that an unused column can never be in the way."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from linreg_viz.config.settings import Data
from linreg_viz.errors import LessonError, shorten, suggest
from linreg_viz.tables.column import Column, holds_value
from linreg_viz.tables.dates import read_dates
from linreg_viz.tables.durations import (
    convert_seconds,
    read_seconds,
    unwrap_midnight,
)
from linreg_viz.tables.numbers import (
    FLAG,
    CellError,
    is_missing,
    marks_in,
    read_cell,
    read_numbers,
)
from linreg_viz.tables.text_columns import TextColumnReader

#: Evidence about a whole table is gathered from at most this many of its columns.
SAMPLE_COLUMNS = 40
# Other scripts, read as Windows-1252: long runs of accents, or signs inside a word.
_ODD = r"[^\x00-\x7f\xa0‘’“”–—…·°²³µ€£]"
_NONSENSE = re.compile(
    rf"{_ODD}{{3}}|(?<![a-zA-Z]){_ODD}{{2}}(?![a-zA-Z])|[^\W\d][¡-©«-³¶¸¹»-¿†‡‰](?<![°²])[^\W\d]"
)


def fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def sample_evenly[T](items: Sequence[T], max_count: int) -> Sequence[T]:
    return items[:: -(-len(items) // max_count) or 1]


@dataclass
class Table:
    columns: list[Column]
    rows: int
    spec: Data
    notes: list[str] = field(default_factory=list)
    #: Whether its text was read as Windows-1252 for want of any sign of another code page.
    is_encoding_a_guess: bool = False
    #: True if the file quotes its text but not `NA`, as R does for a missing value.
    has_unquoted_na: bool = False

    def __post_init__(self) -> None:
        for column in self.columns:
            self.prepare(column)

    def prepare(self, column: Column) -> Column:
        """Applies what the config says of every column."""
        if self.spec.dates == "none":
            column.is_compact = False
        if self.spec.missing and not column.is_read:
            codes = set(self.spec.missing)
            column.cells = ["" if cell.strip() in codes else cell for cell in column.cells]
        return column

    def refuse_garbled(self, texts: Iterable[str]) -> None:
        for text in filter(_NONSENSE.search, texts if self.is_encoding_a_guess else ()):
            message = (
                f'"{shorten(text)}" comes out as nonsense; set data.encoding to the file\'s code '
                "page, such as cp1250, cp1251 or cp932, or save it as UTF-8"
            )
            raise LessonError(message, "data", "file")

    def lookup(self, name: str) -> Column | None:
        """By exact name, or else ignoring case and spacing."""
        for same in (lambda c: c.name == name, lambda c: fold(c.name) == fold(name)):
            if len(found := [column for column in self.columns if same(column)]) > 1:
                raise LessonError(
                    f"{len(found)} columns are called {name}; give a position instead"
                )
            if found:
                return found[0]
        return None

    def find(self, name: str) -> Column:
        """By name, or by position from 1."""
        if column := self.lookup(name):
            return column
        if name.isdecimal() and 1 <= int(name) <= len(self.columns):
            if (column := self.columns[int(name) - 1]).is_row_name:
                raise LessonError("column 1 only numbers the rows; count from 2, or give a name")
            return column
        names = [column.name for column in self.columns]
        doubt = self.is_encoding_a_guess and not (name.isascii() or "".join(names).isascii())
        hint = " (if the names look garbled, set data.encoding)" if doubt else ""
        if "," in name and all(self.lookup(part) for part in name.split(",")):
            raise LessonError(f"several columns go in brackets: [{name}]")
        raise LessonError(f"there is no column {name}; {suggest(name, names)}{hint}")

    def numeric_columns(self) -> list[Column]:
        """In the file's order, but with a likely x first and a column called y last."""
        found = [
            column
            for column in self.columns
            if column.is_numeric and not (column.is_row_name or column.is_spare)
        ]
        return sorted(
            found, key=lambda c: (not c.is_dates, fold(c.name) != "x", fold(c.name) == "y")
        )

    def values(self, column: Column) -> Any:
        """Numbers with NaN, or dates with NaT, where a cell is missing."""
        values = column.cells if column.is_read else self._read(column)
        if self.spec.missing and not column.is_dates:
            readings = filter(None, map(read_cell, self.spec.missing))
            codes = [r.values.get("point", r.values.get("comma")) for r in readings]
            return np.where(np.isin(values, np.array(codes, float)), np.nan, values)
        return values

    def _read(self, column: Column) -> Any:
        try:
            if column.is_dates:
                dates = read_dates(column.cells, self.spec.dates)
                if not re.search(r"\d{4}", column.sample[0]):
                    self._vet_centuries(column, np.sort(dates[~np.isnat(dates)]))
                if column.is_compact and not self.spec.dates:
                    self.notes.append(
                        f"{column.name} is read as dates; data.dates: none keeps it as numbers"
                    )
                return dates
            if column.is_durations:
                return self._read_durations(column)
            return read_numbers(
                column.cells,
                self.spec.decimal,
                nearby=lambda: self._marks,
                allows_flags=lambda: self._allows_flags(column),
            )
        except CellError as error:
            index, advice = error.args
            if not any(map(holds_value, column.sample)):
                advice = "is text, like the rest of its column; choose a column of numbers, or "
                advice += 'compare it with text in quotes, as in kind == "A"'
            raise column.blame(index, f'"{shorten(column.cells[index])}" {advice}') from None

    def _read_durations(self, column: Column) -> Any:
        seconds, is_scale_certain = read_seconds(column.cells, column.name)
        has_am_pm = "m" in column.sample[0].lower()
        unwrapped = None if self.spec.dates == "none" else unwrap_midnight(seconds, has_am_pm)
        if unwrapped is not None:
            seconds = unwrapped
            self.notes.append(
                f"{column.name} runs past midnight, so 1:00 is read as 25:00; data.dates: none "
                "keeps the times as they are"
            )
        if not is_scale_certain:
            self.notes.append(f"{column.name} is read in decimals, so 12:30 is 12.5")
            return seconds / 3600
        values, column.unit = convert_seconds(seconds, column.name)
        return values

    def _vet_centuries(self, column: Column, dates: Any) -> None:
        span = " to ".join(np.datetime_as_string(dates[[0, -1]], "D"))
        if (np.diff(dates) > np.timedelta64(50 * 365, "D")).any():
            raise column.blame(0, f"two-digit years would run from {span}; write all four digits")
        self.notes.append(f"{column.name} has two-digit years, read as {span}")

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for column in self._sample_columns for mark in marks_in(column.sample)}

    @cached_property
    def _sample_columns(self) -> list[Column]:
        """Some of the columns that hold numbers as text."""
        columns = sample_evenly(self.columns, SAMPLE_COLUMNS)
        return [column for column in columns if column.is_numeric and not column.is_read]

    @cached_property
    def _missing_markers(self) -> set[str]:
        """The markers that this table is seen to use for a missing value."""
        cells = {
            cell.strip()
            for column in self._sample_columns
            for cell in column.cells
            if not cell[-1:].isdigit()
        }
        return set(filter(is_missing, cells)) | ({"NA"} if self.has_unquoted_na else set())

    def _allows_flags(self, column: Column) -> bool:
        """Eurostat writes a colon for a missing value, and a space after an unflagged number."""
        if self.spec.flags == "drop" or any(m.startswith(":") for m in self._missing_markers):
            return True
        return all(bool(FLAG.search(cell)) != cell.endswith(" ") for cell in column.sample)

    @cached_property
    def text_reader(self) -> TextColumnReader:
        return TextColumnReader(self.spec, self.notes, lambda: self._missing_markers)
