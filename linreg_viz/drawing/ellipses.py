"""Contours of a quadratic loss, drawn exactly rather than traced on a grid."""

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.marks import rectangles, strokes
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY

MOST_OUTER_RINGS = 24


class Ellipses:
    """At radius r lie the points `center + r * shape @ u`, for every unit vector u."""

    def __init__(self, center: Floats, shape: Floats) -> None:
        self.center = center
        self.axes, self.lengths, _ = np.linalg.svd(shape, full_matrices=False)

    @property
    def elongation(self) -> float:
        return float(self.lengths[0] / max(self.lengths[1], 1e-30 * self.lengths[0]))

    def radius(self, points: Floats) -> Floats:
        return np.asarray(
            np.linalg.norm((points - self.center) @ self.axes / self.lengths, axis=-1)
        )

    def rings(self, radii: Floats, longest: float = np.inf, corners: int = 180) -> XY:
        """One row for each radius. Cutting off what is far out of view keeps them smooth."""
        angles = np.linspace(0, 2 * np.pi, corners + 1)
        half_axes = np.minimum(np.multiply.outer(radii, self.lengths), longest)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        points = self.center + (half_axes[:, None] * circle) @ self.axes.T
        return points[..., 0], points[..., 1]

    def draw(self, panel: Panel, radii: Floats) -> None:
        """Paler towards the bottom, as the bowl is."""
        longest = 30 * max(panel.x.span, panel.y.span)
        x, y = self.rings(radii[::-1], longest)
        ground, lines = (x[0], y[0]), (x, y)
        shares = np.array([panel.x.share(x[0]), panel.y.share(y[0])])
        if (np.abs(shares - 0.5) > 0.5).any():
            # Only a closed ring reads as the bowl's rim. Past a cut one, white would seem low.
            ground = rectangles(panel.x.low, panel.y.low, panel.x.high, panel.y.high)
            beyond = radii[-1] + (radii[-1] - radii[-2]) * np.arange(1, MOST_OUTER_RINGS)
            corner = self.radius(np.stack(ground, axis=-1)).max()
            lines = self.rings(np.append(radii, beyond[beyond < corner]), longest)
        panel.shapes(ground, "error", 0.2)
        panel.shapes((x[1:], y[1:]), "background", 1.3 / len(radii))
        panel.line(strokes(*lines), "error", 1.2, alpha=0.4)
