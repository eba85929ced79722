"""An empty page of the right size, fonts and colours, safe from the user's matplotlibrc."""

import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from linreg_viz.page.theme import Theme

STYLE = {
    "axes.formatter.use_mathtext": True,  # Or each new axis has all the fonts searched.
    "axes.titley": 1.0,  # Or every draw measures the ticks, to place a title that is not there.
    "svg.hashsalt": "linreg-viz",
}


@contextmanager
def house_style(families: Sequence[str] = ()) -> Iterator[None]:
    """Wrap both building and saving in this. The caller's backend and rcParams are left alone."""
    fonts = logging.getLogger("matplotlib.font_manager")
    level = fonts.level
    fonts.setLevel(logging.ERROR)  # A font that has no bold is no news.
    settings: Any = {
        **matplotlib.rcParamsDefault,
        **STYLE,
        "font.family": [*families] or ["DejaVu Sans"],
    }
    usual: Any = matplotlib.rcParams
    changes = {k: v for k, v in settings.items() if k != "backend" and v != usual[k]}
    try:
        with matplotlib.rc_context(changes):
            yield
    finally:
        fonts.setLevel(level)


def scale_for(size: tuple[int, int]) -> float:
    """Pixels to the point. Type grows with the area, but leaves room on a long thin page."""
    width, height = size
    return min(math.sqrt(width * height / (1280 * 720)), height / 600, width / 800)


def blank_figure(size: tuple[int, int], scale: float, theme: Theme) -> Figure:
    dpi = 72 * scale
    # A hair more than exact, because matplotlib rounds the pixel count down.
    inches = ((size[0] + 1e-6) / dpi, (size[1] + 1e-6) / dpi)
    return Figure(inches, dpi, facecolor=theme.mark("background"))
