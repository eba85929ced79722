"""A laid-out panel and its marks. Later marks lie on top; any `Live` argument makes one move."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.errors import KeyPath
from linreg_viz.page.blocks import Block
from linreg_viz.page.cells import LABEL_SIZE
from linreg_viz.page.labelling import Ink, Labelling, Request, Text
from linreg_viz.page.plot import SMALLEST_TYPE, XY, Box, Face, Live, Words, at
from linreg_viz.page.scales import Scale
from linreg_viz.story.script import NEVER, Frame, Span

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.transforms import Transform

    from linreg_viz.page.stage import Stage

WIDEST_CALLOUT = 250
#: A tag whose point lies farther outside its panel than this is left out.
OVERHANG = 30


class Panel:
    def __init__(
        self,
        stage: "Stage",
        axes: "Axes",
        name: str,
        box: Box,
        scales: tuple[Scale, Scale],
        span: Span,
    ) -> None:
        self.stage, self.axes, self.name, self.box, self.span = stage, axes, name, box, span
        self.x, self.y = scales
        self.labelling = Labelling(stage.script, box.width, box.height)
        self.author_key: KeyPath = ()
        self._size = np.array([box.width, box.height])
        self._transform = _onto(axes, axes.transLimits)
        self._depth = 2.0
        self.reported: list[tuple[Indices, Live[XY | None]]] = []

    def during(self, since: str | None = None, until: str | None = None) -> Self:
        """This panel, for marks that fade in with one beat and out after another."""
        return self._with(span=self.span.within(self.stage.script.span(since, until)))

    def part(self, name: str) -> Self:
        """This panel, for marks that the author's `hide` knows by this name."""
        is_hidden = name in self.stage.edits.settings.hide and not self.author_key
        return self._with(span=NEVER) if is_hidden else self

    def behind(self) -> Self:
        """This panel, for marks under all the others."""
        return self._with(_depth=1.0)

    def in_points(self) -> Self:
        """This panel, measured in points from its lower left."""
        from matplotlib.transforms import Affine2D

        x, y = (Scale("", 0, side) for side in self._size)
        shares = Affine2D().scale(*(1 / self._size))
        return self._with(x=x, y=y, _transform=_onto(self.axes, shares))

    def for_author(self, key: KeyPath) -> Self:
        """Text that cannot be placed is then a mistake at this key, rather than left out."""
        return self._with(author_key=key)

    def report_rows(self, rows: Indices, xy: Live[XY | None]) -> None:
        """Say where these rows of the data lie, so that the author can point at them."""
        self.reported.append((rows, xy))

    def rows_out_of_view(self) -> int:
        """Of those that stand still."""
        fixed = [self._spots(xy)(None) for _, xy in self.reported if not callable(xy)]
        outside = (np.abs(s - self._size / 2) > self._size / 2 + 1 for s in fixed if s is not None)
        return sum(int(each.any(axis=1).sum()) for each in outside)

    @property
    def aspect(self) -> float:
        """How much x is as long on screen as one unit of y."""
        return (self.x.span / self.box.width) / (self.y.span / self.box.height)

    def across(self, low: float | None = None, high: float | None = None) -> Floats:
        """Enough x to draw a straight line through: on a log axis it is a curve."""
        ends = self.x.place(
            [self.x.low if low is None else low, self.x.high if high is None else high]
        )
        return self.x.value(np.linspace(ends[0], ends[1], 160 if self.x.log or self.y.log else 2))

    def line(
        self,
        xy: Live[XY | None],
        role: Live[str] = "model",
        width: Live[float] = 4.5,
        dash: Live[tuple[float, ...]] = (),
        alpha: Live[float] = 1.0,
    ) -> None:
        """Through the points `(x, y)`. NaN lifts the pen, and None hides the mark."""
        pens = self.stage.pens
        self._mark(pens.mark(), xy, _set_points, pens.style_line, (role, width, dash, alpha))
        weight = min(at(width, self.stage.script.poster.moment), 3) / 4
        weight *= 20 if self.author_key else 1  # Text across one rule would seem to name it.
        self.labelling.ink.append(Ink(self.span, self._spots(xy), callable(xy), True, weight))

    def points(
        self,
        xy: Live[XY | None],
        role: Live[str] = "data",
        size: Live[float] = 10.5,
        marker: Live[str] = "o",
        hollow: Live[bool] = False,
        alpha: Live[float] = 1.0,
    ) -> None:
        """A dot at each of `(x, y)`."""
        pens = self.stage.pens
        self._mark(
            pens.mark(), xy, _set_points, pens.style_dots, (role, size, marker, hollow, alpha)
        )
        self.labelling.ink.append(Ink(self.span, self._spots(xy), callable(xy), False, 4))

    def shapes(
        self, xy: Live[XY | None], role: Live[str], alpha: Live[float] = 0.2, edge: Live[float] = 0
    ) -> None:
        """Filled polygons, a row of x and y for each. Edges are `edge` times as opaque."""
        pens = self.stage.pens
        self._mark(pens.shapes(), xy, _set_corners, pens.style_shapes, (role, alpha, edge))

    def level(self, y: float, role: str, width: float = 2, dash: tuple[float, ...] = ()) -> XY:
        """A horizontal rule. Returns spots along it, right to left, for `label`."""
        self.line(([self.x.low, self.x.high], [y, y]), role, width, dash)
        return self.along(([self.x.high, self.x.low], [y, y]))

    def tag(
        self,
        words: Words,
        xy: Live[XY | None],
        role: str = "ink",
        align: tuple[float, float] = (0.5, 0),
        bold: bool = False,
        room: float = 0,
        one_line: bool = False,
        size: float = LABEL_SIZE,
        halo: bool = False,
    ) -> Block:
        """Text pinned to a point by the part of its box that `align` names, and kept inside."""
        room, blocks = room or self.box.width - 6, self.stage.blocks
        if one_line and isinstance(words, str):
            words = blocks.typesetter.shorten(words, Face(SMALLEST_TYPE, bold), room)
        middling = (size + SMALLEST_TYPE) / 2
        block = blocks.set(words, role, room, size, middling, SMALLEST_TYPE, bold=bold)
        extent, sides, spots = (
            np.array([block.width, block.height]),
            np.array(align),
            self._spots(xy),
        )

        def corner(moment: Any) -> Floats | None:
            spot = spots(moment)
            if spot is None or (np.abs(spot[0] - self._size / 2) > self._size / 2 + OVERHANG).any():
                return None
            wanted = spot[:1] + 6 * (1 - 2 * sides) - sides * extent
            return np.asarray(np.clip(wanted, 0, np.maximum(self._size - extent, 0)))

        def position(moment: Any) -> tuple[float, float] | None:
            now = corner(moment)
            return None if now is None else tuple(now[0] + sides * extent + self.box[:2])

        where = position if callable(xy) else position(None)
        self.stage.write(block, where, align, span=self.span, axes=self.axes, halo=halo)
        self.labelling.texts.append(Text(self.span, corner, callable(xy), extent, block))
        return block

    def label(
        self,
        words: Words,
        near: XY,
        role: str = "muted",
        bold: bool = False,
        clear: float = 0,
        centred: bool = False,
    ) -> None:
        """Text that stays in the emptiest spot beside one of these points, earlier ones first."""
        block = self.stage.blocks.set(words, role, self.box.width - 8, LABEL_SIZE, bold=bold)
        request = Request(self.part("labels"), block, self._spots(near), clear, centred)
        self.labelling.requests.append(request)

    def callout(
        self,
        words: Words,
        at: Live[XY | None],
        role: str = "ink",
        bold: bool = False,
        clear: float = 9,
    ) -> None:
        """Text in an empty spot, with an arrow to the nearest of these points."""
        room = min(WIDEST_CALLOUT, 0.7 * self.box.width)
        block = self.stage.blocks.evenly(words, role, room, LABEL_SIZE, bold=bold)
        self.labelling.requests.append(
            Request(
                self.part("labels"), block, self._spots(at), clear, arrow=role, moves=callable(at)
            )
        )

    def animate(self, artist: "Artist", update: Callable[[Any], object]) -> None:
        """Move any matplotlib artist that has been added to `axes`."""

        def dress(frame: Frame, opacity: float) -> bool:
            update(frame.moment)
            return True

        self.stage.has_guests = True
        self.stage.cast(self._on_top(artist), self.span, dress, moves=True)

    def along(self, ends: XY) -> XY:
        """Evenly spaced spots on the straight line between two points."""
        first, last = np.column_stack([self.x.place(ends[0]), self.y.place(ends[1])])[[0, -1]]
        x, y = np.linspace(first, last, 24).T
        return self.x.value(x), self.y.value(y)

    def _spots(self, xy: Live[XY | None]) -> Callable[[Any], Floats | None]:
        def spots(moment: Any) -> Floats | None:
            if (now := at(xy, moment)) is None:
                return None
            x, y = np.broadcast_arrays(self.x.share(now[0]), self.y.share(now[1]))
            return np.asarray(np.column_stack([x.ravel(), y.ravel()]) * self._size)

        return spots

    def _mark(
        self,
        artist: "Artist",
        xy: Live[XY | None],
        reshape: Callable[[Any, Floats, Floats], None],
        restyle: Callable[..., None],
        style: tuple[Any, ...],
    ) -> None:
        artist.set_transform(self._transform)
        self._on_top(self.axes.add_artist(artist))
        worn: dict[str, Any] = {}

        def is_new(part: str, value: Any) -> bool:
            before, worn[part] = worn.get(part), value
            return bool(before != value)

        def update(frame: Frame, opacity: float) -> bool:
            now = at(xy, frame.moment)
            artist.set_visible(now is not None)
            has_moved = is_new("shape", None if now is None else _fingerprint(now))
            if has_moved and now is not None:
                reshape(artist, self.x.place(now[0]), self.y.place(now[1]))
            look = [opacity, *map(partial(at, moment=frame.moment), style)]
            if is_restyled := is_new("look", look):
                restyle(artist, *look)
            return has_moved or is_restyled

        self.stage.cast(artist, self.span, update, moves=any(map(callable, (xy, *style))))

    def _on_top(self, artist: "Artist") -> "Artist":
        artist.set_zorder(self._depth + len(self.axes.get_children()) / 10_000)
        return artist

    def _with(self, **changes: Any) -> Self:
        other = copy(self)
        vars(other).update(changes)
        return other


def _onto(axes: "Axes", shares: Any) -> "Transform":
    """The axes are linear, and unlike transData this keeps its matrix between frames."""
    from matplotlib.transforms import CompositeAffine2D

    return CompositeAffine2D(shares, cast(Any, axes.transAxes))


def _fingerprint(xy: XY) -> list[object]:
    """Unlike the arrays, it is equal to itself where NaN lifts the pen."""
    return [(each.shape, each.tobytes()) for each in (np.asarray(v, float) for v in xy)]


def _set_points(mark: Any, x: Floats, y: Floats) -> None:
    mark.set_points(x, y)


def _set_corners(shapes: Any, x: Floats, y: Floats) -> None:
    x, y = np.broadcast_arrays(x, y)
    shapes.set_verts(np.stack([np.atleast_2d(x), np.atleast_2d(y)], axis=-1))
