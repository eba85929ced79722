"""Polynomial fits in the Chebyshev basis, which stays well conditioned at high degree."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.summary import Summary


@dataclass(frozen=True)
class Basis:
    low: float
    high: float
    degree: int

    @classmethod
    def over(cls, x: Floats, degree: int) -> Basis:
        return cls(float(x.min()), float(x.max()), degree)

    def unit(self, x: Any) -> Floats:
        return np.asarray(2 * (np.asarray(x) - self.low) / (self.high - self.low) - 1)

    def __call__(self, x: Any) -> Floats:
        """One column for each degree from 0."""
        unit = self.unit(x)
        columns = [np.ones_like(unit), unit]
        while len(columns) <= self.degree:
            columns.append(2 * unit * columns[-1] - columns[-2])
        return np.array(columns[: self.degree + 1]).T

    def powers(self, x: Any) -> Floats:
        """x, mapped to run from −1 to 1, to the powers from 1."""
        return np.vander(self.unit(np.ravel(x)), self.degree + 1, True)[:, 1:]

    def summarise(self, x: Floats, y: Floats) -> Summary:
        return Summary.of(self, x, y)


@dataclass(frozen=True)
class OrthogonalPolynomial:
    """One column of R's `poly`: it has unit norm over a sample, and is orthogonal to lower degrees.

    It is stored as the coefficients of the three-term recurrence, one entry for each degree.
    """

    centers: list[float]
    norms: list[float]

    @classmethod
    def fit(cls, x: Floats, degree: int) -> OrthogonalPolynomial:
        centers, norms = list[float](), [len(x) ** 0.5]
        previous, current = np.zeros(len(x)), np.full(len(x), 1 / norms[0])
        for _ in range(degree):
            centers.append(float(x @ current**2))
            following = (x - centers[-1]) * current - norms[-1] * previous
            norms.append(float(np.linalg.norm(following)))
            previous, current = current, following / norms[-1]
        return cls(centers, norms)

    def evaluate(self, x: Floats) -> Floats:
        previous, current = np.zeros(len(x)), np.full(len(x), 1 / self.norms[0])
        for center, (norm, next_norm) in zip(self.centers, pairwise(self.norms), strict=True):
            previous, current = current, ((x - center) * current - norm * previous) / next_norm
        return current
