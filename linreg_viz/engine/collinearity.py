"""How much features overlap, and what that does to their coefficients."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.checks import f_test
from linreg_viz.engine.linear import Fit, least_squares
from linreg_viz.engine.rounding import magnitude

EXACT = 1e-10
#: A drop is unsafe if it raises the error variance by this ratio, and by more than chance would,
#: or if R² falls this far, however few rows there are to prove it.
COSTLY, LEVEL, STEEP_FALL = 1.1, 0.05, 0.2


def inflation(fit: Fit, kept: Sequence[int]) -> Floats:
    """Each kept feature's VIF among the others: infinite if they determine it, NaN if not kept."""
    factors = np.full(len(fit.center), np.nan)
    for index in kept:
        left = _unexplained(fit, fit.root[:, index], [k for k in kept if k != index])
        factors[index] = 1 / left if left > EXACT**2 else np.inf
    return factors


def mse_with(fit: Fit, kept: Sequence[int]) -> float:
    """Of the best fit on these features alone."""
    lost = _unexplained(fit, fit.root @ fit.standardized, kept)
    return fit.mse + (lost if lost > EXACT**2 * fit.variance else 0)


def _unexplained(fit: Fit, target: Floats, kept: Sequence[int]) -> float:
    others = fit.root[:, kept]
    return float(np.sum((target - others @ np.linalg.lstsq(others, target, rcond=EXACT)[0]) ** 2))


def prune(fit: Fit, limit: float) -> list[int]:
    """The features left after dropping inflated ones: the least missed first, or else the later."""
    kept = list(range(len(fit.center)))
    while inflated := np.flatnonzero(inflation(fit, kept) > limit).tolist():
        costs = np.array([mse_with(fit, [k for k in kept if k != gone]) for gone in inflated])
        kept.remove(inflated[np.flatnonzero(costs <= costs.min() * (1 + 1e-9))[-1]])
    return kept


def is_safe(fit: Fit, kept: Sequence[int]) -> bool:
    """Whether the kept features predict about as well as all of them."""
    rank = int(np.linalg.matrix_rank(fit.root, EXACT))
    lost, freedom, after = rank - len(kept), fit.rows - rank - 1, mse_with(fit, kept)
    is_costly = after / (freedom + lost) > COSTLY * fit.mse / freedom
    is_real = f_test(after, fit.mse, lost, freedom) < LEVEL
    return not ((is_costly and is_real) or after - fit.mse > STEEP_FALL * fit.variance)


class Refits(NamedTuple):
    """A row for each resample: coefficients per standard deviation, and predictions."""

    weights: Floats
    predictions: Floats

    @property
    def coefficient_sd(self) -> Floats:
        return np.asarray((self.weights - self.weights[0]).std(axis=0, ddof=1))

    @property
    def prediction_sd(self) -> float:
        return float((self.predictions - self.predictions[0]).var(axis=0, ddof=1).mean() ** 0.5)


def bootstrap(
    fit: Fit,
    x: Floats,
    y: Floats,
    *,
    kept: list[int],
    at: Floats,
    count: int,
    random: np.random.RandomState,
) -> Refits:
    """Fits of the kept features to resampled rows, with zeros for the others."""
    _, sizes, directions = np.linalg.svd(fit.root[:, kept])
    # Exact twins allow endless equally good fits along this direction, so one is drawn at random.
    undecided = directions[sizes < EXACT].sum(axis=0) * fit.variance**0.5
    weights, predictions, x = np.zeros((count, len(fit.center))), [], x[:, kept]
    for resample in range(count):
        rows = np.sort(random.randint(len(y), size=len(y)))  # Read in order, 4 times as fast.
        again = least_squares(x[rows], y[rows], allow_dependent=True)
        weights[resample, kept] = again.coefficients * fit.spread[kept]
        weights[resample, kept] += random.normal(0, 1.5) * undecided
        predictions.append(again(at[:, kept]))
    decimals = 10 - magnitude(fit.variance**0.5)  # Or an exact fit would seem to wobble.
    return Refits(weights.round(decimals), np.round(predictions, decimals))
