"""How good predictions are. A score that does not exist is NaN."""

from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats


class Scores(NamedTuple):
    mae: float
    rmse: float
    r2: float


def mse(actual: Floats, predicted: Floats) -> float:
    return float(np.mean((actual - predicted) ** 2))


def score(actual: Floats, predicted: Floats) -> Scores:
    error = mse(actual, predicted)
    r2 = 1 - error / float(np.var(actual)) if np.ptp(actual) else float("nan")
    return Scores(float(np.mean(np.abs(actual - predicted))), error**0.5, r2)


def adjusted_r2(r2: float, rows: int, features: int) -> float:
    freedom = rows - features - 1
    return 1 - (1 - r2) * (rows - 1) / freedom if freedom > 0 else float("nan")
