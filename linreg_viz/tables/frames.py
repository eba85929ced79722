"""Lists, arrays and pandas or polars frames to columns."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from linreg_viz.config.settings import Data
from linreg_viz.errors import LessonError
from linreg_viz.tables.column import Column
from linreg_viz.tables.durations import convert_seconds
from linreg_viz.tables.levels import normalize_text, sort_levels
from linreg_viz.tables.numbers import Exact
from linreg_viz.tables.table import Table

KEY = ("data", "table")


def frame_table(frame: Any, spec: Data) -> Table:
    columns = [column_of(str(name), values, *KEY) for name, values in _items(frame)]
    if len(lengths := {len(column.cells) for column in columns}) != 1:
        raise LessonError("give some columns, all equally long", *KEY)
    table, index = Table(columns, lengths.pop(), spec), getattr(frame, "index", None)
    for level, name in enumerate(getattr(index, "names", ())):
        assert index is not None
        column = column_of(str(name or "index"), index.get_level_values(level), *KEY)
        if (name or column.is_dates) and not table.lookup(column.name):
            # It is x by default only where the columns alone would not make a line.
            column.is_spare = len(table.numeric_columns()) > 1
            columns.append(column)
    return table


def _items(frame: Any) -> Iterator[tuple[Any, Any]]:
    if hasattr(frame, "get_columns"):
        return ((series.name, series) for series in frame.get_columns())
    if isinstance(frame, Mapping) or (hasattr(frame, "items") and hasattr(frame, "columns")):
        return ((name, values) for name, values in frame.items())
    hint = "; a file's name goes in data.file" if isinstance(frame, str) else ""
    message = f"give a pandas or polars DataFrame, or a dict of columns, not {type(frame).__name__}"
    raise LessonError(message + hint, *KEY)


def column_of(name: str, values: Any, *key: str) -> Column:
    """What is not numbers, dates or durations becomes text, which matters only if it is used."""

    def blame(index: int, message: str) -> LessonError:
        return LessonError(f"value {index + 1} of {name}: {message}", *key)

    if categories := _get_categories(values):
        labels = {category: normalize_text(_format_category(category)) for category in categories}
        cells = [labels.get(value, "") for value in values]
        levels = list(dict.fromkeys(labels.values()))
        return Column(name, cells, blame, categories=levels, is_literal=True)
    if np.ma.isMA(values):
        values = np.ma.filled(values.astype(float), np.nan)
    array = np.fromiter(values, object) if isinstance(values, list) else np.asarray(values)
    if array.ndim == 0:
        raise LessonError(f"{name} must be a column, not a single value", *key)
    if array.dtype == object and any(isinstance(cell, timedelta) for cell in array[:100]):
        array = np.array([c if isinstance(c, timedelta) else None for c in array], "m8[us]")
    kind = array.dtype.kind if array.ndim == 1 else "O"
    if kind in "biuf":
        return Column(name, array.astype(float), blame)
    if kind == "M":
        return Column(name, array.astype("datetime64[ms]"), blame)
    if kind == "m":
        counts, unit = convert_seconds(array / np.timedelta64(1, "s"), name)
        return Column(name, counts, blame, unit=unit)
    return Column(name, [*map(_text, array.tolist())], blame)


def _get_categories(values: Any) -> list[Any]:
    """Return the declared levels of a pandas or polars categorical column, and otherwise none."""
    dtype = getattr(values, "dtype", None)
    if str(dtype).startswith("Categorical"):  # A polars Categorical declares no order.
        return sort_levels(set(values) - {None})
    categories = getattr(dtype, "categories", None)
    if categories is None or not hasattr(categories, "to_list"):
        return []
    return list(categories.to_list())


def _format_category(category: Any) -> str:
    return f"{category:.12g}" if isinstance(category, float) else str(category)


def _text(cell: Any) -> str:
    if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT")):
        return ""
    if isinstance(cell, bool | np.bool_):
        return str(int(cell))
    return Exact(cell) if isinstance(cell, float) and np.isfinite(cell) else str(cell)
