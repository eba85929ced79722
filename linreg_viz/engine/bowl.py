"""The squared-error loss as the exact quadratic that it is.

A point is a model in standard coordinates: its level at the mean of x, then its change per
standard deviation of each feature. They are well conditioned whatever the data's units.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Fit, Line

Scaling = Literal["standardize", "center", "none"]


@dataclass(frozen=True)
class Bowl:
    """`factor` is 1 for the mean squared error, and a half under the 1/2m convention."""

    fit: Fit
    scaling: Scaling = "standardize"
    factor: float = 1.0

    @cached_property
    def bottom(self) -> Floats:
        return self.point(self.fit)

    @property
    def best(self) -> float:
        return self.factor * self.fit.mse

    @property
    def y_scale(self) -> float:
        return float(self.fit.variance**0.5 or abs(self.fit.level) or 1)

    @property
    def tolerance(self) -> float:
        """How far above the best loss a converged run may stay."""
        return max(1e-3 * self.best, 1e-9 * self.factor * self.y_scale**2)

    @cached_property
    def root(self) -> Floats:
        """The loss exceeds the best by the squared length of `root @ (point - bottom)`."""
        root = np.eye(len(self.bottom))
        root[1:, 1:] = self.fit.root
        return np.asarray(root * self.factor**0.5)

    @cached_property
    def basis(self) -> Floats:
        """Turns the parameters that the optimiser sees into a point."""
        basis = np.eye(len(self.bottom))
        if self.scaling != "standardize":
            basis[1:, 1:] = np.diag(self.fit.spread)
        if self.scaling == "none":
            basis[0, 1:] = self.fit.center
        return basis

    @cached_property
    def curvatures(self) -> Floats:
        """The Hessian's eigenvalues as the optimiser sees it, steepest first."""
        return np.asarray(2 * np.linalg.svd(self.root @ self.basis, compute_uv=False) ** 2)

    @property
    def stable_limit(self) -> float:
        """The rate above which plain batch descent diverges."""
        return float(2 / self.curvatures[0])

    @property
    def fastest_rate(self) -> float:
        """The fixed rate at which plain batch descent converges soonest."""
        return float(2 / (self.curvatures[0] + self.curvatures[-1]))

    def point(self, line: Line) -> Floats:
        return np.array([line(self.fit.center)[0], *line.coefficients * self.fit.spread])

    def line(self, point: Floats) -> Line:
        return Line(self.fit.center, float(point[0]), point[1:] / self.fit.spread)

    def parameters(self, points: Floats) -> Floats:
        return np.asarray(points @ self._inverse.T)

    def excess(self, points: Floats) -> Floats:
        return np.asarray(np.sum(((points - self.bottom) @ self.root.T) ** 2, axis=-1))

    def poor_guess(self, x: Floats, y: Floats) -> Floats:
        """Too low, yet within the data's box. A line also tilts the wrong way; a plane lies flat,
        or it would be seen edge-on.
        """
        low, height = y.min(), np.ptp(y)
        if x.shape[1] > 1 or not height:
            level = low + 0.05 * height if height else low - self.y_scale
            return np.append(level, np.zeros(x.shape[1]))
        slope = (0.4 if self.fit.slope < 0 else -0.4) * height / np.ptp(x)
        return self.point(Line.through((x.min() + x.max()) / 2, low + 0.23 * height, slope))

    def contour_shape(self) -> Floats:
        """Takes a unit vector to the parameters' offset at which the loss is 1 above its best."""
        return self.parameters(np.linalg.inv(self.root).T.astype(float)).T

    @cached_property
    def _inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self.basis), dtype=float)
