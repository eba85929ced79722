"""One curve morphs through the degrees while training and validation error part ways."""

from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Timeline, setting
from linreg_viz.config.holding_out import ValidationSettings
from linreg_viz.config.values import Degree, Distinct
from linreg_viz.digits import count
from linreg_viz.drawing import Readout, Scale, Sentence, View, tuning
from linreg_viz.engine.sweeps import sweep_degrees


class SweepSettings(ValidationSettings):
    degrees: Annotated[list[Degree], Distinct] = setting(
        [], "The degrees to try; 1 to 10 by default.", min_length=2
    )


class DegreeSweep(Scene[SweepSettings]):
    """Which degree predicts best? Raise it until unseen rows suffer, and go back to the best."""

    sentences = {
        "title": "Choosing the degree on unseen data",
        "question": "Which degree predicts new points best?",
        "in_turn": "Each [dot](data) will take a turn at being left out, to check the fit.",
        "start": (
            "Fit degree {degree}, and measure its error on [training](data) and on "
            "[unseen](error) rows."
        ),
        "before": Sentence(
            "Up to degree {best}, more bends follow the pattern, and [both errors](ink) fall.",
            also="degree",
        ),
        "after": Sentence(
            "Beyond that, the curve chases noise, and does [worse on unseen rows](error).",
            also="degree best",
        ),
        "chosen": (
            "[Degree {degree}](optimum) predicts unseen rows best, so that is the one to keep."
        ),
        "degree": "Degree",
        "method": "Validation",
        "holdout": "{rows} {rows|row|rows} held out",
        "k_fold": "{folds} folds",
        "leave_one_out": "leave one out",
        **tuning.SENTENCES,
    }

    def compute(self) -> None:
        data, settings = self.data, self.settings
        self.fit()
        method = settings.validation
        self.require_rows(max(5, settings.folds) if method == "k_fold" else 5, "validation")
        self.train, self.held = data.split(settings.test_fraction if method == "holdout" else 0)
        self.fits_every_row = method != "holdout"
        left_out = {"holdout": 0, "k_fold": -(-data.rows // settings.folds), "leave_one_out": 1}
        rows = len(self.train) - left_out[method]
        highest = min(rows, len(np.unique(data.x[self.train]))) - 1
        usual = range(1, min(10, highest - 1) + 1) if highest >= 3 else (0, 1)
        self.degrees = self.get_degrees(settings.degrees or usual, highest)
        if self.degrees[-1] > highest:
            message = f"{rows:,} training rows of these x allow degree {highest} at most"
            raise LessonError(f"{message}, not {self.degrees[-1]}; lower it", "degrees")

        self.require_room(self.degrees[-1] + 1, "degrees")
        folds = data.folds_for(settings)
        self.fits = sweep_degrees(data.x, data.y, self.degrees, train=self.train, folds=folds)
        self.sweep = tuning.Sweep(**vars(self.fits.errors))

    def facts(self) -> dict[str, Any]:
        rows = zip(self.degrees, self.sweep.train, self.sweep.validation, strict=True)
        return {
            "validation": self.settings.validation,
            "best_degree": self.degrees[self.sweep.best],
            "fits": [{"degree": d, "train_mse": a, "validation_mse": b} for d, a, b in rows],
        }

    def timeline(self) -> Timeline:
        say, story, best = self.say, Timeline(step=0, reached=0), self.degrees[self.sweep.best]
        story.beat("data", say("held" if len(self.held) else "in_turn"))
        story.beat("first", say("start", degree=self.degrees[0]))
        captions = {
            "improving": say("before", degree=self.degrees[0], best=best),
            "overdone": say("after", degree=self.degrees[-1], best=best),
            "result": say("chosen", degree=best),
        }
        return self.sweep.tell(story, captions, say)

    def small_print(self) -> list[str]:
        say, settings = self.say, self.settings
        method = say(settings.validation, rows=count(len(self.held)), folds=settings.folds)
        return [*super().small_print(), f"{say('method')}: {method}"]

    def views(self) -> list[View]:
        say, sweep = self.say, self.sweep
        degree = Readout(say("degree"), sweep.reading([*map(str, self.degrees)]), "model", "first")
        axis = Scale.around(say("degree"), self.degrees, whole=True)
        best = self.degrees[sweep.best]
        gap = -(-(self.degrees[-1] - self.degrees[0]) // 6)  # The best degree always gets a tick.
        ticks = [
            degree
            for degree in range(self.degrees[0], self.degrees[-1] + 1)
            if not (degree - best) % gap
        ]
        errors = sweep.error_view(axis.with_ticks([*map(float, ticks)]), say)
        return [
            sweep.curve_view(self.data, self.held, self.fits.curves, say, "first").but(
                readouts=[degree]
            ),
            errors.but(since="first", question=say("question")),
        ]
