"""Models that compete with the line, and how each responds to one feature."""

from collections.abc import Callable

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import least_squares

Model = Callable[[Floats], Floats]

MOST_AVERAGED = 100


def with_square(x: Floats, y: Floats, feature: int) -> Model:
    """Least squares, with one feature's square as a further column."""
    center = x[:, feature].mean()

    def widened(rows: Floats) -> Floats:
        return np.column_stack([rows, (rows[:, feature] - center) ** 2])

    fit = least_squares(widened(x), y, allow_dependent=True)
    return lambda rows: fit(widened(rows))


def partial_dependence(model: Model, x: Floats, feature: int, grid: Floats) -> Floats:
    """The mean prediction for these rows, with the feature set to each value in turn."""
    others = x[: MOST_AVERAGED if x.shape[1] > 1 else 1]
    rows = np.tile(others, (len(grid), 1))
    rows[:, feature] = np.repeat(grid, len(others))
    return np.asarray(model(rows).reshape(len(grid), -1).mean(axis=1))
