"""Estimates from many samples: as a pile of dots that becomes a histogram, or as intervals.

A moment says how many have been `dropped`; a fraction is one on its way.
"""

import math
from functools import partial

import numpy as np

from linreg_viz.arrays import Floats, Mask
from linreg_viz.drawing.marks import rectangles, segments
from linreg_viz.engine.resampling import Pile
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment

BINS, MOST_BINS, MOST_INTERVALS = 25, 64, 100
#: The share of the panel's height that marks may fill. Labels get the rest.
FILL = 0.74
PALE = 0.45
NO_AXIS = Scale("", 0, 1, marks=())


def draw_pile(panel: Panel, pile: Pile, is_marked: Mask, marked_since: str | None) -> None:
    """The latest estimate stands out, and from one beat on so do the marked ones."""
    sheet, height = panel.in_points(), FILL * panel.box.height
    spots = panel.x.share(pile.slopes) * panel.box.width
    origin = float(panel.x.share(pile.center)) * panel.box.width
    pitch = float(np.clip(np.ptp(spots) / BINS, panel.box.width / MOST_BINS, 22))
    bins = np.round((spots - origin) / pitch).astype(int)
    first, order = bins.min(), np.argsort(bins, kind="stable")
    below = np.empty(len(bins))
    below[order] = np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
    tallest = np.maximum.accumulate(below) + 1
    everything = np.ones(len(bins), bool)

    def unit(now: Moment) -> float:
        return min(pitch, height / tallest[max(math.ceil(now.dropped), 1) - 1])

    def dots(chosen: Mask, now: Moment) -> XY | None:
        rows = np.flatnonzero(chosen[: int(now.dropped)])
        return (origin + pitch * bins[rows], pitch * (below[rows] + 0.5)) if is_dots(now) else None

    def is_dots(now: Moment) -> bool:
        return unit(now) == pitch

    def bars(chosen: Mask, now: Moment) -> XY | None:
        counts = np.bincount(bins[: int(now.dropped)][chosen[: int(now.dropped)]] - first)
        if is_dots(now) or not counts.any():
            return None
        x = origin + pitch * (first + np.flatnonzero(counts))
        tops = np.maximum(unit(now) * counts[counts > 0], 1.5)
        return rectangles(x - 0.46 * pitch, 0, x + 0.46 * pitch, tops)

    def latest(now: Moment) -> XY | None:
        if (last := math.ceil(now.dropped) - 1) < 0 or now.settled:
            return None
        fallen, rest = now.dropped - last, unit(now) * below[last] + pitch / 2
        return origin + pitch * bins[last], height + fallen * (rest - height)

    sheet.points(partial(dots, everything), "model", 0.92 * pitch, alpha=PALE)
    sheet.shapes(partial(bars, everything), "model", PALE)
    sheet.points(latest, "model", max(pitch, 13))
    if marked_since:
        sheet.during(marked_since).points(partial(dots, is_marked), "error", 0.92 * pitch)
        sheet.during(marked_since).shapes(partial(bars, is_marked), "error", 1)


def draw_intervals(panel: Panel, pile: Pile) -> None:
    """The first ones, from the bottom up. A miss is thicker, and in the error's colour."""
    count = min(len(pile.slopes), MOST_INTERVALS)
    sheet = panel.in_points()

    def pitch(now: Moment) -> float:
        """They close up as more arrive."""
        return float(min(0.9 * panel.box.height / (min(now.dropped, count) + 2), 30))

    def heights(now: Moment) -> Floats:
        return pitch(now) * (np.arange(count) + 1.5)

    def width(weight: float, now: Moment) -> float:
        return weight * min(max(0.45 * pitch(now), 1.6), 5)

    def spots(values: Floats) -> Floats:
        return panel.x.share(values[:count]) * panel.box.width

    low, middle, high = (spots(pile.slopes + side * pile.margins) for side in (-1, 0, 1))

    def strokes(chosen: Mask, now: Moment) -> XY | None:
        grown = np.clip(now.dropped - np.arange(count), 0, 1)
        if not (rows := chosen[:count] & (grown > 0)).any():
            return None
        left, right = (middle + grown * (end - middle) for end in (low, high))
        return segments(left[rows], heights(now)[rows], right[rows], heights(now)[rows])

    def latest(now: Moment) -> Mask:
        return np.asarray((np.arange(count) == math.ceil(now.dropped) - 1) & (not now.settled))

    sheet.line(partial(strokes, pile.covers), "model", partial(width, 1), alpha=0.55)
    sheet.line(partial(strokes, ~pile.covers), "error", partial(width, 1.7))
    sheet.points(lambda now: (middle[latest(now)], heights(now)[latest(now)]), "model", 12)


def draw_center(panel: Panel, x: float, words: str, role: str) -> None:
    """A rule where the estimates should gather."""
    panel.line(([x, x], [0, 0.93]), role, 2.5, DASHED)
    panel.part("labels").tag(words, (x, 0.92), role, halo=True)


def draw_observed(panel: Panel, x: float, words: str, mirrored_since: str) -> None:
    """A rule named on its far side from zero, to keep clear of the rule there."""
    panel.line(([x, x], [0, 0.83]), "error", 2.5)
    panel.during(mirrored_since).line(([-x, -x], [0, FILL]), "error", 1.5, DASHED)
    panel.part("labels").tag(words, (x, 0.82), "error", (int(x < 0), 0), halo=True)


def draw_span(panel: Panel, low: float, high: float, words: str, role: str) -> None:
    """A bracket above the pile, with its words beside it."""
    sheet, y = panel.in_points(), (FILL + 0.07) * panel.box.height
    left, right = panel.x.share([low, high]) * panel.box.width
    ends = [left, left, right], [y, y - 7, y - 7], [right, left, right], [y, y + 7, y + 7]
    sheet.line(segments(*ends), role, 2.5)
    sheet.label(words, ([right, left, (left + right) / 2], [y] * 3), role, bold=True, clear=6)
