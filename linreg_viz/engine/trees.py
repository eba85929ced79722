"""scikit-learn's trees, as plain functions from rows to predictions."""

from collections.abc import Callable

import numpy as np

from linreg_viz.arrays import Floats


def grow(
    x: Floats, y: Floats, depth: int, trees: int | None, seed: int
) -> Callable[[Floats], Floats]:
    """A forest of so many trees, or with None a single tree on all the rows."""
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.tree import DecisionTreeRegressor

    if trees is None:
        model = DecisionTreeRegressor(max_depth=depth, random_state=seed)
    else:
        model = RandomForestRegressor(
            trees, max_depth=depth, random_state=seed, n_jobs=-1 if len(y) > 5000 else 1
        )
    # Trees work in single precision with fixed tolerances, so odd units are brought near 1.
    origin, unit, y_unit = x.min(axis=0), _power_of_two(np.ptp(x, axis=0)), _power_of_two(np.ptp(y))
    y_origin = y.min() if abs(y.min()) > 1000 * y_unit else 0
    model.fit((x - origin) / unit, (y - y_origin) / y_unit)
    model.n_jobs = 1  # Threads would add up the trees in a different order each time.
    return lambda rows: np.asarray(y_origin + y_unit * model.predict((rows - origin) / unit))


def _power_of_two(size: Floats | np.float64) -> Floats:
    return np.asarray(2.0 ** np.frexp(size)[1])
