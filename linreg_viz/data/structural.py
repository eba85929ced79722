"""The coefficient that made-up data were generated with, which least squares may not estimate.

It is found by experiment: the formulas are run twice on the same random draws, the second time
with the model's inputs shuffled among the rows. Omitted columns then cancel in the difference.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.config.formula import DRAWS, Formula
from linreg_viz.data.population import Population
from linreg_viz.data.sheet import Sheet
from linreg_viz.engine.linear import Dependent
from linreg_viz.engine.regression import Regression
from linreg_viz.errors import FormulaError
from linreg_viz.tables.table import Table

MAX_EXPERIMENT_ROWS, MAX_EXPERIMENT_CELLS, MAX_SEPARATE_SAMPLES = 200_000, 2_000_000, 200
#: A column measures another if it changes by one unit, within this, for each unit of the other.
MEASUREMENT_GAIN_TOLERANCE = 0.15
MIN_PROXY_CORRELATION = 0.98


class StructuralSlope(NamedTuple):
    value: float
    #: The Monte Carlo error of `value`, which is zero if the response's formula is linear.
    standard_error: float
    #: If the term only measures another column with noise, and `value` is that column's: its name.
    measured_column: str | None = None


def find_structural_slope(population: Population, term: int, seed: int) -> StructuralSlope | None:
    """Return the effect of the design's column `term`, or None if the formulas state none."""
    design = population.design
    term_columns = {v.name for f, _ in design.parts[term] for v in design.columns_of(f)}
    causes = _find_ancestors(population, population.response_names)
    try:
        if term_columns & causes:
            return _run_experiment(population, term, seed)
        ancestors = _find_ancestors(population, term_columns)
        if not any(_has_draws(population.sources[name]) for name in ancestors - causes):
            return None  # The term only re-expresses columns that the response uses.
        source = _find_common_source(population, ancestors & causes)
        if source and source not in design.inputs:
            if design.names[term] not in design.inputs:
                return None
            if slope := _run_experiment(population, term, seed, measured_column=source):
                return slope
            if _is_close_proxy(population, design.names[term], source, seed):
                return None
        return _run_experiment(population, term, seed)
    except Dependent, FormulaError:
        return None


def _draw_sample(population: Population, names: Sequence[str], seed: int) -> list[Any]:
    sheet = _run_twice(population, [], _plan_batches(population)[0], seed=[seed, 3])[0]
    return [np.asarray(sheet.table.find(name).cells) for name in names]


def _is_close_proxy(population: Population, name: str, source: str, seed: int) -> bool:
    """Return whether column `name` is `source` in another unit, with hardly any noise."""
    columns = _draw_sample(population, [name, source], seed)
    are_numeric = all(column.dtype.kind == "f" for column in columns)
    return are_numeric and abs(np.corrcoef(columns)[0, 1]) > MIN_PROXY_CORRELATION


def _find_equivalent_columns(population: Population, name: str, seed: int) -> set[str]:
    """Return the columns that `name` re-expresses one to one, as `age - 40` does `age`."""
    source = population.sources[name]
    if not isinstance(source, Formula) or _has_draws(source):
        return set()
    parents = [each for each in source.columns if each in _find_varying_columns(population)]
    if len(parents) != 1:
        return set()
    own, parent = (len(np.unique(c)) for c in _draw_sample(population, [name, *parents], seed))
    if own < parent:
        return set()
    return {*parents, *_find_equivalent_columns(population, parents[0], seed)}


def _find_varying_columns(population: Population) -> set[str]:
    constants = {name for name, cells in population.fixed.items() if len(set(cells)) == 1}
    return population.sources.keys() - constants


def _has_draws(source: Any) -> bool:
    return isinstance(source, Formula) and bool(source.names & DRAWS.keys())


def _find_ancestors(population: Population, names: Iterable[str]) -> set[str]:
    """Return the columns `names`, and all that their formulas use, directly or not."""
    ancestors = set(names)
    for name, source in reversed(population.sources.items()):
        if name in ancestors and isinstance(source, Formula):
            ancestors.update(source.columns)
    return ancestors & population.sources.keys()


def _find_common_source(population: Population, common: set[str]) -> str | None:
    """Return the one numeric column that varies and through which all of `common` act."""
    varying = common & _find_varying_columns(population) - set(population.response_names)
    return next((name for name in varying if varying <= _find_ancestors(population, [name])), None)


def _run_experiment(
    population: Population, term: int, seed: int, measured_column: str | None = None
) -> StructuralSlope | None:
    """With `measured_column`, return its effect, or None unless the term follows it one to one."""
    shuffled = set(population.design.inputs)
    if measured_column:
        shuffled = shuffled - {population.design.names[term]} | {measured_column}
    for name in [*shuffled]:
        shuffled |= _find_equivalent_columns(population, name, seed)
    # A filter on the response is itself a source of bias.
    conditions = [
        condition
        for condition in population.conditions
        if _find_ancestors(population, condition.columns).isdisjoint(population.response_names)
    ]
    x_changes, y_changes, source_changes = list[Floats](), list[Floats](), list[Floats]()
    for index, samples in enumerate(_plan_batches(population)):
        sheets = _run_twice(population, shuffled, samples, seed=[seed, 4, index])
        before, after = (population.build_batch(sheet, samples, conditions) for sheet in sheets)
        is_kept = (before.counts > 0) & (after.counts > 0)
        x_changes.append((after.x - before.x)[is_kept])
        y_changes.append((after.y - before.y)[is_kept])
        if measured_column:
            if not sheets[0].table.find(measured_column).is_numeric:
                return None
            old, new = (sheet.values(sheet.table.find(measured_column)) for sheet in sheets)
            source_changes.append((new - old)[is_kept.ravel()])
    x, y = np.concatenate(x_changes), np.concatenate(y_changes)
    if len(y) <= x.shape[1]:
        return None
    if measured_column:
        source_change = np.concatenate(source_changes)
        gain = x[:, term] @ source_change / (source_change @ source_change or np.nan)
        if not abs(gain - 1) < MEASUREMENT_GAIN_TOLERANCE:
            return None
        x[:, term] = source_change
    estimate = Regression(x, y, intercept=False).terms[term]
    return StructuralSlope(estimate.estimate, estimate.se, measured_column)


def _plan_batches(population: Population) -> list[int]:
    """Return the number of samples in each batch of the experiment."""
    column_count = len(population.sources) + len(population.design.parts)
    row_count = min(MAX_EXPERIMENT_ROWS, MAX_EXPERIMENT_CELLS // column_count)
    sample_count = max(row_count // population.rows, 1)
    sources = [*population.sources.values(), *population.conditions]
    if any(not isinstance(s, Formula) or s.depends_on_other_rows for s in sources):
        return [1] * min(sample_count, MAX_SEPARATE_SAMPLES)
    return [sample_count]


def _run_twice(
    population: Population, shuffled: Collection[str], samples: int, seed: list[int]
) -> tuple[Sheet, Sheet]:
    """Return the columns as generated, and again with the `shuffled` ones permuted together."""

    def generate(replacements: Mapping[str, Any]) -> Sheet:
        sheet = Sheet(Table([], samples * population.rows, population.spec), None)
        for index, (name, source) in enumerate(population.sources.items()):
            sheet.random = np.random.RandomState([*seed, index])
            sheet.add(name, replacements.get(name, source))
        return sheet

    before = generate({})
    order = np.random.default_rng(seed).permutation(before.table.rows)
    after = generate({name: np.asarray(before.table.find(name).cells)[order] for name in shuffled})
    return before, after
