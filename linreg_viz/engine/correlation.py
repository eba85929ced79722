"""Two columns in standard units, and the same cloud at any other correlation."""

import numpy as np

from linreg_viz.arrays import Floats, Indices, Mask
from linreg_viz.engine.linear import least_squares
from linreg_viz.engine.partial import unexplained

#: The share of rows, at each end, that count as extreme.
EXTREME = 0.2


def standard_units(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / values.std(ddof=1))


class Cloud:
    def __init__(self, x: Floats, y: Floats, random: np.random.RandomState) -> None:
        self.x, self.y = standard_units(x), standard_units(y)
        fit = least_squares(self.x, self.y)
        self.is_exact = not fit.mse
        self.r = float(np.sign(fit.slope) if self.is_exact else np.clip(fit.slope, -1, 1))
        # Points on a line have no scatter of their own to widen.
        scatter = random.normal(size=len(x)) if self.is_exact else self.y
        self.scatter = standard_units(unexplained(scatter, self.x))

    def y_at(self, r: float, rows: Indices) -> Floats:
        """Still in standard units, with exactly this correlation with x."""
        return np.asarray(r * self.x[rows] + max(1 - r**2, 0) ** 0.5 * self.scatter[rows])

    def extremes(self, side: int) -> Mask:
        """The rows that are highest in x, or lowest if `side` is −1."""
        x = side * self.x
        return np.asarray((x >= np.quantile(x, 1 - EXTREME)) & (x > 0))

    def mean_of(self, rows: Mask) -> tuple[float, float]:
        return float(self.x[rows].mean()), float(self.y[rows].mean())
