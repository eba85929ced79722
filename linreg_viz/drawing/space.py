"""Three scales projected onto a blank panel, seen from above the corner where they start."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.drawing.marks import strokes
from linreg_viz.page.blocks import Block
from linreg_viz.page.cells import LABEL_SIZE
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import SMALLEST_TYPE, XY, Face, Live, at
from linreg_viz.page.scales import Scale

Points = tuple[Any, Any, Any]

#: Degrees. Any view between these has the same two walls at the back.
HOME, TURNED = 38.0, 56.0


class Space:
    """`flip` is -1 for a floor axis that should run from high to low.

    Without `walls` there is only a floor, and no scale for the height.
    """

    def __init__(
        self,
        panel: Panel,
        scales: tuple[Scale, Scale, Scale],
        azimuth: Live[float] = HOME,
        flip: tuple[int, int] = (1, 1),
        walls: bool = True,
    ) -> None:
        self.panel, self.scales, self.azimuth, self.flip = panel, scales, azimuth, (*flip, 1)
        width, height, z = panel.box.width, panel.box.height, scales[2]
        self._measure = partial(panel.stage.blocks.typesetter.width, face=Face(SMALLEST_TYPE))
        ticks = z.ticks(0.5 * height, lambda _: 44) if walls else []
        self._z_ticks = [tick for tick in ticks if 0.1 < z.share(tick[0]) < 0.97]
        left = max((self._measure(text) + 14 for _, text in self._z_ticks), default=20)
        head = 4 + (panel.tag(z.label, (-6, height + 6), "muted", (0, 1)).height if walls else 0)
        # A short name fits beside its edge of the floor, and a long one needs room below it.
        names = [*map(self._name_block, scales[:2])]
        foot = 34 + max(name.height * (name.width > 0.24 * width) for name in names)
        tall = height - foot - head
        self._across = min((width - left - 20) / 2**0.5, (1.15 if walls else 1.25) * tall)
        self._deep = 0.36 * tall / 2**0.5 if walls else min(0.4 * self._across, 0.42 * tall)
        # A bowl's rim reaches less far back than a wall's corner.
        back = 0.5**0.5 if walls else 0.6
        self._up = min(
            tall - (0.5**0.5 + back) * self._deep, (0.9 if walls else 0.52) * self._across
        )
        spare = tall - self._up - (0.5**0.5 + back) * self._deep
        self._middle = (
            (width + left - 20) / 2,
            foot + (spare + self._up) / 2 + 0.5**0.5 * self._deep,
        )
        self._draw_box(walls)

    def project(self, points: Points, moment: Any) -> XY:
        return self._screen(self._unit(points), moment)

    def follow(self, points: Points | Callable[[Any], Points | None]) -> Live[XY | None]:
        """For a panel's marks: it moves only if the points or the camera do."""
        if not callable(points):
            return self._live(partial(self._screen, self._unit(points)))
        return lambda t: None if (now := points(t)) is None else self.project(now, t)

    def sees_top(self, slopes: Floats, moment: Any) -> bool:
        """Whether the camera is above a plane with these slopes, in the data's units."""
        angle, (x, y, z) = np.radians(at(self.azimuth, moment)), self.scales
        along_view = np.array([np.sin(angle) * x.span, np.cos(angle) * y.span]) * self.flip[:2]
        return bool(self._deep / self._up + slopes @ along_view / z.span > 0)

    def _unit(self, points: Points) -> Points:
        x, y, z = (
            (s.share(v) - 0.5) * f for s, v, f in zip(self.scales, points, self.flip, strict=True)
        )
        return x, y, z

    def _screen(self, unit: Points, moment: Any) -> XY:
        (x, y, z), angle = unit, np.radians(at(self.azimuth, moment))
        across, away = np.cos(angle) * x - np.sin(angle) * y, np.sin(angle) * x + np.cos(angle) * y
        u, v = np.broadcast_arrays(self._across * across, self._deep * away + self._up * z)
        return self._middle[0] + u, self._middle[1] + v

    def _live(self, view: Callable[[Any], XY]) -> Live[XY | None]:
        return view if callable(self.azimuth) else view(0)

    def _ticks(
        self, axis: int, spot: Callable[[float], Points], side: tuple[float, float]
    ) -> list[float]:
        """Writes them, and returns where they lie from −½ to ½."""
        scale, length = self.scales[axis], (0.55 if callable(self.azimuth) else 0.65) * self._across
        ticks = self._z_ticks if axis == 2 else scale.ticks(length, lambda t: self._measure(t) + 22)
        shares = [float(scale.share(value) - 0.5) * self.flip[axis] for value, _ in ticks]
        for share, (_, text) in zip(shares, ticks, strict=True):
            if axis or share < 0.46:
                xy = self._live(partial(self._screen, spot(share)))
                self.panel.tag(text, xy, "muted", side, size=SMALLEST_TYPE)
        if axis < 2:
            self._name(
                scale, spot, side, max((self._measure(text) for _, text in ticks), default=0)
            )
        return shares

    def _name(
        self, scale: Scale, spot: Callable[[float], Points], side: tuple[float, float], clear: float
    ) -> None:
        """Beside the middle of its own edge of the floor, beyond the ticks."""
        outwards, width = 1 - 2 * side[0], self.panel.box.width
        size = self._name_block(scale).width + 6

        def place(moment: Any) -> XY:
            (x0, y0), (x1, y1) = self._screen(spot(-0.5), moment), self._screen(spot(0.5), moment)
            x = np.clip(
                x0 + 0.4 * (x1 - x0) + outwards * clear,
                size * side[0],
                width - size * (1 - side[0]),
            )
            way = np.clip((x - outwards * (clear + 6) - x0) / (x1 - x0), 0, 1)
            return x, y0 + way * (y1 - y0) - 26

        self.panel.tag(scale.label, self._live(place), "muted", side, room=width / 2 - 12)

    def _name_block(self, scale: Scale) -> Block:
        room, blocks = self.panel.box.width / 2 - 12, self.panel.stage.blocks
        return blocks.set(scale.label, "muted", room, LABEL_SIZE, SMALLEST_TYPE)

    def _draw_box(self, walls: bool) -> None:
        def lines(corners: list[list[tuple[float, float, float]]], role: str, width: float) -> None:
            x, y, z = np.moveaxis(np.reshape(corners, (-1, 3, 3)), -1, 0)
            self.panel.line(self._live(lambda t: strokes(*self._screen((x, y, z), t))), role, width)

        h = 0.5
        along_x = self._ticks(0, lambda s: (s, -h, -h), (0, 1))
        along_y = self._ticks(1, lambda s: (-h, s, -h), (1, 1))
        floor = np.array([-h, h, h, -h]), np.array([-h, -h, h, h]), -h
        self.panel.shapes(self._live(partial(self._screen, floor)), "muted", 0.06)
        edges = [[(h, -h, -h), (-h, -h, -h), (-h, h, -h)], [(-h, h, -h), (h, h, -h), (h, -h, -h)]]
        if walls:
            up = [*self._ticks(2, lambda s: (-h, h, s), (1, 0.5)), h]
            grid = [[(-h, h, s), (h, h, s), (h, -h, s)] for s in up]
            grid += [[(h, y, -h), (h, y, 0), (h, y, h)] for y in (-h, h)]
            grid += [[(s, -h, -h), (s, 0, -h), (s, h, -h)] for s in along_x]
            grid += [[(-h, s, -h), (0, s, -h), (h, s, -h)] for s in along_y]
            if "grid" not in self.panel.stage.edits.settings.hide:
                lines(grid, "grid", 1.1)
            edges.append([(-h, h, -h), (-h, h, 0), (-h, h, h)])
        lines(edges, "spine", 1.2)
