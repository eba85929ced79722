"""Several data sets at a glance: small pictures on the same scales, in one panel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.marks import dot_size, rectangles
from linreg_viz.engine.linear import Line
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import Plot, View
from linreg_viz.page.scales import Scale

GAP = 12


class Thumbnail(NamedTuple):
    name: str
    x: Floats
    y: Floats
    line: Line


def overview(pictures: Sequence[Thumbnail], x: Scale, y: Scale) -> View:
    def paint(panel: Panel) -> None:
        columns = 2 if len(pictures) in (2, 4) or panel.box.height > panel.box.width else 3
        rows = -(-len(pictures) // columns)
        width, height = (panel.box.width + GAP) / columns, (panel.box.height + GAP) / rows
        for index, picture in enumerate(pictures):
            left, bottom = index % columns * width, (rows - 1 - index // columns) * height
            across, up = width - GAP, height - GAP
            panel.shapes(rectangles(left, bottom, left + across, bottom + up), "muted", 0.06)
            heights = y.share(picture.line(x.grid(60)))
            heights[(heights < 0) | (heights > 1)] = np.nan
            panel.line((left + np.linspace(0, across, 60), bottom + up * heights), width=3)
            spots = left + across * x.share(picture.x), bottom + up * y.share(picture.y)
            panel.points(spots, size=0.75 * dot_size(len(pictures) * len(picture.x)))
            corner = left + 2, bottom + up
            panel.tag(picture.name, corner, align=(0, 1), bold=True, room=across - 16, size=22)

    return View(Plot(name="overview"), paint)
