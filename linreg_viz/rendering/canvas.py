"""A canvas that redraws only what has changed, and whatever lies above that."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linreg_viz.arrays import Pixels
from linreg_viz.rendering.palette import packed


class Layer:
    """Some artists, and a picture of them."""

    def __init__(self, width: int, height: int) -> None:
        self.artists: set[Artist] = set()
        # Reused, because fresh memory costs more than copying into it.
        self.picture = np.empty((height, width, 4), np.uint8)

    def keep(self, artists: set[Artist], pixels: Pixels) -> None:
        self.artists = artists
        np.copyto(self.picture, pixels)


class LayeredCanvas(FigureCanvasAgg):
    """`FuncAnimation.save` ignores `blit`, but it calls `draw_idle` once for every frame."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        #: How often the picture has been redrawn.
        self.drawings = 0
        #: The marks that cannot move; and those with the ones that happen to be at rest.
        self._still, self._resting = (Layer(*self.get_width_height()) for _ in range(2))
        self._stacks: list[list[Artist]] = []
        self._order: list[Artist] = []
        self.restage(set())

    def restage(self, moving: set[Artist]) -> None:
        """Something still has changed, so all must be drawn anew."""
        self._moving, self._changed = moving, set[Artist]()
        self._ground: Layer | None = None

    def outdate(self, changed: set[Artist]) -> None:
        self._changed |= changed

    def draw_idle(self, *args: Any, **kwargs: Any) -> None:
        if self._ground and not self._changed:
            return
        self._ground = self._lay(self._ground) if self._ground else self._start_afresh()
        self._draw(artist for artist in self._order if artist not in self._ground.artists)
        self._changed, self.drawings = set(), self.drawings + 1

    @property
    def _pixels(self) -> Pixels:
        return np.asarray(self.buffer_rgba())

    def _start_afresh(self) -> Layer:
        self.renderer = self.get_renderer()
        own = sorted(self.figure.artists, key=Artist.get_zorder)
        self._stacks = [*map(_marks_of, self.figure.axes)]
        still = [artist for artist in own if artist not in self._moving]
        still += self._under(self._moving)
        self._order = [mark for stack in self._stacks for mark in stack]
        self._order += [artist for artist in own if artist in self._moving]
        for artist in still + self._order:
            # Nobody listens, and telling the figure costs as much as some of the drawing.
            artist.stale_callback = None
        self._blank()
        self._draw(still)
        self._still.keep(set(still), self._pixels)
        return self._still

    def _blank(self) -> None:
        """Four times as fast as having Agg draw the figure's patch."""
        color = self.figure.get_facecolor() if self.figure.patch.get_visible() else (1, 1, 1, 0)
        pixel = np.round(255 * np.array(color)).astype(np.uint8)
        packed(self._pixels)[:] = packed(pixel)

    def _lay(self, ground: Layer) -> Layer:
        """Puts down all that lies under the changes, and gives the layer that holds it."""
        if ground.artists & self._changed:
            ground = self._still
        np.copyto(self._pixels, ground.picture)
        at_rest = [mark for mark in self._under(self._changed) if mark not in ground.artists]
        if not at_rest:
            return ground
        self._draw(at_rest)
        self._resting.keep(ground.artists.union(at_rest), self._pixels)
        return self._resting

    def _under(self, artists: set[Artist]) -> list[Artist]:
        """Panels do not overlap, so each has its own lowest."""
        stacks = (takewhile(lambda mark: mark not in artists, stack) for stack in self._stacks)
        return [mark for stack in stacks for mark in stack]

    def _draw(self, artists: Iterable[Artist]) -> None:
        for artist in artists:
            artist.draw(self.renderer)


def _marks_of(axes: Axes) -> list[Artist]:
    furniture = {axes.patch, axes.xaxis, axes.yaxis, *axes.spines.values()}
    return sorted((a for a in axes.get_children() if a not in furniture), key=Artist.get_zorder)
