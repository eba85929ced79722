"""One plot in its place on the page: its ticks, and the text above and below it."""

import math
from collections.abc import Callable

import numpy as np

from linreg_viz.page.blocks import Block, Blocks
from linreg_viz.page.plot import SMALLEST_TYPE, Box, Face, Plot
from linreg_viz.page.scales import Scale, Ticks
from linreg_viz.page.strips import ASCENT, READOUT_GAP, Placed, Strip, key_strip, readout_strip
from linreg_viz.story.script import Script, Span

TICK_FACE, TICK_PAD, TICK_BAND = Face(20), 8, 34
LABEL_SIZE, WIDEST_NAME = 21, 170


class Cell:
    def __init__(self, plot: Plot, blocks: Blocks, script: Script) -> None:
        self.plot, self.blocks, self.script = plot, blocks, script
        self.x, self.y, self.span = plot.x, plot.y, script.span(plot.since, plot.until)
        #: False if it borrows the y axis of its neighbour.
        self.shows_y = True
        self.box = Box(0, 0, 0, 0)
        self.x_ticks: Ticks = []
        self.y_ticks: Ticks = []

    def fit_scales(self, width: float, height: float) -> None:
        x, y = self.plot.x, self.plot.y
        if x and y and self.plot.equal and width:
            sides = [(x, width), (y, height)]
            # If the author limits one axis, the other follows it.
            sides = [side for side in sides if side[0].has_fixed_limits] or sides
            unit = max(scale.span / length for scale, length in sides)
            self.x, self.y = x.widened(unit * width), y.widened(unit * height)
        if self.y:
            self.y_ticks = _few(self.y, height, lambda _: 46 if height > 220 else 34)
            if self.y.names_groups:
                self.y_ticks = self._names(self.y, WIDEST_NAME)

    @property
    def gutter(self) -> float:
        """The room that its y ticks need."""
        widths = [self._width(text) + TICK_PAD for _, text in self.y_ticks]
        return max(widths, default=0) * self.shows_y

    def headings(self, room: float, size: float) -> Strip:
        strip = Strip.of(self.blocks.set(self.plot.heading, "ink", room, size, bold=True))
        note = self.blocks.set(self.plot.note, "muted", room, LABEL_SIZE, SMALLEST_TYPE)
        strip.add_below(Strip.of(note), gap=2)
        strip.add_below(key_strip(self.blocks, self.plot.keys, room), gap=2)
        return strip

    def readings(self, room: float) -> Strip:
        """The y axis's name, with the live numbers at its right, or else above it."""
        name = self.y.label if self.y and self.shows_y else ""
        label = self.blocks.set(name, "muted", room, LABEL_SIZE, SMALLEST_TYPE + 1)
        for size in (26, 22):
            numbers = readout_strip(self.blocks, self.script, self.plot.readouts, room, size)
            if name and numbers.items and label.width + READOUT_GAP + numbers.width <= room:
                return _side_by_side(label, numbers, room, size)
            if numbers.height < 1.5 * size and not name:
                break
        # A number that only the axis names must stay beside that name, which gives way.
        left = room - numbers.width - READOUT_GAP
        if name and [readout.name for readout in self.plot.readouts] == [""] and left > 0.6 * room:
            label = self.blocks.set(name, "muted", left, SMALLEST_TYPE + 1)
            return _side_by_side(label, numbers, room, size)
        numbers.add_below(Strip.of(label), gap=4)
        return numbers

    def foot(self, width: float) -> Strip:
        """The x axis's name, under its ticks."""
        if not self.x:
            return Strip()
        top = TICK_BAND * (self.x.marks != ())
        label = self.blocks.set(self.x.label, "muted", width + 24, LABEL_SIZE, SMALLEST_TYPE)
        # Under the axis itself, which a margin for labels may push to one side.
        ends = np.clip(self.x.share(self.x.ends), 0, 1)
        slack = max(width - label.width, 0) / 2
        middle = float(np.clip(width * ends.mean(), width / 2 - slack, width / 2 + slack))
        return Strip([Placed(label, middle, top, (0.5, 1))], width, top + label.height)

    def settle(self, box: Box, top: float, overhang: float) -> list[Placed]:
        """Takes its box, whose `top` is measured downwards, and gives the text around and in it."""
        self.box, (left, _, width, height) = box, box
        self.fit_scales(width, height)
        placed = []
        if self.x and self.y:
            self.x_ticks = self._x_ticks(overhang)
            for value, text in self.x_ticks:
                x = left + width * float(self.x.share(value))
                placed.append(self._tick(text, x, top + height + 7, (0.5, 1)))
            for value, text in self.y_ticks * self.shows_y:
                y = top + height * float(1 - self.y.share(value))
                placed.append(self._tick(text, left - TICK_PAD, y, (1, 0.5)))
        if self.plot.question and self.span.first:
            question = self.blocks.evenly(self.plot.question, "ink", min(width, 420), 36)
            if question.height <= height:
                before = Span(0, self.span.first - 1)
                spot = left + (width - question.width) / 2, top + 0.45 * height
                placed.append(Placed(question, *spot, (0, 0.5), span=before))
        return placed

    def _tick(self, text: str, x: float, y: float, align: tuple[float, float]) -> Placed:
        block = self.blocks.set(text, "muted", math.inf, TICK_FACE.size)
        return Placed(block, x, y, align, span=self.span)

    def _x_ticks(self, overhang: float) -> Ticks:
        """Without those whose labels would stick out into a neighbour or off the page."""
        scale, width = self.x, self.box.width
        assert scale
        if scale.names_groups:
            zero, one = scale.share([0, 1]) * width
            to_edge = min(abs(zero) + 17, abs(width - one) + overhang)
            return self._names(scale, min(one - zero - 16, 2 * to_edge))

        def fits(value: float, text: str) -> bool:
            x, half = float(scale.share(value)) * width, self._width(text) / 2
            return x - half >= -17 and x + half <= width + overhang

        ticks = _few(scale, width, lambda text: max(self._width(text) + 28, 54))
        return [tick for tick in ticks if scale.marks or fits(*tick)]

    def _names(self, scale: Scale, room: float) -> Ticks:
        """Of the groups that are in view."""
        return [
            (value, self.blocks.typesetter.shorten(text, TICK_FACE, room))
            for value, text in scale.marks or ()
            if scale.low <= value <= scale.high
        ]

    def _width(self, text: str) -> float:
        return self.blocks.typesetter.width(text, TICK_FACE)


def _side_by_side(label: Block, numbers: Strip, room: float, size: float) -> Strip:
    """On one baseline, for numbers of this size."""
    drop = ASCENT * (size - label.face.size)
    items = [Placed(label, 0, drop), *numbers.at(room - numbers.width, 0)]
    if not items[-2].block.width:  # A number without a name keeps to the edge.
        items[-1] = items[-1]._replace(x=room, align=(1, 1))
    return Strip(items, room, max(numbers.height, drop + label.height))


def _few(scale: Scale, length: float, least_room: Callable[[str], float]) -> Ticks:
    """Well spaced, unless that leaves too few to read a value from."""
    ticks = scale.ticks(length, lambda text: max(least_room(text), length / 6.5))
    return ticks if len(ticks) > 2 else scale.ticks(length, least_room)
