"""Polynomials of several degrees, side by side, as their training set grows."""

from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, setting
from linreg_viz.config.section import Section
from linreg_viz.config.values import Degree, Distinct, Whole, auto, one_or_more
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import XY, Panel, Plot, Sentence, View
from linreg_viz.drawing.fits import curve_scales
from linreg_viz.drawing.marks import dot_size
from linreg_viz.engine.flexibility import Trial, grow
from linreg_viz.markup import tint
from linreg_viz.story.timeline import Moment, by_effort, tween

MOST_SIZES = 80


class TrainSize(Section):
    start: Annotated[Whole | None, auto(int)] = setting(
        None, "Rows seen first; 15 if the degrees allow.", ge=2
    )
    end: Annotated[Whole | None, auto(int)] = setting(
        None, "Rows seen last; four fifths of them by default.", ge=2
    )


class ExtremesSettings(Settings):
    degrees: Annotated[list[Degree], one_or_more(int), Distinct] = setting(
        [1, 2, 10], "One panel for each.", min_length=1, max_length=6
    )
    train_size: TrainSize = setting(TrainSize, "How the training set grows.")


class PolynomialExtremes(Scene[ExtremesSettings]):
    """How flexible should a model be? Fit each degree, test them, add rows, and take them away."""

    sentences = {
        "title": "How flexible should the model be?",
        "start": "We have [{seen} training points](data) to learn from.",
        "question": "How many bends should the curve have?",
        "flat": "Degree 0 is [a flat line](model).",
        "straight": "Degree 1 is [a straight line](model): it cannot bend.",
        "one_bend": "Degree 2 can [bend once](model).",
        "bends": "Degree {degree} can [bend {bends} times](model), and comes closer to the points.",
        "narration": Sentence(
            "Now test each curve on [{unseen} new points](ink) that it has not seen.", also="seen"
        ),
        "growing": (
            "Now move test points over to [the training set](data), until only {unseen} are left."
        ),
        "tamed": "With [{seen} training points](data), degree {tamed} stops overfitting.",
        "still_stiff": "{verdict} Degree {stiff} stays too stiff.",
        "grown": "With [{seen} training points](data), these are the verdicts.",
        "overfit": (
            "With only [{seen} points](data), degree {degree} hugs them, and misses the [new "
            "ones](ink)."
        ),
        "underfit": (
            "Degree {degree} is too stiff to follow the pattern, however many points it has."
        ),
        "no_extreme": "Here no degree is clearly too stiff or too flexible.",
        "missed": "the curve misses this new point",
        "degree": "Degree {degree}",
        "underfits": "Degree {degree} [underfits](error)",
        "fits": "Degree {degree} [fits well](optimum)",
        "no_pattern": "Degree {degree} finds no pattern",
        "overfits": "Degree {degree} [overfits](accent)",
        "train": "MSE: train",
        "test": "test",
        "summary": "With {seen} training rows: {verdicts}.",
    }

    def compute(self) -> None:
        data = self.data
        self.fit()
        max_degree = min(len(np.unique(data.x)) - 1, data.rows - 3)
        self.degrees = self.get_degrees(self.settings.degrees, max_degree)
        self.require_degree(self.degrees[-1], "degrees")
        self.order = np.argsort(data.x, kind="stable")[data.random().permutation(data.rows)]
        self.sizes = self._sizes()
        self.basis, self.stages, self.has_pattern = grow(
            data.x[self.order], data.y[self.order], self.degrees, self.sizes
        )
        self.trials = [stage.trials for stage in self.stages]
        self.ranks = data.arrivals(self.order)
        self.drawn, self.fits_every_row = self.order[self.ranks], False
        self.x, self.y = curve_scales(data)
        self.weights = np.array([[trial.weights for trial in row] for row in self.trials])
        lowest = min(trial.test_mse for trial in self.trials[-1])
        self.digits = Digits.like(lowest or float(np.var(data.y)), 2)

    def _sizes(self) -> list[int]:
        rows, wanted, degree = self.data.rows, self.settings.train_size, self.degrees[-1]
        self.require_rows(degree + 3, f"degree {degree}, with rows left to test on,")
        end = wanted.end or min(max(int(0.8 * rows), degree + 1), rows - 2)
        start = wanted.start or min(max(degree + 3, min(15, end // 2)), end)
        if not self.settings.is_set_by_author("train_size"):
            start = min(start, end)
        if end > rows - 2:
            message = f"leave rows to test on: of {rows:,}, train on at most {rows - 2:,}"
            raise LessonError(message, "train_size", "end")
        if start > end:
            raise LessonError(f"start at {end:,} rows or fewer", "train_size", "start")
        if start <= degree:
            message = f"degree {degree} needs {degree + 1} rows, but training starts with {start}"
            raise LessonError(f"{message}; lower the degree or raise train_size.start", "degrees")
        if end - start < MOST_SIZES:
            return list(range(start, end + 1))
        return sorted({round(size) for size in np.geomspace(start, end, MOST_SIZES)})

    def facts(self) -> dict[str, Any]:
        trials = [trial._asdict() for row in self.trials for trial in row]
        return {"fits": [{k: v for k, v in trial.items() if k != "weights"} for trial in trials]}

    def timeline(self) -> Timeline:
        """`drawn` counts the curves so far, and `step` the sizes of the training set."""
        say, seen, last = self.say, count(self.sizes[0]), len(self.sizes) - 1
        story = Timeline(drawn=0, tested=0, step=0).beat("data", say("start", seen=seen))
        for index, degree in enumerate(self.degrees, 1):
            key = ("flat", "straight", "one_bend", "bends")[min(degree, 3)]
            story.beat(f"fit{index}", say(key, degree=degree, bends=degree - 1))
            story.move(drawn=index, seconds=1)
        unseen = count(self.data.rows - self.sizes[0])
        story.beat("test", say("narration", seen=seen, unseen=unseen)).move(tested=1, seconds=0)
        story.pause(5)  # There are verdicts to read as well.
        if last:
            visible = np.clip(self.y.share(self.weights @ self.basis(self.x.grid()).T), 0, 1)
            effort = np.sqrt(np.abs(np.diff(visible, axis=0)).mean(axis=(1, 2))) + 0.04
            pace = by_effort(np.arange(last + 1.0), effort, seconds=4.5)
            story.beat(
                "growing", say("growing", unseen=count(self.data.rows - self.sizes[-1]))
            ).move(step=last, seconds=4.5, pace=pace)
            story.beat("grown", self._grown())
        overfit = self._with_verdict("overfits", 0)
        if overfit:
            ending = say("overfit", degree=overfit[-1], seen=seen)
            return story.beat("result", ending).move(step=0, seconds=0)
        stiff = self._with_verdict("underfits", last)
        return story.beat(
            "result", say("underfit", degree=stiff[-1]) if stiff else say("no_extreme")
        )

    def _with_verdict(self, verdict: str, step: int) -> list[int]:
        return [trial.degree for trial in self.trials[step] if trial.verdict == verdict]

    def _grown(self) -> str:
        tamed = {*self._with_verdict("overfits", 0)} & {*self._with_verdict("fits", -1)}
        seen, stiff = count(self.sizes[-1]), self._with_verdict("underfits", -1)
        if not tamed:
            return self.say("grown", seen=seen)
        verdict = self.say("tamed", seen=seen, tamed=max(tamed))
        return self.say("still_stiff", verdict=verdict, stiff=stiff[-1]) if stiff else verdict

    def summary(self) -> str:
        def state(row: list[Trial]) -> str:
            verdicts = ", ".join(map(self._verdict, row))
            return self.say("summary", seen=count(row[0].train_size), verdicts=verdicts)

        return " ".join(dict.fromkeys([self.title, state(self.trials[0]), state(self.trials[-1])]))

    def views(self) -> list[View]:
        return [
            View(
                Plot(
                    self.x,
                    self.y,
                    heading=partial(self._heading, index),
                    note=partial(self._errors, index),
                    name="fit",
                    since=f"fit{index + 1}" if index else None,
                    question=self.say("question") if index == 1 else "",
                    tallest=1.3,
                ),
                partial(self._paint, index),
            )
            for index in range(len(self.degrees))
        ]

    def _verdict(self, trial: Trial) -> str:
        is_idle = trial.verdict == "fits" and not self.has_pattern
        return self.say("no_pattern" if is_idle else trial.verdict, degree=trial.degree)

    def _heading(self, index: int, now: Moment) -> str:
        if now.tested:
            return self._verdict(self.trials[round(now.step)][index])
        return self.say("degree", degree=self.degrees[index]) if index or now.drawn else ""

    def _errors(self, index: int, now: Moment) -> str:
        """Of the curve as it is drawn, between two fits too."""
        if now.drawn < index + 1 or "readouts" in self.settings.hide:
            return ""
        stage, weights = self.stages[round(now.step)], tween(self.weights[:, index], now.step)
        train = f"{self.say('train')} {tint(self.digits(stage.train.mse(weights)), 'data')}"
        test = f"{self.say('test')} {tint(self.digits(stage.test.mse(weights)), 'ink')}"
        return f"{train}   {test}" if now.tested else train

    def _paint(self, index: int, panel: Panel) -> None:
        x, y, grid = self.data.x[self.drawn], self.data.y[self.drawn], panel.x.grid(200)
        curves = self.weights[:, index] @ self.basis(grid).T

        def rows(seen: bool, now: Moment) -> XY:
            chosen = (self.ranks < self.sizes[round(now.step)]) == seen
            return x[chosen], y[chosen]

        def curve(now: Moment) -> XY:
            end = round(len(grid) * min(max(now.drawn - index, 0), 1))
            return grid[:end], tween(curves, now.step)[:end]

        def size(now: Moment) -> float:
            return round(dot_size(4 * len(rows(True, now)[0])))

        small = 0.85 * dot_size(2 * len(x))
        panel.during("test").points(partial(rows, False), "muted", small, hollow=True, alpha=0.8)
        panel.line(curve, width=4)
        panel.points(partial(rows, True), "data", size)
        panel.report_rows(self.drawn, (x, y))
        if self._with_verdict("overfits", 0)[-1:] == [self.degrees[index]]:
            misses = np.abs(y - self.basis(x) @ self.weights[0, index])
            worst = np.argmax(np.where(self.ranks < self.sizes[0], 0, misses))
            gap = (
                [x[worst]] * 2,
                [y[worst], self.basis(x[worst : worst + 1])[0] @ self.weights[0, index]],
            )
            panel.during("result").line(gap, "accent", 2.2)
            panel.during("result").callout(self.say("missed"), (x[worst], y[worst]), "accent")
