"""How the squared-error and the absolute-error lines respond when some rows are moved."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.absolute import least_absolute
from linreg_viz.engine.linear import Fit, Line, least_squares
from linreg_viz.engine.metrics import score


class Response(NamedTuple):
    """`moved` is the line's typical distance from where it began, over the data's own x."""

    line: Line
    mse: float
    mae: float
    moved: float


class Drag:
    """`drop` and `slide` are shares of the full way: against the slope in y, and out in x."""

    def __init__(self, fit: Fit, x: Floats, y: Floats, count: int) -> None:
        self.fit, self.x, self.y = fit, x, y
        # Rows from the middle of x, but none that is an outlier already.
        is_far = np.abs(y - fit(x)) > 2 * fit.mse**0.5 + 1e-9 * np.ptp(y)
        self.rows = np.lexsort([np.abs(x - fit.center), is_far])[:count]
        self.robust = least_absolute(x, y, fit)
        self.respond = cache(self._respond)
        self.down = (1 if fit.slope < 0 else -1) * (np.ptp(y) or abs(fit.level) or 1)
        self.out = x.max() + 0.35 * np.ptp(x) - fit.center[0]

    def line(self, index: int, drop: float, slide: float) -> Line:
        return self.respond(drop, slide)[index].line

    def points(self, drop: float, slide: float) -> tuple[Floats, Floats]:
        return self.x[self.rows] + slide * self.out, self.y[self.rows] + drop * self.down

    def _respond(self, drop: float, slide: float) -> tuple[Response, Response]:
        """Of least squares, and then of least absolute error."""
        x, y = self.x.copy(), self.y.copy()
        x[self.rows], y[self.rows] = self.points(drop, slide)

        def response(line: Line, first: Line) -> Response:
            scores, center = score(y, line(x)), self.fit.center
            lift, tilt = line(center)[0] - first(center)[0], line.slope - first.slope
            moved = float(np.hypot(lift, tilt * self.fit.spread[0])) if drop or slide else 0
            return Response(line, scores.rmse**2, scores.mae, moved)

        robust = least_absolute(x, y, self.robust)
        return response(least_squares(x, y), self.fit), response(robust, self.robust)


class Glide:
    """A large drag's lines: exact where it rests, and in between bent as a few rows' lines are."""

    def __init__(self, whole: Drag, rows: Indices) -> None:
        x, y = whole.x[rows], whole.y[rows]
        count = max(len(whole.rows) * len(rows) // len(whole.x), 1)
        self._center = float(whole.fit.center[0])
        few = Drag(least_squares(x, y, allow_dependent=True), x, y, count)
        few.down, few.out = whole.down, whole.out
        self._whole, self._few = whole.respond, few.respond

    def line(self, index: int, drop: float, slide: float) -> Line:
        def pair(respond: Callable[[float, float], Sequence[Response]], *way: float) -> Floats:
            line = respond(*way)[index].line
            return np.array([line(self._center)[0], line.slope])

        rests = [(0, 0), (1, 0), (1, 1)]
        gaps = [pair(self._whole, *way) - pair(self._few, *way) for way in rests]
        level, slope = pair(self._few, drop, slide) + np.dot([1 - drop, drop - slide, slide], gaps)
        return Line.through(self._center, level, slope)
