"""Fits along one setting, a degree or a penalty, each scored on rows that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine import penalized
from linreg_viz.engine.linear import Fit, Line, nested_errors
from linreg_viz.engine.metrics import mse
from linreg_viz.engine.polynomial import Basis
from linreg_viz.engine.selection import Errors, negligible
from linreg_viz.engine.validation import pooled_score, take_turns


class DegreeFits(NamedTuple):
    basis: Basis
    weights: Floats
    errors: Errors

    def curves(self, x: Floats) -> Floats:
        """A row of y for every degree."""
        return np.asarray(self.weights @ self.basis(x).T)


def sweep_degrees(
    x: Floats, y: Floats, degrees: Sequence[int], *, train: Indices, folds: Sequence[Indices]
) -> DegreeFits:
    """Fitted to the `train` rows, and validated by `folds`, or else by leaving one out."""
    basis = Basis.over(x, degrees[-1])
    sample = basis.summarise(x[train], y[train])
    weights = np.array([sample.fit(degree) for degree in degrees])
    if folds:
        turns = take_turns(basis, x, y, folds)
        validation = np.array([pooled_score(turns, degree) for degree in degrees])
    else:
        validation = np.array([np.mean(e**2) for _, e in nested_errors(basis(x), y)])[[*degrees]]
    own = np.array([*map(sample.mse, weights)])
    return DegreeFits(
        basis, weights, Errors(np.array(degrees, float), own, validation, negligible(y))
    )


class PenaltyFits(NamedTuple):
    #: Standardised, with a row for every λ.
    weights: Floats
    lines: list[Line]
    errors: Errors
    #: The validation error with no penalty; NaN if there is then no single fit.
    unpenalized: float


def sweep_penalty(
    free: Fit, penalty: penalized.Penalty, x: Floats, y: Floats, steps: int
) -> PenaltyFits:
    """From the fit with no penalty, validated on the rows `x` and `y`."""
    strengths = penalized.strengths(free, penalty, steps)
    weights = penalized.path(free, penalty, strengths)
    lines = [Line(free.center, free.level, each / free.spread) for each in weights]
    own = np.array([free.mse_of(line) for line in lines])
    validation = np.array([mse(y, line(x)) for line in lines])
    unpenalized = mse(y, free(x)) if penalized.is_unique(free) else np.nan
    return PenaltyFits(
        weights, lines, Errors(strengths, own, validation, negligible(y)), unpenalized
    )


def pair_contours(free: Fit, weights: Floats) -> tuple[Floats, Floats]:
    """The loss over the first two weights, with the others held at each row of `weights`.

    Gives the centre for each row, and the shape that all the ellipses share.
    """
    pair, others = free.root[:, :2], weights * (np.arange(weights.shape[1]) >= 2)
    centers = np.linalg.lstsq(pair, free.root @ (free.standardized - others).T)[0].T
    return np.asarray(centers, float), np.linalg.inv(np.linalg.qr(pair, mode="r")).astype(float)
