"""Rows of readouts and of keys, each in a slot that never moves."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linreg_viz.page.blocks import Block, Blocks
from linreg_viz.page.plot import SMALLEST_TYPE, Key, Readout
from linreg_viz.story.script import ALWAYS, Script, Span

SWATCH = 30
NAME_SIZE, READOUT_GAP = 20, 26
#: From the top of a line to its baseline, in type sizes.
ASCENT = 0.96


class Placed(NamedTuple):
    """A block at a spot, with y measured downwards."""

    block: Block
    x: float
    y: float
    align: tuple[float, float] = (0, 1)
    key: Key | None = None
    span: Span = ALWAYS


@dataclass
class Strip:
    """Blocks positioned from a common top left corner."""

    items: list[Placed] = field(default_factory=list)
    width: float = 0
    height: float = 0

    @classmethod
    def of(cls, block: Block) -> Strip:
        return cls([Placed(block, 0, 0)], block.width, block.height)

    def at(self, x: float, y: float, span: Span = ALWAYS) -> list[Placed]:
        return [i._replace(x=i.x + x, y=i.y + y, span=i.span.within(span)) for i in self.items]

    def add_below(self, other: Strip, gap: float = 0) -> None:
        if other.height:
            top = self.height + gap * bool(self.height)
            self.items += other.at(0, top)
            self.width, self.height = max(self.width, other.width), top + other.height


def readout_strip(
    blocks: Blocks, script: Script, readouts: Sequence[Readout], room: float, size: float
) -> Strip:
    slots = [
        _slot(blocks, readout, script.span(readout.since, readout.until), room, size)
        for readout in readouts
    ]
    return _flow(slots, room, READOUT_GAP, 2)


def _slot(blocks: Blocks, readout: Readout, span: Span, room: float, size: float) -> Strip:
    """The name and then the value: on one baseline, or else on two lines."""
    name = blocks.set(readout.name, "muted", room, min(NAME_SIZE, size))
    value = blocks.set(
        readout.value, readout.role, room, size, min(size, 22), SMALLEST_TYPE, bold=True
    )
    left = name.width + 8 * bool(name.width)
    if left + value.width <= room:
        drop = ASCENT * (value.face.size - name.face.size)
        # A name that changes stays next to its value.
        items = [
            Placed(name, name.width, drop, (1, 1), span=span),
            Placed(value, left, 0, span=span),
        ]
        return Strip(items, left + value.width, value.height)
    items = [Placed(name, 0, 0, span=span), Placed(value, 0, name.height, span=span)]
    return Strip(items, max(name.width, value.width), name.height + value.height)


def key_strip(blocks: Blocks, keys: Sequence[Key], room: float) -> Strip:
    slots = []
    for key in keys:
        indent = 19 if key.marker else SWATCH + 8
        text = blocks.set(key.text, key.role, room - indent, SMALLEST_TYPE + 1)
        slots.append(Strip([Placed(text, indent, 0, key=key)], indent + text.width, text.height))
    return _flow(slots, room, 20, 1)


def _flow(slots: list[Strip], room: float, gap: float, leading: float) -> Strip:
    strip, x, y = Strip(), 0.0, 0.0
    for slot in slots:
        if x and x + slot.width > room + 0.01:
            x, y = 0, strip.height + leading
        strip.items += slot.at(x, y)
        strip.width, strip.height = (
            max(strip.width, x + slot.width),
            max(strip.height, y + slot.height),
        )
        x += slot.width + gap
    return strip
