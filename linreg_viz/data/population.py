"""Made-up data as a population: the same formulas, run again for as many samples as are wanted."""

from collections.abc import Sequence

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.config.formula import DRAWS, Formula
from linreg_viz.config.settings import Data
from linreg_viz.data.dataset import Variable
from linreg_viz.data.design import Design
from linreg_viz.data.sheet import Sheet, in_working_order
from linreg_viz.engine.resampling import BATCH_CELLS, Batch
from linreg_viz.errors import FormulaError, LessonError
from linreg_viz.tables.table import Table


def random_columns(spec: Data) -> list[str]:
    """Those that differ from one sample to the next. A file has none."""
    if spec.file or spec.table is not None:
        return []
    found: list[str] = []
    for name, source in in_working_order(spec.columns, Table([], 0, spec)).items():
        if isinstance(source, Formula) and source.names & {*DRAWS, *found}:
            found.append(name)
    return found


class Population:
    def __init__(self, spec: Data, design: Design, where: Formula | None, rows: int) -> None:
        self.spec, self.design, self.rows = spec, design, rows
        self.sources = in_working_order(spec.columns, Table([], 0, spec))
        self.random_names = random_columns(spec)
        self.conditions = [each for each in (spec.where, where) if each]
        fixed = Sheet(Table([], rows, spec), None)
        for name, source in self.sources.items():
            if name not in self.random_names:
                fixed.add(name, source)
        self.fixed = {column.name: np.asarray(column.cells) for column in fixed.table.columns}

    def draw(self, samples: int, random: np.random.RandomState, is_calm: bool = False) -> Batch:
        """`is_calm` leaves out the noise in the response's own formula, and no other."""
        formulas = [*(self.sources[name] for name in self.random_names), *self.conditions]
        # One long table serves for all the samples, unless a formula looks along its own.
        sizes = [1] * samples if any(f.depends_on_other_rows for f in formulas) else [samples]
        try:
            parts = [self._stacked(size, random, is_calm) for size in sizes]
        except FormulaError as error:
            raise LessonError(f"in a fresh sample, {error}", "data", "columns") from None
        return Batch(*map(np.concatenate, zip(*parts, strict=True)))

    def _stacked(self, samples: int, random: np.random.RandomState, is_calm: bool) -> Batch:
        sheet = Sheet(Table([], samples * self.rows, self.spec), random)
        for name, cells in self.fixed.items():
            sheet.add(name, np.tile(cells, samples))
        for name in self.random_names:
            sheet.add(name, self.sources[name])
            if is_calm and name in self.response_names:
                sheet.random = None
                sheet.add(name, self.sources[name])
                sheet.random = random
        return self.build_batch(sheet, samples, self.conditions)

    @property
    def response_names(self) -> list[str]:
        return [v.name for v in self.design.columns_of(self.design.notation.response)]

    def count_samples_per_batch(self) -> int:
        cells_per_sample = self.rows * (len(self.sources) + len(self.design.parts))
        return max(BATCH_CELLS // cells_per_sample, 1)

    def build_batch(self, sheet: Sheet, samples: int, conditions: Sequence[Formula]) -> Batch:
        """Evaluate the model on `sheet`, which holds so many `samples` end to end."""
        design = self.design
        columns = {v.name: _values(sheet, v) for v in design.variables.values()}
        with np.errstate(all="ignore"):
            table = np.c_[design.matrix(columns), design.values(design.notation.response, columns)]
        is_kept = np.all([np.isfinite(column) for column in table.T], axis=0)  # Rows are short.
        for name, levels in design.groups.items():  # The model has no term for a new group.
            is_kept &= np.isin(columns[name], levels)
        for condition in conditions:
            is_kept &= sheet.filter(condition)[0]
        table[~is_kept] = 0
        table = table.reshape(samples, self.rows, -1)
        return Batch(table[..., :-1], table[..., -1], is_kept.reshape(samples, -1).astype(float))


def _values(sheet: Sheet, like: Variable) -> Floats:
    """Coded and counted as in the first sample."""
    column = sheet.table.find(like.name)
    if like.levels:
        texts, codes = np.unique(
            sheet.table.text_reader.get_texts(column).astype(str), return_inverse=True
        )
        return np.array([like.levels.index(t) if t in like.levels else -1.0 for t in texts])[codes]
    values = sheet.values(column)
    return np.asarray(like.clock.count(values) if like.clock else values)
