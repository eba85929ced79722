"""What columns of pure noise do to R², adjusted R² and held-out R²."""

from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.linear import Fit, nested_errors
from linreg_viz.engine.metrics import adjusted_r2


class Joining(NamedTuple):
    """Each has a row for no noise columns, for one, for two, and so on."""

    r2: Floats
    adjusted_r2: Floats
    held_out_r2: Floats
    #: Of the kept rows, when each is fitted and when it is left out.
    fitted: Floats
    held_out: Floats


def join_noise(fit: Fit, x: Floats, y: Floats, noise: Floats, kept: Indices) -> Joining:
    design = np.column_stack([np.ones(len(y)), (x - fit.center) / fit.spread, noise])
    steps = []
    for features, errors in enumerate(nested_errors(design, y - fit.level)):
        if features >= x.shape[1]:
            r2, held_out = (1 - np.mean(each**2) / fit.variance for each in errors)
            predictions = (y[kept] - each[kept] for each in errors)
            steps.append((r2, adjusted_r2(r2, len(y), features), held_out, *predictions))
    return Joining(*map(np.array, zip(*steps, strict=True)))
