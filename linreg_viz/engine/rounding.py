"""How many digits an equation needs, so that as printed it gives the drawn line."""

import math
from functools import cached_property

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.linear import Line

#: The data's height in pixels, on a full-HD slide.
PIXELS = 600
FIGURES = 3
#: Whole numbers are written in full below this, and as powers of ten from here on.
LARGE = 1e7
#: A feature this many times its own range from zero is counted from a round origin instead.
FAR = 1000


def magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


class Rounding:
    """An equation's terms are its height at `origin`, then its slopes."""

    def __init__(self, best: Line, x: Floats, y: Floats, figures: int = FIGURES) -> None:
        self.best, self.figures = best, figures
        low, high = x.min(axis=0), x.max(axis=0)
        self.origin = np.array([*map(_origin, low, high, strict=True)])
        margin = 0.08 * (high - low)
        self._ends = np.array([low - margin, high + margin]) - self.origin
        self._reach = np.append(1, np.abs(self._ends).max(axis=0))
        self._pixel = (float(np.ptp(y)) or abs(best.level) or 1) / PIXELS
        self._pixel *= 10.0 ** (FIGURES - figures)  # The author may want it finer or coarser.

    def terms(self, line: Line) -> Floats:
        return np.append(line(self.origin), line.coefficients)

    def printed(self, line: Line) -> tuple[Floats, Indices]:
        """The terms and their decimals: the best line's own, or else enough for any line."""
        terms, best = self.terms(line), self._best_as_printed
        if (shift := self._shift(best - terms)) <= self._pixel and self.agrees(line):
            return best, self.brief
        if shift > FAR * PIXELS * self._pixel:  # It is nowhere near the page.
            decimals = np.array([self.figures - 1 - magnitude(term) for term in terms])
            return terms, np.where(np.abs(terms) < LARGE, np.maximum(decimals, 0), decimals)
        return terms, np.where(
            np.abs(terms) < LARGE, np.maximum(self.brief, self._enough), self._enough
        )

    def agrees(self, line: Line) -> bool:
        """Whether it has the best line's equation, digit for digit."""
        own, best = self.terms(line), self.terms(self.best)
        # A term on the very edge of rounding may be approached from the other side for ever.
        is_same = np.abs(own - best) <= 1e-4 * self.leeway
        return bool((is_same | (_rounded(own, self.brief) == self._best_as_printed)).all())

    @cached_property
    def _best_as_printed(self) -> Floats:
        return _rounded(self.terms(self.best), self.brief)

    @cached_property
    def brief(self) -> Indices:
        """So many figures for each of the best line's terms, and more where a pixel needs them."""
        terms = self.terms(self.best)
        decimals = np.minimum(
            [self.figures - 1 - magnitude(t * 1.0001) for t in terms], self._enough + 2
        )
        decimals = np.where(_rounded(terms, decimals) == 0, self._enough - 1, decimals)
        decimals = np.where(np.abs(terms) < LARGE, np.maximum(decimals, 0), decimals)
        while self._shift(errors := _rounded(terms, decimals) - terms) > 0.98 * self._pixel:
            decimals[np.argmax(np.abs(errors) * self._reach)] += 1
        return np.asarray(decimals)

    @cached_property
    def leeway(self) -> Floats:
        """How far each term may lie from the best, for a run to have arrived."""
        share_of_pixel = self._pixel / self._reach / len(self._reach)
        return np.asarray(0.02 * np.minimum(10.0**-self.brief, share_of_pixel))

    @cached_property
    def _enough(self) -> Indices:
        units = 2 * self._pixel / len(self._reach) / self._reach
        return np.array([-magnitude(unit) for unit in units])

    def _shift(self, errors: Floats) -> float:
        """The most that these errors in the terms move the line, anywhere over the data."""
        shifts = errors[1:] * self._ends
        return float(max(errors[0] + shifts.max(0).sum(), -errors[0] - shifts.min(0).sum()))


def _origin(low: float, high: float) -> float:
    if not 0 < FAR * (high - low) < abs(low):
        return 0.0
    exponent = magnitude(high - low) + 1
    return round(math.floor(low / 10.0**exponent) * 10.0**exponent, -exponent)


def _rounded(terms: Floats, decimals: Indices) -> Floats:
    return np.array([round(t, d) for t, d in zip(terms.tolist(), decimals.tolist(), strict=True)])
