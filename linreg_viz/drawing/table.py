"""A table whose cells are measured, so that it fits its panel whatever they say."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linreg_viz.drawing.marks import rectangles
from linreg_viz.page.blocks import Block
from linreg_viz.page.layout import crowded
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import SMALLEST_TYPE, Plot, View, Words

SIZES = (24, 22, 20, SMALLEST_TYPE)
PAD, MOST_SPARE, NARROWEST_NAME = 8, 50, 100
NONE_LIT: Mapping[int, str] = {}


class Cell(NamedTuple):
    words: Words = ""
    role: str = "ink"
    bold: bool = False
    #: A role to shade it with, and how strongly. Where text has no room, the shade stands alone.
    shade: tuple[str, float] | None = None
    since: str | None = None
    #: Space above it, in lines.
    gap: float = 0


Rows = Sequence[Sequence[Cell]]


def table_view(
    name: str, rows: Rows, align: float = 0.5, lit: Mapping[int, str] = NONE_LIT
) -> View:
    """The first column is set to the left, and the others by `align`.

    Each row in `lit` is shaded during the beat that it names.
    """
    return View(Plot(name=name), lambda panel: _paint(panel, rows, align, lit))


def _paint(panel: Panel, rows: Rows, align: float, lit: Mapping[int, str]) -> None:
    size, widths, heights = _measure(panel, rows)
    edges = (panel.box.width - sum(widths)) / 2 + np.cumsum([0, *widths])
    height, is_list = panel.box.height, len(widths) == 1
    stretch = min(height / sum(heights), 1.25 if is_list else 2.2)
    bottoms = (height + stretch * sum(heights)) / 2 - stretch * np.cumsum(heights)
    for index, (row, bottom, tall) in enumerate(zip(rows, bottoms, heights, strict=True)):
        top = bottom + stretch * (tall - row[0].gap * size)
        if index in lit:
            shade = rectangles(edges[0], bottom, edges[-1], top)
            panel.during(lit[index], lit[index]).shapes(shade, "accent", 0.13)
        if not (index or is_list or _is_shaded(rows)):
            panel.line((edges[[0, -1]], [bottom, bottom]), "spine", 1.2)
        for column, (cell, left, room) in enumerate(zip(row, edges, widths, strict=False)):
            layer, middle = panel.during(cell.since), (top + bottom) / 2
            if cell.shade:
                layer.shapes(
                    rectangles(left + 1, bottom + 1, left + room - 1, top - 1), *cell.shade
                )
            if not column:
                spot, room = (left + PAD * (not is_list) - 6, middle), room - PAD * (not is_list)
                layer.tag(cell.words, spot, cell.role, (0, 0.5), cell.bold, room, not is_list, size)
            elif _set(panel, cell, math.inf, size).width <= room - 2:
                spot = left + room * align, middle
                layer.tag(cell.words, spot, cell.role, (align, 0.5), cell.bold, room, size=size)


def _measure(panel: Panel, rows: Rows) -> tuple[float, list[float], list[float]]:
    """The largest type that fits, with the columns' widths and the rows' heights."""
    width, height, others = panel.box.width, panel.box.height, len(rows[0]) - 1
    # Under larger text, a table may shrink back to the usual smallest type.
    least = SMALLEST_TYPE / max(panel.stage.edits.settings.style.text_size, 1)
    for size in (*SIZES, (SMALLEST_TYPE + least) / 2, least):
        names, *rest = (
            max(_set(panel, cell, math.inf, size).width for cell in column) + 2 * PAD
            for column in zip(*rows, strict=True)
        )
        rest = [max(rest)] * others if _is_shaded(rows) else rest
        heights = [_height(panel, row, width, size) for row in rows]
        if (names + sum(rest) <= width or not others) and sum(heights) <= height:
            break
    if sum(heights) > 1.12 * height:
        raise crowded()
    if not others:
        return size, [width], heights
    # Names may be shortened, and a matrix may stand by its shades, but no other number is lost.
    if sum(rest) > width - min(names, NARROWEST_NAME):
        if not _is_shaded(rows):
            raise crowded()
        rest = [(width - min(names, 0.3 * width)) / others] * others
    names = min(names + PAD, width - sum(rest))
    spare = min((width - names - sum(rest)) / others, MOST_SPARE)
    return size, [names, *(own + spare for own in rest)], heights


def _is_shaded(rows: Rows) -> bool:
    """Whether it is a matrix, whose cells are equally wide and need no rules."""
    return sum(bool(cell.shade) for row in rows for cell in row) > len(rows[0])


def _set(panel: Panel, cell: Cell, room: float, size: float) -> Block:
    return panel.stage.blocks.set(cell.words, cell.role, room, size, bold=cell.bold)


def _height(panel: Panel, row: Sequence[Cell], first: float, size: float) -> float:
    """Only a table of one column wraps its text."""
    own = _set(panel, row[0], first, size).height if len(row) == 1 else 0
    return max(own, 1.25 * size) + row[0].gap * size
