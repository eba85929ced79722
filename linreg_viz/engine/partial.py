"""What is left of a column once others have explained what they can."""

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Line, least_squares


def unexplained(values: Floats, others: Floats) -> Floats:
    """The residuals, about the column's own mean so that its axis still reads."""
    if not others.size:
        return values
    return np.asarray(values - least_squares(others, values)(others) + values.mean())


def rows_behind(x: Floats, term: int) -> float:
    """How many rows a coefficient in effect rests on. For a rare group, it is about its own."""
    pull = unexplained(x[:, term], np.delete(x, term, axis=1))
    shares = (pull - pull.mean()) ** 2
    return float(1 / np.sum((shares / shares.sum()) ** 2))


def dummies(codes: Floats) -> Floats:
    """A column for each group but the first."""
    return np.asarray(codes[:, None] == np.unique(codes)[1:], float)


class Removal:
    """The line through x and y, as shares of what others explain are taken out of each."""

    def __init__(self, raw: Floats, taken: Floats) -> None:
        self._means, self._moments = raw.mean(axis=1), np.cov([*raw, *taken])

    def line(self, from_x: float, from_y: float) -> Line:
        x, y = np.array([1, 0, -from_x, 0]), np.array([0, 1, 0, -from_y])
        slope = x @ self._moments @ y / (x @ self._moments @ x)
        return Line.through(self._means[0], self._means[1], float(slope))
