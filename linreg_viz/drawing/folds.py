"""Folds that step out in turn: the fit without each, and a bar for its score.

A moment has the visit that is `out`, the `fit` on show, and the folds `scored`. The beats are
`whole` and `result`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.data.design import Design
from linreg_viz.digits import Digits
from linreg_viz.drawing import DASHED, labels, predictions
from linreg_viz.drawing.marks import dot_size, rectangles, segments, strokes
from linreg_viz.engine.linear import Line
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, Readout, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment, tween
from linreg_viz.story.wording import Wording

SENTENCES = {
    "error_axis": "Mean squared error (MSE)",
    "unseen": "unseen",
    "seen": "seen",
    "so_far": "Pooled",
    **predictions.SENTENCES,
}


@dataclass(frozen=True)
class Turns:
    folds: Sequence[Indices]
    scores: Floats
    mse: float
    #: The folds whose turn is shown, and the fit without each.
    visits: Indices
    lines: Sequence[Line]

    def fit_view(
        self, data: Dataset, design: Design, rows: Indices, whole: Line, say: Wording
    ) -> View:
        """A model of one number is a curve. Any other is shown as predicted against actual."""
        every, (first, *others) = [whole, *self.lines, whole], design.inputs.values()
        is_curve = not others and not design.groups and not first.levels
        predicted, y = np.array([line(data.matrix[rows]) for line in every]), data.y[rows]
        is_aside = np.zeros((len(every), len(rows)), bool)
        is_aside[1:-1] = [np.isin(rows, self.folds[visit]) for visit in self.visits]

        def across(now: Moment) -> Floats:
            return design.own[first.name][rows] if is_curve else tween(predicted, now.fit)

        def aside(now: Moment) -> XY:
            chosen = is_aside[int(now.out)]
            return across(now)[chosen], y[chosen]

        def sticks(now: Moment) -> XY | None:
            chosen = is_aside[int(now.out)]
            if not chosen.any() or now.scored <= self.visits[int(now.out) - 1]:
                return None
            (u, v), reach = aside(now), now.scored % 1 or 1
            return segments(u, v, u, v + reach * (tween(predicted, now.fit)[chosen] - v))

        if is_curve:
            base = _curves_view(data, design, rows, every)
        else:
            cloud = predictions.Cloud(across)
            base = predictions.predictions_view(data, rows, [cloud], [predicted[0]], say)

        def paint(panel: Panel) -> None:
            base.paint(panel)
            panel.behind().part("residuals").line(sticks, "error", 2)
            panel.points(aside, "accent", max(dot_size(len(rows)), 11), "D")

        return View(base.plot, paint)

    def scores_view(self, x: Scale, train_mse: float, say: Wording) -> View:
        scores, places = self.scores, np.arange(1, len(self.scores) + 1)
        sizes = np.array([*map(len, self.folds)])
        pooled = np.cumsum(sizes * scores) / np.cumsum(sizes)
        pooled[-1], digits = self.mse, Digits.like(self.mse)
        names, edges = [say("unseen"), say("seen")], [x.low, x.high]
        y = Scale(say("error_axis"), 0, 1.12 * max(scores.max(), self.mse, train_mse) or 1)

        def bars(now: Moment) -> XY | None:
            heights = np.clip(now.scored - places + 1, 0, 1) * scores
            return rectangles(places - 0.36, 0, places + 0.36, heights) if now.scored else None

        def reading(now: Moment) -> str:
            return digits(pooled[int(now.scored) - 1]) if now.scored >= 1 else ""

        def paint(panel: Panel) -> None:
            panel.shapes(bars, "error", 0.45 if len(scores) < 60 else 0.9)
            ends, levels = [], [(self.mse, "error", ()), (train_mse, "muted", DASHED)]
            for name, (level, role, dash) in zip(names, levels, strict=True):
                panel.during("result").line((edges, [level, level]), role, 3, dash)
                ends.append(labels.Named(name, role, (edges[1], level), "result"))
            labels.label_ends(panel, ends)

        x, readout = (
            x.with_margin(labels.margin_for(names, 420)),
            Readout(say("so_far"), reading, "error"),
        )
        return View(Plot(x, y, readouts=[readout], name="scores", has_areas=True), paint)


def _curves_view(data: Dataset, design: Design, rows: Indices, lines: Sequence[Line]) -> View:
    [feature] = design.inputs.values()
    x = design.own[feature.name]
    grid, dots = np.linspace(x.min(), x.max(), 200), (x[rows], data.y[rows])
    with np.errstate(all="ignore"):
        curves = np.array([line(design.matrix({feature.name: grid})) for line in lines])

    def paint(panel: Panel) -> None:
        panel.points(dots, size=dot_size(len(rows)))
        panel.report_rows(rows, dots)
        panel.during("result").part("trail").line(
            strokes(grid, curves[1:-1]), "model", 1.5, alpha=0.35
        )
        panel.during("whole").line(lambda now: (grid, tween(curves, now.fit)))

    across = Scale.around(feature.label, x, clock=feature.clock)
    return View(Plot(across, Scale.of(data.target, lines[0](data.matrix[rows]))), paint)
