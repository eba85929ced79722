"""Ridge and lasso on standardised features. The intercept is never penalised.

With n rows and weights w, both minimise `RSS / 2n` plus a penalty: `λ |w|² / 2` for ridge, and
`λ Σ|w|` for lasso.
"""

from typing import Literal

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Fit

Penalty = Literal["ridge", "lasso"]

DEPENDENT = 1e-11


def strengths(fit: Fit, penalty: Penalty, count: int) -> Floats:
    """From so weak that it changes little, to so strong that little is left."""
    sizes = np.linalg.svd(fit.root, compute_uv=False) ** 2
    sizes = sizes[sizes > DEPENDENT**2]
    if penalty == "ridge":
        return np.geomspace(max(0.03 * sizes[-1], 1e-12), 30 * sizes[0], count)
    top = float(np.abs(fit.root.T @ fit.root @ fit.standardized).max()) or 1.0
    return np.geomspace(top * np.clip(0.03 * sizes[-1], 1e-10, 4e-3), 1.15 * top, count)


def is_unique(fit: Fit) -> bool:
    """Whether there is just one fit with no penalty, to compare against."""
    return bool(np.linalg.matrix_rank(fit.root, DEPENDENT) == len(fit.center))


def path(fit: Fit, penalty: Penalty, lambdas: Floats) -> Floats:
    """One row of standardised coefficients for each λ."""
    if penalty == "ridge":
        _, sizes, directions = np.linalg.svd(fit.root)
        kept = sizes**2 / (sizes**2 + lambdas[:, None])
        return np.asarray((kept * (directions @ fit.standardized)) @ directions)
    rows = [np.zeros(len(fit.center))]
    for strength in lambdas[::-1]:
        rows.append(_lasso(fit.root, fit.root @ fit.standardized, strength, rows[-1].copy()))
    return np.array(rows[:0:-1])


def _lasso(root: Floats, target: Floats, strength: float, weights: Floats) -> Floats:
    """An active-set search: exact, where coordinate descent crawls on powers of one x."""
    signs = np.sign(weights)
    for _ in range(50 * len(weights)):
        active, goal = signs != 0, np.zeros(len(weights))
        q, r = np.linalg.qr(root[:, active])
        goal[active] = np.linalg.solve(
            r, q.T @ target - strength * np.linalg.solve(r.T, signs[active])
        )
        if len(crossing := np.flatnonzero(goal * signs < 0)):
            shares = weights[crossing] / (weights[crossing] - goal[crossing])
            weights = weights + shares.min() * (goal - weights)
            weights[crossing[shares.argmin()]] = signs[crossing[shares.argmin()]] = 0
            continue
        weights = goal
        pull = np.where(active, 0, root.T @ (target - root @ weights))
        strongest = int(np.abs(pull).argmax())
        if abs(pull[strongest]) <= strength * (1 + 1e-9):
            break
        signs[strongest] = np.sign(pull[strongest])
        newcomer = signs[strongest] * root[:, strongest]
        if np.linalg.norm(newcomer - q @ (q.T @ newcomer)) < DEPENDENT:
            # The others can stand in for it exactly, so it trades places with one of them.
            trade = np.zeros(len(weights))
            trade[active], trade[strongest] = -np.linalg.solve(r, q.T @ newcomer), signs[strongest]
            if not len(shrinking := np.flatnonzero(trade * signs < 0)):
                break
            shares = -weights[shrinking] / trade[shrinking]
            weights = weights + shares.min() * trade
            weights[shrinking[shares.argmin()]] = signs[shrinking[shares.argmin()]] = 0
    return weights
