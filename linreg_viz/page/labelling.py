"""Places a panel's labels and callouts, once all its marks are known."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.errors import LessonError
from linreg_viz.page.blocks import Block
from linreg_viz.page.placement import TAKEN, Occupancy
from linreg_viz.page.plot import XY
from linreg_viz.story.script import Script, Span

if TYPE_CHECKING:
    from linreg_viz.page.panel import Panel

#: Rows of (x, y) in points from the panel's corner, at a moment. None if it is hidden then.
Spots = Callable[[Any], Floats | None]
GLIMPSES, MOST_TARGETS, ARROW_GAP = 4, 40, 6


class Ink(NamedTuple):
    span: Span
    spots: Spots
    moves: bool
    is_joined: bool
    weight: float


class Text(NamedTuple):
    """`corner` gives its lower left."""

    span: Span
    corner: Spots
    moves: bool
    size: Floats
    block: Block | None = None


class Request(NamedTuple):
    panel: Panel
    block: Block
    targets: Spots
    clear: float
    centred: bool = False
    #: The role of its arrow, if it has one.
    arrow: str | None = None
    moves: bool = False


class Labelling:
    def __init__(self, script: Script, width: float, height: float) -> None:
        self.script, self.size = script, np.array([width, height])
        self.ink: list[Ink] = []
        self.texts: list[Text] = []
        self.requests: list[Request] = []
        self._marks_during, self._moments = cache(self._survey), cache(self._moments_of)
        self._blank, self._squares = Occupancy(width, height), cache(self._squares_of)

    def place_all(self) -> None:
        # The author's text chooses first, and the scene's gives way; arrows need a clear path.
        for request in sorted(self.requests, key=lambda r: (not r.panel.author_key, not r.arrow)):
            if request.block.width and self._moments(request.panel.span):
                self._place(request)
        self._squares.cache_clear()

    def _place(self, request: Request) -> None:
        panel, block = request.panel, request.block
        room, size = self._room(panel.span), np.array([block.width, block.height])
        last, targets = self._last_in_view(request, room)
        if not len(targets) or (size > self.size).any():
            if panel.author_key:
                raise LessonError(
                    _excuse(panel.name, is_in_view=len(targets) > 0), *panel.author_key
                )
            return
        if request.arrow:
            corner, cost = room.apart(targets[:: -(-len(targets) // MOST_TARGETS)], size)
        else:
            corner, cost = room.beside(targets, size, request.clear, request.centred)
        if cost >= TAKEN and not panel.author_key:
            return
        self.texts.append(Text(panel.span, lambda _: corner[None], False, size, block))
        x, y = corner + panel.box[:2]

        def position(moment: Any) -> tuple[float, float] | None:
            """Words wait for what they point at."""
            return None if request.targets(moment) is None else (x, y)

        where = position if request.moves else (x, y)
        panel.stage.write(
            block, where, (0, 0), span=panel.span, axes=panel.axes, halo=not request.centred
        )
        if request.arrow:
            outline = partial(_arrow, request, corner, size)
            panel.in_points().line(outline if request.moves else outline(last), request.arrow, 1.8)
            self.texts += [
                Text(panel.span, partial(_constant, spot[None]), False, np.ones(2))
                for spot in np.nan_to_num(np.column_stack(outline(last) or ([], [])))[1::2]
            ]

    def _last_in_view(self, request: Request, room: Occupancy) -> tuple[Any, Floats]:
        """The last moment at which any of its targets can be seen, and those that can."""
        moments = self._moments(request.panel.span)
        for moment in reversed(moments if request.moves else moments[-1:]):
            targets = request.targets(moment)
            if targets is not None and room.inside(targets).any():
                return moment, targets[room.inside(targets)]
        return None, np.empty((0, 2))

    def _moments_of(self, span: Span) -> list[Any]:
        return [frame.moment for frame in self.script.distinct if span.opacity(frame) == 1]

    def _room(self, span: Span) -> Occupancy:
        room = Occupancy(*self.size)
        room.ink += self._marks_during(span)
        for text in self.texts:
            moments = self._moments(span.within(text.span))
            for moment in dict.fromkeys(moments) if text.moves else moments[:1]:
                if (corner := text.corner(moment)) is not None:
                    room.take(corner[0], text.size)
        return room

    def _survey(self, span: Span) -> Floats:
        """Where marks rest counts in full, and where they only pass counts for less."""
        room, resting = Occupancy(*self.size), {frame.moment for frame in self.script.key_frames}
        for ink in self.ink:
            moments = list(dict.fromkeys(self._moments(span.within(ink.span))))
            passing = moments[:: max(len(moments) // GLIMPSES, 1)]
            shares = dict.fromkeys(passing, 0.2) | {m: 1 for m in moments if m in resting}
            for moment, share in (shares if ink.moves else dict.fromkeys(moments[:1], 1)).items():
                room.ink.flat[self._squares(ink, moment)] += ink.weight * share
        return room.ink

    def _squares_of(self, ink: Ink, moment: Any) -> Indices:
        if (spots := ink.spots(moment)) is None:
            return np.empty(0, int)
        return self._blank.under_line(spots) if ink.is_joined else self._blank.under_points(spots)


def _excuse(panel: str, is_in_view: bool) -> str:
    if is_in_view:
        return f"the text does not fit in the {panel} panel; shorten it"
    return (
        f"the {panel} panel never shows these rows: they are outside its limits, or not among "
        "those that it draws in these beats; change panel, from, until or the limits"
    )


def _constant(value: Floats, moment: Any) -> Floats:
    return value


def _arrow(request: Request, corner: Floats, size: Floats, moment: Any) -> XY | None:
    """A gentle curve from the text to the nearest target, with an open head."""
    if (targets := request.targets(moment)) is None:
        return None
    tails = np.clip(targets, corner - ARROW_GAP, corner + size + ARROW_GAP)
    nearest = np.argmin(lengths := np.nan_to_num(np.hypot(*(targets - tails).T), nan=np.inf))
    if not request.clear + 10 < lengths[nearest] < np.inf:
        return None
    tail, way = tails[nearest], (targets[nearest] - tails[nearest]) / lengths[nearest]
    tip = targets[nearest] - request.clear * way
    bend = (tail + tip) / 2 + 0.5 * way[0] * way[1] * np.hypot(*(tip - tail)) * way[::-1] * [
        0.4,
        -0.4,
    ]
    t = np.linspace(0, 1, 12)[:, None]
    curve = (1 - t) ** 2 * tail + 2 * t * (1 - t) * bend + t**2 * tip
    back = (bend - tip) / np.hypot(*(bend - tip))
    barbs = [tip + 10 * back + side * back[::-1] * [-1, 1] for side in (4.5, -4.5)]
    x, y = np.vstack([curve, [np.nan] * 2, barbs[0], tip, barbs[1]]).T
    return x, y
