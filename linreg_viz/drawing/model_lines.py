"""Models in two dimensions: each one's points and lines, morphing out of those of the last."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Variable
from linreg_viz.digits import number
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.marks import dot_size
from linreg_viz.drawing.picture import LOOKS, Picture, Series
from linreg_viz.errors import shorten
from linreg_viz.markup import literal, markup
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Live, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

SENTENCES = {
    "before": "before",
    "all_together": "all together",
    "left_out": "left out",
    "numbered": "model {number}",
}
VERTICES = 120


@dataclass(frozen=True)
class Chapter:
    """A picture's turn in the story. A moment's `model` runs from one `index` to the next."""

    picture: Picture
    index: int
    #: The beats in which it arrives, and after which it leaves.
    since: str
    until: str | None

    def arrived(self, now: Moment) -> float:
        return float(np.clip(now.model - self.index + 1, 0, 1))


def lines_view(
    chapters: Sequence[Chapter],
    before: Chapter | None,
    rows: Indices,
    wanted: Sequence[tuple[float, float]],
    say: Wording,
    details: Callable[[Panel], None],
) -> View:
    """For chapters with the same axes, which must also hold the `wanted` points."""
    picture, last = chapters[0].picture, chapters[-1].picture
    x, y = _scales([chapter.picture for chapter in chapters], wanted, say)
    grouped = [c.picture for c in chapters if c.picture.group and not c.picture.is_strips]
    names = [each.name_of(series, say) for each in grouped for series in each.series]
    names += [_ghost_name(chapter, len(chapters) == 2, say) for chapter in _ghosts(chapters)]
    names += [markup(last.model.label)] if len(chapters) > 1 else []
    if any(names) and not picture.is_strips:
        x = x.with_margin(margin_for(names, width=800))

    def paint(panel: Panel) -> None:
        # Panels with other axes share this one's place, so their marks are where ours set out.
        earlier = [
            p for p in panel.stage.panels if p.box == panel.box and p.span.first < panel.span.first
        ]
        origin = (before, earlier[-1]) if before and earlier else None
        for ghost in _ghosts(chapters):
            trail = panel.part("trail").during(chapters[ghost.index - chapters[0].index + 1].since)
            trail.line(curve(ghost.picture, ghost.picture.series[0], panel), "spine", 2.5, DASHED)
        for chapter in chapters:
            _paint_points(panel, chapter, origin, rows, say)
            origin = chapter, panel
        details(panel)
        origin = (before, earlier[-1]) if before and earlier else None
        for chapter in chapters:
            _paint_lines(panel, chapter, origin)
            _paint_names(
                panel, chapter, _ghosts([c for c in chapters if c.index <= chapter.index]), say
            )
            origin = chapter, panel
        panel.report_rows(rows, last.spots(rows))

    return View(Plot(x, y, name="fit"), paint)


def _ghosts(chapters: Sequence[Chapter]) -> list[Chapter]:
    """Earlier models of a single line stay behind, for comparison."""
    return [chapter for chapter in chapters[:-1] if not chapter.picture.group]


def _ghost_name(chapter: Chapter, is_alone: bool, say: Wording) -> str:
    picture = chapter.picture
    key = "numbered" if not is_alone else "all_together" if picture.is_pooled else "before"
    return markup(picture.model.label) or say(key, number=chapter.index + 1)


def _scales(
    pictures: Sequence[Picture], wanted: Sequence[tuple[float, float]], say: Wording
) -> tuple[Scale, Scale]:
    picture, (more_x, more_y) = pictures[0], np.reshape(wanted, (-1, 2)).T

    def scale(variable: Variable, log: bool, *more: Any) -> Scale:
        values = variable.values[np.isfinite(variable.values)]
        if not log:
            return Scale.of(replace(variable, values=values), *more)
        label = say("log_axis", label=variable.label)
        return Scale.around(label, values, *more, log=True, linear_label=variable.label)

    ends = [p.heights(s, np.array(p.reach(s))) for p in pictures for s in p.series]
    origin = [0] if picture.shows_origin else []
    y = scale(picture.y, bool(picture.model.log_base), more_y, origin, *ends)
    if not picture.is_strips:
        return scale(picture.x, picture.x_is_log, more_x, origin), y
    letters = max(70 // len(picture.series), 2)
    names = [literal(shorten(picture.x.name_of(s.level or 0), letters)) for s in picture.series]
    marks = tuple((float(place), name) for place, name in enumerate(names))
    return Scale(picture.x.label, -0.55, len(names) - 0.3, marks=marks), y


def curve(picture: Picture, series: Series, panel: Panel, ends: Any = None) -> XY:
    """Over the series' own rows, or between these ends."""
    own = picture.extent(series) if panel.x.log else picture.reach(series)
    low, high = panel.x.place(own if ends is None else ends)
    x = panel.x.value(np.linspace(low, high, VERTICES))
    return x, picture.heights(series, x)


def _sliding(
    panel: Panel, chapter: Chapter, start: XY | None, source: Panel, end: XY
) -> Live[XY | None]:
    """From where marks lay on the `source` panel to where they lie on this one."""
    if start is None:
        return end

    def shares(on: Panel, xy: XY) -> Floats:
        return np.clip([on.x.share(xy[0]), on.y.share(xy[1])], -2, 3)

    first, last = shares(source, start), shares(panel, end)
    if np.allclose(first, last, equal_nan=True):
        return end

    def between(now: Moment) -> XY:
        if (share := chapter.arrived(now)) == 1:
            return end
        x, y = first + share * (last - first)
        return panel.x.at_share(x), panel.y.at_share(y)

    return between


def _paint_points(
    panel: Panel,
    chapter: Chapter,
    origin: tuple[Chapter, Panel] | None,
    rows: Indices,
    say: Wording,
) -> None:
    picture, size = chapter.picture, dot_size(len(rows))
    own = panel.during(chapter.since if chapter.index else None, chapter.until)
    if picture.group and not chapter.index:  # The first caption speaks of dots in one colour.
        panel.during("data", "data").points(picture.spots(rows), size=size)
        own = own.during(chapter.since)
    is_fitted = np.isin(rows, picture.model.design.rows)

    def dots(chosen: Indices) -> Live[XY | None]:
        start = origin[0].picture.spots(chosen) if origin else None
        return _sliding(
            panel, chapter, start, origin[1] if origin else panel, picture.spots(chosen)
        )

    def draw_fitted(chosen: Indices, role: str, marker: str = "o", alpha: float = 1) -> None:
        sizes = picture.get_marker_sizes(chosen, size)
        for each in np.unique(sizes)[::-1].tolist():
            diameter = each * (1 if marker in "os" else 1.25)
            own.points(dots(chosen[sizes == each]), role, diameter, marker, alpha=alpha)

    draw_fitted(rows[is_fitted & ~picture.is_as_held[rows]], "pale")
    for series in picture.series:
        role, alpha = (series.role, 0.6) if picture.group else ("data", 1)
        chosen = rows[is_fitted & (series.is_member & picture.is_as_held)[rows]]
        draw_fitted(chosen, role, series.marker, alpha)
    if not is_fitted.all():
        own.points(dots(rows[~is_fitted]), "muted", size, hollow=True)
        own.callout(say("left_out"), picture.spots(rows[~is_fitted]), "muted")


def _paint_lines(panel: Panel, chapter: Chapter, origin: tuple[Chapter, Panel] | None) -> None:
    picture, own = chapter.picture, panel.during(chapter.since, chapter.until)

    def drawn(whole: XY, now: Moment) -> XY:
        end = round(now.drawn * VERTICES)
        return whole[0][:end], whole[1][:end]

    for series in picture.series:
        whole = curve(picture, series, panel)
        if origin is None:
            own.line(partial(drawn, whole), series.role, 5)
            continue
        old, source = origin[0].picture, origin[1]
        namesake = next(
            (s for s in old.series if old.group is picture.group and s.level == series.level),
            old.series[0],
        )
        own.line(
            _sliding(panel, chapter, curve(old, namesake, source), source, whole), series.role, 5
        )


def _paint_names(panel: Panel, chapter: Chapter, ghosts: Sequence[Chapter], say: Wording) -> None:
    picture, own = chapter.picture, panel.during(chapter.since, chapter.until)
    ends: list[tuple[str, str, XY]] = []

    def end_of(each: Picture, series: Series) -> XY:
        x, y = curve(each, series, panel)
        return x[-1], y[-1]

    def at_rest(end: XY) -> Live[XY | None]:
        return lambda now: end if now.drawn == 1 and now.model == chapter.index else None

    for series in picture.series:
        end = end_of(picture, series)
        if picture.is_strips and len(picture.series) <= len(LOOKS):
            own.part("labels").tag(
                number(end[1]), at_rest(end), series.role, (0, 0.5), bold=True, halo=True
            )
        elif picture.group and not picture.is_strips:
            ends.append((picture.name_of(series, say), series.role, end))
        elif ghosts and picture.model.label:
            ends.append((markup(picture.model.label), series.role, end))
    for ghost in [] if "trail" in panel.stage.edits.settings.hide else ghosts:
        ends.append(
            (
                _ghost_name(ghost, len(ghosts) == 1, say),
                "muted",
                end_of(ghost.picture, ghost.picture.series[0]),
            )
        )
    # A line that ends among other points is named from the nearest open space instead.
    edge = panel.x.share(picture.x.values.max()) - 0.04
    label_ends(
        own,
        [
            Named(name, role, at_rest(end))
            for name, role, end in ends
            if panel.x.share(end[0]) >= edge
        ],
    )
    for name, role, end in ends:
        if panel.x.share(end[0]) < edge:
            own.callout(name, at_rest(end), role, bold=True, clear=5)
