"""Horizontal bars, each under its own name, so that long names need no gutter."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from linreg_viz.drawing.marks import rectangles, strokes
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Words, at
from linreg_viz.page.scales import Scale

NAME_HEIGHT, WIDEST_PITCH = 27, 135


def slots(count: int) -> Scale:
    """The y scale for this many bars. Slot 0 is at the top."""
    return Scale("", -count, 0, marks=())


class Bars:
    def __init__(self, panel: Panel) -> None:
        self.panel, self._point = panel, panel.y.span / panel.box.height
        self._pitch = min(1 / self._point, WIDEST_PITCH)
        #: On a short panel the names lie on pale bars instead of above solid ones.
        self._tight = self._pitch < 46
        self._thickness = 0.85 * self._pitch if self._tight else min(self._pitch - 34, 42)

    def middle(self, slot: int) -> float:
        below_center = (slot + 0.5 - self.panel.y.span / 2) * self._pitch
        below_center += 0 if self._tight else NAME_HEIGHT / 2
        return -self.panel.y.span / 2 - below_center * self._point

    def edges(self, slot: int) -> tuple[float, float]:
        half = self._thickness * self._point / 2
        return self.middle(slot) - half, self.middle(slot) + half

    def bar(self, slot: int, end: Live[Any], role: Live[str], start: Live[Any] = None) -> None:
        """From `start`, or from zero or the axis, to `end`. An end of None hides the bar."""
        origin, (bottom, top) = self.panel.x.low if self.panel.x.log else 0, self.edges(slot)

        def shape(moment: Any) -> XY | None:
            left, right = at(start, moment), at(end, moment)
            if right is None:
                return None
            return rectangles(origin if left is None else left, bottom, right, top)

        self.panel.shapes(shape if callable(end) else shape(0), role, 0.25 if self._tight else 1)

    def mark_cut(self, slot: int, is_cut: Live[bool]) -> None:
        """A break near the end of a bar that runs on past its axis."""
        panel, (bottom, top) = self.panel, self.edges(slot)
        low, high = panel.x.limits
        x = high - (high - low) / panel.box.width * np.array([[30, 20], [20, 10]])
        slashes = strokes(panel.x.value(x), [bottom - self._point, top + self._point])
        panel.line(lambda moment: slashes if at(is_cut, moment) else None, "background", 4)

    def name(self, slot: int, name: str, value: Words, role: str = "ink") -> None:
        """The name at the left, and the value at the right."""
        panel = self.panel
        y, up = (
            (self.middle(slot), 0.5) if self._tight else (self.edges(slot)[1] - 4 * self._point, 0)
        )
        tag = partial(panel.tag, role=role, halo=not self._tight)
        taken = tag(value, (panel.x.high, y), align=(1, up), bold=True).width
        tag(name, (panel.x.low, y), align=(0, up), room=panel.box.width - taken - 22, one_line=True)


def draw_bars(
    panel: Panel,
    names: Sequence[str],
    values: Sequence[float],
    texts: Sequence[str],
    roles: Sequence[str],
) -> None:
    bars = Bars(panel)
    for slot, (name, value, text, role) in enumerate(zip(names, values, texts, roles, strict=True)):
        bars.bar(slot, value, role)
        bars.name(slot, name, text)
