"""Predicted against actual: the picture of a fit with any number of features."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.drawing.fits import draw_diagonal
from linreg_viz.drawing.marks import dot_size
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Plot, View, at
from linreg_viz.page.scales import Scale
from linreg_viz.story.wording import Sentence, Wording

SENTENCES = {
    "predicted": "Predicted",
    "actual": Sentence("Actual: {label}", also="name"),
    "perfect": "perfect",
}


class Cloud(NamedTuple):
    predicted: Live[Floats | None]
    role: str = "data"
    hollow: bool = False
    since: str | None = None
    label: str = ""


def predictions_view(
    data: Dataset, rows: Indices, clouds: Sequence[Cloud], reach: Sequence[Any], say: Wording
) -> View:
    """Each cloud predicts these rows. `reach` is what else the predicted axis must hold."""
    actual = data.y[rows]

    def spots(cloud: Cloud, moment: Any) -> XY | None:
        return None if (predicted := at(cloud.predicted, moment)) is None else (predicted, actual)

    def paint(panel: Panel) -> None:
        draw_diagonal(panel, say("perfect"))
        for cloud in clouds:
            xy = partial(spots, cloud) if callable(cloud.predicted) else spots(cloud, None)
            size = dot_size(1.5 * len(rows) * len(clouds))
            panel.during(cloud.since).points(xy, cloud.role, size, hollow=cloud.hollow)
            if cloud.label:
                lone = partial(_only, _loneliest(cloud, clouds, actual, panel), xy)
                panel.during(clouds[-1].since).callout(cloud.label, lone, cloud.role, bold=True)
            if cloud is clouds[0]:
                panel.report_rows(rows, xy)

    x = Scale.around(say("predicted"), actual, *reach)
    y = Scale.around(say("actual", label=data.target.label, name=data.target.label), actual)
    return View(Plot(x, y, name="actual_vs_predicted", tallest=1.15), paint)


def _loneliest(cloud: Cloud, clouds: Sequence[Cloud], actual: Floats, panel: Panel) -> Indices:
    """Its dots that end up farthest from the other clouds, where an arrow is not ambiguous."""
    moment = panel.stage.script.timeline.end

    def spots(each: Cloud) -> Floats:
        return np.column_stack([panel.x.share(at(each.predicted, moment)), panel.y.share(actual)])

    others = np.vstack([[[9, 9]], *(spots(other) for other in clouds if other is not cloud)])
    return np.argsort(-np.linalg.norm(spots(cloud)[:, None] - others, axis=-1).min(axis=1))[:3]


def _only(picks: Indices, xy: Live[XY | None], moment: Any) -> XY | None:
    return None if (now := at(xy, moment)) is None else (now[0][picks], now[1][picks])
