"""Why a penalty shrinks as it does: a contour of the loss touching the circle or the diamond."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.ellipses import Ellipses
from linreg_viz.drawing.marks import segments, strokes
from linreg_viz.engine.linear import Fit
from linreg_viz.engine.penalized import Penalty
from linreg_viz.engine.sweeps import pair_contours
from linreg_viz.markup import tint
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment, tween
from linreg_viz.story.wording import Wording

SENTENCES = {
    "budget": "Allowed by the penalty",
    "contour": "Equal error",
    "unpenalized": "best without the limit",
    "penalized": "best within it",
    "coefficient_of": "Coefficient of {feature}",
}


def geometry_view(
    fit: Fit,
    penalty: Penalty,
    path: Floats,
    position: Callable[[Moment], float],
    names: Sequence[str],
    say: Wording,
) -> View:
    """The first two coefficients, with any others held at their present values."""
    (centers, shape), is_ridge = pair_contours(fit, path), penalty == "ridge"
    angles = np.linspace(0, 2 * np.pi, 81 if is_ridge else 5)

    def point(moment: Moment) -> Floats:
        return np.asarray(tween(path, position(moment))[:2])

    def center(moment: Moment) -> Floats:
        return np.asarray(tween(centers, position(moment)))

    def budget(moment: Moment) -> XY:
        size = np.linalg.norm(point(moment), 2 if is_ridge else 1)
        return size * np.cos(angles), size * np.sin(angles)

    def contours(shares: list[float], moment: Moment) -> XY:
        ellipses = Ellipses(center(moment), shape)
        return strokes(*ellipses.rings(ellipses.radius(point(moment)) * shares, corners=90))

    def paint(panel: Panel) -> None:
        x, y = panel.x, panel.y
        panel.line(segments([x.low, 0], [0, y.low], [x.high, 0], [0, y.high]), "spine", 1.2)
        panel.shapes(budget, "model", 0.16)
        panel.line(budget, "model", 2.5)
        panel.line(partial(contours, [0.5, 1.7]), "pale", 1.3)
        panel.line(partial(contours, [1]), "error", 2.5)
        panel.points(lambda t: tuple(center(t)), "error", 11, "P")
        panel.points(lambda t: tuple(point(t)), "ink", 15)
        panel.callout(say("unpenalized"), lambda t: tuple(center(t)), "error")
        panel.callout(say("penalized"), lambda t: tuple(point(t)), "ink", clear=11)

    reach = np.linalg.norm(path[:, :2], 2 if is_ridge else 1, axis=1).max()
    x, y = (
        Scale.around(
            say("coefficient_of", feature=names[i]),
            -reach,
            reach,
            centers[:, i],
            path[:, i],
            pad=0.08,
        )
        for i in (0, 1)
    )
    note = f"{tint(say('budget'), 'model')}    {tint(say('contour'), 'error')}"
    return View(Plot(x, y, note=note, equal=True, name="geometry", holds_still=False), paint)
