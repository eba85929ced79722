"""A point is dragged away, and the squared-error and absolute-error lines respond."""

from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.values import auto
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Readout, Scale, View
from linreg_viz.drawing.equation import Equation
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.marks import dot_size
from linreg_viz.drawing.units import amount
from linreg_viz.engine.dragging import Drag, Glide
from linreg_viz.engine.linear import Line
from linreg_viz.story.timeline import Moment

#: Each line's role, dash and the beat in which it arrives.
LINES = {"mse_line": ("model", (), "squared"), "mae_line": ("accent", DASHED, "absolute")}
STAGES = {"clean": (0, 0), "in_y": (1, 0), "with_leverage": (1, 1)}


class OutlierSettings(Settings):
    dragged: Annotated[int | None, auto(int)] = setting(
        None, "How many points are dragged: one for each 30 rows by default.", ge=1
    )


class Outliers(Scene[OutlierSettings]):
    """What can one bad point do? Fit two lines, drag it away in y, and then out in x."""

    sentences = {
        "title": "What an outlier does to a line",
        "squared": "[Least squares](model) makes the squared errors as small as it can.",
        "start": "[A robust line](accent) minimises the errors without squaring them.",
        "dragging": "Now drag [a point](error) far away, as a typing slip would.",
        "dragging_several": (
            "Now drag [a little of the data](error) far away, as typing slips would."
        ),
        "sliding": "Slide [it](error) far out in {x}, where it has leverage to tilt a line.",
        "in_y": "Far off in {y}",
        "with_leverage": "With leverage",
        "mse_more": (
            "{where}, it shifts [least squares](model) by about {mse}, [the robust line](accent) "
            "by {mae}."
        ),
        "alike": (
            "{where}, it shifts both: [least squares](model) by {mse}, [the robust line](accent) "
            "by {mae}."
        ),
        "mse_line": "Least squares",
        "mae_line": "Robust line",
        "before": "Before",
        "outlier": "outlier",
        "gliding": "While moving, the lines follow {count} rows",
        "slope": "{line}: slope",
        "tilted": (
            "{where}, a slope of {before} turns into [{squared}](model), or [{absolute} for the "
            "robust line](accent)."
        ),
    }

    def compute(self) -> None:
        data, self.clean = self.data, self.fit()
        self.require_rows(5, "an outlier")
        dragged, most = self.settings.dragged or max(1, data.rows // 30), data.rows // 3
        if dragged > most:
            raise LessonError(f"drag a third of the rows at most, which is {most}", "dragged")
        self.drag = Drag(self.clean, data.x, data.y, dragged)
        self.drawn = np.union1d(data.shown, self.drag.rows[:1])
        self.respond = self.drag.respond
        self.path: Drag | Glide = self.drag
        if data.rows > limits.ROWS_IN_MOTION:
            self.path = Glide(
                self.drag, data.random().permutation(data.rows)[: limits.ROWS_IN_MOTION]
            )
        self.equation = Equation(data, self.say, self.clean)

    def line(self, index: int, now: Moment) -> Line:
        return self.path.line(index, now.drop, now.slide)

    def small_print(self) -> list[str]:
        moving = self.say("gliding", count=count(limits.ROWS_IN_MOTION))
        return super().small_print() + [moving] * isinstance(self.path, Glide)

    def facts(self) -> dict[str, Any]:
        def stage(name: str, way: tuple[int, int]) -> dict[str, Any]:
            lines = {
                key: {
                    "intercept": response.line.intercept,
                    "slope": response.line.slope,
                    "mse": response.mse,
                    "mae": response.mae,
                    "moved": response.moved,
                }
                for key, response in zip(LINES, self.respond(*way), strict=True)
            }
            x, y = self.drag.points(*way)
            return {"stage": name, "x": x.mean(), "y": y.mean(), **lines}

        return {"dragged": len(self.drag.rows), "stages": [stage(*each) for each in STAGES.items()]}

    def quotes(self, now: Moment) -> dict[str, str]:
        quotes = self.equation.quotes(self.line(0, now), self.clean)
        return {name: text for name, text in quotes.items() if name != "r2"}

    def timeline(self) -> Timeline:
        say, story = self.say, Timeline(drop=0, slide=0)
        story.beat("data", say("data"))
        story.beat("squared", say("squared"))
        story.beat("absolute", say("start"))
        story.beat("drag", say("dragging" if len(self.drag.rows) == 1 else "dragging_several"))
        story.move(drop=1, seconds=2.4).beat("dragged", self._verdict("in_y"))
        story.beat("slide", say("sliding")).move(slide=1, seconds=2.8)
        return story.beat("result", self._tilt())

    def _tilt(self) -> str:
        squared, absolute = (self.equation.slope(each.line) for each in self.respond(1, 1))
        before, where = self.equation.slope(self.clean), self.say("with_leverage")
        return self.say("tilted", where=where, before=before, squared=squared, absolute=absolute)

    def _verdict(self, stage: str) -> str:
        squared, absolute = (response.moved for response in self.respond(*STAGES[stage]))
        key = "mse_more" if squared > 1.5 * absolute else "alike"
        digits = Digits.like(max(squared, absolute) or 1, 2)
        return self.say(
            key,
            where=self.say(stage),
            mse=amount(digits(squared), self.data.target),
            mae=digits(absolute),
        )

    def views(self) -> list[View]:
        say, far = self.say, self.drag.points(1, 1)
        x = Scale.of(self.data.features[0], far[0], pad=0.04)
        readouts = [
            Readout(say("slope", line=say(key)), partial(self._slope, index), role, beat)
            for index, (key, (role, _, beat)) in enumerate(LINES.items())
        ]
        plot = Plot(
            x.with_margin(margin_for(map(say, LINES), width=1000)),
            Scale.of(self.data.target, far[1], self.clean(x.grid(2)), pad=0.05),
            readouts=readouts,
            name="fit",
        )
        return [View(plot, partial(self._paint, x.high))]

    def _slope(self, index: int, now: Moment) -> str:
        return self.equation.slope(self.line(index, now))

    def _paint(self, right: float, panel: Panel) -> None:
        data, say, x = self.data, self.say, panel.across(high=min(right, panel.x.high))
        still, moved = np.setdiff1d(self.drawn, self.drag.rows), np.isin(self.drag.rows, self.drawn)
        size = dot_size(len(self.drawn))

        def outliers(now: Moment) -> XY:
            return tuple(np.array(self.drag.points(now.drop, now.slide))[:, moved])

        def track(now: Moment) -> XY:
            ways = [(0, 0), (now.drop, 0), (now.drop, now.slide)]
            return tuple(np.mean([self.drag.points(*way) for way in ways], axis=2).T)

        def drawn(index: int, at: Any, now: Moment) -> XY:
            return at, self.line(index, now)(at).reshape(np.shape(at))

        later = panel.during("drag")
        later.part("trail").line(track, "error", 1.5, DASHED, alpha=0.5)
        later.line((x, self.clean(x)), "pale", 3)
        panel.points((data.x[still], data.y[still]), size=size)
        panel.during(until="absolute").points(outliers, size=size)
        ends = [Named(say("before"), "muted", (x[-1], self.clean(x[-1])[0]), "drag")]
        for index, (key, (role, dash, beat)) in enumerate(LINES.items()):
            panel.during(beat).line(partial(drawn, index, x), role, 4.5, dash)
            ends.append(Named(say(key), role, partial(drawn, index, x[-1]), beat))
        later.points(outliers, "error", 1.3 * size, "D")
        later.part("labels").tag(
            say("outlier"),
            lambda now: tuple(track(now)[side][-1] for side in (0, 1)),
            "error",
            (-0.2, 0.5),
            bold=True,
            halo=True,
        )
        label_ends(panel, ends)
        panel.report_rows(still, (data.x[still], data.y[still]))
        panel.report_rows(self.drag.rows[moved], outliers)
