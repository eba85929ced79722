"""Patterns in a linear fit's errors, each tested so that the others do not pass for it."""

from functools import cached_property

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats
from linreg_viz.engine import checks
from linreg_viz.engine.checks import left_by, span
from linreg_viz.engine.linear import Fit, least_squares
from linreg_viz.engine.series import is_monotone, is_sorted_by_y

#: A pattern with a p-value below this is allowed for in the other tests, proven or not.
SUSPECTED = 0.1
FEWEST_FOR_SPREAD, FEWEST_FOR_WEIGHTS = 11, 25
MOST_BENT = 6
#: Enough to find any pattern that could be seen; of more rows, evenly spaced ones are tested.
MOST_ROWS = 50_000


class Patterns:
    """The rows are in time order. Errors are followed along each feature, then the prediction."""

    def __init__(self, fit: Fit, x: Floats, y: Floats) -> None:
        self._all = x, y
        stride = -(-len(y) // MOST_ROWS)
        x, y = x[::stride], y[::stride]
        self.fit, self.x, self.y = fit, x, y
        self.residuals = y - fit(x)
        self.along = self.variables(x)
        self._line = self.line_terms(x)
        basis = span(self._line)
        self._plain_curves = np.array(
            [checks.added_terms(basis, _bends(v), self.residuals) for v in self.along.T]
        )
        room = np.clip((len(y) - basis.shape[1]) // 10, 1, MOST_BENT)
        self._bent = np.argsort(self._plain_curves, kind="stable")[:room]

    def variables(self, x: Floats) -> Floats:
        """In standard units. With one feature, the prediction would only repeat it."""
        z = (x - self.fit.center) / self.fit.spread
        size = np.linalg.norm(self.fit.root @ self.fit.standardized)
        return np.c_[z, z @ self.fit.standardized / size] if z.shape[1] > 1 and size else z

    def line_terms(self, x: Floats) -> Floats:
        return np.column_stack([np.ones(len(x)), (x - self.fit.center) / self.fit.spread])

    def cubic_terms(self, x: Floats) -> Floats:
        """The line's terms, with squares and cubes of the variables that bend most."""
        return np.column_stack([self.line_terms(x), *map(_bends, self.variables(x).T[self._bent])])

    @cached_property
    def _errors(self) -> Floats:
        """What is left once any curve is taken out, studentised."""
        basis = span(self.cubic_terms(self.x))
        slack = np.maximum(1 - np.sum(basis**2, axis=1), 1e-6)
        errors = left_by(basis, self.residuals) / np.sqrt(slack * self.fit.mse)
        return np.asarray(errors.round(9))  # Rounding noise has patterns of its own.

    @cached_property
    def spread(self) -> Floats:
        """For each variable, the p-value of an even spread along it."""
        if not self._errors.any() or len(self.y) < FEWEST_FOR_SPREAD:
            return np.full(self.along.shape[1], checks.NOT_TESTED)
        return _shared([checks.even_spread(variable, self._errors) for variable in self.along.T])

    @property
    def is_uneven(self) -> bool:
        return len(self.y) >= FEWEST_FOR_WEIGHTS and bool((self.spread < SUSPECTED).any())

    def scale(self, x: Floats) -> Floats:
        """How large errors are at these rows, relative to the typical one."""
        if not self.is_uneven:
            return np.ones(len(x))
        index = int(np.nanargmin(self.spread))
        own, middle = self.along[:, index], np.median(self.along[:, index])
        sizes, scale = np.abs(self._errors) / np.abs(self._errors).mean(), np.ones(len(own))

        def two_slopes(variable: Floats) -> Floats:
            return np.column_stack([np.ones(len(variable)), variable, np.abs(variable - middle)])

        for _ in range(3):
            weights = np.linalg.lstsq(two_slopes(own) / scale[:, None], sizes / scale)[0]
            scale = np.maximum(two_slopes(own) @ weights, 0.25)
        return np.asarray(np.maximum(two_slopes(self.variables(x)[:, index]) @ weights, 0.25))

    @cached_property
    def _weights(self) -> Floats:
        return 1 / self.scale(self.x)[:, None]

    @cached_property
    def _serial(self) -> tuple[float, float]:
        if is_sorted_by_y(self.x, self.y) or not self._errors.any():
            return 0.0, checks.NOT_TESTED
        basis = span(self.cubic_terms(self.x) * self._weights)
        errors = left_by(basis, self.residuals * self._weights[:, 0])
        return checks.serial_correlation(basis, errors)

    @property
    def independence(self) -> float:
        """The p-value of no link between each error and the next, once any curve is taken out."""
        x, y = self._all
        if len(y) > MOST_ROWS:  # Thinned rows are no longer neighbours, so take one stretch.
            middle = slice((len(y) - MOST_ROWS) // 2, (len(y) + MOST_ROWS) // 2)
            return Patterns(self.fit, x[middle], y[middle]).independence
        return float(2 * special.ndtr(-abs(self._serial[1])))

    @cached_property
    def curves(self) -> Floats:
        """For each variable, the p-value of no bend along it."""
        memory, z = self._serial
        drifts = z > -special.ndtri(SUSPECTED / 2)
        if not (self.is_uneven or drifts):
            smooth = self._plain_curves
        else:
            # Drifting errors wander like a curve, but their differences do not. Taking out a
            # cubic hides some of their memory, so it is put back generously.
            memory = min(1.0, memory + 12 / len(self.y) * (1 + memory)) if drifts else 0

            def evened(terms: Floats) -> Floats:
                return _differenced(terms, memory) * self._weights

            basis, errors = span(evened(self._line)), evened(self.residuals[:, None])[:, 0]
            smooth = np.array(
                [
                    checks.added_terms(basis, evened(_bends(v)), errors, robust=self.is_uneven)
                    for v in self.along.T
                ]
            )
        if drifts or self.x.shape[1] > 1:
            return _shared(smooth)
        return _shared(np.fmin(smooth / 0.9, self._ripples() / 0.1))

    @property
    def bend_share(self) -> float:
        """The share of the squared errors that a curve would take out."""
        left = left_by(span(self.cubic_terms(self.x)), self.residuals)
        return float(1 - left @ left / (self.residuals @ self.residuals))

    def _ripples(self) -> float:
        """Rows that are independent, yet agree with their neighbours in x, follow a fine curve."""
        if is_monotone(self.x[:, 0]) or len(np.unique(self.x)) < FEWEST_FOR_WEIGHTS:
            return checks.NOT_TESTED
        order = checks.shuffled_sort(self.x[:, 0])
        basis = span((self._line * self._weights)[order])
        errors = left_by(basis, (self.residuals * self._weights[:, 0])[order])
        return float(special.ndtr(-checks.serial_correlation(basis, errors)[1]))


def most_curved(x: Floats, y: Floats) -> int:
    """The feature along which a linear fit's errors bend most."""
    fit = least_squares(x, y)
    return int(np.argsort(Patterns(fit, x, y).curves[: x.shape[1]])[0]) if fit.mse else 0


def _bends(variable: Floats) -> Floats:
    return np.column_stack([variable**2, variable**2 * variable])


def _shared(p_values: Floats | list[float]) -> Floats:
    """Each variable is a chance of a false alarm, so p-values are scaled up (Bonferroni)."""
    return np.asarray(np.minimum(np.multiply(p_values, np.isfinite(p_values).sum()), 1))


def _differenced(terms: Floats, memory: float) -> Floats:
    """Prais–Winsten: each row less what it remembers of the one before."""
    return np.vstack([terms[:1] * (1 - memory**2) ** 0.5, terms[1:] - memory * terms[:-1]])
