"""The points morph from one group to the next, and the residuals tell the groups apart."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.arrays import Floats, Indices, Mask
from linreg_viz.digits import Digits, number_style
from linreg_viz.drawing import XY, Panel, Plot, Readout, Scale, View, faults, fits
from linreg_viz.drawing.equation import Equation
from linreg_viz.drawing.marks import dot_size, segments
from linreg_viz.drawing.overview import Thumbnail, overview
from linreg_viz.engine.diagnosis import Diagnosis, diagnose
from linreg_viz.engine.linear import Fit, Line, least_squares
from linreg_viz.engine.metrics import score
from linreg_viz.engine.morphing import between
from linreg_viz.engine.rounding import FIGURES
from linreg_viz.errors import listing
from linreg_viz.markup import literal, tint
from linreg_viz.story.timeline import Moment, tween

MOST_SETS, MIN_SET_ROWS = 8, 3


class QuartetSettings(Settings):
    group: str = setting(..., "The column whose values name the sets.")


class Set(NamedTuple):
    name: str
    fit: Fit
    found: Diagnosis
    #: The row behind each dot. In a smaller set, some dots lie on top of one another.
    rows: Indices
    strays: Indices

    @property
    def verdict(self) -> str:
        """The key of its sentence."""
        found = self.found
        if found.fault == "none":
            return "sound" if found.is_tested or found.is_exact else "untested"
        if found.influential.sum() == 1:
            return "leverage" if found.is_lone else "outlier"
        return "curved" if found.fault == "curve" else "faulty"


class Anscombe(Scene[QuartetSettings]):
    """Does a summary tell all? Each set with its residuals, and then all at a glance."""

    group_keys = ("group",)
    sentences = {
        "title": "Look at the residuals, not only the summary",
        "question": "Do these numbers tell the whole story?",
        "start": "Here is one data set, with [its line](model) and its R².",
        "sound": (
            "The residuals are the gaps to the line. In set {name} they show [no pattern](optimum)."
        ),
        "curved": "In set {name}, the [residuals bend](error): the pattern is a curve.",
        "outlier": "In set {name}, [one stray point](error) pulls the line off the others.",
        "leverage": "In set {name}, [one far-off point](error) decides the slope alone.",
        "untested": "Set {name} has too few points to test, so judge its residuals by eye.",
        "unjudged": "What do the [residuals](error) of set {name} show?",
        "faulty": "In set {name}, [{fault}](error).",
        "same": "The points move, yet [the line](model) and R² stay put.",
        "different": "The points move, and the summary changes too.",
        "end_same": "[One line](model) and one R² for {count} data sets. Always plot your data.",
        "end_different": (
            "Each of the {count} data sets has [its own line](model) and its own story."
        ),
        "set": "Set",
        "r2": "R²",
        "mean_x": "Mean of {x}",
        "mean_y": "Mean of {y}",
        "residual": "Residual",
        "looks_sound": "a fair line",
        "looks_curved": "a curve",
        "looks_outlier": "an outlier",
        "looks_leverage": "one point decides",
        **faults.SENTENCES,
    }

    def compute(self) -> None:
        data, labels = self.data, self.data.groups["group"]
        row_counts = Counter(labels)
        names = [name for name, count in row_counts.items() if count >= MIN_SET_ROWS]
        if len(names) < 2:
            names = list(row_counts)
        if small := [name for name in row_counts if name not in names]:
            self.advice.append(f"left out {listing(small, 5)}: a set needs {MIN_SET_ROWS} rows")
            self.fits_every_row = False
        if not 2 <= len(names) <= MOST_SETS:
            message = f"{self.settings.group} has {len(names):,} values; it needs 2 to {MOST_SETS}"
            raise LessonError(message, "group")
        members = [np.flatnonzero(labels == name) for name in names]
        dots = min(max(map(len, members)), limits.POINTS_DRAWN)
        self.sets = [self._set(name, rows, dots) for name, rows in zip(names, members, strict=True)]
        #: For each set: its dots' x, and their residuals.
        self.shapes = np.array(
            [[data.x[s.rows], data.y[s.rows] - s.fit(data.x[s.rows])] for s in self.sets]
        )
        self.anchors = np.array([(s.fit.center[0], s.fit.level, s.fit.slope) for s in self.sets])
        self.evenly_sized = all(len(rows) == dots for rows in members)
        self.drawn = np.unique([each.rows for each in self.sets])
        self.equation, self.r2_digits = (
            Equation(data, self.say, self.sets[0].fit),
            Digits.of_shares(2),
        )
        # Whether the sets agree must not depend on how many digits the author likes.
        with number_style(self.settings, FIGURES):
            usual, share = Equation(data, self.say, self.sets[0].fit), Digits.of_shares(2)
            self.summaries = [(usual(s.fit), share(s.fit.r2)) for s in self.sets]
        self.points = cache(self._points)

    def _set(self, name: str, rows: Indices, dots: int) -> Set:
        x, y = self.data.x[rows], self.data.y[rows]
        if len(rows) < MIN_SET_ROWS or not np.ptp(x):
            message = f"set {name} needs {MIN_SET_ROWS} rows whose x varies; use data.where"
            raise LessonError(message, "group")
        fit = least_squares(x, y)
        picks = np.resize(self.data.sample_of(y - fit(x), x), dots)
        found, in_order = diagnose(fit, x, y), picks[np.argsort(x[picks], kind="stable")]
        return Set(name, fit, found, rows[in_order], rows[found.influential])

    def line(self, now: Moment) -> Line:
        return Line.through(*tween(self.anchors, now.set))

    def _points(self, now: Moment) -> tuple[Floats, Floats]:
        if self.evenly_sized and now.set % 1:
            return between(self.shapes[int(now.set)], self.shapes[int(now.set) + 1], now.set % 1)
        return tuple(tween(self.shapes, now.set))

    def facts(self) -> dict[str, Any]:
        sets = [
            {
                "name": each.name,
                "rows": fit.rows,
                "x_mean": fit.center[0],
                "y_mean": fit.level,
                "intercept": fit.intercept,
                "slope": fit.slope,
                "r2": fit.r2,
                "diagnosis": each.found.fault,
                "verdict": each.verdict,
            }
            for each in self.sets
            for fit in [each.fit]
        ]
        return {"same_summary": len({*self.summaries}) == 1, "sets": sets}

    def quotes(self, now: Moment) -> dict[str, str]:
        fit = self.sets[round(now.set)].fit
        return self.equation.quotes(fit, fit)

    def timeline(self) -> Timeline:
        say, story = self.say, Timeline(set=0).beat("line", self.say("start"))
        for index, each in enumerate(self.sets):
            if index:
                is_same = self.summaries[index] == self.summaries[index - 1]
                story.beat(f"morph{index + 1}", say("same" if is_same else "different"))
                story.move(set=index, seconds=1.5)
            verdict = self._get_shown_verdict(each)
            fault = faults.clause(each.found, self.data, say) if verdict == "faulty" else ""
            story.beat(f"set{index + 1}", say(verdict, name=literal(each.name), fault=fault))
        ending = "end_same" if len({*self.summaries}) == 1 else "end_different"
        return story.beat("result", say(ending, count=len(self.sets)))

    def views(self) -> list[View]:
        data, say, last = self.data, self.say, f"set{len(self.sets)}"
        x, y = Scale.of(data.features[0], pad=0.08), Scale.of(data.target, pad=0.12)
        residual = Scale.around(say("residual"), self.shapes[:, 1], -self.shapes[:, 1], pad=0.12)
        readouts = [self.equation.readout(self.line), Readout(say("r2"), self._r2, "model")]
        picture = Plot(x, y, heading=self._heading, readouts=readouts, name="fit", until=last)
        leftovers = Plot(
            x, residual, name="residuals", since="set1", until=last, question=say("question")
        )
        thumbnails = [
            Thumbnail(self._with_verdict(s), data.x[s.rows], data.y[s.rows], s.fit)
            for s in self.sets
        ]
        return [
            View(picture, partial(self._paint, self.line, 5)),
            View(leftovers, partial(self._paint, lambda _: Line.through(0, 0, 0), 2.5)),
            overview(thumbnails, x, y).but(since="result", covers=True),
        ]

    def readouts(self) -> list[Readout]:
        """Beside all the sets at once, only what they all share."""
        say, (equation, r2) = self.say, self.summaries[0]
        readouts = []
        for index, (key, values) in enumerate((("mean_x", self.data.x), ("mean_y", self.data.y))):
            digits = Digits.like(float(np.std(values)) or 1, 2)
            is_shared = len({*map(digits, self.anchors[:, index])}) == 1
            mean = partial(self._mean, index, digits)
            readouts.append(
                Readout(say(key), mean, until=None if is_shared else f"set{len(self.sets)}")
            )
        if len({*self.summaries}) == 1:
            readouts.append(Readout("", equation, "model", "result", part="equation"))
            readouts.append(Readout(say("r2"), r2, "model", "result"))
        return readouts

    def _mean(self, index: int, digits: Digits, now: Moment) -> str:
        return digits(tween(self.anchors, now.set)[index])

    def _name(self, each: Set) -> str:
        return f"{self.say('set')} {literal(each.name)}"

    def _get_shown_verdict(self, each: Set) -> str:
        return each.verdict if self.shows_checks else "unjudged"

    def _with_verdict(self, each: Set) -> str:
        if (key := f"looks_{self._get_shown_verdict(each)}") not in self.sentences:
            return self._name(each)
        role = "optimum" if each.verdict == "sound" else "error"
        return f"{self._name(each)}: {tint(self.say(key), role)}"

    def _heading(self, now: Moment) -> str:
        return " → ".join(map(self._name, self.sets[int(now.set) : int(np.ceil(now.set)) + 1]))

    def _r2(self, now: Moment) -> str:
        if not now.set % 1:
            return self.r2_digits(self.sets[int(now.set)].fit.r2)
        x, residuals = self.points(now)
        y = self.line(now)(x) + residuals
        return self.r2_digits(score(y, y - residuals).r2)

    def _paint(self, base: Callable[[Moment], Line], width: float, panel: Panel) -> None:
        def dots(now: Moment) -> XY:
            x, residuals = self.points(now)
            return x, base(now)(x) + residuals

        def sticks(now: Moment) -> XY:
            x, y = (v[:: -(-len(v) // fits.MOST_STICKS)] for v in dots(now))
            return segments(x, y, x, base(now)(x))

        def ringed(stray: Mask, now: Moment) -> XY:
            x, y = dots(now)
            return x[stray], y[stray]

        def when_shown(index: int, now: Moment) -> XY | None:
            return dots(now) if now.set == index else None

        panel.part("residuals").during("set1").line(sticks, "error", 1.8, alpha=0.6)
        fits.draw_line(panel, base, width=width)
        panel.points(dots, size=dot_size(self.shapes.shape[2]))
        for index, each in enumerate(self.sets):
            panel.report_rows(each.rows, partial(when_shown, index))
            if self._get_shown_verdict(each) in ("outlier", "leverage"):
                ring = partial(ringed, np.isin(each.rows, each.strays))
                panel.during(f"set{index + 1}", f"set{index + 1}").points(
                    ring, "error", 30, hollow=True
                )
