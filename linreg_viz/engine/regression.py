"""One fitted linear model, and every question that can be asked of it."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.checks import f_test
from linreg_viz.engine.diagnosis import Check, Diagnosis, diagnose
from linreg_viz.engine.linear import Dependent, Fit, least_squares

LEVEL = 0.05


class Estimate(NamedTuple):
    """Of a coefficient, or of any weighted sum of them."""

    estimate: float
    se: float
    freedom: int

    @property
    def t(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.divide(self.estimate, self.se))

    @property
    def p(self) -> float:
        return float(2 * special.stdtr(self.freedom, -abs(self.t)))

    @property
    def is_clear(self) -> bool:
        """Whether its sign is more than chance."""
        return self.p < LEVEL

    def interval(self, level: float) -> tuple[float, float]:
        margin = float(special.stdtrit(self.freedom, (1 + level) / 2)) * self.se
        return self.estimate - margin, self.estimate + margin


class Regression:
    """Of y on the columns of `x`, which hold no column for the intercept."""

    def __init__(
        self, x: Floats, y: Floats, weights: Floats | None = None, intercept: bool = True
    ) -> None:
        self.x, self.y, self.weights = x, y, np.ones(len(y)) if weights is None else weights
        self.is_weighted = bool(np.ptp(self.weights))
        self.fit = fit = least_squares(x, y, row_weights=weights, intercept=intercept)
        self.freedom = fit.freedom
        #: The weighted sum of squared residuals.
        self.squares = fit.mse * float(self.weights.sum())
        self._variance = fit.mse * fit.rows / fit.freedom

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.fit.level + (x - self.fit.center) @ self.fit.coefficients)

    def mean_at(self, x: Floats) -> Estimate:
        """The average y at one row of the design."""
        spread = self._distance(x - self.fit.center) + self.fit.has_intercept / self.fit.rows
        return Estimate(
            self._cleaned(self.predict(x)), (self._variance * spread) ** 0.5, self.freedom
        )

    def new_point_at(self, x: Floats, weight: float = 1) -> Estimate:
        mean = self.mean_at(x)
        return mean._replace(se=float(np.hypot(mean.se, self.rse / weight**0.5)))

    def difference(self, change: Floats) -> Estimate:
        """How much the prediction changes when a row of the design changes by so much."""
        estimate = self._cleaned(
            change @ self.fit.coefficients, np.abs(change / self.fit.spread).sum()
        )
        return Estimate(estimate, (self._variance * self._distance(change)) ** 0.5, self.freedom)

    def any_difference_p(self, changes: Floats) -> float:
        """The F test that none of these changes, one in each row, moves the prediction."""
        z = np.linalg.solve(self.fit.root.T, (changes / self.fit.spread).T)
        effects = np.array([self.difference(change).estimate for change in changes])
        squares = self.fit.rows * float(effects @ np.linalg.lstsq(z.T @ z, effects)[0])
        if not self._variance:
            return 0.0 if squares else 1.0
        return float(
            special.fdtrc(len(changes), self.freedom, squares / len(changes) / self._variance)
        )

    def _cleaned(self, value: Any, reach: float = 1) -> float:
        """In an exact fit, rounding noise would be infinitely many standard errors from zero."""
        is_noise = not self.fit.mse and abs(value) < 1e-11 * reach * np.abs(self.y).max()
        return 0.0 if is_noise else float(value)

    def _distance(self, change: Floats) -> float:
        z = np.linalg.solve(self.fit.root.T, change / self.fit.spread)
        return float(z @ z) / self.fit.rows

    @cached_property
    def terms(self) -> list[Estimate]:
        """The intercept, if there is one, and then each column's coefficient."""
        columns = np.eye(self.x.shape[1])
        intercept = [self.mean_at(np.zeros(len(columns)))] if self.fit.has_intercept else []
        return [*intercept, *map(self.difference, columns)]

    @property
    def rse(self) -> float:
        return float((self.squares / self.freedom) ** 0.5)

    @cached_property
    def is_centred(self) -> bool:
        """Whether it has an intercept, or columns that add up to one, as full dummies do."""
        if self.fit.has_intercept:
            return True
        return least_squares(self.x, np.ones(len(self.y)), intercept=False).mse == 0

    @cached_property
    def _total(self) -> float:
        center = np.average(self.y, weights=self.weights) if self.is_centred else 0
        return float(self.weights @ (self.y - center) ** 2)

    @property
    def r2(self) -> float:
        return max(1 - self.squares / self._total, 0) if self._total else float("nan")

    @property
    def adjusted_r2(self) -> float:
        return 1 - (1 - self.r2) * (len(self.y) - self.is_centred) / self.freedom

    @property
    def _slopes(self) -> int:
        return len(self.y) - self.freedom - self.is_centred

    @property
    def f(self) -> float:
        with np.errstate(all="ignore"):
            return float(np.divide(self._total - self.squares, self._slopes * self.rse**2))

    @property
    def f_p(self) -> float:
        return float(special.fdtrc(self._slopes, self.freedom, max(self.f, 0)))

    def gain_over(self, smaller: Regression) -> float:
        """The p-value of its further terms adding nothing to a model that it contains."""
        return f_test(smaller.squares, self.squares, smaller.freedom - self.freedom, self.freedom)

    @cached_property
    def misses_intercept(self) -> bool:
        """Whether it is forced through an origin that the data reject."""
        if self.is_centred or self.freedom < 2:
            return False
        return Regression(self.x, self.y, self.weights).terms[0].p < LEVEL / 2

    def diagnose(self, order: Indices | None = None) -> Diagnosis:
        """The checks need an intercept and equal weights, so the rows are first brought to that.

        The result's residuals are this model's own, times the root of their weights.
        """
        root = np.sqrt(self.weights / self.weights.mean())
        x = np.column_stack([self.x * root[:, None], *[root] * self.is_weighted])
        kept, fit = _independent(x, self.y * root)
        found = diagnose(fit, x[:, kept], self.y * root, LEVEL, order)
        feature = None if found.feature is None or self.is_weighted else kept[found.feature]
        fitted = self.predict(self.x) if self.fit.mse else self.y
        found = replace(found, feature=feature, fitted=fitted, residuals=(self.y - fitted) * root)
        if self.misses_intercept and found.fault != "influential":
            checks = found.checks | {"linearity": Check(passed=False)}
            return replace(found, fault="curve", feature=None, checks=checks)
        return found


def _independent(x: Floats, y: Floats) -> tuple[list[int], Fit]:
    """The columns that an intercept and the earlier ones leave room for, and the fit to those."""
    kept = list(range(x.shape[1]))
    while True:
        try:
            return kept, least_squares(x[:, kept], y)
        except Dependent as error:
            del kept[error.columns[-1]]
