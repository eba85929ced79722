"""Cells to dates, and dates to a number of years, days or hours."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from linreg_viz.arrays import Floats
from linreg_viz.tables.numbers import CellError, is_missing

Dates = NDArray[np.datetime64]

_MONTHS = "january february march april may june july august september october november december"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(\d{1,4}|[^\W\d_]{3,12})(?:[-/. ]|\. )(\d{1,4}|[^\W\d_]{3,12})(?:(?:[-/. ]|[.,] )(\d{1,4}))?"
    r"(?:,?[t ](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:([ap])\.? ?m\.?)?"
    r"( ?[a-z]{1,4})? ?(?:([+-])(\d\d?):?(\d\d)?)?(?: \([a-z ]+\))?)?"
)
_EAST_ASIAN_DATE = re.compile(r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?")
#: Hours east of UTC, for the abbreviations that name only one zone.
_ZONE_OFFSETS = {
    "": 0, "z": 0, "utc": 0, "gmt": 0, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2,
    "eest": 3, "jst": 9, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}  # fmt: skip
_local_months = ContextVar[Sequence[Sequence[str]]]("months", default=())
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(?:(\d\d)(?:(\d\d)(\d\d)?(\d\d)?)?)?")
#: Dates that end in the year and parse as numbers: 13042020, 13.042020, 1304.2020 and 04.2020.
_YEAR_LAST = re.compile(r"(\d\d?)(?:\.?(\d\d)\.?|\.)((?:19|20)\d\d)")
#: A spreadsheet stores 13.042020 as 13.04202.
_LOST_ZERO = re.compile(r"\d\d?\.\d\d(19|20)\d")
#: 2023.01 for January. A spreadsheet stores October as 2023.1.
_YEAR_DOT_MONTH = re.compile(r"((?:19|20)\d\d)\.(0[1-9]|1[0-2]?)")
# Each unit: its seconds, the shortest span that it suits, and where its count starts.
_UNITS = {
    "year": (365.25 * 86400, 3, "Y"),
    "day": (86400.0, 3, "D"),
    "hour": (3600.0, 3, "h"),
    "minute": (60.0, 3, "m"),
    "second": (1.0, 0, "s"),
}


def read_date(cell: str) -> dict[str, datetime]:
    """The cell's value under each order of day and month that can read it."""
    cell = _normalize_date(cell)
    found = _DATE.fullmatch(cell)
    if not found:
        return {}
    a, b, c, hour, minutes, noon, zone, sign, offset_hours, offset_minutes = found.groups("")
    if zone.strip() not in _ZONE_OFFSETS:
        return {}
    offset = timedelta(hours=int(offset_hours or 0), minutes=int(offset_minutes or 0))
    offset = timedelta(hours=_ZONE_OFFSETS[zone.strip()]) + (-offset if sign == "-" else offset)
    if len(a) == 4 and a.isdigit() and (c or "." not in cell):
        fields = [(a, b, c or "1")] * 2
    elif c and len(c) in (2, 4):
        fields = (
            [(c, a, b)] * 2
            if a.isalpha()
            else [(c, b, a), (c, *((b, a) if b.isalpha() else (a, b)))]
        )
    elif not c and len(b) == 4 and "." not in cell:
        fields = [(b, a, "1")] * 2
    else:
        return {}
    hours = int(hour or 0) % 12 + 12 * (noon == "p") if noon else int(hour or 0)
    clock = f"{hours:02}{minutes or ':00'}"
    readings = {}
    for order, (year, month, day) in zip(("day_first", "month_first"), fields, strict=True):
        try:
            full_year = datetime.strptime(year, "%y").year if len(year) == 2 else int(year)
            when = datetime.fromisoformat(
                f"{full_year:04}-{_month(month):02}-{int(day):02}T{clock}"
            )
            readings[order] = when - offset
        except ValueError, OverflowError:
            continue
    return readings


def _normalize_date(cell: str) -> str:
    """Return `cell` in lower case, with plain spaces and a separator between its fields."""
    text = unicodedata.normalize("NFKC", cell).strip().lower().replace(" de ", " ")
    if match := _COMPACT.fullmatch(text):
        if match[3]:
            return "{}-{}-{} {}:{}:{}".format(*match.groups("00"))
        return _join(match[1], match[2], "1")
    if match := _YEAR_DOT_MONTH.fullmatch(text):
        return _join(match[1], match[2].ljust(2, "0"), "1")
    if _LOST_ZERO.fullmatch(text):
        text += "0"
    if match := _YEAR_LAST.fullmatch(text):
        return _join(*match.groups())
    return _EAST_ASIAN_DATE.sub(lambda match: _join(match[1], match[2], match[3] or "1"), text)


def _join(*fields: str | None) -> str:
    return "-".join(filter(None, fields))


def are_compact_dates(cells: Sequence[str], column_name: str) -> bool:
    """Return whether every cell is a date that also parses as a number, such as 20251229.

    A few numbers can match by chance, so several distinct values are required.
    """
    if not cells or not all(map(read_date, cells)):
        return False
    texts = {cell.strip() for cell in cells}
    padded = (text + "0" if _LOST_ZERO.fullmatch(text) else text for text in texts)
    year_last = filter(None, map(_YEAR_LAST.fullmatch, padded))
    # Round numbers, such as 1.2000, are no evidence.
    if len({match.group(1, 2) for match in year_last if not match[3].endswith("00")}) >= 3:
        return True
    if all(map(_YEAR_DOT_MONTH.fullmatch, texts)):
        years, months = map(set, zip(*(text.split(".") for text in texts), strict=True))
        if re.search(r"(?i)month|monat|\bmes\b|mois|\bdat|fecha|period", column_name):
            return len(months) > 1
        is_other_quantity = re.search(r"(?i)week|woche|semana|[(\[]", column_name)
        return not is_other_quantity and len(months) >= (4 if len(years) > 1 else 10)
    lengths = set(map(len, texts))
    has_enough_values = len(lengths) == 1 and len(texts) >= (4 if lengths == {6} else 2)
    return has_enough_values and all(map(_COMPACT.fullmatch, texts))


def certain_date(text: str) -> np.datetime64 | None:
    """A date that someone typed, unless it can be read in no way or in two."""
    readings = set(read_date(text).values())
    return np.datetime64(readings.pop(), "ms") if len(readings) == 1 else None


def _month(text: str) -> int:
    years = [*_local_months.get(), _MONTHS.split()]
    found = (i for year in years for i, name in enumerate(year, 1) if name.lower().startswith(text))
    return next(found, 0) or int(text)


@contextmanager
def months_called(*names: Sequence[str]) -> Iterator[None]:
    """Within this, dates may use these lists of twelve names as well as the English ones."""
    token = _local_months.set(names)
    try:
        yield
    finally:
        _local_months.reset(token)


def read_dates(cells: Sequence[str], order: str | None) -> Dates:
    order = order if order in ("day_first", "month_first") else None
    if all(len(cell) >= 10 for cell in cells) and re.fullmatch(r"\d{4}-[-\d:T ]*", "".join(cells)):
        with suppress(ValueError):  # The slow road finds the cell at fault.
            return np.array(cells, "datetime64[ms]")
    readings = {cell: read_date(cell) for cell in dict.fromkeys(cells) if not is_missing(cell)}
    if all(re.fullmatch(r"\d{4}-\d\d", c) and int(c[2:4]) + 1 == int(c[5:]) for c in readings):
        raise CellError(0, "could be a month or a span of two years; write the first year alone")
    proven = Counter(next(iter(reading)) for reading in readings.values() if len(reading) == 1)
    if proven and not order:
        order = proven.most_common(1)[0][0]
    for cell, reading in readings.items():
        if not reading or (order and order not in reading):
            raise CellError(cells.index(cell), "is not a date like the rest; correct it")
        if not order and reading["day_first"] != reading["month_first"]:
            day_first, month_first = (f"{when.day} {when:%B}" for when in reading.values())
            advice = f"day_first for {day_first}, or month_first for {month_first}"
            raise CellError(cells.index(cell), f"can be read two ways; set data.dates to {advice}")
    dates = {cell: reading[order or "day_first"] for cell, reading in readings.items()}
    return np.array([dates.get(cell) for cell in cells], "datetime64[ms]")


def select_time_unit(span_seconds: float) -> str:
    """Return the largest unit of which `span_seconds` holds at least three."""
    return next(name for name, (size, least, _) in _UNITS.items() if span_seconds >= size * least)


def get_unit_seconds(unit: str) -> float:
    return _UNITS[unit][0]


@dataclass(frozen=True)
class Clock:
    """Counts a column of dates from a round origin, in a unit that gives a readable slope."""

    origin: np.datetime64
    unit: str

    @classmethod
    def suiting(cls, dates: Dates) -> Clock:
        span = np.ptp(dates.astype("datetime64[s]").astype(int))
        unit = select_time_unit(span)
        return cls(dates.min().astype(f"datetime64[{_UNITS[unit][2]}]"), unit)

    def count(self, dates: Dates) -> Floats:
        seconds = (dates - self.origin.astype("datetime64[ms]")) / np.timedelta64(1, "s")
        return np.asarray(seconds / _UNITS[self.unit][0], dtype=float)

    def date(self, count: float) -> np.datetime64:
        return self.origin + np.timedelta64(round(count * _UNITS[self.unit][0] * 1000), "ms")

    @property
    def since(self) -> str:
        text = str(self.origin).replace("T", " ")
        return text + ":00" if self.unit == "hour" else text
