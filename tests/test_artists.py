"""Our own artist for lines and dots, against matplotlib's."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from linreg_viz.page.mark import Mark
from linreg_viz.page.pens import Dots, Stroke


def line_like(style, x, y):
    if isinstance(style, Dots):
        look = {"ms": style.size, "mfc": style.fill, "mec": style.edge, "mew": style.edge_width}
        return Line2D(x, y, linestyle="", marker=style.marker, **look)
    cap, snap = ("butt", None) if style.is_thin else ("round", False)
    dash = (0, style.dash) if style.dash else "-"
    return Line2D(x, y, lw=style.width, ls=dash, color=style.color, solid_capstyle=cap, snap=snap)


def page_with(artist):
    canvas = FigureCanvasAgg(Figure((3, 2)))
    axes = canvas.figure.add_axes((0.1, 0.1, 0.8, 0.8))
    axes.set_axis_off()
    axes.add_artist(artist)
    return canvas


@pytest.mark.parametrize("seed", range(10))
def test_a_mark_is_drawn_as_a_line2d_would_be_whatever_it_was_before(seed):
    random = np.random.default_rng(seed)
    own = page_with(mark := Mark())
    for _ in range(4):
        x, y = random.uniform(-0.2, 1.2, (2, 12))
        x[random.integers(12)] = np.nan
        fill, edge, size = tuple(random.random(4)), tuple(random.random(4)), random.uniform(1, 9)
        stroke = Stroke(fill, size, (3, 2) * random.integers(2), is_thin=size < 4)
        dots = Dots(random.choice([*"os^D*X"]), 2 * size, fill, edge, random.random())
        mark.style = dots if random.integers(2) else stroke
        mark.set_points(x, y)
        usual = page_with(line_like(mark.style, x, y))
        for canvas in (own, usual):
            canvas.draw()
        assert np.array_equal(own.buffer_rgba(), usual.buffer_rgba())
