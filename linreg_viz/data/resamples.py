"""One term of a model, estimated again and again: from fresh samples, resamples or shuffles."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from linreg_viz.arrays import Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.data.population import Population
from linreg_viz.data.structural import StructuralSlope, find_structural_slope
from linreg_viz.engine import resampling
from linreg_viz.engine.linear import Dependent, Fit, Line, least_squares
from linreg_viz.engine.partial import unexplained
from linreg_viz.engine.regression import Regression
from linreg_viz.engine.resampling import Batch, Pile, Sample
from linreg_viz.errors import LessonError

Method = Literal["samples", "bootstrap", "shuffle"]

MOST_SHOWN, MOST_DOTS = 48, 300
#: Generous, since the textbook's standard error is too small under uneven noise or a curve.
MAX_MONTE_CARLO_ERRORS = 8
#: The true line is fitted to this many samples' rows, within these bounds.
POPULATION_SAMPLES, POPULATION_ROWS = 2_000, (100_000, 2_000_000)


class Resamples(NamedTuple):
    """As lines and points in the plane of that term and y."""

    pile: Pile
    #: The samples that are drawn, in order.
    shown: list[Sample]
    own: Sample
    own_line: Line
    truth: Line | None = None
    #: Whether `own` holds the data's rows, rather than a fresh sample of another size.
    own_is_data: bool = True
    #: The formula's own coefficient, if least squares does not estimate it.
    missed_slope: StructuralSlope | None = None


class Resampler:
    def __init__(
        self, data: Dataset, fit: Fit, term: int, rows: Indices, samples: int, level: float
    ) -> None:
        """Only these `rows` are kept for drawing."""
        self.data, self.fit, self.term, self.rows = data, fit, term, rows
        self.samples, self.level, self.random = samples, level, data.fresh_noise()
        x, y = data.take(rows)
        self.own = Sample(-1, x[:, term], resampling.adjusted(x, y, fit, term), np.ones(len(y)))
        self.own_line = self._along_term(fit)

    def of_a_part(self, most: int, vital: Indices) -> Resampler:
        """For large data: so many rows at random, the vital ones, and those that are drawn."""
        rows = self.data.part(most, np.union1d(self.rows, vital))
        part = self.data.subset(rows)
        fit = least_squares(part.matrix, part.y)
        return Resampler(
            part, fit, self.term, rows.searchsorted(self.rows), self.samples, self.level
        )

    def scaled_from(self, part: Resampler, found: Resamples) -> Resamples:
        """The part's pile, narrowed as the standard error's formula narrows with all the rows."""
        pile, ratio = found.pile, self.formula_error / part.formula_error
        center = self.own_line.slope if pile.center else 0
        pile = replace(
            pile,
            slopes=center + ratio * (pile.slopes - pile.center),
            errors=ratio * pile.errors,
            center=center,
        )
        return found._replace(pile=pile, own_line=self.own_line)

    @cached_property
    def formula_error(self) -> float:
        """The textbook's standard error of the term, on these data."""
        return Regression(self.data.matrix, self.data.y).terms[self.term + 1].se

    def bootstrap(self, size: int) -> Resamples:
        data = self.data
        draw = resampling.bootstrap(data.matrix, data.y, size, self.random)
        drawn = resampling.batches(draw, self.samples, data.matrix.size + size)
        return self._collect(drawn, self.fit, self.term, self.rows, self.own_line.slope)

    def shuffle(self) -> Resamples:
        data, others = self.data, np.delete(self.data.matrix, self.term, axis=1)
        x, y = unexplained(data.matrix[:, self.term], others), unexplained(data.y, others)
        draw = resampling.shuffle(x, y, others, self.random)
        drawn = resampling.batches(draw, self.samples, data.rows)
        found = self._collect(drawn, least_squares(x, y), 0, self.rows, 0)
        return found._replace(own=self.own._replace(x=x[self.rows], y=y[self.rows]))

    def fresh(self, population: Population, starts_with_data: bool) -> Resamples:
        data, (line, error) = self.data, self._fit_population(population)
        truth = self._along_term(line)
        structural = find_structural_slope(population, self.term, data.seed)
        if structural and _differ(structural, truth.slope, error):
            truth = replace(truth, coefficients=np.array([structural.value]))
        else:
            structural = None
        drawn: Iterable[Batch] = resampling.batches(
            lambda samples: population.draw(samples, self.random),
            self.samples - starts_with_data,
            population.rows * (len(population.sources) + len(data.features)),
        )
        rows = self.rows if starts_with_data else np.arange(min(population.rows, MOST_DOTS))
        if starts_with_data:
            drawn = chain([Batch(data.matrix[None], data.y[None], np.ones((1, data.rows)))], drawn)
        found = self._collect(drawn, self.fit, self.term, rows, truth.slope)
        return found._replace(
            own=found.shown[0],
            own_line=found.pile.line(0),
            truth=truth,
            own_is_data=starts_with_data,
            missed_slope=structural if found.pile.is_off_center else None,
        )

    def _fit_population(self, population: Population) -> tuple[Line, float]:
        """Return the line that least squares converges to, and the error of the term's slope."""
        rows = np.clip(POPULATION_SAMPLES * population.rows, *POPULATION_ROWS)
        samples = int(np.clip(rows // population.rows, 1, 10 * POPULATION_SAMPLES))
        batch_count = -(-samples // population.count_samples_per_batch())

        def fit_batches(is_calm: bool) -> Fit:
            random, fits = np.random.RandomState([self.data.seed, 2]), list[Fit]()
            for _ in range(batch_count):
                x, y, counts = population.draw(-(-samples // batch_count), random, is_calm)
                fits.append(least_squares(x[counts > 0], y[counts > 0]))
            return resampling.average_fits(fits)

        noisy, calm = fit_batches(is_calm=False), None
        with suppress(Dependent, ValueError):  # Without its noise, a filter may pass no row.
            calm = fit_batches(is_calm=True)
        precision = np.linalg.inv(noisy.root)[self.term] / noisy.spread[self.term]
        error = float(np.linalg.norm(precision) * (noisy.mse / noisy.rows) ** 0.5)
        return resampling.population_line(noisy, calm), error

    def _along_term(self, line: Line) -> Line:
        center, term = self.fit.center, self.term
        return Line.through(center[term], line(center)[0], line.coefficients[term])

    def _collect(
        self, drawn: Iterable[Batch], reference: Fit, term: int, rows: Indices, center: float
    ) -> Resamples:
        places = np.unique(np.geomspace(1, self.samples, MOST_SHOWN).round().astype(int)) - 1
        (levels, slopes, errors, freedom), shown = resampling.collect(
            drawn, reference, term, places, rows
        )
        if len(slopes) < max(self.samples / 2, 3):
            message = "most samples are too small or too alike to fit; use more rows or fewer terms"
            raise LessonError(message, "data")
        pile = Pile(reference.center[term], levels, slopes, errors, freedom, center, self.level)
        return Resamples(pile, shown, self.own, self.own_line)


def _differ(structural: StructuralSlope, slope: float, error: float) -> bool:
    """Return whether the two slopes differ by more than their Monte Carlo errors allow."""
    tolerance = MAX_MONTE_CARLO_ERRORS * np.hypot(error, structural.standard_error)
    return bool(abs(structural.value - slope) > tolerance)
