"""How much single rows steer a fit."""

from typing import NamedTuple

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats, Mask
from linreg_viz.engine.linear import Dependent, Fit, least_squares
from linreg_viz.engine.patterns import Patterns

LARGE_COOKS_DISTANCE = 0.5
LONE_LEVERAGE = 0.8
#: Slopes have really changed if they move by this share of their size.
REAL_CHANGE = 0.25


class Influence(NamedTuple):
    leverage: Floats
    studentized: Floats
    cooks_distance: Floats


def influence(fit: Fit, x: Floats, y: Floats) -> Influence:
    """Of the rows that were fitted. A row that alone fixes a coefficient has no residual."""
    leverage = fit.leverage(x)
    slack = np.where(leverage < 1 - 1e-10, 1 - leverage, np.inf)
    variance = fit.mse * fit.rows / fit.freedom if fit.mse and fit.freedom else np.inf
    studentized = (y - fit(x)) / np.sqrt(variance * slack)
    return Influence(leverage, studentized, studentized**2 * leverage / slack / (x.shape[1] + 1))


def lone_rows(fit: Fit, x: Floats, y: Floats, found: Influence) -> Mask:
    """Rows so far out that they decide a slope: without one, it is very different or undefined."""
    lone = found.leverage > max(LONE_LEVERAGE, 2.5 * found.leverage.mean())
    for row in np.flatnonzero(lone):
        if others := _fit_without(np.arange(len(y)) == row, x, y):
            change = fit.root @ ((others.coefficients - fit.coefficients) * fit.spread)
            size = np.linalg.norm(fit.root @ fit.standardized)
            lone[row] = np.linalg.norm(change) > REAL_CHANGE * size + 1e-9 * fit.variance**0.5
    return lone


def stray_rows(fit: Fit, x: Floats, y: Floats, found: Influence, alpha: float) -> Mask:
    """Rows that the others cannot account for, and that together move the fit a long way."""
    nobody = np.zeros(len(y), bool)
    pulling = found.cooks_distance > LARGE_COOKS_DISTANCE
    worst = pulling & (found.cooks_distance == found.cooks_distance.max())
    for aside in (_far_off(x, found.leverage) | pulling, worst):
        if 0 < aside.sum() <= len(y) / 4 and (others := _fit_without(aside, x, y)):
            stray = nobody.copy()
            stray[aside] = len(y) * _surprise(others, x, y, aside, alpha) < alpha
            if stray.any() and _cooks_distance(fit, x, y, stray) > LARGE_COOKS_DISTANCE:
                return stray
    return nobody


def _far_off(x: Floats, leverage: Floats) -> Mask:
    """One slip in x hides a smaller one, so the search is repeated without those found."""
    far = np.zeros(len(x), bool)
    for _ in range(3):
        usual = leverage[~far].mean()
        more = ~far & (leverage > np.clip(0.25, 3 * usual, 10 * usual))
        if not more.any() or not (others := _fit_without(far | more, x, np.zeros(len(x)))):
            break
        far, leverage = far | more, others.leverage(x)
    return far


def _fit_without(rows: Mask, x: Floats, y: Floats) -> Fit | None:
    try:
        return least_squares(x[~rows], y[~rows])
    except Dependent:
        return None


def _cooks_distance(fit: Fit, x: Floats, y: Floats, rows: Mask) -> float:
    others = least_squares(x[~rows], y[~rows], allow_dependent=True)
    return (fit.mse_of(others) / fit.mse - 1) * fit.freedom / (len(fit.center) + 1)


def _surprise(others: Fit, x: Floats, y: Floats, aside: Mask, alpha: float) -> Floats:
    """The p-value of each row set aside, given any curve or fan that the others show."""
    errors = y - others(x)
    if not others.mse:
        return np.asarray(np.abs(errors[aside]) < 1e-9 * np.ptp(y), float)
    patterns = Patterns(others, x[~aside], y[~aside])
    is_curved = (patterns.curves < alpha).any()
    scale = patterns.scale(x)
    terms = (patterns.cubic_terms(x) if is_curved else patterns.line_terms(x)) / scale[:, None]
    inverse = np.linalg.pinv(terms[~aside])
    errors = errors / scale - terms @ (inverse @ (errors / scale)[~aside])
    freedom = len(errors[~aside]) - terms.shape[1]
    if freedom < 2:
        return np.ones(aside.sum())
    variance = errors[~aside] @ errors[~aside] / freedom + 1e-18 * others.variance
    leverage = np.sum((terms[aside] @ (inverse @ inverse.T)) * terms[aside], axis=1)
    t = np.abs(errors[aside]) / np.sqrt(variance * (1 + np.abs(leverage)))
    # A cubic says nothing of where the others' curve goes beyond them.
    return np.asarray(np.where(is_curved & (leverage > 1), 1, 2 * special.stdtr(freedom, -t)))
