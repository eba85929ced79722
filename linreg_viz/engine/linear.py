"""Least squares by QR on standardised features, never by the normal equations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats, Indices

ROUNDING, VITAL_LEVERAGE, LONELY_LEVERAGE = 1e-14, 0.005, 0.02


class Dependent(ValueError):
    """These feature columns are constant (one) or exactly collinear (several)."""

    def __init__(self, columns: list[int]) -> None:
        self.columns = columns


@dataclass(frozen=True)
class Line:
    """A linear model, anchored at `center` so that a far-off origin costs no precision."""

    center: Floats
    level: float
    coefficients: Floats

    @classmethod
    def through(cls, x: float, y: float, slope: float) -> Line:
        return cls(np.array([x]), y, np.array([slope]))

    @property
    def intercept(self) -> float:
        return float(self.level - self.center @ self.coefficients)

    @property
    def slope(self) -> float:
        return float(self.coefficients[0])

    def __call__(self, x: Any) -> Floats:
        rows = np.asarray(x, dtype=float).reshape(-1, len(self.center))
        return np.asarray(self.level + (rows - self.center).dot(self.coefficients))


@dataclass(frozen=True)
class Fit(Line):
    """The least-squares line. `root.T @ root` is the features' correlation matrix.

    Without an intercept the `center` is the origin, and all spreads are measured from there.
    """

    spread: Floats
    root: Floats
    rows: int
    mse: float
    variance: float
    has_intercept: bool = True

    @property
    def standardized(self) -> Floats:
        """The change in y for one standard deviation of each feature."""
        return self.coefficients * self.spread

    @property
    def r2(self) -> float:
        return max(0.0, 1 - self.mse / self.variance) if self.variance else float("nan")

    @property
    def freedom(self) -> int:
        return self.rows - len(self.center) - self.has_intercept

    @property
    def is_flat(self) -> bool:
        """Whether it explains very little, and no more than chance easily could."""
        return not self.r2 > 0.05 and not self.r2 * self.freedom > 4 * len(self.center)

    def mse_of(self, line: Line) -> float:
        """Any line's loss on the same rows, at a cost that does not depend on their number."""
        tilt = self.root @ ((line.coefficients - self.coefficients) * self.spread)
        mse = float(self.mse + (line(self.center)[0] - self.level) ** 2 + tilt @ tilt)
        is_rounding_noise = not self.mse and mse < ROUNDING**2 * (self.variance + self.level**2)
        return 0.0 if is_rounding_noise else mse

    def leverage(self, x: Any) -> Floats:
        z = (np.reshape(x, (-1, len(self.center))) - self.center) / self.spread
        distance = np.sum(np.linalg.solve(self.root.T, z.T) ** 2, axis=0)
        return np.asarray((self.has_intercept + distance) / self.rows)

    def vital_rows(self, x: Floats) -> Indices:
        """Of large data: those without which a part may have no fit, such as a rare group's."""
        return np.flatnonzero(self.leverage(x) > VITAL_LEVERAGE)

    def lonely_rows(self, x: Floats, most: int) -> Indices:
        """The few far out in x that the line rests on, the farthest first."""
        leverage = self.leverage(x)
        lonely = np.flatnonzero(leverage > LONELY_LEVERAGE)
        return np.asarray(lonely[np.argsort(-leverage[lonely], kind="stable")[:most]])


def least_squares(
    x: Floats,
    y: Floats,
    allow_dependent: bool = False,
    *,
    row_weights: Floats | None = None,
    intercept: bool = True,
) -> Fit:
    """With `allow_dependent`, the best fit that has the smallest standardised coefficients.

    With `row_weights`, every mean is a weighted one, the MSE too.
    """
    x = x.reshape(len(y), -1)
    rows, features = x.shape
    table = np.empty((rows, features + 1), order="F")
    table[:, :-1], table[:, -1] = x, y
    size, constant = np.abs(table).max(axis=0), np.ptp(table, axis=0) == 0
    center = np.where(constant, table[0], np.average(table, axis=0, weights=row_weights))
    if not intercept:
        center, constant = np.zeros(features + 1), size == 0
    table -= center
    if row_weights is not None:
        table *= np.sqrt(row_weights / row_weights.mean())[:, None]
    spread = np.sqrt(np.mean(table**2, axis=0))
    if constant[:-1].any() and not allow_dependent:
        raise Dependent([int(np.argmax(constant))])
    scale = np.where(constant, 1, spread)
    table /= scale * np.sqrt(rows)
    factor = triangle(table)
    root, projection = factor[:-1, :-1], factor[:-1, -1]

    # Centring leaves rounding noise in proportion to how far the values lie from zero.
    noise = ROUNDING * np.where(constant, 1, size / scale)
    if allow_dependent:
        weights = np.linalg.lstsq(root, projection, rcond=10 * noise[:-1].max())[0]
    else:
        _require_independent(root, 10 * noise[:-1])
        weights = np.linalg.solve(root, projection)
    unexplained = factor[-1, -1] ** 2 + np.sum((root @ weights - projection) ** 2)
    exact = unexplained <= (noise[-1] + noise[:-1] @ np.abs(weights)) ** 2
    variance = float(spread[-1] ** 2)
    return Fit(
        center[:-1], float(center[-1]), weights * scale[-1] / scale[:-1], scale[:-1], root, rows,
        0.0 if exact else float(unexplained * variance), variance, intercept,
    )  # fmt: skip


def nested_errors(design: Floats, y: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Residuals and leave-one-out errors of the fits to the first 1, 2, … columns.

    The hat matrix gives the second without refitting. It is infinite for a row that no other
    row can stand in for.
    """
    residuals, slack = y, np.ones(len(y))
    for direction in np.linalg.qr(design)[0].T:
        residuals, slack = residuals - direction * (direction @ residuals), slack - direction**2
        yield residuals, np.divide(residuals, slack, np.full(len(y), np.inf), where=slack > 1e-13)


def triangle(table: Floats) -> Floats:
    """The square R of a QR: it stands in for any number of rows in a least-squares problem."""
    factor = np.linalg.qr(table, mode="r")
    return np.vstack([factor, np.zeros((table.shape[1] - len(factor), table.shape[1]))])


def _require_independent(root: Floats, noise: Floats) -> None:
    is_spent = np.abs(np.diag(root)) < np.maximum.accumulate(noise)
    if is_spent.any():
        last = int(is_spent.argmax())
        recipe = np.linalg.solve(root[:last, :last], root[:last, last])
        raise Dependent([*np.flatnonzero(np.abs(recipe) > 1e-6).tolist(), last])
