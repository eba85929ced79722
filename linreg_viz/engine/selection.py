"""Choosing among models by their errors on rows that they have not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats

CLOSE_ENOUGH = 1.05
#: The chance of crowning any model when none is better.
FALSE_WIN = 0.05
#: A simpler model ties only if its MSE is within this ratio, however few rows there are to show it.
TIE = 1.25


def negligible(y: Floats) -> float:
    """A mean squared error below this is rounding noise."""
    return 1e-20 * float(np.mean(y**2)) + 1e-300


@dataclass(frozen=True)
class Errors:
    """Training and validation MSE at each value of one setting."""

    values: Floats
    train: Floats
    validation: Floats
    #: An error below this is as good as none.
    floor: float

    @property
    def best(self) -> int:
        return int(np.argmin(np.maximum(self.validation, self.floor)))

    def standing(self, step: int) -> Literal["near", "before", "after"]:
        if self.validation[step] <= CLOSE_ENOUGH * max(self.validation[self.best], self.floor):
            return "near"
        return "before" if step < self.best else "after"


class Contest(NamedTuple):
    """`lowest` has the lowest error, and `simplest` is the simplest that ties with it."""

    verdict: Literal["winner", "tie", "open", "useless"]
    lowest: int
    simplest: int

    @property
    def has_winner(self) -> bool:
        return self.verdict in ("winner", "tie")


def contest(actual: Floats, predictions: Sequence[Floats], mean: float) -> Contest:
    """The models are listed simplest first. A winner must also beat guessing the `mean`."""
    squares = np.maximum((actual - np.array(predictions)) ** 2, negligible(actual))
    errors, level = squares.mean(axis=1), FALSE_WIN / len(squares)
    lowest = int(errors.argmin())
    left = [i for i, own in enumerate(squares) if not _beats(squares[lowest], own, level)]
    simplest = next(i for i in left if errors[i] <= TIE * errors[lowest])
    beats_mean = any(_beats(own, (actual - mean) ** 2, level) for own in squares)
    # On few rows, even a high R² may not be significant. That leaves the contest open.
    if not beats_mean and TIE * errors[lowest] >= np.var(actual):
        return Contest("useless", lowest, simplest)
    is_clear = (
        len(left) < len(squares)
        and all(_beats(squares[simplest], simpler, level) for simpler in squares[:simplest])
        and _beats(squares[simplest], (actual - mean) ** 2, level)
    )
    verdict: Literal["winner", "tie"] = "winner" if len(left) == 1 else "tie"
    return Contest(verdict if is_clear else "open", lowest, simplest)


def _beats(own: Floats, other: Floats, level: float) -> bool:
    """A one-sided paired t-test on each row's squared error."""
    gains = other - own
    critical = special.stdtrit(len(gains) - 1, 1 - level)
    return bool(gains.mean() > critical * gains.std(ddof=1) / np.sqrt(len(gains)))
