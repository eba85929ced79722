"""A training run as the viewer meets it: its look, how long it stays in view, and its pace."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.digits import Digits, count
from linreg_viz.drawing.trails import thinned
from linreg_viz.engine.descent import History
from linreg_viz.engine.linear import Line
from linreg_viz.story.timeline import Moment, Pace, by_effort, steady


@dataclass(frozen=True)
class Runner:
    """A run, and how it is drawn."""

    history: History
    label: str
    role: str
    dash: tuple[float, ...]
    #: Its turn. Runs train one at a time, and a moment's `epoch` is that of its `run`.
    turn: int
    #: The beat in which it arrives.
    beat: str
    #: Whether no other run converges sooner.
    wins: bool

    def time(self, now: Moment) -> float:
        """How far it has trained, in epochs."""
        if now.run == self.turn:
            return now.epoch
        return max(self.history.end, 1) if now.run > self.turn else 0

    def records(self, now: Moment) -> int:
        """How many of its history's have passed."""
        return self.history.step(self.time(now)) + 1

    def alpha(self, now: Moment) -> float:
        """It steps back while a later run has its turn."""
        return 0.3 if now.run > self.turn and not now.compared else 1

    def prominence(self, now: Moment) -> float:
        """Where paths tangle, only the winner's stands out at the end."""
        return (1 if self.wins else 0.25) if now.compared else 1 if now.run <= self.turn else 0.18

    @property
    def width(self) -> float:
        """Of its path among others: a jittering one would blot them out."""
        return 1.8 if self.history.optimizer.is_random else 3.2

    @cached_property
    def in_view(self) -> slice:
        """The records before a diverging run has swung far off every chart."""
        history = self.history
        far = history.excess > 16 * max(history.excess[0], history.bowl.y_scale**2)
        return slice(int(far.argmax()) + 1 if history.outcome == "diverged" and far.any() else None)

    @property
    def last_seen(self) -> float:
        return float(self.history.time[self.in_view][-1])

    def is_gone(self, now: Moment) -> bool:
        return self.in_view.stop is not None and self.time(now) > self.last_seen

    def point(self, now: Moment) -> Floats:
        """Where the model is on its bowl. Every mark and readout of the run comes from this."""
        history, time = self.history, self.time(now)
        if self.is_gone(now):
            return np.asarray(history.points[history.step(time)])
        if history.outcome != "diverged":
            return history.between(history.points, time)
        # Wild swings are tweened on a squeezed scale, or the line would whip across in one frame.
        squeezed = history.between(self._squeezed, time)
        return np.asarray(history.bowl.bottom + np.sinh(squeezed) * history.bowl.y_scale)

    def line(self, now: Moment) -> Line | None:
        """None once it is far out of view, where all it could do is flash."""
        return None if self.is_gone(now) else self.model(now)

    def model(self, now: Moment) -> Line:
        return self.history.bowl.line(self.point(now))

    def loss(self, now: Moment) -> float:
        bowl = self.history.bowl
        return float(bowl.best + bowl.excess(self.point(now)))

    def epoch(self, now: Moment) -> float:
        """Part of an epoch only while the model is seen between two."""
        history, time = self.history, self.time(now)
        return history.time[history.step(time)] if self.is_gone(now) else min(time, history.end)

    def epoch_text(self, now: Moment) -> str:
        """The epoch that is under way, or has just ended."""
        return count(math.ceil(self.epoch(now) - 1e-9))

    def loss_text(self, now: Moment) -> str:
        return self.loss_digits(self.loss(now))

    @cached_property
    def _squeezed(self) -> Floats:
        bowl = self.history.bowl
        return np.asarray(np.arcsinh((self.history.points - bowl.bottom) / bowl.y_scale))

    @cached_property
    def travel(self) -> Floats:
        """How far the model has moved by each record in view."""
        steps = np.diff(self.history.points[self.in_view], axis=0) @ self.history.bowl.root.T
        return np.append(0, np.cumsum(np.linalg.norm(np.clip(steps, -1e100, 1e100), axis=1)))

    @cached_property
    def loss_digits(self) -> Digits:
        bowl = self.history.bowl
        return Digits.like(bowl.best or bowl.factor * bowl.y_scale**2, 3 if bowl.best else 4)


def pacing(runner: Runner, usual: float) -> tuple[float, Pace]:
    """Seconds for its training, and a pace that spends them where the picture changes."""
    history = runner.history
    grid = np.union1d(thinned(int(history.end) + 1), [history.end]).astype(float)
    if len(grid) < 2:
        return 1, steady  # The very first step overflowed.

    def shares(time: Floats, so_far: Floats, power: float = 1) -> Floats:
        steps = np.abs(np.diff(np.interp(grid, time, so_far))) ** power
        steps *= np.diff(grid) ** (1 - power)
        return np.asarray(steps / (steps.sum() or 1))

    motion = shares(history.time[runner.in_view], runner.travel, 0.7)
    fall = shares(history.time, np.log(history.loss + history.bowl.tolerance))
    effort = 0.55 * np.minimum(motion, 0.15) + 0.25 * fall + 0.2 * np.diff(grid) / history.end
    # A run that swings to and fro gets longer, or it would flicker.
    swings = runner.travel[-1] / (history.excess[runner.in_view].max() ** 0.5 or 1)
    seconds = float(
        min(usual + 0.3 * swings, usual * (1.15 if history.optimizer.is_random else 1.8))
    )
    return seconds, by_effort(grid, effort, seconds)
