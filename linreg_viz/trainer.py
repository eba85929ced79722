"""From each run's settings to its training history, and to advice that has been tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Floats
from linreg_viz.config.training import Plan
from linreg_viz.engine.bowl import Bowl
from linreg_viz.engine.descent import MOST_AUTO_EPOCHS, History, suitable_epochs, train
from linreg_viz.engine.linear import Fit, Line
from linreg_viz.engine.optimizers import Optimizer
from linreg_viz.engine.rounding import Rounding
from linreg_viz.errors import LessonError

#: Changes to try on a run that falls short, the smallest first. None is `auto`.
AUTOMATIC: dict[str, Any] = {"learning_rate": None, "epochs": None}
REMEDIES = [
    {"epochs": None},
    {"learning_rate": None},
    AUTOMATIC,
    {"scaling": "standardize", **AUTOMATIC},
    {"optimizer": "batch", **AUTOMATIC},
    {"optimizer": "batch", "scaling": "standardize", **AUTOMATIC},
]
#: A remedy that needs more epochs than this is advised only if no other helps.
REASONABLE_EPOCHS = 6400


def _most_epochs(optimizer: Optimizer) -> int:
    """That `auto` may choose, well within every limit."""
    terms = len(optimizer.bowl.bottom)
    if optimizer.is_random:
        return max(limits.WORK // (len(optimizer.y) * terms * 10), 1)
    return limits.MODEL_CELLS // (terms * 10)


@dataclass(frozen=True)
class Trainer:
    fit: Fit
    x: Floats
    y: Floats
    seed: int
    rounding: Rounding

    def run_all(self, every: Sequence[Plan], most: int = MOST_AUTO_EPOCHS) -> list[History]:
        """Runs with automatic epochs stay in step: all last as long as the longest needs."""
        setups = [self._set_up(plan) for plan in every]
        needed = [
            suitable_epochs(*setup, self.rounding, min(most, _most_epochs(setup[0])))
            for setup, plan in zip(setups, every, strict=True)
            if not plan.settings.epochs
        ]
        histories = []
        for plan, (optimizer, start, rate) in zip(every, setups, strict=True):
            affordable = min(most // optimizer.updates_per_epoch, _most_epochs(optimizer))
            epochs = plan.settings.epochs or min(max(needed), max(affordable, 1))
            key, terms, updates = (
                plan.key("epochs"),
                len(start),
                epochs * optimizer.updates_per_epoch,
            )
            limits.require(limits.UPDATES, *key, epochs=epochs, batches=optimizer.updates_per_epoch)
            limits.require(limits.MODEL_CELLS, *key, updates=updates, terms=terms)
            if optimizer.is_random:
                limits.require(limits.WORK, *key, rows=len(self.y), terms=terms, epochs=epochs)
            histories.append(train(optimizer, start, rate, epochs))
        return histories

    def has_arrived(self, history: History) -> bool:
        return history.outcome == "converged" and self.rounding.agrees(history.line(history.end))

    def advice(self, plan: Plan, history: History, stops_short: bool) -> str | None:
        """For a run that falls short unannounced. One that breaks its `expect` is an error."""
        expected, outcome = plan.settings.expect, history.outcome
        what = f"{plan.label or 'the run'} {'is ' * (outcome == 'unfinished')}{outcome}"
        if outcome == "diverged" and (limit := history.optimizer.stable_limit):
            what += f" (the stable limit is {limit:.3g})"
        if expected not in (None, outcome):
            advice = f"{self._cure(plan, history)}, or " if expected == "converged" else ""
            message = f"expected {expected}, but {what}; {advice}change expect"
            raise LessonError(message, *plan.key("expect"))
        if expected is None and outcome != "converged":
            return f"{what}; to converge, {self._cure(plan, history)}"
        if outcome == "converged" and stops_short and not history.optimizer.is_random:
            return f"the run stops short of least squares' equation; {self._cure(plan, history)}"
        return None

    def _cure(self, plan: Plan, history: History) -> str:
        if changes := self.remedy(plan, history):
            return f"set {changes}"
        return "drop one of the nearly collinear features (the multicollinearity lesson finds it)"

    def remedy(self, plan: Plan, history: History) -> str | None:
        """The settings to change, if some change does take the run to least squares."""
        settings, trials = plan.settings, list[dict[str, Any]]()
        for remedy in REMEDIES:
            changes = {key: new for key, new in remedy.items() if getattr(settings, key) != new}
            # A run on random rows never stands still, whatever its rate.
            may_help = "optimizer" in changes or not history.optimizer.is_random
            if changes and may_help and changes not in trials:
                trials.append(changes)
        attempts = [(changes, REASONABLE_EPOCHS) for changes in trials]
        for changes, most in attempts + [(changes, MOST_AUTO_EPOCHS) for changes in trials[-1:]]:
            changed = plan._replace(settings=settings.model_copy(update=changes))
            if self.has_arrived(*self.run_all([changed], most)):
                return " and ".join(f"{key}: {new or 'auto'}" for key, new in changes.items())
        return None

    def _set_up(self, plan: Plan) -> tuple[Optimizer, Floats, float]:
        s = plan.settings
        bowl = Bowl(self.fit, s.scaling, s.loss_factor)
        optimizer = Optimizer(
            bowl, self.x, self.y, s.optimizer, s.batch_size, s.momentum, s.beta1, s.beta2, self.seed
        )
        start, origin = bowl.poor_guess(self.x, self.y), np.zeros(self.x.shape[1])
        if s.start:
            if len(s.start.slope) not in (1, len(origin)):
                raise LessonError(f"give one slope, or {len(origin)}", *plan.key("start"), "slope")
            with np.errstate(all="ignore"):
                start = bowl.point(Line(origin, s.start.intercept, origin + s.start.slope))
            if not np.abs(start).max() < 1e100:
                raise LessonError(
                    "this guess is too far off to square; start nearer", *plan.key("start")
                )
        if s.learning_rate is None:
            return optimizer, start, optimizer.suitable_rate(start)
        if s.learning_rate.of == "fastest" and s.optimizer == "batch":
            return optimizer, start, bowl.fastest_rate
        if s.learning_rate.of == "one":
            return optimizer, start, s.learning_rate.value
        if optimizer.stable_limit is None or s.learning_rate.of == "fastest":
            message = f"{s.optimizer} has no such rate; write a number, or auto"
            raise LessonError(message, *plan.key("learning_rate"))
        return optimizer, start, s.learning_rate.value * optimizer.stable_limit
