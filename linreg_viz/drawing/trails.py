"""Paths that grow over time, with a dot at the head."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live

MOST_VERTICES = 1200


def thinned(count: int) -> np.ndarray:
    """Indices that keep the start of a long path in full, since it moves most there."""
    if count <= MOST_VERTICES:
        return np.arange(count)
    early = np.geomspace(1, count, MOST_VERTICES // 2) - 1
    return np.unique(
        np.append(early, np.linspace(0, count - 1, MOST_VERTICES // 2)).round().astype(int)
    )


def growing(time: Floats, *columns: Floats) -> Callable[[float], Floats]:
    """The columns up to a moment, ending on a tweened point."""
    kept = thinned(len(time))
    time, table = time[kept], np.array([column[kept] for column in columns], dtype=float)

    def so_far(moment: float) -> Floats:
        count = max(int(time.searchsorted(moment, "right")), 1)
        path = table[:, : count + 1].copy()
        if count < len(time):
            share = max(moment - time[count - 1], 0) / (time[count] - time[count - 1])
            path[:, -1] = path[:, -2] + share * (path[:, -1] - path[:, -2])
        return path

    return so_far


def draw_trail(
    panel: Panel,
    time: Floats,
    x: Floats,
    y: Floats,
    role: Live[str],
    width: float = 4,
    dash: tuple[float, ...] = (),
    head: float = 15,
    head_time: Callable[[Any], float] | None = None,
    tip: Callable[[Any], XY | None] | None = None,
    reached: Callable[[Any], float] = float,
    alpha: Live[float] = 1.0,
) -> Callable[[Any], XY | None]:
    """The path through (x, y) up to the `time` that a moment has `reached`. Returns its head.

    With `head_time`, the head can go back along the path that has been drawn. `tip` says where
    the head is between two points, if that is not on the straight line.
    """
    # Tweened where it is drawn, so that the head stays on the curve on a log scale too.
    so_far = growing(time, panel.x.place(x), panel.y.place(y))

    def values(placed: Floats) -> XY:
        return panel.x.value(placed[0]), panel.y.value(placed[1])

    def path(moment: Any) -> XY:
        x, y = values(so_far(reached(moment)))
        if tip and (end := tip(moment)):
            x[-1], y[-1] = end
        return x, y

    def on_path(moment: Any) -> XY:
        return values(so_far((head_time or reached)(moment))[:, -1])

    panel.line(path, role, width, dash, alpha)
    panel.points(tip or on_path, role, head, alpha=alpha)
    return tip or on_path
