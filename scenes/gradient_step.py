"""A few steps of gradient descent, worked by hand."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, setting
from linreg_viz.arrays import Floats
from linreg_viz.config.settings import Unused
from linreg_viz.config.training import Start, Training
from linreg_viz.config.values import Whole, auto
from linreg_viz.digits import Digits, count, short, told_apart, usual_figures
from linreg_viz.drawing import DASHED, Panel, Plot, Readout, Scale, View, board, fits
from linreg_viz.drawing.equation import sum_of
from linreg_viz.drawing.marks import segments
from linreg_viz.engine.blackboard import Step, as_line, work_steps
from linreg_viz.engine.bowl import Bowl
from linreg_viz.engine.rounding import magnitude
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.timeline import Moment, tween

MOST_ROWS, ROWS_PICKED, MOST_STEPS, MOST_FIGURES = 8, 5, 3, 7
#: The automatic rate, as a share of the stable limit.
USUAL_SHARE = 0.3
STAGES = ("predict", "errors", "products", "gradient", "update")


class StepSettings(Settings):
    training: Training = setting(Training(), "Its `learning_rate`, `start` and `loss`.")
    steps: Annotated[Whole | None, auto(int)] = setting(
        None, "How many are worked; `training.epochs`, or else one.", ge=1, le=MOST_STEPS
    )

    def unused(self) -> Unused:
        yield from super().unused()
        training = self.training
        is_heeded = {
            "optimizer": training.optimizer == "batch",
            "scaling": training.scaling == "none",
            "epochs": not self.steps and (training.epochs or 1) <= MOST_STEPS,
            **dict.fromkeys(["learning_rate", "start", "loss"], True),
        }
        for key in Training.model_fields:
            if not is_heeded.get(key):
                yield ("training", key), "this scene works up to three batch steps, in raw units"


class GradientStep(Scene[StepSettings]):
    """What happens in one step? Predictions, errors, the gradient, the update, and the move."""

    sentences = {
        "title": "Gradient descent, by hand",
        "loss_mse": "Square [the errors](error) and take their mean: the loss is {loss}.",
        "loss_half_mse": (
            "Square [the errors](error), take their mean and halve it: the loss is {loss}."
        ),
        "before": "before",
        "start": (
            "Start from [a guess](model): intercept {b0} = {intercept} and slope {b1} = {slope}."
        ),
        "predict": "[Predict](model) each {y} from its {x}.",
        "errors": "Each [error](error) is the prediction minus the actual value.",
        "products": "For the slope, weigh [each error](error) by its {x}.",
        "gradient": "The means of those columns are [the gradient](error) for {b0} and for {b1}.",
        "gradient_doubled": (
            "Twice each column's mean is [the gradient](error), for {b0} and for {b1}."
        ),
        "goes_up": (
            "Step against [the gradient](error), at a rate of {rate}: [the slope](model) goes up."
        ),
        "goes_down": (
            "Step against [the gradient](error), at a rate of {rate}: [the slope](model) goes down."
        ),
        "stays": (
            "The slope's [gradient](error) is zero, so [the slope](model) stays, even at a rate "
            "of {rate}."
        ),
        "move": "[The line](model) moves to its new values.",
        "again": "Step {step} does the same sums, from the new line.",
        "falls": "[The loss](error) has fallen from {before} to {after}.",
        "rises": "[The loss](error) has risen from {before} to {after}: the rate is too large.",
        "level": "[The loss](error) is still {after}.",
        "next": "next",
        "board": "Step {step}, worked from the line before it",
        "mse": "MSE",
        "half_mse": "½ MSE",
        "picked": "Worked on {shown} of {rows} rows",
        **board.SENTENCES,
    }

    def compute(self) -> None:
        data, settings, training = self.data, self.settings, self.settings.training
        self.fit()
        if data.rows > MOST_ROWS:  # Spread along x, so that the errors' labels stay apart.
            ranks = np.linspace(0, data.rows - 1, ROWS_PICKED).round().astype(int)
            self.drawn = np.argsort(data.x, kind="stable")[ranks]
        self.x, self.y = data.x[self.drawn], data.y[self.drawn]
        self.bowl = Bowl(self.fit(self.drawn), "none", training.loss_factor)
        start, epochs = training.start or Start(), training.epochs or 1
        if len(start.slope) != 1:
            raise LessonError("give one slope", "training", "start", "slope")
        self.rate = self._rate()
        self.work = partial(
            work_steps,
            rate=self.rate,
            factor=self.bowl.factor,
            count=settings.steps or (epochs if epochs <= MOST_STEPS else 1),
        )
        with np.errstate(all="ignore"):
            self.steps = self.work(self.x, self.y, np.array([start.intercept, *start.slope]))
        self.pairs = _pairs(self.steps)
        if not np.abs(self.pairs).max() < 1e60:
            raise LessonError("the numbers overflow; lower it", "training", "learning_rate")
        self._chalk()

    def _rate(self) -> float:
        """One that follows from the data is cut to a figure or three, for the calculator's sake."""
        given, bowl = self.settings.training.learning_rate, self.bowl
        if given and given.of == "one":
            return given.value
        if given and given.of == "fastest":
            rate = bowl.fastest_rate
        else:
            rate = (given.value if given else USUAL_SHARE) * bowl.stable_limit
        place = magnitude(rate) - 2 * bool(given)
        return float(f"{int(rate / 10.0**place)}e{place}")

    def _chalk(self) -> None:
        """Each printed number follows from printed ones, with figures enough to end up right."""
        for self.figures in range(min(usual_figures() + 1, MOST_FIGURES), MOST_FIGURES + 1):
            self.given = [self._as_given(each) for each in (self.x, self.y, self.pairs[0])]
            self.chalked = self.work(*self.given, rounded=self._rounded)
            if np.allclose(_pairs(self.chalked), self.pairs, rtol=2e-3, atol=0):
                return

    def _rounded(self, values: Floats, figures: int = 0) -> Floats:
        return np.array([Digits.exactly(v, figures or self.figures).shown(v) for v in values])

    def _as_given(self, values: Floats) -> Floats:
        """Values that someone typed keep all their figures."""
        is_typed = (self._rounded(values, MOST_FIGURES) == values).all()
        return values if is_typed else self._rounded(values)

    def _loss(self, pair: Floats) -> float:
        return self.bowl.factor * self.bowl.fit.mse_of(as_line(pair))

    def facts(self) -> dict[str, Any]:
        def named(pair: Floats) -> dict[str, float]:
            return {"intercept": pair[0], "slope": pair[1]}

        return {
            "learning_rate": self.rate,
            "rows_worked": self.drawn + 1,
            "start": named(self.pairs[0]) | {"loss": self._loss(self.pairs[0])},
            "steps": [
                {"gradient": named(s.gradient), **named(s.after), "loss": self._loss(s.after)}
                for s in self.steps
            ],
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        intercept, slope = _pairs(self.chalked)[int(now.step)]
        return {
            "intercept": Quoted(_text(intercept), intercept),
            "slope": Quoted(_text(slope), slope),
        }

    def timeline(self) -> Timeline:
        say, story = self.say, Timeline(step=0)
        story.beat("start", say("start", **self.quotes(story.end)))
        story.beat("predict", say("predict")).beat("errors", say("errors"))
        loss = short(self._loss(self.pairs[0]))
        story.beat("loss", say(f"loss_{self.settings.training.loss}", loss=loss))
        story.beat("products", say("products"))
        story.beat("gradient", say("gradient_doubled" if self.bowl.factor == 1 else "gradient"))
        for number, step in enumerate(self.chalked, 1):
            if number > 1:
                story.beat(f"step{number}", say("again", step=number)).pause(4)
            key = ("stays", "goes_down", "goes_up")[int(np.sign(step.gradient[1]))]
            story.beat(
                _numbered("update", number), say(key, rate=short(self.rate, 12)), poster=number == 1
            ).pause(4)
            story.beat(_numbered("move", number), say("move")).move(step=number, seconds=1.4)
        first, last = self._loss(self.pairs[0]), self._loss(self.pairs[-1])
        before, after = told_apart(first, last)
        key = "level" if np.isclose(first, last, 1e-9, 0) else "falls" if last < first else "rises"
        return story.beat("result", say(key, before=before, after=after))

    def small_print(self) -> list[str]:
        shown, rows = len(self.drawn), self.data.rows
        return [self.say("picked", shown=count(shown), rows=count(rows))] * (shown < rows)

    def _equation(self, now: Moment) -> str:
        say, quotes = self.say, self.quotes(now)
        right = sum_of([quotes["intercept"]], [f"{quotes['slope']} {say.symbols['x']}"], say)
        return "" if now.step % 1 else f"{say.symbols['y_hat']} = {right}"

    def views(self) -> list[View]:
        data, say, training = self.data, self.say, self.settings.training
        [feature] = data.features
        x = Scale.of(replace(feature, values=self.x, clock=None), pad=0.18)
        y = Scale.around(
            data.target.label, self.y, *(as_line(p)(self.x) for p in self.pairs), pad=0.1
        )
        losses = [short(self._loss(pair)) for pair in self.pairs]
        readouts = [
            Readout("", self._equation, "model", part="equation"),
            Readout(say(training.loss), lambda now: losses[int(now.step)], "error", "loss"),
        ]
        views = [View(Plot(x, y, readouts=readouts, name="fit"), self._paint)]
        rate, doubles = short(self.rate, 12), self.bowl.factor == 1
        chalk = board.Board(self.given[0], self.given[1], rate, doubles, _text, say)
        for number, step in enumerate(self.chalked, 1):
            since = f"step{number}" if number > 1 else None
            beats = {stage: since or stage for stage in STAGES}
            view = chalk.view(step, beats | {"update": _numbered("update", number)})
            until = _numbered("move", number) if number < len(self.steps) else None
            views.append(
                view.but(
                    note=say("board", step=number), since=since, until=until, replaces=number > 1
                )
            )
        return views

    def _paint(self, panel: Panel) -> None:
        x, y = self.x, self.y

        def heights(now: Moment) -> Floats:
            return as_line(tween(self.pairs, now.step))(x)

        for number, step in enumerate(self.chalked, 1):
            update, move = _numbered("update", number), _numbered("move", number)
            if old := fits.ends(panel, as_line(step.before)):
                gone = panel.during(move, move if number < len(self.steps) else None).part("trail")
                gone.line(old, "muted", 2, DASHED, 0.7)
                fits.label_line(gone, self.say("before"), old)
            if ends := fits.ends(panel, as_line(step.after)):
                panel.during(update, update).line(ends, "model", 2.5, DASHED, 0.6)
                fits.label_line(panel.during(update, update), self.say("next"), ends, "model")
            since = f"step{number}" if number > 1 else "errors"
            layer = panel.during(since, update).part("residuals")
            for u, v, error in zip(x, y, step.errors, strict=True):
                along = v + error * np.array([0.5, 0.3, 0.7])
                layer.label(_text(error), (np.full(3, u), along), "error", bold=True, clear=4)
        sticks = panel.during("errors").part("residuals")
        sticks.line(lambda now: segments(x, y, x, heights(now)), "error", 3)
        fits.draw_line(panel, lambda now: as_line(tween(self.pairs, now.step)))
        panel.during("predict").points(lambda now: (x, heights(now)), "model", 11)
        panel.points((x, y), size=17)
        panel.report_rows(self.drawn, (x, y))


def _pairs(steps: list[Step]) -> Floats:
    """The intercept and slope at the start, and after each step."""
    return np.array([steps[0].before, *(step.after for step in steps)])


def _text(value: float) -> str:
    """Already rounded, so every figure that it has is printed."""
    return short(value, 12)


def _numbered(beat: str, step: int) -> str:
    return f"{beat}{step}" if step > 1 else beat
