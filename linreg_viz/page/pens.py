"""The matplotlib artist for each kind of mark, and its look under the theme and the style."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from linreg_viz.config.settings import Style
from linreg_viz.page.theme import Theme

if TYPE_CHECKING:
    from matplotlib.backend_bases import GraphicsContextBase, RendererBase
    from matplotlib.collections import PolyCollection
    from matplotlib.path import Path
    from matplotlib.transforms import Transform

    from linreg_viz.page.mark import Mark

Rgba = tuple[float, float, float, float]
Painter = Callable[["Path", "Transform"], None]


class Stroke(NamedTuple):
    """Joins the points. `dash` is in widths."""

    color: Rgba
    width: float
    dash: tuple[float, ...]
    #: Then it ends square, and lies on whole pixels where it can.
    is_thin: bool

    def painter(self, renderer: RendererBase, pen: GraphicsContextBase) -> Painter:
        pen.set_foreground(self.color, isRGBA=True)
        pen.set_linewidth(self.width)
        pen.set_capstyle("butt" if self.is_thin or self.dash else "round")
        pen.set_snap(None if self.is_thin else False)
        if self.dash and self.width:
            pen.set_dashes(0, [self.width * length for length in self.dash])
        return partial(renderer.draw_path, pen)


class Dots(NamedTuple):
    """Puts one of matplotlib's markers on each point."""

    marker: str
    size: float
    fill: Rgba
    edge: Rgba
    edge_width: float

    def painter(self, renderer: RendererBase, pen: GraphicsContextBase) -> Painter:
        if self.size <= 0:
            return lambda path, transform: None
        marker, pixels = _marker(self.marker), renderer.points_to_pixels(self.size)
        shape, snap = marker.get_transform().scale(pixels), marker.get_snap_threshold()
        pen.set_foreground(self.edge, isRGBA=True)
        pen.set_linewidth(self.edge_width)
        pen.set_joinstyle(marker.get_joinstyle())
        pen.set_capstyle(marker.get_capstyle())
        pen.set_snap(None if snap is None else bool(pixels >= snap))
        stamp = partial(renderer.draw_markers, pen, marker.get_path(), shape)
        return lambda path, transform: stamp(path, transform, self.fill)


@cache
def _marker(name: str) -> Any:
    from matplotlib.markers import MarkerStyle

    return MarkerStyle(name)


class Pens:
    def __init__(self, theme: Theme, style: Style) -> None:
        self.theme = theme
        # Larger text is a page of fewer points, on which marks must keep their size.
        self.line_scale = 1 / style.text_size
        self.dot_scale = style.point_size / style.text_size

    def mark(self) -> Mark:
        from linreg_viz.page.mark import Mark

        return Mark()

    def shapes(self) -> PolyCollection:
        from matplotlib.collections import PolyCollection

        return PolyCollection([], snap=False)

    def style_line(
        self,
        line: Mark,
        opacity: float,
        role: str,
        width: float,
        dash: tuple[float, ...],
        alpha: float,
    ) -> None:
        color = (*self.theme.mark(role), alpha * opacity)
        line.style = Stroke(color, width * self.line_scale, dash, is_thin=width < 2.2)

    def style_dots(
        self,
        dots: Mark,
        opacity: float,
        role: str,
        size: float,
        marker: str,
        hollow: bool,
        alpha: float,
    ) -> None:
        ink, rim = ((*self.theme.mark(r), alpha * opacity) for r in (role, "background"))
        fill, edge = ((0, 0, 0, 0), ink) if hollow else (ink, rim)
        width = min(1.6 + size / 60, size / 6) if hollow else size / 10 * (size > 8)
        size = (size - 2 * hollow) * self.dot_scale
        dots.style = Dots(marker, size, fill, edge, width * self.dot_scale)

    def style_shapes(
        self, shapes: Any, opacity: float, role: str, alpha: float, edge: float
    ) -> None:
        color = self.theme.mark(role)
        shapes.set_facecolor([(*color, alpha * opacity)])
        shapes.set_edgecolor([(*color, min(1, edge * alpha) * opacity)])
        shapes.set_linewidth(1.2 * self.line_scale if edge else 0)
