"""What the order of a table's rows can be taken to mean."""

import numpy as np

from linreg_viz.arrays import Floats


def steps_evenly(values: Floats) -> bool:
    """As years, months and trial numbers do: never twice the same, and with few gaps."""
    gaps = np.diff(np.sort(values))
    return bool(gaps.min() > 0 and np.mean(gaps < 1.15 * gaps.min()) > 0.7)


def is_monotone(values: Floats) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def is_sorted_by_y(x: Floats, y: Floats) -> bool:
    """As a league table is, wholly or within equal x. Its neighbours agree for that reason."""
    if is_monotone(y) and not any(map(is_monotone, x.T)):
        return True
    among_ties = np.diff(y)[(np.diff(x, axis=0) == 0).all(axis=1)]
    one_way = (among_ties >= 0).all() or (among_ties <= 0).all()
    return bool(np.count_nonzero(among_ties) >= 8 and one_way)
