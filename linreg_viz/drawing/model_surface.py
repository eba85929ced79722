"""Models of two numbers in three dimensions: a plane, or a surface that bends or twists."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Variable
from linreg_viz.data.model import Prediction
from linreg_viz.drawing.fits import MOST_STICKS
from linreg_viz.drawing.marks import dot_size, segments, strokes
from linreg_viz.drawing.picture import Picture
from linreg_viz.drawing.space import Points, Space
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment, tween
from linreg_viz.story.wording import Wording

MESH = 9


def surface_view(
    pictures: Sequence[Picture],
    floor: Sequence[Variable],
    rows: Indices,
    since: str,
    predictions: Sequence[tuple[Prediction, str]],
    say: Wording,
) -> View:
    """Each prediction comes with the beat that tells of it."""
    models = [picture.model for picture in pictures]
    target, (first, second) = models[0].target, floor
    x, y, z = (variable.values[rows] for variable in (first, second, target))
    asked = [[found.at[v.name] for found, _ in predictions if v.name in found.at] for v in floor]

    def scale(variable: Variable, log: bool, *more: Floats | list[float]) -> Scale:
        label = say("log_axis", label=variable.label) if log else variable.label
        return Scale.around(label, variable.values, *more, pad=0.02, log=log, clock=variable.clock)

    sides = [
        scale(variable, any(m.shape_in(variable) == "logged" for m in models), more)
        for variable, more in zip(floor, asked, strict=True)
    ]
    spans = [Scale.around("", side.held, pad=0, log=side.log) for side in sides]
    across, away = np.meshgrid(*(span.grid(MESH) for span in spans))

    def heights(first_values: Floats, second_values: Floats) -> Floats:
        """For each model in turn."""
        columns = {first.name: first_values.ravel(), second.name: second_values.ravel()}
        return np.array([model.predict(columns).reshape(first_values.shape) for model in models])

    mesh, fitted = heights(across, away), heights(x, y)
    height = scale(target, bool(models[0].log_base), mesh)
    rises = mesh[-1, :, -1].mean() > mesh[-1, :, 0].mean(), mesh[-1, -1].mean() > mesh[-1, 0].mean()

    def paint(panel: Panel) -> None:
        # The surface rises away from the camera, so it is never seen edge-on.
        space = Space(
            panel, (sides[0], sides[1], height), flip=(1 if rises[0] else -1, 1 if rises[1] else -1)
        )
        model, is_stuck = panel.during(since), np.arange(len(z)) % -(-len(z) // MOST_STICKS) == 0

        @cache
        def is_above(now: Moment) -> np.ndarray:
            return np.asarray(z >= tween(fitted, now.model))

        sizes = np.array([each.get_marker_sizes(rows, dot_size(len(z))) for each in pictures])

        def dots(above: bool, size: float, now: Moment) -> Points:
            chosen = (is_above(now) == above) & (sizes[round(now.model)] == size)
            return x[chosen], y[chosen], z[chosen]

        def sticks(above: bool, now: Moment) -> XY:
            own = is_stuck & (is_above(now) == above)
            feet = z[own] + now.measured * (tween(fitted, now.model)[own] - z[own])
            ends = [space.project((x[own], y[own], level), now) for level in (z[own], feet)]
            return segments(*ends[0], *ends[1])

        def wires(now: Moment) -> Points:
            grids = (across, away, tween(mesh, now.model))
            u, v, w = (strokes(both := np.vstack([grid, grid.T]), both)[0] for grid in grids)
            return u, v, w

        def tiles(now: Moment) -> Points:
            u, v, w = (
                np.stack([g[:-1, :-1], g[:-1, 1:], g[1:, 1:], g[1:, :-1]], -1).reshape(-1, 4)
                for g in (across, away, tween(mesh, now.model))
            )
            return u, v, w

        for above in (False, True):
            model.part("residuals").line(partial(sticks, above), "error", 1.2, alpha=0.55)
            for size in np.unique(sizes)[::-1].tolist():
                panel.points(space.follow(partial(dots, above, size)), size=size)
            if not above:
                model.shapes(space.follow(tiles), "model", 0.17)
                model.line(space.follow(wires), "model", 1.2, alpha=0.6)
        panel.report_rows(rows, space.follow((x, y, z)))
        for found, beat in predictions:
            spot = [found.at.get(v.name, models[-1].typical[v.name]) for v in floor]
            own = panel.during(beat, beat)
            own.line(
                space.follow(([spot[0]] * 2, [spot[1]] * 2, [height.low, found.fit])), "ink", 2.2
            )
            own.points(space.follow((spot[0], spot[1], found.fit)), "ink", 17, "D")

    return View(Plot(weight=1.3, name="plane"), paint)
