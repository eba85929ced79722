"""Points between two data sets, adjusted so that the line between their fits is their own fit."""

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import least_squares


def between(first: Floats, second: Floats, share: float) -> tuple[Floats, Floats]:
    """Each set is a row of x and a row of residuals, and so is the result."""
    x, residuals = first + share * (second - first)
    if not (0 < share < 1 and residuals.any()):
        return x, residuals
    spread, scatter = (1 - share) * first.std(axis=1) + share * second.std(axis=1)
    residuals = residuals - least_squares(x, residuals)(x)
    return x.mean() + (x - x.mean()) * spread / x.std(), residuals * scatter / (
        residuals.std() or 1
    )
