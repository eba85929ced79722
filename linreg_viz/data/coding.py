"""Decides which columns of the design matrix each term gets, by R's rules for contrasts."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Floats
from linreg_viz.config.notation import Factor, Notation
from linreg_viz.errors import LessonError

#: A factor, with the level that it indicates if it is categorical.
Indicator = tuple[Factor, float | None]
#: One column of the design matrix, as the product of its indicators.
Part = tuple[Indicator, ...]

SIMULATED_ROWS_PER_COLUMN = 30


def code_terms(notation: Notation, levels: Mapping[Factor, Floats]) -> list[Part]:
    """Return the design's columns. `levels` has the sorted levels of each categorical factor.

    A factor drops its first level if the rest of its term is contained in an earlier term. Without
    an intercept, the first categorical factor keeps it, unless that rest is itself a term.
    """
    parts: list[Part] = []
    earlier_terms: list[set[Factor]] = []
    first_categorical, may_be_aliased = None, False
    for term in notation.terms:
        choices = []
        for factor in term:
            indicators, margin = _list_indicators(factor, levels), set(term) - {factor}
            if len(indicators) > 1:
                # By columns, so that every degree of a polynomial is coded alike.
                key = factor, {name for each in margin for name in each.columns}
                first_categorical = first_categorical or key
                replaces_intercept = key == first_categorical and not notation.has_intercept
                is_covered = not margin or any(margin <= earlier for earlier in earlier_terms)
                if margin in earlier_terms or (is_covered and not replaces_intercept):
                    del indicators[0]
                may_be_aliased |= bool(margin)
            choices.append(indicators)
        _validate_column_count(len(parts) + math.prod(map(len, choices)))
        parts += product(*choices)
        earlier_terms.append(set(term))
    if may_be_aliased:
        parts = _drop_aliased_parts(parts, notation, levels)
    return [tuple(map(_replace_condition, part)) for part in parts]


def _list_indicators(factor: Factor, levels: Mapping[Factor, Floats]) -> list[Indicator]:
    if factor in levels:
        return [(factor, level) for level in levels[factor].tolist()]
    return [(factor, 0), (factor, 1)] if factor.is_condition else [(factor, None)]


def _replace_condition(indicator: Indicator) -> Indicator:
    """A condition has two levels, but it evaluates to its own indicator."""
    factor, level = indicator
    if not factor.is_condition:
        return indicator
    return (factor if level else factor.negate()), None


def _validate_column_count(count: int) -> None:
    if count > limits.FEATURES:
        message = f"this has {count:,} terms or more, and the limit is {limits.FEATURES}; use fewer"
        raise LessonError(message)


def _drop_aliased_parts(
    parts: Sequence[Part], notation: Notation, levels: Mapping[Factor, Floats]
) -> list[Part]:
    """Drop columns that depend on earlier ones for any data, as the last cell of `g:h` does.

    R reports these as NA. They are found on random rows, so that a dependence which is particular
    to the user's data remains an error.
    """
    row_count = SIMULATED_ROWS_PER_COLUMN * (len(parts) + 10)
    random, values = np.random.default_rng(0), {}
    for factor in notation.factors:
        codes = [level for _, level in _list_indicators(factor, levels) if level is not None]
        values[factor] = random.choice(codes, row_count) if codes else random.normal(size=row_count)
    basis = np.full((int(notation.has_intercept), row_count), row_count**-0.5)
    independent = []
    for part in parts:
        column = multiply_indicators(part, values)
        residual = column - basis @ column @ basis
        if (norm := np.linalg.norm(residual)) > 1e-6 or not column.any():
            independent.append(part)
            basis = np.vstack([basis, residual / (norm or 1)])
    return independent


def multiply_indicators(part: Part, values: Mapping[Factor, Floats]) -> Floats:
    columns = (values[f] if level is None else values[f] == level for f, level in part)
    return np.asarray(math.prod(columns, start=1.0))
