"""The update rules, and a learning rate that suits each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from linreg_viz.arrays import Floats, Indices, Mask
from linreg_viz.engine.bowl import Bowl

Method = Literal["batch", "stochastic", "mini_batch", "momentum", "adam"]

#: Batches so small that four fit into this many rows are worked together.
ROWS_AT_ONCE = 48


@dataclass(frozen=True)
class Optimizer:
    """Walks down a bowl. Only the two sampling methods ever look at the rows, `x` and `y`."""

    bowl: Bowl
    x: Floats
    y: Floats
    method: Method = "batch"
    batch_size: int = 32
    momentum: float = 0.9
    beta1: float = 0.9
    beta2: float = 0.999
    seed: int = 42

    @property
    def rows_per_update(self) -> int:
        rows = len(self.y)
        return {"stochastic": 1, "mini_batch": min(self.batch_size, rows)}.get(self.method, rows)

    @property
    def updates_per_epoch(self) -> int:
        return -(-len(self.y) // self.rows_per_update)

    @property
    def is_random(self) -> bool:
        return self.updates_per_epoch > 1

    @property
    def coasts(self) -> bool:
        """Whether each step carries some of those before it."""
        return {"momentum": self.momentum, "adam": self.beta1}.get(self.method, 0) > 0

    @property
    def stable_limit(self) -> float | None:
        """The rate above which the run must diverge, where the Hessian settles that."""
        if self.is_random or self.method == "adam":
            return None
        return (1 + self.momentum * (self.method == "momentum")) * self.bowl.stable_limit

    @property
    def usual_epochs(self) -> int:
        return int(np.clip(200_000 // self.updates_per_epoch, 1, 40)) if self.is_random else 100

    def suitable_rate(self, start: Floats) -> float:
        """Slow enough to watch, and safely stable."""
        bowl = self.bowl
        steepest, flattest = (
            bowl.curvatures[0],
            max(bowl.curvatures[-1], 1e-30 * bowl.curvatures[0]),
        )
        if self.method == "adam":
            rate = np.abs(bowl.parameters(start - bowl.bottom)).max() / 15 or 0.001
        elif self.is_random:
            one_row = 2 * bowl.factor * np.sum((self._design() @ bowl.basis) ** 2, axis=1).max()
            updates = self.updates_per_epoch * self.usual_epochs
            rate = min(16 / (flattest * updates), 0.3 / (steepest + one_row / self.rows_per_update))
        else:
            rate = min((0.02 if self.method == "momentum" else 0.1) / flattest, 1 / steepest)
        return float(f"{rate:.1e}")

    def walk(self, start: Floats, rate: float) -> Iterator[Floats]:
        """The offset from the bottom after each update, without end."""
        walk = self._walk_on_samples if self.is_random else self._walk_on_all
        return walk(start - self.bowl.bottom, rate)

    def _walk_on_all(self, offset: Floats, rate: float) -> Iterator[Floats]:
        basis, root = self.bowl.basis, self.bowl.root
        gradient = (2 * basis.T @ root.T @ root).dot
        velocity = square = np.zeros_like(offset)
        updates = 0
        while True:
            updates += 1
            step = gradient(offset)
            if self.method == "momentum":
                step = velocity = self.momentum * velocity + step
            elif self.method == "adam":
                velocity = self.beta1 * velocity + (1 - self.beta1) * step
                square = self.beta2 * square + (1 - self.beta2) * step**2
                size = np.sqrt(square / (1 - self.beta2**updates))
                step = velocity / (1 - self.beta1**updates) / (size + self._epsilon)
            offset = offset - rate * basis.dot(step)
            yield offset

    @property
    def _epsilon(self) -> float:
        # Adam's usual 1e-8, made smaller for data so tiny that it would swamp the gradient.
        return 1e-8 * min(1.0, self.bowl.y_scale)

    def _walk_on_samples(self, offset: Floats, rate: float) -> Iterator[Floats]:
        design, residuals = self._design(), self.y - self.bowl.fit(self.x)
        # How far a unit of error in each row would move the model, in a batch of one.
        pulls = 2 * rate * self.bowl.factor * design @ self.bowl.basis @ self.bowl.basis.T
        size = self.rows_per_update
        for rows in self._shuffled(
            size * (ROWS_AT_ONCE // size) if 4 * size <= ROWS_AT_ONCE else size
        ):
            seen, pull = design.take(rows, axis=0), pulls.take(rows, axis=0)
            errors = seen.dot(offset) - residuals.take(rows)
            if len(rows) <= size:
                yield (offset := offset - errors.dot(pull) / len(rows))
            else:
                path = offset - _steps_in_turn(seen, pull, errors, size).cumsum(axis=0)
                yield from path
                offset = path[-1]

    def _shuffled(self, count: int) -> Iterator[Indices]:
        """The rows, so many at a time, in a new order for each epoch."""
        random = np.random.RandomState(self.seed)
        while True:
            order = random.permutation(len(self.y))
            yield from (order[first : first + count] for first in range(0, len(order), count))

    def _design(self) -> Floats:
        fit = self.bowl.fit
        return np.column_stack([np.ones(len(self.y)), (self.x - fit.center) / fit.spread])


def _steps_in_turn(design: Floats, pulls: Floats, errors: Floats, size: int) -> Floats:
    """The steps of successive batches, from their rows' errors before the first step.

    A row's error changes with the steps before its own, and linearly: one triangular system.
    """
    shares, is_earlier = _batching(len(errors), size)
    pulls = pulls * shares
    system = np.where(is_earlier, design.dot(pulls.T), np.eye(len(errors)))
    # Upside down it needs no pivoting, which would spoil a run that is blowing up.
    in_turn = np.linalg.solve(system[::-1, ::-1], errors[::-1])[::-1]
    return np.asarray(np.add.reduceat(pulls * in_turn[:, None], range(0, len(errors), size)))


@lru_cache(4)
def _batching(rows: int, size: int) -> tuple[Floats, Mask]:
    """Each row's share of its batch, and the rows whose batches come before it."""
    batch = np.arange(rows) // size
    return 1 / np.bincount(batch)[batch, None], batch[:, None] > batch
