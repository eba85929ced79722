"""Reads a figure back as a student would: marks by their colour, and numbers from its text."""

import re

import numpy as np
from looking import frame_of, text_boxes
from matplotlib.colors import to_rgb

from linreg_viz.page.mark import Mark
from linreg_viz.page.pens import Dots, Stroke

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹₁₂₃", "--0123456789123", ",")


def value(text):
    return float(text.replace("×10", "e").translate(PLAIN))


def marks_on(axes, style):
    found = axes.findobj(Mark)
    return [mark for mark in found if mark.get_visible() and isinstance(mark.style, style)]


def ink_of(style):
    if isinstance(style, Stroke):
        return style.color
    return style.fill if any(style.fill) else style.edge


class Frame:
    def __init__(self, lesson, beat=None, **values):
        self.film = lesson.film
        self.film.show(frame_of(lesson, beat, **values))
        self.texts = [(text.replace("\n", " "), box) for text, box, _ in text_boxes(self.film)]

    def marks(self, panel, style, role=None):
        found = marks_on(self.film.figure.axes[panel], style)
        return [mark for mark in found if not role or self._is(role, ink_of(mark.style))]

    def _is(self, role, color):
        return to_rgb(color) == self.film.theme.mark(role)

    def _values(self, panel, xy):
        scales = self.film.stage.panels[panel]
        return np.array([scales.x.value(xy[..., 0]), scales.y.value(xy[..., 1])])

    def lines(self, panel, role):
        """Each as rows of x and y, in the order drawn, without the gaps between strokes."""

        found = (mark.path.vertices for mark in self.marks(panel, Stroke, role))
        return [self._values(panel, xy[~np.isnan(xy).any(axis=1)]) for xy in found]

    def dots(self, panel, role):
        return [self._values(panel, mark.path.vertices) for mark in self.marks(panel, Dots, role)]

    def shapes(self, panel, role):
        """Each mark as x and y, by polygon and by corner."""
        every = self.film.figure.axes[panel].collections
        found = (a for a in every if a.get_visible() and self._is(role, a.get_facecolor()[0]))
        corners = (np.array([path.vertices[:-1] for path in a.get_paths()]) for a in found)
        return [self._values(panel, xy) for xy in corners]

    def bars(self, panel, role):
        """Where each starts and ends, from the top down."""
        found = sorted(self.shapes(panel, role), key=lambda xy: -xy[1].mean())
        return np.array([x[0, :2] for x, _ in found])

    def pixel(self, panel):
        """Its height, in the units of a linear y axis."""
        axes = self.film.figure.axes[panel]
        return np.ptp(axes.get_ylim()) / axes.bbox.height

    def readouts(self, name):
        """The text that follows each name."""
        texts = [text for text, _ in self.texts]
        return [texts[index + 1] for index, text in enumerate(texts[:-1]) if text == name]

    def equation(self, *columns):
        """What the printed equation predicts."""
        text = next(text for text, _ in self.texts if text.startswith("ŷ ="))
        source = re.sub(r"(\d) ([x(])", r"\1 * \2", text[4:].replace("×10", "e").translate(PLAIN))
        names = {f"x{index}": column for index, column in enumerate(columns, 1)}
        return eval(source, {"x": columns[0], **names})
