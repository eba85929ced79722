"""Views of overlapping features: how they move together, and how their coefficients swing."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.digits import Digits, number
from linreg_viz.drawing.bars import Bars, slots
from linreg_viz.drawing.marks import dot_size
from linreg_viz.drawing.table import Cell, table_view
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.story.timeline import Moment, tween
from linreg_viz.story.wording import Phrase, Wording

SENTENCES = {
    "correlation": "Correlation",
    "vif": "VIF",
    "coefficients": "Coefficients: a dot for each refit, ± their SD",
    "pair": "The closest pair",
    "coefficient_axis": "Change in prediction for one SD of the feature",
    "dropped": "dropped",
    "before_drop": "before the drop",
}


def pair_view(data: Dataset, rows: Indices, first: int, second: int, say: Wording) -> View:
    """One feature against another."""
    x, y = data.features[first], data.features[second]

    def paint(panel: Panel) -> None:
        spots = x.values[rows], y.values[rows]
        panel.points(spots, size=dot_size(len(rows)))
        panel.report_rows(rows, spots)

    return View(Plot(Scale.of(x), Scale.of(y), say("pair"), name="pair"), paint)


def correlation_view(
    names: Sequence[str], correlation: Floats, vifs: Floats, limit: float, say: Wording
) -> View:
    """The matrix, and each feature's variance inflation beside it from the beat `inflation` on."""
    is_brief = len(names) > 4 or max(map(len, names)) > 10
    heads = [str(n) if is_brief else name for n, name in enumerate(names, 1)]
    rows = [
        [Cell(), *(Cell(h, "muted") for h in heads), Cell(say("vif"), bold=True, since="inflation")]
    ]
    for index, (name, vif) in enumerate(zip(names, vifs.tolist(), strict=True)):
        cells = [Cell(f"{index + 1}  " * is_brief + name, "muted")]
        for other, r in enumerate(correlation[index].tolist()):
            shade = "error" if r > 0 else "model", 0.03 + 0.35 * abs(r) ** 1.5
            text = Digits(2 + (abs(r) > 0.99))(r)
            cells.append(Cell(shade=("muted", 0.08)) if other == index else Cell(text, shade=shade))
        role = "error" if vif > limit else "ink"
        rows.append([*cells, Cell(number(vif, 2), role, bold=True, since="inflation")])
    return table_view("correlation", rows).but(heading=say("correlation"))


def swings_view(
    names: Sequence[str], weights: Floats, spreads: Floats, is_inflated: np.ndarray, say: Wording
) -> View:
    """Coefficients over the refits, before and after a drop.

    A moment's `refit` counts through both acts, and its `act` is 1 after the drop. A dropped
    feature has a spread of NaN.
    """
    count = len(weights) // len(spreads)

    def is_gone(index: int, now: Moment) -> bool:
        return bool(np.isnan(spreads[int(now.act), index]))

    def is_done(now: Moment) -> bool:
        return bool(now.refit >= (now.act + 1) * count - 1)

    def role(index: int, now: Moment) -> str:
        return "error" if is_inflated[int(now.act), index] else "model"

    def spread(index: int, now: Moment) -> Phrase:
        if is_gone(index, now):
            return Phrase(say("dropped"), "muted")
        return Phrase(
            f"±{number(spreads[int(now.act), index], 2)}" if is_done(now) else "", role(index, now)
        )

    def head_size(now: Moment) -> float:
        """Once the refits stop, the last is no more the estimate than any other."""
        return 13 if is_done(now) else 21

    def paint(panel: Panel) -> None:
        bars = Bars(panel)

        def past(index: int, now: Moment) -> XY | None:
            own = weights[int(now.act) * count : int(now.refit) + 1, index]
            return None if is_gone(index, now) else (own, np.full(len(own), bars.middle(index)))

        def head(index: int, now: Moment) -> XY | None:
            spot = tween(weights, now.refit)[index], bars.middle(index)
            return None if is_gone(index, now) else spot

        panel.line(([0, 0], panel.y.grid(2)), "pale", 1.2)
        for index, name in enumerate(names):
            panel.level(bars.middle(index), "grid", 1)
            if len(spreads) > 1:
                before = weights[:count, index], np.full(count, bars.middle(index))
                panel.during("drop").points(before, "spine", 11, hollow=True)
                if index == np.argmax(np.where(np.isnan(spreads[1]), 0, spreads[0])):
                    panel.during("drop").callout(say("before_drop"), before, "muted")
            panel.points(partial(past, index), partial(role, index), 13, alpha=0.45)
            panel.points(partial(head, index), partial(role, index), head_size)
            bars.name(index, name, partial(spread, index))

    x = Scale.around(say("coefficient_axis"), 0, weights, pad=0.1 if len(names) < 8 else 0.7)
    plot = Plot(x, slots(len(names)), say("coefficients"), name="coefficients")
    return View(plot, paint)
