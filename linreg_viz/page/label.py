"""The artist for text. On a raster it is one cached image; in SVG and PDF, ordinary text."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox

from linreg_viz.arrays import Pixels
from linreg_viz.page.plot import LEADING, Face
from linreg_viz.page.theme import Rgb, Theme
from linreg_viz.page.typesetter import BASELINE, Typesetter, runs, unhinted

_PLAIN_PEN = GraphicsContextBase()


class Label(Artist):
    """`position` is in points from the figure's lower left. `align` says which part of the text's
    box lies there, from (0, 0) at its lower left to (1, 1).
    """

    zorder = 100

    def __init__(
        self,
        typesetter: Typesetter,
        theme: Theme,
        face: Face,
        align: tuple[float, float],
        halo: bool = False,
    ) -> None:
        super().__init__()
        self.typesetter, self.theme = typesetter, theme
        self.face, self.align, self.halo = face, align, halo
        self.text, self.role = "", "ink"
        self.position, self.opacity = (0.0, 0.0), 1.0
        self._cached: tuple[Any, list[Pixels]] = (None, [])

    @property
    def look(self) -> tuple[str, str, float]:
        return self.text, self.role, self.opacity

    def box(self) -> tuple[float, float, float, float]:
        """Left, bottom, width and height, in points."""
        width = self.typesetter.width(self.text, self.face)
        height = (self.text.count("\n") + 1) * LEADING * self.face.size
        (x, y), (across, up) = self.position, self.align
        return x - across * width, y - up * height, width, height

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        assert self.figure
        box = Bbox.from_bounds(*np.multiply(self.box(), self.figure.dpi / 72))
        return box.translated(*self._origin())

    @property
    def _has_halo(self) -> bool:
        """Not on a transparent page, whose colour is unknown."""
        return bool(self.halo and self.figure and self.figure.patch.get_visible())

    def _origin(self) -> tuple[float, float]:
        """The figure's lower left in pixels, which `bbox_inches="tight"` shifts."""
        assert self.figure
        return self.figure.transFigure.get_matrix()[:2, 2].tolist()  # type: ignore[no-any-return]

    def draw(self, renderer: RendererBase) -> None:
        if self.text and self.get_visible():
            if isinstance(renderer, RendererAgg) and renderer.dpi == self.typesetter.dpi:
                self._stamp(renderer)
            else:
                self._write(renderer)

    def _stamp(self, renderer: RendererAgg) -> None:
        if self._cached[0] != (look := (*self.look, self._has_halo)):
            self._cached = (
                look,
                [self._image(halo) for halo in (True, False) if self._has_halo >= halo],
            )
        margin, scale = self.typesetter.margin(self.face), self.typesetter.scale
        (x, y), (across, up) = self.position, self.align
        pen, (x0, y0) = _PLAIN_PEN, self._origin()
        # It is the baseline that is rounded, so that texts of different sizes can share one.
        size, lines = self.face.size * scale, self.text.count("\n") + 1
        baseline = round(y0 + y * scale + (BASELINE - up * lines * LEADING) * size + 1e-6)
        bottom = baseline - round(BASELINE * size) - margin
        for image in self._cached[1]:
            left = round(x0 + x * scale - across * (image.shape[1] - 2 * margin)) - margin
            renderer.draw_image(pen, left, bottom, image)

    def _image(self, halo: bool) -> Pixels:
        coverage, tinted = self.typesetter.coverage(self.text, self.face, self.align[0], halo)
        color = self.theme.mark("background") if halo else self.theme.text(self.role)
        colors = np.full(coverage.shape, _packed(color), "<u4")
        for part, role in [] if halo else tinted:
            colors[part] = _packed(self.theme.text(role))
        image = np.ascontiguousarray(colors[::-1]).view(np.uint8).reshape(*coverage.shape, 4)
        image[::-1, :, 3] = coverage if self.opacity == 1 else coverage * self.opacity
        return image

    @unhinted()
    def _write(self, renderer: Any) -> None:
        from matplotlib.patheffects import PathEffectRenderer, Stroke

        assert self.figure
        scale, (left, bottom, width, _) = self.figure.dpi / 72, self.get_window_extent().bounds
        pen, painters = renderer.new_gc(), [renderer]
        pen.set_alpha(self.opacity)
        if self._has_halo:
            outline = Stroke(
                linewidth=4, foreground=self.theme.mark("background"), joinstyle="round"
            )
            painters.insert(0, PathEffectRenderer([outline], renderer))
        for row, line in enumerate(self.text.split("\n")):
            parts = [(run, self.typesetter.font_of(run, self.face)) for run in runs(line, False)]
            sizes = [
                renderer.get_text_width_height_descent(run.text, font, run.is_maths)[0]
                for run, font in parts
            ]
            x = left + self.align[0] * (width - sum(sizes))
            y = (
                bottom
                + ((self.text.count("\n") - row) * LEADING + BASELINE) * self.face.size * scale
            )
            y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            for (run, font), size in zip(parts, sizes, strict=True):
                pen.set_foreground(self.theme.text(run.tint or self.role))
                for painter in painters:
                    painter.draw_text(pen, x, y, run.text, font, 0, run.is_maths)
                x += size


def _packed(color: Rgb) -> int:
    return int.from_bytes(bytes(round(255 * channel) for channel in color), "little")
