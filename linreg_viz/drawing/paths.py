"""Each coefficient against the penalty, named where the paths begin."""

from collections.abc import Callable, Sequence

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.marks import strokes
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED, DASHES, SERIES
from linreg_viz.story.timeline import Moment


def paths_view(
    strengths: Floats,
    weights: Floats,
    names: Sequence[str],
    scales: tuple[Scale, Scale],
    position: Callable[[Moment], float],
) -> View:
    """Those that last longest get names and colours. A moment's `shrunk` is how far they go."""
    sizes = np.abs(weights)
    lasting = sizes[2 * len(sizes) // 3 :].sum(axis=0) + 1e-6 * sizes.sum(axis=0)
    ranked = np.argsort(-lasting, kind="stable").tolist()
    named, rest = [*zip(ranked, SERIES, DASHES, strict=False)], ranked[len(SERIES) :]

    def reached(now: Moment) -> float:
        return max(now.shrunk, now.reached)

    def others(now: Moment) -> XY:
        end = round(reached(now)) + 1
        return strokes(strengths[:end], weights[:end, rest].T)

    def paint(panel: Panel) -> None:
        steps = np.arange(len(strengths), dtype=float)
        panel.line((strengths[[0, -1]], [0, 0]), "spine", 1.2)
        cursor = panel.during("result")
        cursor.line(
            lambda now: ([strengths[round(position(now))]] * 2, panel.y.grid(2)),
            "optimum",
            2,
            DASHED,
        )
        if rest:
            panel.line(others, "pale", 1.8)
        for index, role, dash in reversed(named):
            draw_trail(
                panel, steps, strengths, weights[:, index], role, 3, dash,
                head=13, head_time=position, reached=reached,
            )  # fmt: skip
        starts = [Named(names[i], role, (strengths[0], weights[0, i])) for i, role, _ in named]
        label_ends(panel, starts, leftwards=True)

    x = scales[0].with_margin(-margin_for((names[index] for index, *_ in named), width=560))
    return View(Plot(x, scales[1], name="paths"), paint)
