"""Picks the columns of a new table that are most likely to be measurements."""

import re
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from itertools import takewhile

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.errors import LessonError
from linreg_viz.tables.column import Column
from linreg_viz.tables.table import SAMPLE_COLUMNS, Table, fold

TRANSFORMATIONS: tuple[Callable[[Floats], Floats], ...] = (
    np.positive,
    np.square,
    lambda x: x**3,
    np.log,
    np.log1p,
    np.reciprocal,
)
MIN_DERIVED_CORRELATION, MAX_COMPARED_ROWS = 0.9999, 1000

_TIME = re.compile(r"\b(year|yr|jahr|año|annee|année|month|day|date|week)\b")
_CODE = re.compile(
    r"\b(id|no|nr|code|zip|zipcode|postcode|fips|index|key|rownames?|obs|rank)\b|^#$"
)


class Kind(IntEnum):
    """The best choice first."""

    MEASUREMENT = 0
    TIME = 1
    CATEGORY = 2
    IDENTIFIER = 3


def candidates(table: Table) -> dict[Column, Floats]:
    """The columns of numbers or dates that can be read, and that vary."""
    found = {}
    for column in table.numeric_columns():
        with suppress(LessonError):
            values = table.values(column)
            values = (
                np.where(np.isnat(values), np.nan, values.astype(float))
                if column.is_dates
                else values
            )
            if len(np.unique(values[np.isfinite(values)])) > 1:
                found[column] = values
    return found


def choose(
    columns: dict[Column, Floats], y: Column | None, count: int
) -> tuple[list[Column], Column]:
    """y is the last measurement, and x are those that go with it most closely."""
    kinds = {column: _kind(column, values) for column, values in columns.items()}
    if y is None:
        numbers = [column for column in reversed(columns) if not column.is_dates]
        # A rating or a count makes a better y than a year does.
        numbers.sort(key=lambda c: (fold(c.name) != "y", kinds[c] == Kind.TIME, kinds[c]))
        y = next((c for c in numbers if not _is_derived(c, columns)), numbers[0])

    def get_rank(column: Column) -> tuple[bool, Kind, float]:
        closeness = _correlation(columns[column], columns.get(y, columns[column]))
        return fold(column.name) != "x", kinds[column], -closeness

    # A transformation of y, or of a chosen x, is used only if there are too few other columns.
    x: list[Column] = []
    derived: list[Column] = []
    for column in sorted((column for column in columns if column is not y), key=get_rank):
        if len(x) == count:
            break
        chosen = (columns[other] for other in [y, *x] if other in columns)
        is_derived = any(_are_transformations(columns[column], other) for other in chosen)
        (derived if is_derived and fold(column.name) != "x" else x).append(column)
    x = (x + derived)[:count]
    return [column for column in columns if column in x], y


def _kind(column: Column, values: Floats) -> Kind:
    name = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", column.name))
    known = values[np.isfinite(values)]
    distinct = np.unique(known)
    if column.is_dates or (_TIME.search(name) and len(name.split()) <= 2):
        return Kind.TIME
    if (known % 1).any():
        return Kind.MEASUREMENT
    if distinct[0] >= 1800 and distinct[-1] <= 2100:
        return Kind.TIME
    is_counter = len(distinct) == len(known) and (np.diff(distinct) == 1).mean() > 0.9
    is_padded = any(re.match(r"0\d", cell) for cell in column.sample)
    if is_counter or is_padded or _CODE.search(name):
        return Kind.IDENTIFIER
    return Kind.CATEGORY if len(distinct) <= min(12, len(known) / 3) else Kind.MEASUREMENT


def _correlation(a: Floats, b: Floats) -> float:
    both = np.isfinite(a + b)
    if both.sum() < 3 or not (np.ptp(a[both]) and np.ptp(b[both])):
        return 0.0
    # A column that is mostly missing would cost most of the rows.
    return float(abs(np.corrcoef(a[both], b[both])[0, 1]) * both.mean())


def _is_derived(column: Column, columns: dict[Column, Floats]) -> bool:
    """Return whether `column` is a transformation of one to its left, with another to spare."""
    if len(columns) < 3 or fold(column.name) == "y":
        return False
    earlier = [*takewhile(lambda other: other is not column, columns)][-SAMPLE_COLUMNS:]
    return any(_are_transformations(columns[column], columns[other]) for other in earlier)


def _are_transformations(a: Floats, b: Floats) -> bool:
    """Return whether one column is the other in another unit, or its logarithm or a power of it."""
    is_complete = np.isfinite(a + b)
    a, b = a[is_complete][:MAX_COMPARED_ROWS], b[is_complete][:MAX_COMPARED_ROWS]
    with np.errstate(all="ignore"):
        return any(
            _correlation(transform(source), result) > MIN_DERIVED_CORRELATION
            for source, result in ((a, b), (b, a))
            for transform in TRANSFORMATIONS
        )
