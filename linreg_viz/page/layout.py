"""Solves the page once, by arithmetic on measured text: header, panels in rows, readouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from linreg_viz.errors import LessonError
from linreg_viz.page.blocks import Blocks, Captions
from linreg_viz.page.cells import Cell
from linreg_viz.page.framing import Framing
from linreg_viz.page.plot import Box, Key, Plot, Readout
from linreg_viz.page.strips import Placed, Strip, key_strip, readout_strip
from linreg_viz.story.script import Script

MARGIN, TOP, FOOT, GAP, ROW_GAP = 40, 20, 16, 46, 18
SMALLEST_PANEL = 48


@dataclass
class Slot:
    """A place on the page, with the plots that take turns in it."""

    cells: list[Cell]
    left: float = 0
    gutter: float = 0
    width: float = 0

    @property
    def plot(self) -> Plot:
        return self.cells[0].plot

    @property
    def narrowest(self) -> float:
        return max(cell.plot.narrowest for cell in self.cells)


@dataclass
class Row:
    slots: list[Slot]
    #: Each is positioned from the page's left edge, and from the top of its own band.
    above: Strip = field(default_factory=Strip)
    below: Strip = field(default_factory=Strip)


class Layout:
    def __init__(
        self, blocks: Blocks, script: Script, framing: Framing, width: float, height: float
    ) -> None:
        self._held = framing.length
        self.blocks, self.script, self.width, self.height = blocks, script, width, height
        self.placed: list[Placed] = []
        self.top, self.bottom, self.room = float(TOP), height - FOOT, width - 2 * MARGIN

    def header(self, title: str, caption: str | Captions, credit: str) -> None:
        heading = self.blocks.set(title, "ink", self.room, 33, 29, bold=True)
        story = self.blocks.set(caption, "muted", self.room, 27, 25, 23)
        small = self.blocks.set(credit, "muted", self.room, 16)
        strip = Strip.of(heading)
        strip.add_below(Strip.of(story), gap=5)
        self.placed += strip.at(MARGIN, TOP)
        if strip.height and (heading.width or story.width) + small.width + GAP <= self.room:
            self.placed.append(Placed(small, self.width - MARGIN, TOP + 14, (1, 1)))
        elif credit:
            self.placed.append(Placed(small, self.width - MARGIN, self.height - 6, (1, 0)))
            self.bottom = self.height - 10 - small.height
        self.top += strip.height + 20 * bool(strip.height)
        self.caption_size, self.has_credit_above = (
            story.face.size,
            self.bottom == self.height - FOOT,
        )
        self.header_height = self.top - 14

    def legend(self, keys: Sequence[Key]) -> None:
        strip = key_strip(self.blocks, keys, self.room)
        self.placed += strip.at(MARGIN, self.top - 6)
        self.top += strip.height + 2 * bool(keys)

    def solve(self, plots: Sequence[Plot], readouts: Sequence[Readout]) -> list[Cell]:
        footer = readout_strip(self.blocks, self.script, readouts, self.room, 23)
        self.placed += footer.at(MARGIN, self.bottom - footer.height - 4)
        self.bottom -= footer.height + 20 * bool(readouts)
        self.top = self._held(self.top, "top")
        self.bottom = self.height - self._held(self.height - self.bottom, "bottom")
        cells, slots = [Cell(plot, self.blocks, self.script) for plot in plots], list[Slot]()
        for cell in cells:
            if cell.plot.covers:
                page = Box(MARGIN, self.height - self.bottom, self.room, self.bottom - self.top)
                cell.settle(page, self.top, overhang=0)
            elif cell.plot.replaces and slots:
                slots[-1].cells.append(cell)
            else:
                slots.append(Slot([cell]))
        columns = max(range(len(slots), 0, -1), key=lambda count: self._comfort(slots, count))
        # A short row goes last, unless the main panel comes first and can have it.
        short = len(slots) % columns * (slots[0].plot.weight > slots[-1].plot.weight)
        starts = sorted({0, *range(short, len(slots), columns), len(slots)})
        rows = [Row(slots[first:end]) for first, end in pairwise(starts)]
        # Tick labels depend on the height and the height on the labels: guess, then correct.
        height = (self.bottom - self.top) / len(rows) - 110
        for _ in range(4):
            for row in rows:
                self._across(row, max(height, SMALLEST_PANEL))
                self._dress(row)
            fixed = sum(row.above.height + row.below.height + ROW_GAP for row in rows) - ROW_GAP
            free = (self.bottom - self.top - fixed) / len(rows)
            guess, height = height, min(free, *(s.plot.tallest * s.width for s in slots))
            if height == guess:
                break
        if height < SMALLEST_PANEL:
            raise crowded()
        self._stack(rows, height, self.top + 0.4 * len(rows) * (free - height))
        return cells

    def _comfort(self, slots: Sequence[Slot], columns: int) -> float:
        """Roughly how large the panels would look in this many columns."""
        rows, plots = -(-len(slots) // columns), [slot.plot for slot in slots]
        lines = (
            any(p.heading for p in plots) + any(p.note for p in plots) + any(p.keys for p in plots)
        )
        width = self.room / columns - 55
        height = (self.bottom - self.top) / rows - 110 - 30 * lines
        useful = max(min(width, 1.9 * height), 0) * max(min(height, 1.2 * width), 0)
        return useful * (0.8 if len(slots) % columns else 1)

    def _across(self, row: Row, height: float) -> None:
        for before, slot in pairwise(row.slots):
            (neighbour, *others), own = before.cells, slot.cells[0]
            is_beside = not others and neighbour.span.within(own.span) == own.span
            own.shows_y = own.plot.equal or not (is_beside and own.plot.y == neighbour.plot.y)
        for slot in row.slots:
            for cell in slot.cells:
                cell.fit_scales(slot.width, height)
            slot.gutter = self._held(max(cell.gutter for cell in slot.cells), slot.plot.name)
        free = self.room - sum(slot.gutter + GAP for slot in row.slots) + GAP
        left, weights = float(MARGIN), sum(slot.plot.weight for slot in row.slots)
        for slot in sorted(row.slots, key=lambda slot: -slot.narrowest):
            slot.width = max(free * slot.plot.weight / weights, min(slot.narrowest, free))
            free, weights = free - slot.width, weights - slot.plot.weight
        for slot in row.slots:
            slot.left = left + slot.gutter
            left = slot.left + slot.width + GAP
            if slot.width < SMALLEST_PANEL:
                raise crowded()

    def _dress(self, row: Row) -> None:
        """Headings line up along the top, and each panel's readings lie right above it."""
        rooms = [
            (cell, slot, slot.gutter + slot.width) for slot in row.slots for cell in slot.cells
        ]
        size = min(
            self.blocks.set(cell.plot.heading, "ink", room, 25, 23, 21, bold=True).face.size
            for cell, _, room in rooms
        )
        heads = [(cell.headings(room, size), cell.readings(room)) for cell, _, room in rooms]
        height = max(a.height + b.height + 8 * bool(a.height and b.height) for a, b in heads)
        height = self._held(height, "above", row.slots[0].plot.name)
        row.above, row.below = Strip(height=height + 16 * bool(height)), Strip()
        for (cell, slot, _), (headings, readings) in zip(rooms, heads, strict=True):
            left, foot = slot.left - slot.gutter, cell.foot(slot.width)
            row.above.items += headings.at(left, 0, cell.span)
            row.above.items += readings.at(left, height - readings.height, cell.span)
            row.below.items += foot.at(slot.left, 0, cell.span)
            row.below.height = max(row.below.height, foot.height)

    def _stack(self, rows: list[Row], height: float, y: float) -> None:
        for row in rows:
            self.placed += row.above.at(0, y)
            y += row.above.height
            for slot in row.slots:
                box = Box(slot.left, self.height - y - height, slot.width, height)
                for cell in slot.cells:
                    self.placed += cell.settle(box, y, overhang=36 if slot is row.slots[-1] else 17)
            self.placed += row.below.at(0, y + height)
            y += height + row.below.height + ROW_GAP


def crowded() -> LessonError:
    message = "the text and panels do not fit this shape; use less or smaller text, or fewer panels"
    return LessonError(message, "output", "size")
