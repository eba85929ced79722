"""A plane settling into a cloud: what is behind it, then the plane, then what is in front."""

from functools import partial

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.data.dataset import Dataset
from linreg_viz.drawing.descent import reach
from linreg_viz.drawing.fits import MOST_STICKS
from linreg_viz.drawing.marks import dot_size, segments
from linreg_viz.drawing.runner import Runner
from linreg_viz.drawing.space import Points, Space
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment


def plane_view(runner: Runner, data: Dataset, azimuth: Live[float]) -> View:
    drawn = data.shown
    (x, y), z = data.matrix[drawn].T, data.y[drawn]
    stuck = np.arange(len(z)) % -(-len(z) // MOST_STICKS) == 0
    first, second = (Scale.of(feature, pad=0.04) for feature in data.features)
    rim = (first.grid(2)[[0, 1, 1, 0, 0]], second.grid(2)[[0, 0, 1, 1, 0]])
    height = Scale.of(data.target, *reach([runner], np.column_stack(rim)), pad=0.02)
    slopes = runner.history.bowl.fit.coefficients

    def on_plane(floor: XY, moment: Moment) -> Points | None:
        if (line := runner.line(moment)) is None:
            return None
        return (*floor, line(np.stack(floor, axis=-1)).reshape(np.shape(floor[0])))

    def paint(panel: Panel) -> None:
        # The best plane rises away from the camera, so it is never seen edge-on.
        space = Space(
            panel,
            (first, second, height),
            azimuth,
            (-1 if slopes[0] < 0 else 1, -1 if slopes[1] < 0 else 1),
        )

        def side(in_front: bool, moment: Moment) -> tuple[np.ndarray, Floats | None]:
            if (line := runner.line(moment)) is None:
                return np.full(len(z), in_front), None
            fitted = line(np.column_stack([x, y]))
            return ((z >= fitted) == space.sees_top(line.coefficients, moment)) == in_front, fitted

        def sticks(in_front: bool, moment: Moment) -> XY | None:
            rows, fitted = side(in_front, moment)
            if fitted is None:
                return None
            rows = rows & stuck
            feet = space.project((x[rows], y[rows], fitted[rows]), moment)
            return segments(*feet, *space.project((x[rows], y[rows], z[rows]), moment))

        def dots(in_front: bool, moment: Moment) -> XY:
            rows = side(in_front, moment)[0]
            return space.project((x[rows], y[rows], z[rows]), moment)

        model = panel.during(runner.beat)
        panel.report_rows(drawn, space.follow((x, y, z)))
        model.part("residuals").line(partial(sticks, False), "error", 1.1, alpha=0.5)
        panel.points(partial(dots, False), size=dot_size(len(z)))
        model.shapes(space.follow(partial(on_plane, rim)), runner.role, 0.22)
        model.line(space.follow(partial(on_plane, rim)), runner.role, 2.5)
        model.part("residuals").line(partial(sticks, True), "error", 1.1, alpha=0.5)
        panel.points(partial(dots, True), size=dot_size(len(z)))

    return View(Plot(weight=1.1, name="plane"), paint)
