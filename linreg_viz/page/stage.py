"""The page that a scene builds on. Once built, it shows any frame in any order."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linreg_viz.digits import number_style
from linreg_viz.page.annotations import annotate
from linreg_viz.page.blocks import Block
from linreg_viz.page.cells import Cell
from linreg_viz.page.edits import Edits
from linreg_viz.page.layout import Layout
from linreg_viz.page.panel import Panel
from linreg_viz.page.pens import Pens
from linreg_viz.page.plot import LEADING, Key, Live, Plot, Readout, View, at
from linreg_viz.page.scales import Scale
from linreg_viz.page.strips import SWATCH
from linreg_viz.page.theme import Theme
from linreg_viz.story.script import ALWAYS, Frame, Script, Span

if TYPE_CHECKING:  # Scenes import this module, and `facts` must not wait for matplotlib.
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass
class Actor:
    artist: "Artist"
    span: Span
    #: Dresses the artist for a frame, at an opacity above zero. False if that changed nothing.
    update: Callable[[Frame, float], bool]
    moves: bool
    opacity: float | None = None


class Stage:
    def __init__(
        self, figure: "Figure", theme: Theme, layout: Layout, script: Script, edits: Edits
    ) -> None:
        self.figure, self.theme, self.layout, self.blocks = figure, theme, layout, layout.blocks
        self.script, self.edits, self.pens = script, edits, Pens(theme, edits.settings.style)
        self.panels: list[Panel] = []
        self.plots: list[Plot] = []
        self.readouts: list[Readout] = []
        self._actors: list[Actor] = []
        self._spans: dict[Span, float] = {}
        self._take = -1
        #: A scene's own matplotlib artists, whose updates may touch anything.
        self.has_guests = False

    def arrange(
        self, *plots: Plot, readouts: Sequence[Readout] = (), keys: Sequence[Key] = ()
    ) -> list[Panel]:
        """Lay out the page, once. These `readouts` and `keys` belong to no one panel."""
        self.layout.legend(keys)
        self.plots, self.readouts = self.edits.plots(plots), self.edits.readouts(readouts)
        self.panels = [*map(self._panel, self.layout.solve(self.plots, self.readouts))]
        return self.panels

    def present(
        self, views: Sequence[View], readouts: Sequence[Readout] = (), keys: Sequence[Key] = ()
    ) -> None:
        """Arrange the views' plots, then paint each."""
        panels = self.arrange(*(view.plot for view in views), readouts=readouts, keys=keys)
        for view, panel in zip(views, panels, strict=True):
            view.paint(panel)

    def perform(self, build: Callable[["Stage"], None]) -> None:
        """Has a scene build on it, and then adds the page's own text and the author's."""
        build(self)
        for note in self.edits.notes:
            annotate(self.panels, note)
        for item in self.layout.placed:
            span, y = item.span, self.layout.height - item.y
            self.write(item.block, (item.x, y), item.align, span)
            if item.key:
                self._swatch(item.key, item.x - 8, y - LEADING * item.block.face.size / 2, span)
        for panel in self.panels:
            panel.labelling.place_all()

    def cast(
        self, artist: "Artist", span: Span, update: Callable[[Frame, float], bool], moves: bool
    ) -> None:
        self._actors.append(Actor(artist, span, update, moves))
        self._spans[span] = -1

    def is_dressed_for(self, frame: Frame) -> bool:
        """Whether only moving marks differ between the frame on show and this one."""
        return frame.take == self._take and all(
            span.opacity(frame) == opacity for span, opacity in self._spans.items()
        )

    def show(self, frame: Frame) -> set["Artist"]:
        """Returns those on show that look different now."""
        changed = set()
        is_new_take, self._take = frame.take != self._take, frame.take
        self._spans = {span: span.opacity(frame) for span in self._spans}
        with number_style(self.edits.settings):
            for actor in self._actors:
                opacity = self._spans[actor.span]
                if opacity != actor.opacity or (opacity and (actor.moves or is_new_take)):
                    if not (opacity and actor.opacity):
                        actor.artist.set_visible(opacity > 0)
                    actor.opacity = opacity
                    if opacity and actor.update(frame, opacity):
                        changed.add(actor.artist)
        return self.moving if self.has_guests else changed

    @property
    def moving(self) -> set["Artist"]:
        """Of the artists on show."""
        return {actor.artist for actor in self._actors if actor.moves and actor.opacity}

    def write(
        self,
        block: Block,
        position: Live[tuple[float, float] | None],
        align: tuple[float, float],
        span: Span = ALWAYS,
        axes: "Axes | None" = None,
        halo: bool = False,
    ) -> None:
        from linreg_viz.page.label import Label

        typesetter = self.blocks.typesetter
        label = Label(typesetter, self.theme, block.face, align, halo)

        def update(frame: Frame, opacity: float) -> bool:
            (text, role), spot = block.phrase(frame), at(position, frame.moment)
            before = label.look, label.position
            label.text = typesetter.wrap(text, block.face, block.room) if spot else ""
            label.role, label.opacity = role, opacity
            label.position = spot or label.position
            return before != (label.look, label.position)

        if block.width:
            (axes or self.figure).add_artist(label)
            self.cast(label, span, update, moves=block.changes or callable(position))

    def _rule(
        self, x: Sequence[float], y: Sequence[float], key: Key, width: float, span: Span
    ) -> None:
        """A line or dots outside any panel's marks, in points from the page's lower left."""
        pens, artist = self.pens, self.pens.mark()
        artist.set_points(np.divide(x, self.layout.width), np.divide(y, self.layout.height))
        artist.set_zorder(-1)
        self.figure.add_artist(artist)

        def update(frame: Frame, opacity: float) -> bool:
            if key.marker:
                pens.style_dots(
                    artist, opacity, key.role, 13 / pens.dot_scale, key.marker, key.hollow, 1
                )
            else:
                pens.style_line(artist, opacity, key.role, width, key.dash, 1)
            return True

        self.cast(artist, span, update, moves=False)

    def _swatch(self, key: Key, right: float, y: float, span: Span) -> None:
        x = [right - 5] if key.marker else [right - SWATCH + 1, right - 1]
        self._rule(x, [y] * len(x), key, 3, span)

    def _panel(self, cell: Cell) -> Panel:
        from matplotlib.axes import Axes

        box, page = cell.box, (self.layout.width, self.layout.height) * 2
        left, bottom, width, height = (side / whole for side, whole in zip(box, page, strict=True))
        axes = Axes(self.figure, (left, bottom, width, height), facecolor="none")
        self.figure.add_axes(axes)
        x, y = cell.x or Scale("", 0, box.width), cell.y or Scale("", 0, box.height)
        axes.set(xlim=x.limits, ylim=y.limits)
        axes.set_axis_off()  # Ticks of our own can fade, and cost far less.
        if cell.x:
            self._draw_axes(cell, x, y)
        return Panel(self, axes, cell.plot.name, box, (x, y), cell.span)

    def _draw_axes(self, cell: Cell, x: Scale, y: Scale) -> None:
        (left, bottom, width, height), gap = cell.box, np.nan
        across = left + width * x.share([value for value, _ in cell.x_ticks])
        up = bottom + height * y.share([value for value, _ in cell.y_ticks])
        start, end = left + width * np.clip(x.share(x.ends), 0, 1)

        def draw(
            strokes: list[tuple[float, float, float, float]], role: str, weight: float
        ) -> None:
            xs = [value for x0, _, x1, _ in strokes for value in (x0, x1, gap)]
            ys = [value for _, y0, _, y1 in strokes for value in (y0, y1, gap)]
            self._rule(xs, ys, Key("", role), weight, cell.span)

        if "grid" not in self.edits.settings.hide:
            draw([(start, v, end, v) for v in up], "grid", 1)
        ticks = [(v, bottom, v, bottom - 5) for v in across]
        if x.marks != ():
            draw([(start, bottom, end, bottom), *ticks], "spine", 1.2)


class Rehearsal(Stage):
    """Stops the scene once its page is laid out, which is all that a `Framing` needs."""

    class _LaidOut(Exception):
        pass

    def perform(self, build: Callable[[Stage], None]) -> None:
        with suppress(self._LaidOut):
            build(self)

    def _panel(self, cell: Cell) -> Panel:
        raise self._LaidOut
