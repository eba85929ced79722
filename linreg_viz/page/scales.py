"""Axis limits and ticks, fixed for a whole animation."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.data.dataset import Variable, read_position
from linreg_viz.digits import SMALL, date, fixed, scientific, short, superscript
from linreg_viz.engine.rounding import LARGE, magnitude
from linreg_viz.tables.dates import Clock

Ticks = list[tuple[float, str]]

_CALENDAR = {
    "s": (1, 5, 15, 30), "m": (1, 5, 15, 30), "h": (1, 3, 6, 12), "D": (1, 2, 7, 14),
    "M": (1, 2, 3, 6), "Y": (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000),
}  # fmt: skip


_SECOND = np.timedelta64(1, "s")


def _last_place(value: float) -> int:
    """The power of ten of its last figure."""
    mantissa, exponent = f"{value:.11e}".split("e")
    return int(exponent) - len(mantissa.rstrip("0").partition(".")[2])


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False
    clock: Clock | None = None
    #: Ticks of the scene's own; none at all if empty.
    marks: tuple[tuple[float, str], ...] | None = None
    #: Whether the marks are two groups' names, which unlike numbers may be shortened.
    names_groups: bool = False
    #: The label to use if the author makes a log axis linear.
    linear_label: str | None = None
    #: The stretch that gets ticks, if not all of it.
    ticked: tuple[float, float] | None = None
    #: Whether the author has set its limits.
    has_fixed_limits: bool = False
    #: The least and the greatest of the values that it was made for.
    held: tuple[float, float] | None = field(default=None, compare=False)

    @classmethod
    def around(cls, label: str, *values: Any, pad: float = 0.06, **options: Any) -> Scale:
        """Wide enough for all the values that can be drawn, and never of zero width."""
        flat = np.concatenate([np.ravel(v) for v in values]).astype(float)
        flat = flat[np.isfinite(flat) & ((flat > 0) | (not options.get("log")))]
        low, high = (float(flat.min()), float(flat.max())) if len(flat) else (1.0, 1.0)
        options["held"] = low, high
        if options.get("log"):
            room = 10 ** (pad * (math.log10(high) - math.log10(low)) if high > 1.001 * low else 0.3)
            return cls(label, low / room, min(high * room, 1e308), **options)
        flat_line = high - low <= 1e-13 * abs(high)
        room = (0.2 * abs(high) or 1) if flat_line else pad * (high - low)
        return cls(label, low - room, high + room, **options)

    @classmethod
    def of(cls, variable: Variable, *more: Any, pad: float = 0.06) -> Scale:
        ends = [variable.values.min(), variable.values.max()]
        if variable.ticks:
            scale = cls.around(variable.label, 0, 1, *more, pad=max(pad, 0.3))
            return replace(scale, marks=tuple(enumerate(variable.ticks)), names_groups=True)
        scale = cls.around(variable.label, ends, *more, pad=pad, clock=variable.clock)
        assert scale.held
        # A model that dips below zero must not keep positive data off a log axis.
        return replace(scale, held=(ends[0], scale.held[1])) if scale.held[0] <= 0 else scale

    def with_margin(self, share: float) -> Scale:
        """Longer by this share at the high end, or at the low end if negative: room for labels."""
        low, high = self.limits
        extra = share * (high - low)
        low, high = self.value(np.array([low + min(extra, 0), high + max(extra, 0)])).tolist()
        return replace(self, low=low, high=high, ticked=(self.low, self.high))

    @property
    def limits(self) -> tuple[float, float]:
        """On the matplotlib axis, which is always linear."""
        return (math.log10(self.low), math.log10(self.high)) if self.log else (self.low, self.high)

    @property
    def ends(self) -> tuple[float, float]:
        """Of the axis itself, of which a margin for labels is no part."""
        return self.ticked or (self.low, self.high)

    @property
    def span(self) -> float:
        return self.high - self.low

    def widened(self, span: float) -> Scale:
        extra = (span - self.span) / 2
        return replace(self, low=self.low - extra, high=self.high + extra)

    def place(self, values: Any) -> Floats:
        """Values on the matplotlib axis. Those far out of view are pulled in to a safe size."""
        placed = np.log10(np.clip(values, 1e-320, 1e308)) if self.log else np.asarray(values, float)
        low, high = self.limits
        reach = 1e4 * abs(high - low)
        return np.asarray(np.minimum(np.maximum(placed, low - reach), high + reach))

    def read(self, text: str, *key: str | int) -> float:
        """A position as the author typed it."""
        return read_position(text, self.clock, *key)

    def value(self, placed: Any) -> Floats:
        values: Floats = 10 ** np.minimum(placed, 308) if self.log else placed
        return values

    def at_share(self, shares: Floats) -> Floats:
        low, high = self.limits
        return self.value(low + shares * (high - low))

    def share(self, values: Any) -> Floats:
        low, high = self.limits
        return (self.place(values) - low) / (high - low)

    def grid(self, points: int = 200) -> Floats:
        """Values that lie evenly along the axis, from end to end."""
        if self.log:
            return np.geomspace(self.low, self.high, points)
        return np.linspace(self.low, self.high, points)

    def with_ticks(self, values: list[float]) -> Scale:
        """Labelled as its own ticks would be."""
        if self.clock:
            dates = [self.clock.date(value + 1e-9) for value in values]
            unit: Any = next(
                (u for u in "YMDm" if all(abs(d - d.astype(f"M8[{u}]")) < _SECOND for d in dates)),
                "s",
            )
            texts = [date(np.datetime_as_string(each, unit)) for each in dates]
        elif self.log:
            texts = [short(value, 12) for value in values]
        else:
            exponent = min((_last_place(value) for value in values if value), default=0)
            texts = [self._text(value, exponent) for value in values]
        return replace(self, marks=tuple(zip(values, texts, strict=True)), names_groups=False)

    def ticks(self, length: float, room_for: Callable[[str], float]) -> Ticks:
        """The finest ticks whose labels each get the room that they ask for."""
        if self.marks is not None:
            return list(self.marks)
        finer: Ticks = []
        for ticks in (
            self._calendar() if self.clock else self._decades() if self.log else self._steps()
        ):
            low, high = self.ends
            ticks = [
                (v, text) for v, text in ticks if max(low, self.low) <= v <= min(high, self.high)
            ]
            if len(ticks) < 2 <= len(finer):
                ends = [finer[0], finer[-1]]
                return ends if self._fit(ends, length + 12, room_for) else ticks or ends[:1]
            if len(ticks) >= 2 and self._fit(ticks, length, room_for):
                return ticks
            finer = ticks
        return finer

    def _fit(self, ticks: Ticks, length: float, room_for: Callable[[str], float]) -> bool:
        gap = min(b - a for a, b in pairwise(self.share([value for value, _ in ticks]) * length))
        return bool(gap >= room_for(max((text for _, text in ticks), key=len)))

    def _steps(self) -> Iterator[Ticks]:
        first = magnitude(self.span / 12)
        for exponent in range(max(first, 0) if self.whole else first, max(first, 0) + 3):
            for digit in (1, 2, 5):
                step = digit * 10.0**exponent
                indices = range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)
                if len(indices) <= 14:
                    values = [min(max(i * step, self.low), self.high) for i in indices]
                    yield [(value, self._text(value, exponent)) for value in values]

    def _text(self, value: float, exponent: int) -> str:
        if abs(value) < 10.0**exponent / 2:
            return "0"
        if not SMALL <= max(abs(self.low), abs(self.high)) < LARGE:
            return scientific(value, max(0, magnitude(value * 1.001) - exponent))
        is_year = self.low >= 1000 and self.high < 2300
        return fixed(value, max(0, -exponent), grouped=not is_year)

    def _decades(self) -> Iterator[Ticks]:
        low, high = self.limits
        if high - low < 0.75:
            yield from self._steps()
            return
        powers = range(math.floor(low), math.floor(high) + 1)
        in_full = self.low > SMALL / 2 and self.high < LARGE / 5
        if in_full or high - low < 2.5:
            for digits in ((1, 2, 5), (1, 3), (1,)):
                values = [digit * 10.0**power for power in powers for digit in digits]
                yield [(v, short(v) if in_full else scientific(v, 0)) for v in values]
        for every in (1, 2, 3, 5, 10, 20, 50, 100, 200):
            kept = [power for power in powers if not power % every]
            yield [(10.0**p, short(10.0**p) if in_full else f"10{superscript(p)}") for p in kept]

    def _calendar(self) -> Iterator[Ticks]:
        assert self.clock
        start, end = self.clock.date(self.low), self.clock.date(self.high)
        for unit, steps in _CALENDAR.items():
            first, last = (int(d.astype(f"datetime64[{unit}]").astype(int)) for d in (start, end))
            for step in (step for step in steps if (last - first) / step <= 16):
                shift = 1970 * (unit == "Y")
                start_index = first - (first + shift) % step
                dates = np.arange(start_index, last + 1, step).astype(f"datetime64[{unit}]")
                texts = np.datetime_as_string(dates, "m" if unit == "h" else None).tolist()
                if unit in "hms":
                    one_day = end - start < np.timedelta64(1, "D")
                    texts = [text[11:] if one_day else text[5:].replace("T", " ") for text in texts]
                else:
                    texts = [*map(date, texts)]
                counts = self.clock.count(dates.astype("datetime64[ms]"))
                yield list(zip(counts.tolist(), texts, strict=True))
