"""Any number of rows, reduced to one small triangle that fits and scores linear models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import triangle

STRETCH = 20_000


@dataclass(frozen=True)
class Summary:
    factor: Floats
    rows: int

    @classmethod
    def of(cls, design: Callable[[Floats], Floats], x: Floats, y: Floats) -> Summary:
        """A stretch at a time, so that memory does not grow with the design's columns."""
        parts = [slice(first, first + STRETCH) for first in range(0, max(len(y), 1), STRETCH)]
        return cls.pooled(
            cls(triangle(np.column_stack([design(x[part]), y[part]])), len(y[part]))
            for part in parts
        )

    @classmethod
    def pooled(cls, parts: Iterable[Summary]) -> Summary:
        factors, rows = zip(*((part.factor, part.rows) for part in parts), strict=True)
        return cls(triangle(np.vstack(factors)) if len(factors) > 1 else factors[0], sum(rows))

    def __add__(self, other: Summary) -> Summary:
        return self.pooled([self, other])

    def fit(self, last: int) -> Floats:
        """Weights for the whole design, zero after its column `last`."""
        weights = np.zeros(len(self.factor) - 1)
        top = self.factor[: last + 1]
        weights[: last + 1] = np.linalg.lstsq(top[:, : last + 1], top[:, -1], rcond=1e-14)[0]
        return weights

    def mse(self, weights: Floats) -> float:
        errors = self.factor @ np.append(weights, -1)
        squares = float(errors @ errors)
        return squares / self.rows if squares > 1e-26 * np.sum(self.factor[:, -1] ** 2) else 0.0
