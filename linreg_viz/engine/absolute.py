"""The exact least-absolute-error line."""

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Line


def least_absolute(x: Floats, y: Floats, near: Line) -> Line:
    """The best line passes through two points, so turn about one after another while it helps."""
    line = _best_through(int(np.argmin(np.abs(y - near(x)))), x, y)
    error = np.abs(y - line(x)).sum()
    while (
        pivot := _best_pivot(x, y - line(x), 1e-11 * (np.ptp(y) + 1e-4 * np.abs(y).max()))
    ) is not None:
        turned = _best_through(pivot, x, y)
        if not (new_error := np.abs(y - turned(x)).sum()) < error:
            break
        line, error = turned, new_error
    return line


def _best_through(pivot: int, x: Floats, y: Floats) -> Line:
    """Its slope is the median of the slopes to the other points, weighted by their distance."""
    others = x != x[pivot]
    runs = x[others] - x[pivot]
    slopes = (y[others] - y[pivot]) / runs
    order = np.argsort(slopes)
    weight = np.cumsum(np.abs(runs[order]))
    return Line.through(x[pivot], y[pivot], slopes[order[weight.searchsorted(weight[-1] / 2)]])


def _best_pivot(x: Floats, residuals: Floats, rounding: float) -> int | None:
    """The point on the line about which turning cuts the error fastest, if any does."""
    x, is_on = x - x.mean(), np.abs(residuals) <= rounding
    on = np.flatnonzero(is_on)[np.argsort(x[is_on])]
    signs = np.where(is_on, 0, np.sign(residuals))
    pull = np.abs(signs @ x - signs.sum() * x[on])
    resistance = (
        x[on] * (2 * np.arange(1, len(on) + 1) - len(on)) - 2 * np.cumsum(x[on]) + x[on].sum()
    )
    gain = pull - resistance
    return int(on[gain.argmax()]) if gain.max() > 1e-9 * np.ptp(x) else None
