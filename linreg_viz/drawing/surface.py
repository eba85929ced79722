"""The loss as a bowl in three dimensions, with each run walking down its inside."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.landscape import MOST_FOOTPRINTS, Map
from linreg_viz.drawing.marks import strokes
from linreg_viz.drawing.runner import Runner
from linreg_viz.drawing.space import Points, Space
from linreg_viz.drawing.trails import growing
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Plot, View, at
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

BANDS, RINGS_IN_A_BAND = 7, 4


def surface_view(runners: Sequence[Runner], chart: Map, say: Wording, azimuth: Live[float]) -> View:
    ellipses, rim = chart.ellipses, chart.rim(runners)
    radii = rim * np.linspace(0, 1, BANDS * RINGS_IN_A_BAND + 1)
    x, y = ellipses.rings(radii, corners=90)
    z = np.broadcast_to(radii[:, None] ** 2, x.shape)
    scales = (*chart.scales(x, y, pad=0.03), Scale("", 0, rim**2))
    edges = slice(RINGS_IN_A_BAND, None, RINGS_IN_A_BAND)

    def lifted(spots: Floats) -> Points:
        return spots[..., 0], spots[..., 1], ellipses.radius(spots) ** 2

    def walk(runner: Runner, space: Space) -> None:
        time, path = runner.history.time[runner.in_view], lifted(chart.path(runner))
        so_far, panel = growing(time, *path), space.panel.during(runner.beat)

        def head(now: Moment) -> Points | None:
            return None if runner.is_gone(now) else lifted(chart.of(runner.point(now)))

        def plumb(now: Moment) -> Points | None:
            """Its height is the error above the best."""
            top = head(now)
            return top and (np.repeat(top[0], 2), np.repeat(top[1], 2), np.array([top[2], 0]))

        def footprints(now: Moment) -> Points:
            x, y, z = (values[time <= runner.time(now)] for values in path)
            return x, y, z

        trail, track = (
            panel.part("trail"),
            space.follow(lambda now: tuple(so_far(runner.time(now)))),
        )
        if len(runners) == 1:
            panel.line(space.follow(plumb), "error", 1.8, DASHED)
        trail.line(track, runner.role, 3.2, runner.dash, runner.alpha)
        if len(runners) == 1 and len(time) <= MOST_FOOTPRINTS:
            trail.points(space.follow(footprints), runner.role, 9)
        panel.points(space.follow(head), runner.role, 19, alpha=runner.alpha)

    def paint(panel: Panel) -> None:
        start = chart.path(runners[0])[0]
        space = Space(panel, scales, azimuth, _facing(np.array([x[-1], y[-1]]), start), walls=False)
        wall = space.follow((x, y, z))

        @cache
        def outlines(now: Moment | None) -> Floats:
            """Of everything below each band's upper edge, the highest first."""
            screen = np.stack(at(wall, now) or (), axis=-1)
            tops = range(len(radii), 1, -RINGS_IN_A_BAND)
            return np.moveaxis(
                np.array([_hull(screen[:top].reshape(-1, 2)) for top in tops]), -1, 0
            )

        def bands(which: slice) -> Live[XY | None]:
            def shapes(now: Moment | None) -> XY:
                return tuple(outlines(now)[:, which])

            return shapes if callable(wall) else shapes(None)

        def rings(*grids: Floats) -> Live[XY | None]:
            x, y, z = (strokes(grid, grid)[0] for grid in grids)
            return space.follow((x, y, z))

        panel.line(rings(x[edges][::2], y[edges][::2], 0 * z[edges][::2]), "pale", 1.2)
        panel.shapes(bands(slice(1)), "background", 1)
        panel.shapes(bands(slice(1)), "data", 0.45)
        panel.shapes(bands(slice(1)), "error", 0.42)
        panel.shapes(bands(slice(1, None)), "background", 0.24)
        panel.line(rings(x[edges], y[edges], z[edges]), "error", 1.1, alpha=0.35)
        panel.line(rings(x[-1:], y[-1:], z[-1:]), "error", 2.4)
        bottom = space.follow(lifted(ellipses.center))
        panel.points(bottom, "optimum", 26, "*")
        for runner in runners:
            walk(runner, space)
        name = partial(panel.part("labels").tag, align=(-0.15, 0.5))
        name(say("best_fit"), bottom, "optimum", bold=True)
        name(say("start_point"), space.follow(lifted(start)), "ink")

    return View(Plot(weight=1.7, name="surface"), paint)


def _facing(rim: Floats, start: Floats) -> tuple[int, int]:
    """Which floor axes to flip, for a path down the far wall of a bowl that is seen side on."""
    lean, (x, y) = (
        np.asarray(np.corrcoef(rim))[0, 1],
        (start - rim.mean(axis=1)) / np.ptp(rim, axis=1),
    )
    if not abs(lean) > 0.5:
        return (1 if x > 0 else -1), (1 if y > 0 else -1)
    twist = 1 if lean < 0 else -1
    side = 1 if x + twist * y > 0 else -1
    return side, side * twist


def _hull(points: Floats) -> Floats:
    """The outermost point in each direction."""
    low, size = points.min(axis=0), np.ptp(points, axis=0) + 1e-9
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    reach = (points - low) / size @ np.array([np.cos(angles), np.sin(angles)])
    return np.asarray(points[reach.argmax(axis=0)])
