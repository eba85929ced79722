"""The author's annotations, drawn with the same marks as the scene's own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Indices
from linreg_viz.config.editing import Annotation
from linreg_viz.errors import KeyPath, LessonError, listing
from linreg_viz.page.plot import XY, Live, Words, at
from linreg_viz.page.theme import DASHED

if TYPE_CHECKING:
    from linreg_viz.page.panel import Panel

MOST_RINGS = 500


class Note(NamedTuple):
    given: Annotation
    key: KeyPath
    text: Words
    rows: Indices | None

    def places(self, side: str) -> list[tuple[str, KeyPath]]:
        """The values that it names on the x or the y axis, each with its key."""
        if self.given.point:
            return [(self.given.point["xy".index(side)], (*self.key, "point"))]
        return [(text, (*self.key, side)) for text in getattr(self.given, side) if text != "auto"]


def annotate(panels: Sequence[Panel], note: Note) -> None:
    given = note.given
    if not (named := [panel for panel in panels if given.panel in (None, panel.name)]):
        return  # An inherited note for a panel that this lesson lacks.
    if note.rows is not None:
        named = _those_with_rows(named, panels, note)
    # Without `from`, it arrives with its panel.
    panel = named[0].during(given.since, given.until).for_author(note.key)
    if panel.span.first > panel.span.last:
        raise LessonError(f"the {panel.name} panel does not show in those beats", *note.key)
    x, y = ([getattr(panel, s).read(text) for text, _ in note.places(s)] for s in "xy")
    if note.rows is not None:
        spots = _locate(panel, note.rows)
        panel.points(spots, given.color, size=22, hollow=True)
        panel.callout(note.text, spots, given.color, clear=13)
    elif given.point:
        panel.points((x, y), given.color, size=11)
        panel.callout(note.text, (x, y), given.color)
    elif typed := given.x or given.y:
        scale = panel.x if given.x else panel.y
        edges = zip(typed, (scale.low, scale.high), strict=False)
        values = [edge if text == "auto" else scale.read(text) for text, edge in edges]
        _rule(panel, note, values, upright=bool(given.x))
    else:
        spots = np.meshgrid(panel.x.grid(12), panel.y.grid(12)[::-1])
        panel.label(note.text, (spots[0], spots[1]), given.color)


def _those_with_rows(named: Sequence[Panel], panels: Sequence[Panel], note: Note) -> list[Panel]:
    if not (found := [panel for panel in named if panel.reported]):
        others = listing(panel.name for panel in panels if panel.reported)
        advice = f"choose from {others}" if others else "use point, x or y"
        raise LessonError(f"the {named[0].name} panel draws no rows; {advice}", *note.key, "row")
    return found


def _locate(panel: Panel, rows: Indices) -> Live[XY | None]:
    found = [(np.flatnonzero(np.isin(own, rows))[:MOST_RINGS], xy) for own, xy in panel.reported]

    def spots(moment: Any) -> XY | None:
        shown = [(picks, now) for picks, xy in found if (now := at(xy, moment)) is not None]
        if not shown:
            return None
        x, y = (np.concatenate([now[side][picks] for picks, now in shown]) for side in (0, 1))
        return (x, y) if len(x) else None

    return spots if any(callable(xy) for _, xy in found) else spots(None)


def _rule(panel: Panel, note: Note, values: list[float], upright: bool) -> None:
    """One value is a dashed line, and two shade the range between them."""
    own, other = (panel.x, panel.y) if upright else (panel.y, panel.x)

    def turned(across: Any, along: Any) -> tuple[Any, Any]:
        return (across, along) if upright else (along, across)

    role, ends = note.given.color, other.grid(2)
    if len(values) == 1:
        panel.line(turned(values * 2, ends), role, width=2, dash=DASHED)
    else:
        panel.behind().shapes(turned(np.repeat(values, 2), ends[[0, 1, 1, 0]]), role, alpha=0.09)
    middle = own.value(own.place(values).mean())
    panel.label(note.text, turned(middle, other.grid(24)[::-1]), role, centred=len(values) == 2)
