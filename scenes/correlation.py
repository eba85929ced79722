"""Correlation as the slope in standard units, and the regression to the mean that follows."""

from functools import partial
from typing import Any, Literal

import numpy as np

from linreg_viz import Scene, Settings, Timeline, setting
from linreg_viz.digits import Digits
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Readout, Scale, View, faults, fits
from linreg_viz.drawing.equation import Equation
from linreg_viz.drawing.marks import arrow, dot_size
from linreg_viz.engine.correlation import Cloud
from linreg_viz.engine.linear import Line
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.timeline import Moment

#: The correlations that the cloud is taken through, for a rising one.
TOUR = {"tighter": 0.98, "looser": 0.0, "opposite": -0.7}
SIDES = {"highest": 1, "lowest": -1}


class CorrelationSettings(Settings):
    telling: Literal["slope", "regression_to_the_mean"] = setting(
        "slope", "What follows once the axes are in standard units."
    )


class Correlation(Scene[CorrelationSettings]):
    """What is r? The slope once both axes count standard deviations from their means."""

    most_drawn = 400
    sentences = {
        "title": "{heading}",
        "title_slope": "Correlation is a slope in standard units",
        "title_regression_to_the_mean": "Regression to the mean",
        "question_extremes": "Are those who stand out in {feature} as far out in {target}?",
        "mean_label": "their mean",
        "question": "How strong is the link, whatever the units?",
        "line": "[The slope](model) is {slope}, but it would change with the units.",
        "standardise": "Count each value in standard deviations (SD) from its mean.",
        "is_r": "In these units [the slope](model) is the correlation: r = {r}.",
        "tighter": "What if r were {r}? The cloud would hug [the line](model).",
        "looser": "At r = 0, [the line](model) is flat: {x} gives no straight-line hint of {y}.",
        "opposite": "The sign of r is the direction; its size, how close the dots lie to a line.",
        "back": (
            "In the data, 1 SD more {feature} goes with [{size} SD {way}](model) {target}, on "
            "average."
        ),
        "more": "more",
        "less": "less",
        "diagonal": "On [the diagonal](optimum), a point is as far from average in {y} as in {x}.",
        "highest": (
            "[The top group](accent) averages {across} SD in {feature}, and {up} in {target}."
        ),
        "lowest": (
            "[The bottom group](accent) averages {across} SD in {feature}, and {up} in {target}."
        ),
        "regresses": "[The line](model) predicts only r = {r} times as far from the mean.",
        "no_cause": "That is regression to the mean. Any link short of perfect gives it.",
        "exact": "With a perfect link, and only then, nothing regresses to the mean.",
        "caution": "r is {r}, but take care: [{fault}](error).",
        "standard": "{name} (SD from the mean)",
        "diagonal_label": "equally extreme",
        "what_if": "What if: not the data",
        "r": "r",
        "rise": "1 SD in {x}, {r} in {y}",
        **faults.SENTENCES,
    }

    def compute(self) -> None:
        data, say = self.data, self.say
        self.require_rows(3, "a correlation")
        self.require_varying_y()
        self.best, self.found = self.fit(), self.diagnose()
        self.equation = Equation(data, say, self.best)
        self.cloud = Cloud(data.x, data.y, data.fresh_noise())
        self.r, self.sign = self.cloud.r, -1 if self.cloud.r < 0 else 1
        self.tours = self.settings.telling == "slope"
        # Enough places that a loose link never prints as a perfect one.
        places = (n for n in range(2, 12) if abs(Digits(n, 13).shown(self.r)) < 1)
        self.digits = Digits(next(places, 2), 13)
        say.add_symbols(heading=say(f"title_{self.settings.telling}"))
        mentions = {"feature": data.features[0], "target": data.target}
        say.add_symbols(**{key: say.mention("back", v) for key, v in mentions.items()})

    def facts(self) -> dict[str, Any]:
        means = {name: self.cloud.mean_of(self.cloud.extremes(s)) for name, s in SIDES.items()}
        return {
            "r": self.r,
            "slope": self.best.slope,
            "diagnosis": self.found.fault,
            **{name: {"x": x, "y": y} for name, (x, y) in means.items()},
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return self.equation.quotes(self.best, self.best) | {"r": Quoted(self.digits(now.r), now.r)}

    def timeline(self) -> Timeline:
        """A moment has the cloud's `r`, and how far it has `moved` into standard units."""
        say = partial(self.say, r=self.digits(self.r))
        story = Timeline(drawn=0, moved=0, r=self.r).beat("data", say("data"))
        if self.tours:
            story.beat("line", say("line", slope=self.equation.slope(self.best)))
            story.move(drawn=1, seconds=0.8)
        story.beat("standardise", say("standardise")).pause(0.5).move(moved=1, seconds=1.4)
        last = self._tour(story) if self.tours else self._regress(story)
        if self.shows_checks and self.found.fault in ("curve", "influential"):
            last = say("caution", fault=faults.clause(self.found, self.data, self.say))
        return story.beat("result", last).move(r=self.r, seconds=1.2)

    def _tour(self, story: Timeline) -> str:
        say = self.say
        story.beat("slope", say("is_r", r=self.digits(self.r)))
        for name, r in TOUR.items():
            story.beat(name, say(name, r=self.digits(self.sign * r)))
            story.move(r=self.sign * r, seconds=1.3)
        way = say("more" if self.sign > 0 else "less")
        return say("back", size=self.digits(abs(self.r)), way=way)

    def _regress(self, story: Timeline) -> str:
        say = self.say
        story.beat("diagonal", say("diagonal"))
        for name, side in SIDES.items():
            mean = self.cloud.mean_of(self.cloud.extremes(side))
            across, up = ("+" * (value > 0) + Digits(2)(value) for value in mean)
            story.beat(name, say(name, across=across, up=up))
        key = "is_r" if self.cloud.is_exact else "regresses"
        story.beat("slope", say(key, r=self.digits(self.r))).move(drawn=1, seconds=0.8)
        return say("exact" if self.cloud.is_exact else "no_cause")

    def views(self) -> list[View]:
        data, say, cloud = self.data, self.say, self.cloud
        tour = [self.sign * r for r in TOUR.values() if self.tours]
        visited = np.linspace(min([self.r, *tour]), max([self.r, *tour]), 9)
        heights = np.array([cloud.y_at(r, self.drawn) for r in visited])
        x = Scale.around(say("standard", name=data.features[0].title), cloud.x, -2, 2)
        y = Scale.around(say("standard", name=data.target.title), heights, -2, 2)
        equation = self.equation.readout(
            lambda now: self.best, since="line" if self.tours else "slope"
        )
        raw = fits.fit_plot(data, readouts=[equation])
        r = Readout(say("r"), lambda now: self.digits(now.r), "model", "slope")
        standard = Plot(
            x,
            y,
            note=lambda now: say("what_if") if now.r != self.r else "",
            readouts=[r],
            equal=True,
            name="standard",
            since="standardise",
            question=say("question" if self.tours else "question_extremes"),
        )
        return [View(raw, self._paint_raw), View(standard, partial(self._paint_standard, raw))]

    def _paint_raw(self, panel: Panel) -> None:
        xy = self.data.x[self.drawn], self.data.y[self.drawn]
        panel.points(xy, size=dot_size(len(self.drawn)))
        panel.report_rows(self.drawn, xy)
        fits.draw_line(panel, lambda now: self.best, drawn=lambda now: now.drawn)

    def _paint_standard(self, raw: Plot, panel: Panel) -> None:
        assert raw.x and raw.y
        data, cloud, rows = self.data, self.cloud, self.drawn
        # Each dot starts where it lies in the other panel.
        start_x = panel.x.at_share(raw.x.share(data.x[rows]))
        start_y = panel.y.at_share(raw.y.share(data.y[rows]))

        def xy(now: Moment) -> XY:
            x, y = cloud.x[rows], cloud.y_at(now.r, rows)
            return start_x + now.moved * (x - start_x), start_y + now.moved * (y - start_y)

        panel.level(0, "spine", 1.2)
        panel.line(([0, 0], [panel.y.low, panel.y.high]), "spine", 1.2)
        panel.points(xy, size=dot_size(len(rows)))
        panel.report_rows(rows, xy)
        if not self.tours:
            self._paint_extremes(panel)
        fits.draw_line(
            panel.during("slope"),
            lambda now: Line.through(0, 0, now.r),
            drawn=lambda now: now.drawn,
        )
        if self.tours:
            steps = panel.during("slope")
            steps.line(lambda now: ([0, 1, 1], [0, 0, now.r]), "ink", 2.5)
            for beat in ("slope", "result"):
                rise = self.say("rise", r=self.digits(self.r))
                panel.during(beat, beat).callout(rise, (1, self.r / 2), bold=True, clear=3)
        else:
            self._paint_means(panel)

    def _paint_extremes(self, panel: Panel) -> None:
        cloud, reach = self.cloud, min(-panel.x.low, panel.x.high, -panel.y.low, panel.y.high)
        diagonal = panel.across(), self.sign * panel.across()
        panel.during("diagonal").line(diagonal, "optimum", 2.5, DASHED)
        near = np.linspace(reach, -reach, 24)
        panel.during("diagonal").label(
            self.say("diagonal_label"), (near, self.sign * near), "optimum"
        )
        for name, side in SIDES.items():
            rows = self.drawn[cloud.extremes(side)[self.drawn]]
            size = dot_size(len(self.drawn))
            panel.during(name).points((cloud.x[rows], cloud.y[rows]), "accent", size)

    def _paint_means(self, panel: Panel) -> None:
        """Each extreme group's mean, with an arrow from where the diagonal would put it."""
        for name, side in SIDES.items():
            x, y = self.cloud.mean_of(self.cloud.extremes(side))
            panel.during(name).points((x, y), "ink", 11, "D")
            panel.during(name, name).callout(self.say("mean_label"), (x, y), bold=True)
            arrow(panel.during(name), ((x, self.sign * x), (x, y)), "ink")
