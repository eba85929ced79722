"""Parses durations and times of day, and converts them to a number in a suitable unit."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.tables.dates import get_unit_seconds, select_time_unit
from linreg_viz.tables.numbers import CellError, is_missing

_DURATION = re.compile(
    r"(-?)(\d+):([0-5]\d(?:[.,]\d+)?)(?::([0-5]\d(?:[.,]\d+)?))? ?(?:([ap])\.? ?m\.?)?"
)
#: How a label can state each unit.
_UNIT_SPELLINGS = {
    "millisecond": "ms|milliseconds?",
    "second": "s|secs?|seconds?",
    "minute": "mins?|minutes?",
    "hour": "h|hrs?|hours?",
    "day": "d|days?",
}
DAY_SECONDS = 24 * 3600
#: Times of day run overnight if they span at most this many seconds across midnight.
MAX_NIGHT_SECONDS = 10 * 3600


def match_duration(cell: str) -> re.Match[str] | None:
    if ":" not in cell:
        return None
    return _DURATION.fullmatch(unicodedata.normalize("NFKC", cell).strip().lower())


def find_time_unit(text: str) -> str | None:
    """Return the unit that `text` spells, such as `minute` for `mins`."""
    units = (u for u, spellings in _UNIT_SPELLINGS.items() if re.fullmatch(spellings, text.lower()))
    return next(units, None)


def _find_stated_unit(column_name: str) -> str | None:
    match = re.search(r"[(\[](?:in )?(\w+)[)\]]$", column_name)
    return find_time_unit(match[1]) if match else None


def read_seconds(cells: Sequence[str], column_name: str) -> tuple[Floats, bool]:
    """Return each cell in seconds, or NaN if it is missing, and whether that scale is certain.

    `12:30` may be hours and minutes, or minutes and seconds. It is read as the former.
    """
    seconds, has_hours, has_fraction = np.full(len(cells), np.nan), None, False
    for index, cell in enumerate(cells):
        if is_missing(cell):
            continue
        if not (match := match_duration(cell)):
            raise CellError(index, "is not a time like the rest of its column; write h:mm:ss")
        sign, first, second, third, period = match.groups("")
        if has_hours not in (None, bool(third or period)):
            raise CellError(index, "has another format than the times above it; write h:mm:ss")
        has_hours, has_fraction = bool(third or period), has_fraction or len(second) > 2
        hours = int(first) % 12 + 12 * (period == "p") if period else float(first)
        minutes, rest = (float(field.replace(",", ".") or 0) for field in (second, third))
        seconds[index] = (3600 * hours + 60 * minutes + rest) * (-1 if sign else 1)
    stated_unit = _find_stated_unit(column_name)
    if has_hours or stated_unit in ("hour", "day"):
        return seconds, True
    exceeds_ten_minutes = (
        stated_unit == "minute" and np.nanmax(seconds) >= 10 * 3600
    )  # As in 21:23.
    if has_fraction or exceeds_ten_minutes or stated_unit in ("second", "millisecond"):
        return seconds / 60, True
    if stated_unit:
        index = int(np.isfinite(seconds).argmax())
        raise CellError(index, "may be h:mm or m:ss; write h:mm:ss, or a plain number of minutes")
    return seconds, False


def unwrap_midnight(seconds: Floats, has_am_pm: bool) -> Floats | None:
    """Return times with those after midnight counted past 24:00, if they all lie in one night."""
    unwrapped = np.where(seconds < DAY_SECONDS / 2, seconds + DAY_SECONDS, seconds)
    low, high = np.nanmin(unwrapped), np.nanmax(unwrapped)
    is_time_of_day = np.nanmin(seconds) >= 0 and np.nanmax(seconds) < DAY_SECONDS
    is_one_night = low < DAY_SECONDS <= high and high - low <= MAX_NIGHT_SECONDS
    # Without AM or PM, a few values of about 20:00 may be outliers among durations.
    counts = [np.sum(unwrapped < DAY_SECONDS), np.sum(unwrapped >= DAY_SECONDS)]
    is_balanced = min(counts) >= max(2, sum(counts) / 4)
    return unwrapped if is_time_of_day and is_one_night and (has_am_pm or is_balanced) else None


def convert_seconds(seconds: Floats, column_name: str) -> tuple[Floats, str]:
    """Convert to the unit that `column_name` states, or else to one that suits the maximum."""
    longest = np.abs(np.nan_to_num(seconds)).max(initial=0)
    unit = _find_stated_unit(column_name) or select_time_unit(longest)
    return seconds * 1000 if unit == "millisecond" else seconds / get_unit_seconds(unit), f"{unit}s"
