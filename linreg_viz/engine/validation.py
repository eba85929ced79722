"""Any linear model, scored on rows that it has not seen."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.linear import Fit, Line, nested_errors
from linreg_viz.engine.summary import Summary


class Turn(NamedTuple):
    """One fold steps out, and all the other rows train."""

    held: Summary
    train: Summary

    def score(self, last: int) -> float:
        """Of the fit to the design's columns up to `last`."""
        return self.held.mse(self.train.fit(last))


def take_turns(
    design: Callable[[Floats], Floats], x: Floats, y: Floats, folds: Sequence[Indices]
) -> list[Turn]:
    """Rows that are in no fold always train, so one fold alone is a holdout."""
    never_held = np.delete(np.arange(len(y)), np.concatenate(folds))
    parts = [Summary.of(design, x[rows], y[rows]) for rows in [*folds, never_held]]
    return [
        Turn(held, Summary.pooled(part for part in parts if part is not held))
        for held in parts[:-1]
    ]


def pooled_score(turns: Sequence[Turn], last: int) -> float:
    """The MSE over every row that was held out."""
    scores, rows = [turn.score(last) for turn in turns], [turn.held.rows for turn in turns]
    return float(np.average(scores, weights=rows))


class Refits:
    """One model, fitted again without each fold."""

    def __init__(self, whole: Fit, x: Floats, y: Floats, folds: Sequence[Indices]) -> None:
        last = len(whole.center)
        turns = take_turns(partial(_design, whole), x, y - whole.level, folds)
        weights = [turn.train.fit(last) for turn in turns]
        self.lines = [Line(whole.center, whole.level + w[0], w[1:] / whole.spread) for w in weights]
        is_inexact = bool(whole.mse)  # What is left of an exact fit is rounding.
        self.scores = is_inexact * np.array([turn.score(last) for turn in turns])
        self.mse = is_inexact * pooled_score(turns, last)
        self.first_train_mse = is_inexact * turns[0].train.mse(weights[0])
        #: Folds without which some term all but vanishes, or repeats the others.
        self.vital = [
            fold for fold, turn in zip(folds, turns, strict=True) if _is_shaky(turn.train)
        ]


def left_out_errors(fit: Fit, x: Floats, y: Floats) -> Floats:
    """Each row's error under the fit to all the others; infinite if they leave it open."""
    [(_, errors)] = deque(nested_errors(_design(fit, x), y - fit.level), maxlen=1)
    return errors if fit.mse else np.where(np.isfinite(errors), 0, errors)


def _design(fit: Fit, x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), (x - fit.center) / fit.spread])


def _is_shaky(train: Summary) -> bool:
    return bool(np.abs(np.diag(train.factor)[:-1]).min() < 1e-5 * train.rows**0.5)
