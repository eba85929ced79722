"""Shapes that several lessons are drawn from, as coordinates for a panel's marks."""

from typing import Any

import numpy as np

from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, at


def segments(x0: Any, y0: Any, x1: Any, y1: Any) -> XY:
    """Separate strokes, as one line that lifts its pen."""
    strokes = np.full((2, np.broadcast(x0, y0, x1, y1).size, 3), np.nan)
    strokes[0, :, 0], strokes[1, :, 0], strokes[0, :, 1], strokes[1, :, 1] = x0, y0, x1, y1
    return strokes[0], strokes[1]


def strokes(x: Any, y: Any) -> XY:
    """One curve for each row, as one line that lifts its pen."""
    curves = np.array(np.broadcast_arrays(x, np.atleast_2d(y)), dtype=float)
    lifted = np.concatenate([curves, np.full((*curves.shape[:2], 1), np.nan)], axis=2)
    return lifted[0], lifted[1]


def rectangles(x0: Any, y0: Any, x1: Any, y1: Any) -> XY:
    x0, y0, x1, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1)))
    return np.column_stack([x0, x1, x1, x0]), np.column_stack([y0, y0, y1, y1])


def band(x: Any, low: Any, high: Any) -> XY:
    return np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])


def dot_size(count: float) -> float:
    """Smaller dots for larger crowds."""
    return float(np.clip(12 * (120 / max(count, 1)) ** 0.3, 3.5, 15))


def arrow(panel: Panel, ends: Live[tuple[Any, Any] | None], role: str) -> None:
    """From one (x, y) point to another, straight across the screen."""
    size = np.array([panel.box.width, panel.box.height])

    def outline(moment: Any) -> XY | None:
        if (now := at(ends, moment)) is None:
            return None
        x, y = np.asarray(now, dtype=float).T
        tail, tip = np.column_stack([panel.x.share(x), panel.y.share(y)]) * size
        if not (length := np.hypot(*(step := tip - tail))) > 12:
            return None
        neck, forward = length - min(16, length / 2), step / length
        along = np.array([0, neck, neck, length, neck, neck, 0])[:, None]
        across = np.array([1.8, 1.8, 7.5, 0, -7.5, -1.8, -1.8])[:, None]
        x, y = (tail + along * forward + across * forward[::-1] * [-1, 1]).T
        return x, y

    panel.in_points().shapes(outline, role, alpha=1)
