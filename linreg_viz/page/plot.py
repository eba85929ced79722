"""What a scene declares before anything is laid out.

Anything `Live` is a constant or a function of the moment. Lengths are points, and a point is a
pixel at 1280x720.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from linreg_viz.page.scales import Scale
from linreg_viz.story.wording import Phrase

type Live[T] = T | Callable[[Any], T]
XY = tuple[Any, Any]

LEADING = 1.25
SMALLEST_TYPE = 18
#: Of an average letter in a label, for what must be sized before any text is measured.
LETTER_WIDTH = 10.5


class Face(NamedTuple):
    size: float
    bold: bool = False


class Box(NamedTuple):
    left: float
    bottom: float
    width: float
    height: float


type Words = Live[str | Phrase]


class Readout(NamedTuple):
    name: Words
    value: Words
    role: str = "ink"
    #: The beat in which it arrives.
    since: str | None = None
    #: What the author's `hide` calls it.
    part: str = "readouts"
    until: str | None = None


class Key(NamedTuple):
    """Names a line, or a marker, in a row above its panel."""

    text: str
    role: str
    dash: tuple[float, ...] = ()
    marker: str = ""
    hollow: bool = False


@dataclass(frozen=True)
class Plot:
    """Without scales the panel is blank, and runs from 0 to its width and height in points."""

    x: Scale | None = None
    y: Scale | None = None
    heading: Words = ""
    note: Words = ""
    keys: Sequence[Key] = ()
    readouts: Sequence[Readout] = ()
    weight: float = 1.0
    #: Widen one scale until a unit is equally long on both, so that circles stay round.
    equal: bool = False
    #: What the author's `axes` and `annotations` call it.
    name: str = "panel"
    #: The beat in which it arrives, and the last in which it shows.
    since: str | None = None
    until: str | None = None
    #: Its marks are areas, which a log axis would falsify.
    has_areas: bool = False
    #: It takes over the place of the plot before it, which should have left by then.
    replaces: bool = False
    #: It takes over the whole page from the others. It can have no scales or text of its own.
    covers: bool = False
    #: Fills its place until it arrives.
    question: str = ""
    #: The most that its height may be, in widths.
    tallest: float = 1.5
    #: The width that it keeps, whatever its weight.
    narrowest: float = 0
    #: Under `vary`, its axes widen to those of the other values.
    holds_still: bool = True


class View(NamedTuple):
    """A plot, with what to draw on its panel once it has been laid out."""

    plot: Plot
    paint: Callable[[Any], None]

    def but(self, **changes: Any) -> View:
        """The same view, with these of its plot's fields changed."""
        return View(replace(self.plot, **changes), self.paint)


def panel_names(plots: Sequence[Plot]) -> list[str]:
    """Namesakes are numbered from the second: fit, fit2, fit3."""
    names = [plot.name for plot in plots]
    places = (names[: index + 1].count(name) for index, name in enumerate(names))
    return [f"{name}{n}" if n > 1 else name for name, n in zip(names, places, strict=True)]


def at[T](value: Live[T], moment: Any) -> T:
    return value(moment) if callable(value) else value
