"""Polynomials on a growing training set, each judged against what the data allow."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.checks import f_test
from linreg_viz.engine.polynomial import Basis
from linreg_viz.engine.selection import negligible
from linreg_viz.engine.summary import Summary

Verdict = Literal["underfits", "fits", "overfits"]

REFERENCE_DEGREE = 12
STIFF, STIFF_LEVEL = 1.15, 0.01
# Between these two ratios a verdict stands as it was, so that it cannot flicker.
CALM, WILD = 1.5, 2.0
#: No fit is good while it tests this many times worse than one beside it.
OUTCLASSED = 4.5


class Trial(NamedTuple):
    degree: int
    train_size: int
    train_mse: float
    test_mse: float
    verdict: Verdict
    weights: Floats


class Stage(NamedTuple):
    """One size of the training set, with a trial for each degree."""

    train: Summary
    test: Summary
    trials: list[Trial]


class Growth(NamedTuple):
    basis: Basis
    stages: list[Stage]
    #: Whether y shows any pattern in x at all.
    has_pattern: bool


class Evidence:
    """What all the rows, summarised in `whole`, say of each degree."""

    def __init__(self, whole: Summary, x: Floats, y: Floats) -> None:
        self.whole, self.floor = whole, negligible(y)
        self.highest = min(len(whole.factor) - 2, len(np.unique(x)) - 1, max(len(x) // 3, 1))
        # A generous estimate from neighbouring points, for patterns that no polynomial follows.
        kinks = np.diff(y[np.argsort(x, kind="stable")], 2)
        self._most_noise = np.sum(kinks**2) / max(len(kinks), 1) / 6 * (1 + 12 / np.sqrt(len(y)))

    def error(self, degree: int) -> float:
        return self.whole.mse(self.whole.fit(degree)) + self.floor

    def noise(self, degree: int) -> float:
        """The unbiased estimate, if this degree is right."""
        return self.error(degree) * self.whole.rows / max(self.whole.rows - degree - 1, 1)

    def supported_degree(self) -> int:
        """By the Bayesian information criterion, corrected for small samples."""
        rows, degrees = self.whole.rows, np.arange(self.highest + 1)
        penalty = (degrees + 1) * np.log(rows) * rows / np.maximum(rows - degrees - 2, 1)
        return int(np.argmin(rows * np.log([*map(self.error, degrees.tolist())]) + penalty))

    def is_too_stiff(self, degree: int) -> bool:
        """Whether it leaves a pattern that is both sizeable and more than chance."""
        higher = range(degree + 1, self.highest + 1)
        for other in higher:
            added, freedom = other - degree, self.whole.rows - other - 1
            p = f_test(self.error(degree), self.error(other), added, freedom)
            # The next degrees up get most of the level: ½, ⅙, 1/12, …
            is_real = p * added * (added + 1) < STIFF_LEVEL
            if is_real and self.noise(degree) > STIFF * self.noise(other):
                return True
        return bool(self.error(degree) > STIFF * (self._most_noise + self.floor))


def grow(x: Floats, y: Floats, degrees: Sequence[int], sizes: Sequence[int]) -> Growth:
    """Rising degrees, trained on the first rows and tested on the rest."""
    basis = Basis.over(x, max(*degrees, REFERENCE_DEGREE))
    parts = [basis.summarise(*p) for p in zip(np.split(x, sizes), np.split(y, sizes), strict=True)]
    *seen, whole = accumulate(parts)
    unseen = list(accumulate(parts[:0:-1]))[::-1]
    evidence = Evidence(whole, x, y)
    supported, floor = evidence.supported_degree(), evidence.floor
    ideals = [whole.fit(min(degree, supported)) for degree in degrees]
    stiff = [evidence.is_too_stiff(degree) for degree in degrees]

    stages, wild = [], [False] * len(degrees)
    for train, test in zip(seen, unseen, strict=True):
        fits = [train.fit(degree) for degree in degrees]
        tested, trials = np.array([*map(test.mse, fits)]) + floor, []
        for index, (degree, weights, ideal) in enumerate(zip(degrees, fits, ideals, strict=True)):
            ratio = tested[index] / (max(test.mse(ideal), whole.mse(ideal)) + floor)
            if not stiff[
                index
            ]:  # Nor does it fit well while it tests worse than one that underfits.
                ratio = max(ratio, WILD * tested[index] / tested[stiff].min(initial=np.inf))
            errors = train.mse(weights), test.mse(weights)
            wild[index] = errors[1] > errors[0] and bool(ratio > (CALM if wild[index] else WILD))
            verdict: Verdict = (
                "overfits" if wild[index] else "underfits" if stiff[index] else "fits"
            )
            if verdict == "fits" and tested[index] > OUTCLASSED * tested.min():
                verdict = "underfits" if index < tested.argmin() else "overfits"
            trials.append(Trial(degree, train.rows, *errors, verdict, weights))
        stages.append(Stage(train, test, trials))
    return Growth(basis, stages, supported > 0 or evidence.is_too_stiff(0))
