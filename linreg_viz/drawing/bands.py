"""Confidence and prediction bands that narrow as rows arrive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.drawing.marks import band, dot_size, rectangles, segments, strokes
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.engine.intervals import bands
from linreg_viz.engine.linear import Fit
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment, tween
from linreg_viz.story.wording import Wording

SENTENCES = {
    "confidence_band": "{level} confidence band",
    "prediction_band": "{level} prediction band",
    "confidence_margin": "the average",
    "prediction_margin": "one new point",
    "no_data": "no data",
    "rows": "Rows",
    "rows_axis": "Rows (log scale)",
    "margin": "Margin (±) at {x}",
}
#: Each arrives in the beat of its name. The number is its row in the engine's `bands`.
KINDS = {"confidence": (1, "model", ()), "prediction": (2, "accent", DASHED)}


@dataclass(frozen=True)
class GrowingBands:
    """A moment's `step` says which of the `fits` is on show."""

    data: Dataset
    fits: Sequence[Fit]
    level: float
    #: The x at which predictions are marked.
    at: Floats
    #: The rows to draw, and each one's place in the order of arrival.
    drawn: Indices
    ranks: Indices

    @cached_property
    def marks(self) -> Floats:
        return bands(self.fits, self.at, self.level)

    @cached_property
    def sizes(self) -> Floats:
        return np.array([fit.rows for fit in self.fits], float)

    def rows(self, now: Moment) -> int:
        return round(float(np.exp(tween(np.log(self.sizes), now.step))))

    def fit_view(self, say: Wording, level: str) -> View:
        x = Scale.of(self.data.features[0], self.at, pad=0.03)
        first, last = bands([self.fits[0], self.fits[-1]], x.grid(9), self.level)
        reach = np.minimum(first[2], 1.8 * last[2])
        y = Scale.of(self.data.target, last[0] + reach, last[0] - reach, pad=0.03)
        return View(Plot(x, y, name="fit"), partial(self._paint, say, level))

    def _paint(self, say: Wording, level: str, panel: Panel) -> None:
        grid, (x, y) = panel.x.grid(40), (self.data.x[self.drawn], self.data.y[self.drawn])
        curves = bands(self.fits, grid, self.level)

        def edges(values: Floats, row: int, now: Moment) -> Floats:
            each = tween(values, now.step)
            return np.array([each[0] - each[row], each[0] + each[row]])

        def seen(now: Moment) -> XY:
            count = self.ranks.searchsorted(self.rows(now))
            return x[:count], y[:count]

        def covered(now: Moment) -> Floats:
            """The stretch of x that has data: so far, if they arrive in time order."""
            known = seen(now)[0] if self.data.time else x
            return np.array([known.min(), known.max()])

        def line(at: Floats, now: Moment) -> XY:
            neighbours = self.fits[int(now.step) : int(now.step) + 2]
            return at, tween([fit(at) for fit in neighbours], now.step % 1)

        def filled(row: int, now: Moment) -> XY:
            return band(grid, *edges(curves, row, now))

        def whiskers(row: int, now: Moment) -> XY:
            low, high = edges(self.marks, row, now)
            return segments(self.at, low, self.at, high)

        beyond = self.at[(self.at < x.min()) | (self.at > x.max())]
        if self.data.time or len(beyond):
            ends, (bottom, top) = panel.x.grid(2), panel.y.grid(2)
            panel.shapes(lambda now: rectangles(ends, bottom, covered(now), top), "pale", 0.3)
        for spot in beyond[:1]:
            middle = (spot + np.clip(spot, x.min(), x.max())) / 2
            panel.label(say("no_data"), (middle, panel.y.grid(9)[[0, -1]]), centred=True)
        near, far = panel.during("confidence"), panel.during("prediction")
        far.shapes(partial(filled, 2), "accent", 0.09)
        near.shapes(partial(filled, 1), "model", 0.3)
        panel.points(seen, size=lambda now: round(dot_size(1.5 * len(seen(now)[0]))))
        far.line(lambda now: strokes(grid, edges(curves, 2, now)), "accent", 2.2, DASHED)
        panel.line(partial(line, panel.across()), width=2.5, dash=DASHED)
        panel.line(lambda now: line(panel.across(*covered(now)), now), width=2.5)
        panel.during("growing").line(partial(whiskers, 2), "accent", 3.5)
        panel.during("growing").line(partial(whiskers, 1), "model", 8)
        panel.report_rows(self.drawn, (x, y))
        for kind, (row, role, _) in KINDS.items():
            place = 30 if row == 1 else 12

            def inside(now: Moment, row: int = row, place: int = place) -> XY:
                low, high = edges(curves, row, now)[:, place]
                return grid[place], (0.85 * low + 0.15 * high) if row == 1 else high

            text = say(f"{kind}_band", level=level)
            panel.during(kind).callout(text, inside, role, bold=True, clear=2)

    def margins_view(self, say: Wording, place: str) -> View:
        widths = np.minimum(self.marks[:, 1:, 0], 3 * self.marks[-1, 2, 0])

        def paint(panel: Panel) -> None:
            steps = np.arange(len(self.sizes), dtype=float)
            for kind, (row, role, dash) in KINDS.items():
                values = self.marks[:, row, 0]
                draw_trail(
                    panel, steps, self.sizes, values, role, 4, dash, reached=lambda now: now.step
                )
                # Near the start, where the curve is as soon as its name is.
                early = slice(len(values) // 5 + 1)
                near = self.sizes[early], np.minimum(values[early], panel.y.high)
                panel.label(say(f"{kind}_margin"), near, role, bold=True)

        x = Scale.around(
            say("rows_axis"), self.sizes, log=True, whole=True, linear_label=say("rows")
        )
        y = Scale(say("margin", x=place), 0, 1.08 * widths.max() or 1)
        return View(Plot(x, y, weight=0.52, name="margins", since="growing"), paint)
