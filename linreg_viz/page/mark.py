"""The artist for lines and dots. Line2D would spend as long on each frame as Agg does."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path

from linreg_viz.arrays import Floats
from linreg_viz.page.pens import Dots, Painter, Stroke


class Mark(Artist):
    def __init__(self) -> None:
        super().__init__()
        self.path = Path(np.empty((0, 2)))
        self.style: Stroke | Dots | None = None
        self._kept: tuple[object, GraphicsContextBase, Painter] | None = None

    def set_points(self, x: Floats, y: Floats) -> None:
        x, y = x.ravel(), y.ravel()
        points = np.empty((np.broadcast(x, y).size, 2))
        points[:, 0], points[:, 1] = x, y
        self.path = Path(points)

    def draw(self, renderer: RendererBase) -> None:
        if not (self.style and self.get_visible() and len(self.path)):
            return
        # Only Agg can use a pen twice: the others write its changes into their files.
        purpose = (renderer, self.style) if isinstance(renderer, RendererAgg) else object()
        if not (self._kept and self._kept[0] == purpose):
            pen = renderer.new_gc()
            pen.set_clip_rectangle(self.get_clip_box())
            self._kept = purpose, pen, self.style.painter(renderer, pen)
        _, pen, paint = self._kept
        paint(self.path, self.get_transform())
        pen.restore()
