"""Names for lines, set where the lines are rather than in a key."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.markup import plain
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import LETTER_WIDTH, XY, Live, Words, at

LINE_HEIGHT, MOST_LETTERS = 25, 20


class Named(NamedTuple):
    """A line's name, and the line or its end."""

    words: Words
    role: str
    xy: Live[XY | None]
    since: str | None = None
    until: str | None = None
    #: How many of a growing line's points have been drawn.
    drawn: Callable[[Any], int] | None = None


def margin_for(names: Iterable[str], width: float) -> float:
    """What to add to the x scale of a panel of about this width, as a share, for end labels."""
    needed = 22 + LETTER_WIDTH * min(max(len(plain(name)) for name in names), MOST_LETTERS)
    return needed / max(width - needed, needed)


def label_ends(panel: Panel, ends: Sequence[Named], leftwards: bool = False) -> None:
    """Each name beside its line's end, nudged up or down until none overlap."""
    height, sheet = panel.box.height, panel.in_points()

    @cache
    def spots(moment: Any) -> dict[int, XY]:
        found = {i: now for i, end in enumerate(ends) if (now := at(end.xy, moment)) is not None}
        x = [float(panel.x.share(xy[0])) * panel.box.width for xy in found.values()]
        y = np.array([float(panel.y.share(xy[1])) * height for xy in found.values()])
        y = _spread(y, height)
        nudge = -4 if leftwards else 4
        return {i: (u + nudge, v) for i, u, v in zip(found, x, y, strict=True)}

    def spot(index: int, moment: Any) -> XY | None:
        return spots(moment).get(index)

    moves = any(callable(end.xy) for end in ends)
    for index, end in enumerate(ends if len(ends) * LINE_HEIGHT < height else []):
        sheet.part("labels").during(end.since, end.until).tag(
            end.words,
            partial(spot, index) if moves else spot(index, None),
            end.role,
            align=(int(leftwards), 0.5),
            bold=True,
            room=min(MOST_LETTERS * LETTER_WIDTH, 0.5 * panel.box.width),
            one_line=True,
            size=20,
            halo=True,
        )


def _spread(wanted: Floats, height: float) -> Floats:
    """The heights nearest to those wanted that lie a line apart, and within the panel."""
    order = np.argsort(wanted, kind="stable")
    steps = LINE_HEIGHT * np.arange(len(wanted))
    bases = np.clip(wanted[order], 0, height) - steps
    bases = (np.maximum.accumulate(bases) + np.minimum.accumulate(bases[::-1])[::-1]) / 2
    highest = height - LINE_HEIGHT * (len(wanted) - 0.5)
    return np.asarray((np.clip(bases, LINE_HEIGHT / 2, highest) + steps)[np.argsort(order)])


def label_curves(panel: Panel, curves: Sequence[Named]) -> None:
    """Each name where its curve lies farthest from the others."""
    size = np.array([panel.box.width, panel.box.height])
    spots, places = zip(*(_evenly(panel, at(curve.xy, None)) for curve in curves), strict=True)
    for index, curve in enumerate(curves):
        own, others = spots[index], np.vstack([*spots[:index], *spots[index + 1 :], [[9, 9]]])
        gaps = np.linalg.norm((own[:, None] - others) * size, axis=-1).min(axis=1)
        best = np.argsort(-np.minimum(gaps, 70), kind="stable")[:8]
        targets: Live[XY | None] = tuple((own[best] * size).T)
        if curve.drawn:
            targets = partial(_once_drawn, curve.drawn, places[index][best].max(initial=0), targets)
        sheet = panel.in_points().during(curve.since, curve.until)
        sheet.callout(curve.words, targets, curve.role, bold=True, clear=3)


def _once_drawn(drawn: Callable[[Any], int], place: float, xy: Any, moment: Any) -> XY | None:
    return xy if drawn(moment) > np.ceil(place) else None


def _evenly(panel: Panel, xy: XY | None) -> tuple[Floats, Floats]:
    """Spots along the visible part of a curve, as shares of the panel, and their places on it."""
    assert xy
    shares = np.array(np.broadcast_arrays(panel.x.share(xy[0]), panel.y.share(xy[1])))
    way = np.append(0, np.hypot(*np.diff(np.clip(shares, -0.01, 1.01))).cumsum())
    points = np.arange(len(way))
    places = np.interp(np.linspace(0, way[-1], 80), way, points)
    spots = np.column_stack([np.interp(places, points, each) for each in shares])
    is_in_view = ((spots >= 0) & (spots <= 1)).all(axis=1)
    return spots[is_in_view], places[is_in_view]
