"""What holding a third column fixed does to a slope."""

from functools import partial
from typing import Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.arrays import Floats
from linreg_viz.config.values import Text
from linreg_viz.data.dataset import Variable
from linreg_viz.digits import number
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Readout, Scale, View, fits
from linreg_viz.drawing.marks import dot_size, segments
from linreg_viz.engine.linear import Dependent, Line, least_squares
from linreg_viz.engine.partial import Removal, dummies, unexplained
from linreg_viz.engine.regression import LEVEL, Regression
from linreg_viz.errors import shorten
from linreg_viz.markup import literal
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.timeline import Moment

LOOKS = [*zip(("sky", "rose", "umber", "accent", "optimum", "data"), "o^sDvP", strict=True)]
HALF_STRIP = 0.3


class ControllingSettings(Settings):
    control: Text = setting("", "The column to hold fixed: numbers, or groups.")


class Controlling(Scene[ControllingSettings]):
    """What does "holding z fixed" do? Take z's part out of x and y, and fit what is left."""

    features, covariate_keys, most_drawn = (1, 2), ("control",), 500
    sentences = {
        "title": "Holding {control} fixed",
        "question": "What else differs between these points?",
        "raw": "On its own, {feature} has [a slope of {before}](model).",
        "colour": "But the points also differ in {control}, which now sets their colour.",
        "explains_x": "[This trend](ink) is the part of {feature} that goes with {control}.",
        "remove_x": "Slide that part away: [the slope](model) goes from {before} to {after}.",
        "explains_y": "Now the same for {target}: [this trend](ink) goes with {control}.",
        "remove_y": "Slide that away too. [The slope](model) stays as it is.",
        "same": "It is the very slope that a model with both columns gives {feature}.",
        "held": "With {control} held fixed, the slope is [{after}](model); alone it was {before}.",
        "held_unclear": (
            "With {control} fixed, [the slope](model) may be zero: 95% interval {low} to {high}."
        ),
        "slope": "Slope",
        "alone": "alone: {before}",
        "less_x": "Across: adjusted for {control}",
        "less_both": "Both axes: adjusted for {control}",
    }

    def compute(self) -> None:
        data, say = self.data, self.say
        named = [*data.covariates.values(), *data.features[1:]]
        if len(named) != 1:
            raise LessonError("name one x, and under control the column to hold fixed", "control")
        self.control = z = named[0]
        if z.name == data.target.name:
            raise LessonError(f"{z.name} is y itself; hold another column fixed", "control")
        self.require_varying_y()
        self.fit()  # It names a column that never varies.
        self.is_grouped = bool(z.levels) or len(np.unique(z.values)) <= 2
        self.codes = np.unique(z.values, return_inverse=True)[1] if self.is_grouped else _thirds(z)
        if not 0 < self.codes.max() < limits.LEVELS and (self.is_grouped or not np.ptp(z.values)):
            message = (
                f"{z.name} has {self.codes.max() + 1:,} values; groups need 2 to {limits.LEVELS}"
            )
            raise LessonError(message, "control")
        self.require_room(int(self.codes.max()) + 2, "control")
        others = dummies(z.values) if self.is_grouped else z.values[:, None]
        self.require_rows(others.shape[1] + 3, f"holding {z.name} fixed")
        try:
            self.after = Regression(np.c_[data.x, others], data.y).terms[1]
        except Dependent:
            message = f"{z.name} settles {data.names[0]} exactly, so nothing of it is left to fit"
            raise LessonError(message, "control") from None
        self.raw = np.array([data.x, data.y])
        self.taken = self.raw - [unexplained(values, others) for values in self.raw]
        self.before = least_squares(data.x, data.y)
        self.removal = Removal(self.raw, self.taken)
        mentions = {"control": z, "feature": data.features[0], "target": data.target}
        say.add_symbols(**{key: say.mention("colour", v) for key, v in mentions.items()})

    def facts(self) -> dict[str, Any]:
        return {
            "control": self.control.name,
            "slope_before": self.before.slope,
            "slope_after": self.after.estimate,
            "p_after": self.after.p,
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return {"slope": Quoted(number(self._line(now).slope), self._line(now).slope)}

    def timeline(self) -> Timeline:
        """A moment has the share of the control's part that is gone from `x`, and from `y`."""
        before, after = number(self.before.slope), number(self.after.estimate)
        low, high = (number(end, 2) for end in self.after.interval(1 - LEVEL))
        say = partial(self.say, low=low, high=high, before=before, after=after)
        story = Timeline(drawn=0, x=0, y=0).beat("data", say("data"))
        story.beat("raw", say("raw")).move(drawn=1, seconds=0.8).beat("colour", say("colour"))
        story.beat("explains_x", say("explains_x"))
        story.beat("remove_x", say("remove_x")).pause(0.6).move(x=1, seconds=2.2)
        story.beat("explains_y", say("explains_y"))
        story.beat("remove_y", say("remove_y")).pause(0.6).move(y=1, seconds=2.2)
        story.beat("same", say("same"))
        return story.beat("result", say("held_unclear" if self.after.p >= LEVEL else "held"))

    def _line(self, now: Moment) -> Line:
        return self.removal.line(now.x, now.y)

    def _left(self, axis: int, now: Moment) -> Floats:
        gone = (now.x, now.y)[axis]
        return np.asarray(self.raw[axis, self.drawn] - gone * self.taken[axis, self.drawn])

    def _dots(self, panel: Panel, xy: Any) -> None:
        """Of each group, or each third of the control."""
        looks = self.codes[self.drawn] % len(LOOKS)

        def own(look: int, now: Moment) -> XY:
            x, y = xy(now)
            return x[looks == look], y[looks == look]

        for look in np.unique(looks).tolist():
            role, marker = LOOKS[look]
            panel.points(partial(own, look), role, dot_size(len(self.drawn)), marker)

    def views(self) -> list[View]:
        variables = self.data.features[0], self.data.target
        scales = [
            Scale.of(variable, raw - taken)
            for variable, raw, taken in zip(variables, self.raw, self.taken, strict=True)
        ]
        slope = Readout(self.say("slope"), lambda now: self.quotes(now)["slope"], "model", "raw")
        main = Plot(scales[0], scales[1], note=self._note, readouts=[slope], name="fit", weight=1.3)
        side = partial(Plot, self._control_scale(), name="control")
        return [
            View(main, self._paint_fit),
            View(
                side(scales[0], since="colour", until="remove_x", question=self.say("question")),
                partial(self._paint_side, 0),
            ),
            View(side(scales[1], since="explains_y", replaces=True), partial(self._paint_side, 1)),
        ]

    def _note(self, now: Moment) -> str:
        return self.say("less_both" if now.y else "less_x") if now.x else ""

    def _control_scale(self) -> Scale:
        z = self.control
        if not self.is_grouped:
            return Scale.of(z)
        levels = np.unique(z.values)
        names = (literal(shorten(z.name_of(v), max(36 // len(levels), 2))) for v in levels)
        marks = tuple((float(place), name) for place, name in enumerate(names))
        return Scale(z.label, -0.6, len(levels) - 0.4, marks=marks if len(levels) < 13 else ())

    def _paint_fit(self, panel: Panel) -> None:
        def xy(now: Moment) -> XY:
            return self._left(0, now), self._left(1, now)

        size = dot_size(len(self.drawn))
        panel.during("data", "raw").points(tuple(self.raw[:, self.drawn]), size=size)
        self._dots(panel.during("colour"), xy)
        panel.report_rows(self.drawn, xy)
        if ends := fits.ends(panel, self.before):
            panel.during("remove_x").line(ends, "muted", 2.5, DASHED)
            words = self.say("alone", before=number(self.before.slope))
            fits.label_line(panel.during("explains_y"), words, ends)
        fits.draw_line(panel, self._line, drawn=lambda now: now.drawn)

    def _paint_side(self, axis: int, panel: Panel) -> None:
        """One column against the control, whose part in it flattens as that is taken away."""
        values, mean, taken = self.control.values, self.raw[axis].mean(), self.taken[axis]
        if self.is_grouped:
            rows = np.unique(self.codes, return_index=True)[1]
            jitter = self.data.random().uniform(-1, 1, len(self.drawn))
            across = self.codes[self.drawn] + 0.8 * HALF_STRIP * jitter
        else:
            rows, across = np.array([values.argmin(), values.argmax()]), values[self.drawn]

        def part(now: Moment) -> XY:
            y, places = mean + (1 - (now.x, now.y)[axis]) * taken[rows], np.arange(len(rows))
            if self.is_grouped:
                return segments(places - HALF_STRIP, y, places + HALF_STRIP, y)
            return values[rows], y

        self._dots(panel, lambda now: (across, self._left(axis, now)))
        layer = panel.during(("explains_x", "explains_y")[axis])
        layer.line(part, "ink", 4)


def _thirds(variable: Variable) -> Any:
    return np.searchsorted(np.quantile(variable.values, [1 / 3, 2 / 3]), variable.values)
