"""A fitted model in the data's own terms: its predictions and slopes, by column."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.data.dataset import Dataset, Variable
from linreg_viz.data.design import Columns, Design
from linreg_viz.engine.diagnosis import Diagnosis
from linreg_viz.engine.linear import Dependent
from linreg_viz.engine.regression import Estimate, Regression
from linreg_viz.errors import LessonError, listing
from linreg_viz.markup import literal


class Prediction(NamedTuple):
    """On the y axis's scale: a logged response is turned back into its own units."""

    at: dict[str, float]
    fit: float
    confidence: tuple[float, float]
    prediction: tuple[float, float]
    extrapolates: bool
    #: The weight that the prediction interval assumes for the new row. None without weights.
    weight: float | None = None


class Contrast(NamedTuple):
    """The two settings that differ most clearly, by how much, and the p-value of none differing."""

    first: int
    second: int
    gap: Estimate
    p: float


class FittedModel:
    def __init__(self, design: Design, data: Dataset, label: str = "") -> None:
        self.design, self.notation, self.label = design, design.notation, label
        #: The fitted rows, with the design's columns as features.
        self.data = terms = design.dataset(data)
        self.names = ["Intercept"] * self.notation.has_intercept + design.names
        if terms.rows <= len(self.names):
            message = f"too few rows: {len(self.names)} coefficients need {len(self.names) + 1}"
            raise LessonError(f"{message}, and there are {terms.rows}", *design.key)
        try:
            weights = design.weights(design.own)
            self.regression = Regression(
                terms.matrix, terms.y, weights, self.notation.has_intercept
            )
        except Dependent as error:
            *others, last = (design.names[column] for column in error.columns)
            cause = f"follows exactly from {listing(others, 6)}" if others else "never varies"
            message = f"{last} {cause}, so it has no coefficient of its own; drop a term"
            raise LessonError(message, *design.key) from None
        #: The columns on the right that are numbers, and those that are groups.
        self.groups = [v for v in design.inputs.values() if v.name in design.groups]
        self.numbers = [v for v in design.inputs.values() if not (v in self.groups or v.levels)]
        self.log_base = self.notation.response.log_base

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return self.regression.diagnose(self.data.time_order)

    @cached_property
    def target(self) -> Variable:
        """What the y axis shows, for every row: the response, or the column that it logs."""
        response = self.notation.response
        if self.log_base or not response.formula:
            return self.design.columns_of(response)[0]
        values = self.design.values(response, self.design.everything)
        return Variable(response.name, literal(response.name), values)

    @cached_property
    def typical(self) -> dict[str, float]:
        """Each column's median, or its most common group."""

        def middle(variable: Variable) -> float:
            own = self.design.own[variable.name]
            if variable.levels or variable.name in self.design.groups:
                levels, counts = np.unique(own, return_counts=True)
                return float(levels[counts.argmax()])
            return float(np.median(own))

        return {variable.name: middle(variable) for variable in self.design.variables.values()}

    def predict(self, columns: Columns) -> Floats:
        """On the y axis's scale. Columns that are not given are held at typical values."""
        with np.errstate(all="ignore"):
            return self.unlogged(
                self.regression.predict(self.design.matrix({**self.typical, **columns}))
            )

    def unlogged(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(self.log_base**values) if self.log_base else values

    def prediction(self, given: Mapping[str, float], level: float) -> Prediction:
        inputs, own = self.design.inputs, self.design.own
        columns = self.typical | {name: value for name, value in given.items() if name in own}
        [row], weights = self.design.matrix(columns), self.design.weights(columns)
        is_unknown = any(columns[name] not in levels for name, levels in self.design.groups.items())
        if is_unknown or not np.isfinite(row).all():
            raise LessonError(f"{self.notation.text} makes no prediction there", "at")
        mean = self.regression.mean_at(row)
        point = self.regression.new_point_at(row, 1 if weights is None else weights[0])
        ends = [mean.estimate, *mean.interval(level), *point.interval(level)]
        fit, *bounds = self.unlogged(np.array(ends)).tolist()
        return Prediction(
            at={name: columns[name] for name in inputs},
            fit=fit,
            confidence=(bounds[0], bounds[1]),
            prediction=(bounds[2], bounds[3]),
            extrapolates=self._is_beyond(columns),
            weight=None if weights is None else float(weights[0]),
        )

    def _is_beyond(self, columns: Columns) -> bool:
        """Whether any number lies outside the range that its own group was fitted on."""
        own, peers = self.design.own, np.ones(self.data.rows, bool)
        for name in self.design.groups:
            peers &= own[name] == columns[name]
        ranges = ((own[v.name][peers], columns[v.name]) for v in self.numbers)
        return not peers.any() or any(
            not seen.min() <= value <= seen.max() for seen, value in ranges
        )

    def shape_in(self, variable: Variable) -> Literal["absent", "straight", "logged", "curved"]:
        """How the response depends on a column, with all else held."""
        factors = [
            f
            for f in self.notation.factors
            if any(v is variable for v in self.design.columns_of(f))
        ]
        if len(factors) != 1:
            return "curved" if factors else "absent"
        if factors[0].log_base or not factors[0].formula:
            return "logged" if factors[0].log_base else "straight"
        steps = self.design.values(
            factors[0],
            self.typical | {variable.name: np.linspace(-3, 3, 7) * np.abs(variable.values).max()},
        )
        is_affine = len(self.design.columns_of(factors[0])) == 1 and np.allclose(
            np.diff(steps), steps[1] - steps[0], atol=0
        )
        return "straight" if is_affine and steps[1] != steps[0] else "curved"

    def partners_of(self, variable: Variable) -> list[Variable]:
        """The columns that it interacts with."""
        terms = [
            [v for f in term for v in self.design.columns_of(f)] for term in self.notation.terms
        ]
        found = {
            v.name: v for term in terms if variable.name in (v.name for v in term) for v in term
        }
        return [other for name, other in found.items() if name != variable.name]

    def difference(self, first: Columns, second: Columns) -> Estimate:
        """On the response's own scale, from one setting of the columns to another."""
        return self.regression.difference(self._row(second) - self._row(first))

    def slope(self, variable: Variable, held: Columns | None = None) -> Estimate:
        """For one more unit of a column that enters straight, or for doubling a logged one."""
        return self.regression.difference(self._step(variable, held or {}))

    def slope_change(self, variable: Variable, first: Columns, second: Columns) -> Estimate:
        return self.regression.difference(
            self._step(variable, second) - self._step(variable, first)
        )

    def contrast(self, settings: Sequence[Columns], along: Variable | None = None) -> Contrast:
        """Whether the settings differ in height or, `along` a column, in slope."""
        rows = np.array([self._step(along, s) if along else self._row(s) for s in settings])
        pairs = {
            (first, second): self.regression.difference(rows[second] - rows[first])
            for first, second in combinations(range(len(rows)), 2)
        }
        pair = max(
            pairs, key=lambda pair: (np.nan_to_num(abs(pairs[pair].t)), abs(pairs[pair].estimate))
        )
        return Contrast(*pair, pairs[pair], self.regression.any_difference_p(rows[1:] - rows[0]))

    def _step(self, variable: Variable, held: Columns) -> Floats:
        low, high = (1, 2) if self.shape_in(variable) == "logged" else (0, 1)
        return self._row({**held, variable.name: high}) - self._row({**held, variable.name: low})

    def _row(self, columns: Columns) -> Floats:
        return np.asarray(self.design.matrix({**self.typical, **columns})[0])
