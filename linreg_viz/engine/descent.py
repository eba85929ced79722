"""Training histories, and what became of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from linreg_viz.arrays import Floats, Mask
from linreg_viz.engine.bowl import Bowl
from linreg_viz.engine.linear import Line
from linreg_viz.engine.optimizers import Optimizer
from linreg_viz.engine.rounding import Rounding

Outcome = Literal["converged", "diverged", "unfinished"]

RECORDS_PER_EPOCH = 25
MOST_AUTO_EPOCHS = 400_000
#: A step that leaves more than this share of the excess loss is a crawl.
CRAWL = 0.95


@dataclass(frozen=True)
class History:
    """The run at each recorded `time`, in epochs. It ends early if the loss overflows."""

    optimizer: Optimizer
    rate: float
    epochs: int
    time: Floats
    points: Floats
    excess: Floats

    @property
    def bowl(self) -> Bowl:
        return self.optimizer.bowl

    @cached_property
    def loss(self) -> Floats:
        return self.bowl.best + self.excess

    @property
    def end(self) -> float:
        return float(self.time[-1])

    @property
    def overflowed(self) -> bool:
        return self.end < self.epochs

    @cached_property
    def converged_epoch(self) -> int | None:
        outside = np.flatnonzero(self.excess > self.bowl.tolerance)
        if self._diverges or (len(outside) and outside[-1] == len(self.time) - 1):
            return None
        epoch = int(np.ceil(self.time[outside[-1] + 1])) if len(outside) else 0
        # A jittering run can land inside the tolerance at the very end by luck.
        return None if self.optimizer.is_random and epoch > 0.9 * self.end else epoch

    @property
    def outcome(self) -> Outcome:
        if self._diverges:
            return "diverged"
        return "unfinished" if self.converged_epoch is None else "converged"

    @cached_property
    def hovers(self) -> bool:
        """Whether a sampling run has stopped drifting, and only jitters around the bottom."""
        if not self.optimizer.is_random or self.outcome != "unfinished":
            return False
        late = self.points[self.time >= 0.6 * self.end]
        drift, excess = self.bowl.excess(late.mean(axis=0)), self.bowl.excess(late).mean()
        return bool(
            drift < 0.5 * excess and excess < max(self.bowl.best, 0.05 * self.bowl.y_scale**2)
        )

    @cached_property
    def thrashes(self) -> bool:
        """Whether an unfinished run still takes large steps at the end, to no avail."""
        if self.outcome != "unfinished" or self.hovers:
            return False
        late = self.time >= min(0.6 * self.end, self.time[-2])
        strides = self.bowl.excess(self.bowl.bottom + np.diff(self.points[late], axis=0))
        is_wasted = min(self.excess[late].mean(), 10 * strides.mean()) > 0.5 * self.excess[0]
        missteps = self.overshoots | (np.diff(self.excess) > 0)
        return bool(is_wasted and missteps[late[:-1]].any())

    @cached_property
    def overshoots(self) -> Mask:
        """For each step, whether it lands on the far side of the best fit."""
        offsets = (self.points - self.bowl.bottom) @ self.bowl.root.T
        offsets /= np.abs(offsets).max(axis=1, keepdims=True) + 1e-300
        return np.asarray(np.sum(offsets[1:] * offsets[:-1], axis=1) < -0.01)

    def phase(self, time: float) -> str:
        """What the steps are doing at a time before the outcome is settled."""
        step = min(self.step(time), len(self.time) - 2)
        if self.thrashes:
            return "thrashing"
        if self.optimizer.is_random:
            return "sampling"
        if self.optimizer.coasts:
            return "coasting"
        if self.overshoots[step] and self.excess[step + 1] < self.excess[step]:
            return "overshooting"
        return "crawling" if self.excess[step + 1] > CRAWL * self.excess[step] else "learning"

    @property
    def gait(self) -> str:
        """How the run moves, on the whole."""
        optimizer = self.optimizer
        if self._diverges:
            return "explodes"
        if optimizer.is_random:
            return "jitters"
        if optimizer.method == "adam":
            return "adapts"
        if optimizer.coasts:
            return "coasts"
        if self.rate * self.bowl.curvatures[0] > 1.2:
            return "zigzags"
        is_slow = (1 - self.rate * self.bowl.curvatures[-1]) ** 2 > CRAWL
        return "crawls" if is_slow and self.outcome == "unfinished" else "descends"

    @cached_property
    def _diverges(self) -> bool:
        limit = self.optimizer.stable_limit
        if limit is not None and self.excess[0] > 0:
            return self.rate > limit * (1 + 1e-12)
        blown_up = self.excess[-1] > 1e4 * (self.loss[0] + self.bowl.y_scale**2)
        return bool(self.overflowed or (self.optimizer.is_random and blown_up))

    def state(self, time: float) -> str:
        """The outcome or `hovering` once that is settled, and `learning` or `diverging` before."""
        if self.converged_epoch is not None and time >= self.converged_epoch:
            return "converged"
        if time >= self.end:
            return "hovering" if self.hovers else self.outcome
        rising = self._diverges and time > 0 and self.step(time) >= self.excess.argmin()
        return "diverging" if rising else "learning"

    def step(self, time: float) -> int:
        """The last record at or before `time`."""
        return int(self.time.searchsorted(time + 1e-9)) - 1

    def between(self, values: Floats, time: float) -> Floats:
        """One value per record, tweened to `time`."""
        step = self.step(time)
        if step == len(self.time) - 1:
            return np.asarray(values[step])
        share = (time - self.time[step]) / (self.time[step + 1] - self.time[step])
        return np.asarray(values[step] + share * (values[step + 1] - values[step]))

    def line(self, time: float) -> Line:
        return self.bowl.line(self.between(self.points, time))


def train(optimizer: Optimizer, start: Floats, rate: float, epochs: int) -> History:
    per_epoch = optimizer.updates_per_epoch
    marks = np.unique(np.ceil(np.linspace(0, per_epoch, RECORDS_PER_EPOCH + 1)[1:]).astype(int))
    updates = np.append(0, (np.arange(epochs)[:, None] * per_epoch + marks).ravel())
    offsets = np.full((len(updates), len(start)), np.inf)
    offsets[0] = start - optimizer.bowl.bottom
    with np.errstate(all="ignore"):
        walk = optimizer.walk(start, rate)
        for record, gap in enumerate(np.diff(updates).tolist(), 1):
            offsets[record] = next(islice(walk, gap - 1, None))
            if not record % 256 and not np.isfinite(offsets[record]).all():
                break
        excess = np.sum((offsets @ optimizer.bowl.root.T) ** 2, axis=1)
    kept = slice(int(np.argmin(np.append(np.isfinite(excess), False))))
    points = offsets[kept] + optimizer.bowl.bottom
    return History(optimizer, rate, epochs, updates[kept] / per_epoch, points, excess[kept])


def suitable_epochs(
    optimizer: Optimizer, start: Floats, rate: float, rounding: Rounding, most: int
) -> int:
    """Enough to end on least squares' own equation, or to see clearly that the run will not."""
    usual = epochs = min(optimizer.usual_epochs, most)
    most = (
        usual if optimizer.is_random else min(most, 25_600) if optimizer.method == "adam" else most
    )
    hopeless = optimizer.method != "adam" and _change_per_step(optimizer, rate) * most < 1
    while True:
        run = train(optimizer, start, rate, epochs)
        if run.outcome == "diverged":
            huge = run.time[run.excess > 1e6 * run.loss[0]]
            return _round_up(max(huge[0], 10) if len(huge) else run.end or 1)
        if not optimizer.is_random and (arrival := _arrival(run, rounding)):
            return arrival
        if hopeless or epochs >= most:
            settled = run.converged_epoch
            return usual if settled is None else min(_round_up(max(1.2 * settled, 10)), epochs)
        epochs = min(4 * epochs, most)


def _change_per_step(optimizer: Optimizer, rate: float) -> float:
    """Roughly, as a share of the distance left: a run may crawl, or bounce at the stable limit."""
    crawl, limit = rate * optimizer.bowl.curvatures[-1], optimizer.stable_limit
    bounce = 4 * abs(1 - rate / limit) if limit else np.inf
    return float(min(crawl, bounce) / (1 - optimizer.momentum * optimizer.coasts))


def _arrival(run: History, rounding: Rounding) -> int | None:
    """The first round number of epochs that ends on the best equation, well after converging."""
    best, epochs = rounding.terms(rounding.best), 10
    while epochs <= run.end:
        line = run.line(epochs)
        is_steady = run.excess[int(epochs / 1.2) : epochs + 1].max() <= run.bowl.tolerance
        is_close = (np.abs(rounding.terms(line) - best) <= rounding.leeway).all()
        if is_steady and is_close and rounding.agrees(line):
            return epochs
        epochs = _round_up(epochs + 1)
    return None


def _round_up(count: float) -> int:
    unit = max(1, 10 ** int(np.log10(max(count, 1))) // (2 if count < 100 else 10))
    return int(np.ceil(count / unit) * unit)
