"""Turn the intercept, then the slope, and watch the squared errors answer."""

from functools import partial
from typing import Any

import numpy as np

from linreg_viz import Scene, Settings, Timeline, setting
from linreg_viz.arrays import Floats
from linreg_viz.config.settings import Unused
from linreg_viz.config.training import Training
from linreg_viz.digits import Digits, number
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Readout, Scale, View, fits
from linreg_viz.drawing.equation import Equation
from linreg_viz.engine.linear import Line
from linreg_viz.story.timeline import Moment, tween

#: A dial's turn: up, down and back, as shares of its full swing.
TURN = np.array([0.0, 1, -1, 0])
DIALS = ("intercept", "slope")
MOST_SQUARES = 40


class DialSettings(Settings):
    training: Training = setting(Training(), "Only its `loss`, so that a course can keep to one.")

    def unused(self) -> Unused:
        yield from super().unused()
        for key in Training.model_fields.keys() - {"loss"}:
            yield ("training", key), "this scene trains nothing"


class ParameterSensitivity(Scene[DialSettings]):
    """Why this line? One squared error, all of them, and what either dial does to their mean."""

    sentences = {
        "title": "Two dials, one lowest error",
        "question": "What makes one line the best?",
        "one_square": "Take [the best line](model), and square one point's [error](error).",
        "squared": "{error}² = {square}",
        "start": "The average area of [all the squares](error) is the mean squared error.",
        "start_half": "Half the average area of [all the squares](error) is the loss.",
        "lifting": (
            "Turn the intercept dial: [the line](model) shifts, and the [squares](error) grow."
        ),
        "tilting": (
            "Turn the slope dial: [the line](model) tilts, and the [squares](error) grow again."
        ),
        "level": "Height at {x} = {pivot}",
        "pivot": "pivot",
        "end": "Either dial, either way, raises the error above [its lowest, {best}](optimum).",
        "intercept": "Intercept {b0}",
        "slope": "Slope {b1}",
        "mse_axis": "Mean squared error",
        "lowest": "lowest",
        "mse": "MSE",
        "half_mse": "½ MSE",
        "half_mse_axis": "Half the mean squared error",
    }

    def compute(self) -> None:
        self.best = best = self.fit()
        self.loss = self.settings.training.loss
        self.factor = self.settings.training.loss_factor
        shift = max(1.6 * best.mse**0.5, 0.4 * best.variance**0.5) or 0.1 * abs(best.level) or 1
        # The intercept is the height at x = 0. Where that is far off the chart, a turn about it
        # would look like a shift, so the dial sets the height at the mean of x instead.
        x, (center,), (spread,) = self.data.x, best.center, best.spread
        self.pivot = 0.0 if x.min() - 0.3 * np.ptp(x) <= 0 <= x.max() + 0.3 * np.ptp(x) else center
        self.swing = np.array([shift, shift / np.hypot(spread, center - self.pivot)])
        self.values = np.array([best(self.pivot)[0], best.slope])
        self.extremes = [self.line(side * dial) for dial in np.eye(2) for side in (1, -1)]
        self.digits = Digits.like(self.factor * (best.mse or shift**2))
        self.equation = Equation(self.data, self.say, best)

    def line(self, dials: Floats) -> Line:
        return Line.through(self.pivot, *(self.values + dials * self.swing))

    def line_at(self, now: Moment) -> Line:
        return self.line(np.array([tween(TURN, now.intercept), tween(TURN, now.slope)]))

    def facts(self) -> dict[str, Any]:
        return {
            "intercept": self.best.intercept,
            "slope": self.best.slope,
            "mse": self.best.mse,
            "turns": [
                {"intercept": line.intercept, "slope": line.slope, "mse": self.best.mse_of(line)}
                for line in self.extremes
            ],
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return self.equation.quotes(self.line_at(now), self.best)

    def timeline(self) -> Timeline:
        say, story = self.say, Timeline(intercept=0, slope=0)
        story.beat("data", say("data"))
        story.beat("square", say("one_square"))
        story.beat("squares", say("start" if self.factor == 1 else "start_half"))
        story.beat("intercept", say("lifting"))
        story.move(intercept=1, seconds=1).pause(0.6).move(intercept=2, seconds=1.6)
        story.beat("slope", say("tilting")).move(intercept=3, seconds=0.6)
        story.move(slope=1, seconds=1).pause(0.6).move(slope=2, seconds=1.6)
        story.beat("result", say("end", best=self.digits(self.factor * self.best.mse)))
        return story.move(slope=3, seconds=0.9)

    def views(self) -> list[View]:
        data, say = self.data, self.say
        reach = [line([data.x.min(), data.x.max(), self.pivot]) for line in self.extremes]
        loss = Readout(say(self.loss), self._loss, "error", since="squares")
        picture = Plot(
            Scale.of(data.features[0], self.pivot),
            Scale.of(data.target, *reach, pad=0.03),
            readouts=[self.equation.readout(self.line_at, since="square"), loss],
            name="fit",
            has_areas=True,
        )
        return [
            View(picture, self._paint_fit),
            self._dial_view(0).but(since="squares", question=say("question")),
            self._dial_view(1).but(since="slope"),
        ]

    def _loss(self, now: Moment) -> str:
        return self.digits(self.factor * self.best.mse_of(self.line_at(now)))

    def _paint_fit(self, panel: Panel) -> None:
        data, best, say = self.data, self.best, self.say
        x, y = fits.shown(data, MOST_SQUARES)
        row = fits.telling_row(data, np.abs(data.y - best(data.x)), data.thinned(MOST_SQUARES))
        own, example = (data.x[[row]], data.y[[row]]), panel.during("square", "square")
        square, error = fits.squares(panel, *own, best(own[0])), abs(own[1] - best(own[0]))[0]
        panel.during("intercept").line(fits.ends(panel, best), "optimum", 2, DASHED)
        example.shapes(square, "error", 0.2, edge=3)
        example.line((np.repeat(own[0], 2), [own[1][0], best(own[0])[0]]), "error", 4.5)
        panel.part("residuals").during("squares").shapes(
            lambda now: fits.squares(panel, x, y, self.line_at(now)(x)),
            "error",
            fits.wash(2 * len(x)),
            edge=3,
        )
        fits.draw_data(panel, data)
        fits.draw_line(panel.during("square"), self.line_at, width=5)
        error = error if best.mse else 0  # An exact fit leaves only rounding noise.
        shown, base = Digits.like(error).shown(error), number(error)
        text = say("squared", error=f"({base})" if "×" in base else base, square=number(shown**2))
        example.callout(text, (square[0].mean(), square[1].mean()), "error", bold=True, clear=6)
        pivot, tilting = (self.pivot, self.values[0]), panel.during("slope", "slope")
        tilting.points(pivot, "ink", 15, "D")
        tilting.callout(say("pivot"), pivot, "ink", clear=11)

    def _dial_view(self, index: int) -> View:
        say, value, swing, best = self.say, self.values[index], self.swing[index], self.best
        label = say(DIALS[index])
        if self.pivot and not index:
            label = say("level", pivot=Digits.like(best.spread[0], 2)(self.pivot))
        plot = Plot(
            Scale(label, value - 1.15 * swing, value + 1.15 * swing),
            Scale(
                say(f"{self.loss}_axis"),
                0,
                self.factor * (1.05 * best.mse + 1.12 * self.swing[0] ** 2),
            ),
            weight=0.5,
            holds_still=False,
            name=DIALS[index],
        )
        return View(plot, partial(self._paint_dial, index))

    def _paint_dial(self, index: int, panel: Panel) -> None:
        def point(dial: Any) -> XY:
            loss = self.factor * (self.best.mse + (dial * self.swing[0]) ** 2)
            return self.values[index] + dial * self.swing[index], loss

        def traced(now: Moment) -> XY:
            """The parabola, as far as the dial has been turned."""
            step = getattr(now, DIALS[index])
            return point(np.linspace(min(tween(TURN, min(step, 2)), 0), min(step, 1), 50))

        def dot(now: Moment) -> XY | None:
            """Only while the other dial is at rest."""
            own, other = (tween(TURN, getattr(now, DIALS[i])) for i in (index, 1 - index))
            return None if other else point(own)

        panel.line(traced, "error", 3.5)
        panel.points(dot, "error", 17)
        panel.during("result").points(point(0), "optimum", 30, "*")
        panel.during("result").callout(self.say("lowest"), point(0), "optimum", True, clear=16)
