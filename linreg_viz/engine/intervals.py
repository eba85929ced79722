"""Confidence and prediction intervals around a least-squares fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Fit


def bands(fits: Sequence[Fit], x: Any, level: float) -> Floats:
    """For each fit: its height, the confidence margin and the prediction margin at each x."""
    return np.array([[fit(x), *margins(fit, x, level)] for fit in fits])


def margins(fit: Fit, x: Any, level: float) -> Floats:
    """Half-widths at x: first for the mean of y, then for a single new y."""
    unit = special.stdtrit(fit.freedom, (1 + level) / 2) * np.sqrt(fit.mse * fit.rows / fit.freedom)
    return np.asarray(unit * np.sqrt(fit.leverage(x) + np.array([[0], [1]])))
