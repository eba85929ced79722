"""Views of training runs that show the loss itself, from above and from the side."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.data.dataset import Dataset
from linreg_viz.drawing.ellipses import Ellipses
from linreg_viz.drawing.labels import Named, label_curves
from linreg_viz.drawing.marks import arrow
from linreg_viz.drawing.runner import Runner
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.engine.bowl import Bowl
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

SENTENCES = {
    "best_fit": "best fit",
    "start_point": "start",
    "intercept": "Intercept {b0}",
    "slope": "Slope {b1}",
    "slope_of": "Slope of {feature}",
    "level": "Intercept ({x} centred)",
    "weight_of": "Slope (standardised {feature})",
    "distance": "Distance from the best fit",
}
MOST_FOOTPRINTS = 150
#: If the mean of x lies more SDs than this from zero, intercept and slope make needles for rings.
FAR_FROM_ZERO = 6


class Map:
    """The loss over the intercept and slope, or over the first two slopes.

    With more parameters than two, the contours show the loss with the others at their best.
    """

    def __init__(self, bowl: Bowl, data: Dataset, say: Wording, as_trained: bool) -> None:
        """In the equation's own units, unless the point is what the optimiser sees."""
        is_line, fit = len(data.features) == 1, bowl.fit
        if not (as_trained or bowl.scaling == "none"):
            is_far = is_line and abs(fit.center[0]) > FAR_FROM_ZERO * fit.spread[0]
            bowl = replace(bowl, scaling="center" if is_far else "none")
        self.bowl, self.pair = bowl, [0, 1] if is_line else [1, 2]
        self.ellipses = Ellipses(self.of(bowl.bottom), bowl.contour_shape()[self.pair])
        is_scaled = bowl.scaling == "standardize"
        if is_line:
            slope = say("weight_of", feature=say.symbols["x"]) if is_scaled else say("slope")
            self.labels = [say("intercept" if bowl.scaling == "none" else "level"), slope]
        else:
            key = "weight_of" if is_scaled else "slope_of"
            self.labels = [say(key, feature=feature.title) for feature in data.features[:2]]

    def of(self, points: Floats) -> Floats:
        return self.bowl.parameters(points)[..., self.pair]

    def path(self, runner: Runner) -> Floats:
        return self.of(runner.history.points[runner.in_view])

    def framed(self, runner: Runner) -> Floats:
        """The part of a path to make room for: of a diverging one, only its first swings."""
        path, excess = self.path(runner), runner.history.excess[runner.in_view]
        return path[excess <= 2.5 * excess[0]] if runner.history.outcome == "diverged" else path

    def rim(self, runners: Sequence[Runner]) -> float:
        """The radius of a ring that holds all their paths."""
        farthest = max(self.ellipses.radius(self.framed(runner)).max() for runner in runners)
        return float(1.08 * farthest or self.bowl.y_scale)

    def scales(self, x: Floats, y: Floats, *, pad: float) -> tuple[Scale, Scale]:
        return Scale.around(self.labels[0], x, pad=pad), Scale.around(self.labels[1], y, pad=pad)


def contour_view(runners: Sequence[Runner], chart: Map, say: Wording, equal: bool) -> View:
    """Framed so that the rings close: all of them for one run, and the inner ones for several."""
    ellipses, best, rim = chart.ellipses, chart.ellipses.center, chart.rim(runners)
    is_alone, paths = len(runners) == 1, np.vstack([*map(chart.framed, runners)])
    ring = np.vstack(ellipses.rings(np.array([rim if is_alone else 0.3 * rim]))).T
    if equal and ellipses.elongation > 1.5:  # A long valley would leave the path no room.
        size = float(np.ptp([*paths, best], axis=0).max()) or float(ellipses.lengths[1] * rim)
        ring = np.array([best + 0.45 * size, best - 0.45 * size])
    x, y = chart.scales(*np.vstack([paths, ring]).T, pad=0.04 if is_alone else 0.09)

    def paint(panel: Panel) -> None:
        first = runners[0]
        ellipses.draw(panel, rim * (np.arange(1, 8 if is_alone else 13) / 7) ** 1.3)
        for runner in runners:
            draw_walk(panel, runner, chart.of, is_alone)
        if first.beat == "guess" and not first.history.optimizer.is_random:
            arrow(
                panel.during("learning", "learning"), partial(_downhill, chart, first, rim), "error"
            )
        panel.points(tuple(best), "optimum", 24, "*")
        panel.callout(say("best_fit"), tuple(best), "optimum", bold=True, clear=12)
        _mark_start(panel, chart.path(first)[0], say)
        for runner in [] if is_alone else runners:
            path = tuple(chart.path(runner).T)
            name = Named(runner.label, runner.role, path, runner.beat, drawn=runner.records)
            label_curves(panel.during(until=runner.beat), [name])
            if runner.wins:
                label_curves(panel, [name._replace(since="result")])

    return View(Plot(x, y, equal=equal, name="contour", tallest=1.15, holds_still=False), paint)


def _mark_start(panel: Panel, spot: Floats, say: Wording) -> None:
    panel.points(tuple(spot), "ink", 13, hollow=True)
    panel.label(say("start_point"), tuple(spot), "ink", clear=6)


def _downhill(chart: Map, runner: Runner, rim: float, now: Moment) -> tuple[Floats, Floats] | None:
    """The way that the gradient points the next step. It shortens as the slope flattens."""
    bowl, history = runner.history.bowl, runner.history

    def step(point: Floats) -> Floats:
        pull = (bowl.bottom - point) @ bowl.root.T @ bowl.root @ bowl.basis @ bowl.basis.T
        return chart.of(pull)

    def length(offset: Floats) -> float:
        return float(chart.ellipses.radius(chart.ellipses.center + offset))

    if runner.is_gone(now) or not (first := length(step(history.points[0]))):
        return None
    tail, way = chart.of(runner.point(now)), step(runner.point(now))
    return tail, tail + 0.35 * rim * way / max(first, length(way))


def draw_walk(
    panel: Panel, runner: Runner, place: Callable[[Floats], Floats], is_alone: bool
) -> None:
    """`place` takes points on the bowl to the panel."""
    time, own = runner.history.time[runner.in_view], panel.during(runner.beat)
    x, y = place(runner.history.points[runner.in_view]).T

    def tip(now: Moment) -> XY | None:
        return None if runner.is_gone(now) else tuple(place(runner.point(now)))

    def footprints(now: Moment) -> XY:
        return x[: runner.records(now)], y[: runner.records(now)]

    width, dash = (2.6 if len(time) < 30 else 1.8, ()) if is_alone else (runner.width, runner.dash)
    alpha = 1 if is_alone else runner.prominence
    draw_trail(
        own.part("trail"), time, x, y, runner.role, width, dash,
        head=0, tip=tip, reached=runner.time, alpha=alpha,
    )  # fmt: skip
    if is_alone and len(time) <= MOST_FOOTPRINTS:
        own.part("trail").points(footprints, runner.role, 9)
    own.points(tip, runner.role, 18 if is_alone else 15, alpha=alpha)


def valley_views(runners: Sequence[Runner], say: Wording, y_label: str) -> list[View]:
    """The bowl from the side. Against the distance from the best fit it is always a parabola."""
    bowl = runners[0].history.bowl
    edge = 1.45 * max(runner.history.excess[0] ** 0.5 for runner in runners) or bowl.y_scale
    x = Scale(say("distance"), -edge, edge, marks=((0, say("best_fit")),))
    y = Scale.around(y_label, 0, bowl.best + edge**2, pad=0.04)

    def paint(runner: Runner, panel: Panel) -> None:
        start = bowl.root @ (runner.history.points[0] - bowl.bottom)

        def place(points: Floats) -> Floats:
            side = np.where((points - bowl.bottom) @ bowl.root.T @ start < 0, 1, -1)
            excess = bowl.excess(points)
            return np.stack([side * excess**0.5, bowl.best + excess], -1)

        panel.line((panel.x.grid(), bowl.best + panel.x.grid() ** 2), "error", 3, alpha=0.45)
        panel.points((0, bowl.best), "optimum", 26, "*")
        draw_walk(panel, runner, place, is_alone=True)
        _mark_start(panel, place(runner.history.points[0]), say)

    return [
        View(Plot(x, y, name="valley", holds_still=False), partial(paint, runner))
        for runner in runners
    ]
