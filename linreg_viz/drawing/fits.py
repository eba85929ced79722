"""The fit panel: data, a model through it, and the errors between them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.drawing.marks import dot_size, rectangles, segments
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Plot, at
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED

Model = Callable[[Any], Floats]
ModelAt = Callable[[Any], Model | None]

MOST_STICKS, MOST_SQUARES = 400, 150


def fit_plot(data: Dataset, *more_y: Any, pad: float = 0.07, **options: Any) -> Plot:
    """The first feature against the target, with room for `more_y`."""
    x, y = Scale.of(data.features[0]), Scale.of(data.target, *more_y, pad=pad)
    return Plot(x, y, **{"name": "fit", **options})


def curve_scales(data: Dataset) -> tuple[Scale, Scale]:
    """Little room to extrapolate into, and plenty for a curve to swing in."""
    return Scale.of(data.features[0], pad=0.025), Scale.of(data.target, pad=0.22)


def shown(data: Dataset, most: int | None = None) -> tuple[Floats, Floats]:
    rows = data.thinned(most) if most else data.shown
    return data.x[rows], data.y[rows]


def telling_row(data: Dataset, sizes: Floats, rows: Indices | None = None) -> int:
    """A drawn row to work as an example: one whose size is large, but not freakish."""
    rows = data.shown if rows is None else rows
    return int(rows[np.argsort(sizes[rows], kind="stable")[int(0.9 * (len(rows) - 0.01))]])


def draw_data(panel: Panel, data: Dataset) -> None:
    """A dot for each row that is shown."""
    panel.points(shown(data), size=dot_size(len(data.shown)))
    panel.report_rows(data.shown, shown(data))


def draw_diagonal(panel: Panel, label: str = "") -> None:
    """Where predictions would lie if they were perfect."""
    diagonal = (panel.across(max(panel.x.low, panel.y.low), min(panel.x.high, panel.y.high)),) * 2
    panel.line(diagonal, "optimum", 2, DASHED)
    if label:
        label_line(panel, label, diagonal, "optimum")


def label_line(panel: Panel, words: str, ends: XY, role: str = "muted") -> None:
    """Beside a straight line, as near to its right end as there is room."""
    x, y = panel.along(ends)
    panel.label(words, (x[::-1], y[::-1]), role)


def ends(panel: Panel, line: Model | None) -> XY | None:
    """A straight line from one edge of the panel to the other."""
    x = panel.across()
    return None if line is None else (x, line(x))


def draw_line(
    panel: Panel, line: ModelAt, role: str = "model", drawn: Live[float] = 1.0, **style: Any
) -> None:
    """The straight line of each moment, which a log axis bends, `drawn` this far from the left."""
    across = panel.across()

    def path(moment: Any) -> XY | None:
        now, share = line(moment), at(drawn, moment)
        x = across if share == 1 else across[0] + share * (across - across[0])
        return (x, now(x)) if now and share else None

    panel.line(path, role, **style)


def draw_residuals(
    panel: Panel, data: Dataset, model: ModelAt, alpha: Live[float] = 0.5, grown: Live[float] = 1.0
) -> None:
    """A stick from each dot to the model of the moment, or this share of the way."""
    x, y = shown(data, MOST_STICKS)
    order = x.argsort()  # Agg draws them a third faster from left to right.
    x, y = x[order], y[order]

    def sticks(moment: Any) -> XY | None:
        now = model(moment)
        share = at(grown, moment)
        return segments(x, y, x, y + share * (now(x) - y)) if now and share else None

    panel.part("residuals").line(sticks, "error", width=1.2 if len(x) > 40 else 1.8, alpha=alpha)


def squares(panel: Panel, x: Floats, y: Any, base: Any, grown: float = 1) -> XY:
    """True squares on the gaps from `base` to `y`, opening towards the middle of the panel."""
    inward = np.where(x < panel.x.low + panel.x.span / 2, 1, -1)
    return rectangles(x, base, x + grown * inward * np.abs(y - base) * panel.aspect, y)


def wash(count: float) -> float:
    """How opaque each of this many overlapping shapes may be."""
    return float(np.clip(1.1 / np.sqrt(count), 0.07, 0.22))
