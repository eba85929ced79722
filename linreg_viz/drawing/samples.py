"""The fit panel as one sample follows another.

A moment has the `sample` on show, by its place among those drawn, how many are `fitted` and
`dropped`, and whether the story has `settled` back on the first data.
"""

import math
from functools import partial

import numpy as np

from linreg_viz.data.resamples import Resamples
from linreg_viz.drawing import fits
from linreg_viz.drawing.marks import dot_size, strokes
from linreg_viz.engine.linear import Line
from linreg_viz.engine.resampling import Sample
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY
from linreg_viz.story.timeline import Moment

MOST_GHOSTS, MOST_TIMES = 80, 5


def on_show(found: Resamples, now: Moment) -> tuple[Sample, Sample, float]:
    """The sample that is leaving, the one that is arriving, and how far it has come."""
    if now.settled or now.sample <= -1:
        return found.own, found.own, 1
    index = math.ceil(now.sample)
    return (
        found.shown[index - 1] if index else found.own,
        found.shown[index],
        1 - index + now.sample,
    )


def line_on_show(found: Resamples, now: Moment) -> Line | None:
    """None while the points have yet to be fitted."""
    place = on_show(found, now)[1].place
    if now.settled or place < 0:
        return found.own_line
    return found.pile.line(place) if now.fitted > place else None


def points(found: Resamples, now: Moment) -> XY:
    old, new, share = on_show(found, now)
    return old.x + share * (new.x - old.x), old.y + share * (new.y - old.y)


def draw_sample(panel: Panel, found: Resamples, shows_absent: bool) -> None:
    """A dot's area is the number of times that its row was drawn."""
    size = dot_size(len(found.own.x))

    def drawn(times: int, now: Moment) -> XY:
        old, new, share = on_show(found, now)
        counts = new.counts if share == 1 or shows_absent else np.minimum(old.counts, new.counts)
        x, y = points(found, now)
        return x[np.minimum(counts, MOST_TIMES) == times], y[
            np.minimum(counts, MOST_TIMES) == times
        ]

    def grown(times: int, now: Moment) -> float:
        return float(size * (1 + (times - 1) * on_show(found, now)[2]) ** 0.5)

    if shows_absent:
        panel.points(partial(drawn, 0), "muted", 0.7 * size, hollow=True, alpha=0.5)
    for times in range(MOST_TIMES if shows_absent else 1, 0, -1):
        panel.points(partial(drawn, times), size=partial(grown, times))


def draw_lines(panel: Panel, found: Resamples) -> None:
    """The line on show, over a trace of the earliest ones."""
    across, count = panel.across(), min(len(found.pile.slopes), MOST_GHOSTS)
    heights = np.array([found.pile.line(place)(across) for place in range(count)])

    def ghosts(now: Moment) -> XY | None:
        return strokes(across, heights[: int(now.dropped)]) if now.dropped >= 1 else None

    def drawn(now: Moment) -> float:
        return 1 if now.settled or now.sample < 0 else now.fitted % 1 or 1

    panel.part("trail").behind().line(ghosts, "model", 1, alpha=0.22)
    fits.draw_line(panel, partial(line_on_show, found), drawn=drawn)
