"""Gradient descent in the data's own units, with every number that a student would write down."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Line

Rounded = Callable[[Any], Any]


class Step(NamedTuple):
    """`before`, `gradient` and `after` each hold the intercept's value, then the slope's."""

    before: Floats
    predictions: Floats
    errors: Floats
    products: Floats
    means: Floats
    gradient: Floats
    after: Floats


def as_line(pair: Floats) -> Line:
    return Line.through(0, *pair)


def work_steps(
    x: Floats,
    y: Floats,
    start: Floats,
    rate: float,
    factor: float,
    count: int,
    rounded: Rounded = lambda values: values,
) -> list[Step]:
    """The loss is `factor` times the MSE. Each number is `rounded` before it is used again."""
    steps, before = [], start
    for _ in range(count):
        predictions = rounded(before[0] + before[1] * x)
        errors = rounded(_sum(predictions, -y))
        products = rounded(errors * x)
        means = rounded(np.array([_sum(*errors), _sum(*products)]) / len(x))
        gradient = rounded(2 * factor * means)
        after = rounded(_sum(before, -rate * gradient))
        steps.append(Step(before, predictions, errors, products, means, gradient, after))
        before = after
    return steps


def _sum(*terms: Any) -> Floats:
    """Terms that cancel give 0, as on paper, and not the 10⁻¹⁷ that binary fractions leave."""
    total = np.sum(terms, axis=0)
    return np.asarray(np.where(np.abs(total) < 1e-14 * np.abs(terms).max(axis=0), 0.0, total))
