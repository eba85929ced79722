"""Formulas at work on a table, keeping track of the rows that they cannot judge."""

import re
from typing import Any

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Floats, Mask
from linreg_viz.config.formula import CONSTANTS, DRAWS, FUNCTIONS, Formula, Scope
from linreg_viz.config.settings import Data
from linreg_viz.data.dataset import Variable
from linreg_viz.errors import FormulaError, LessonError, suggest
from linreg_viz.markup import literal
from linreg_viz.tables.codes import suspected_code
from linreg_viz.tables.column import Column
from linreg_viz.tables.dates import Clock, certain_date
from linreg_viz.tables.frames import column_of
from linreg_viz.tables.levels import find_level
from linreg_viz.tables.table import Table, fold

SMALLEST_SPREAD = 1 / limits.LARGEST_VALUE
DAYS = Clock(np.datetime64("1970-01-01"), "day")  # One clock, so that dates can be subtracted.


class Sheet:
    def __init__(self, table: Table, random: np.random.RandomState | None) -> None:
        self.table, self.random = table, random
        self._given = set(table.columns)
        self._values: dict[Column, Any] = {}
        self._missing: dict[Column, Mask] = {}
        self._gaps = np.zeros(table.rows, bool)
        #: Once set, `max` and its like see only these rows.
        self.kept: Mask | None = None

    def add(self, name: str, source: Any) -> None:
        rows, columns = self.table.rows, self.table.columns
        key = ("data", "columns", name)
        if isinstance(source, Formula):
            column = column_of(name, self._evaluate(source), *key)
            if column.is_read:
                self._missing[column], self._values[column] = self._gaps, column.cells
            else:
                column.cells = np.where(self._gaps, "", column.cells).tolist()
                column.is_literal = True
        elif len((column := self.table.prepare(column_of(name, source, *key))).cells) != rows:
            fix = "make data.n agree" if self.table.spec.n else "give every column as many"
            raise LessonError(f"{len(column.cells)} values, but there are {rows} rows; {fix}")
        # A table's own column is named ignoring case, but made-up t and T may differ.
        same = [
            c
            for c in columns
            if c.name == name or (c in self._given and fold(c.name) == fold(name))
        ]
        if same:
            columns[columns.index(same[0])] = column
        else:
            columns.append(column)

    def filter(self, condition: Formula | None) -> tuple[Mask, Mask]:
        """The rows that pass, and those that cannot be judged."""
        if condition is None:
            return np.ones(self.table.rows, bool), np.zeros(self.table.rows, bool)
        result = self._evaluate(condition)
        if not np.isin(result[~self._gaps], (0, 1)).all():
            raise LessonError("write a comparison, such as price > 0")
        return (result == 1) & ~self._gaps, self._gaps

    def values(self, column: Column) -> Any:
        if column not in self._values:
            self._values[column] = self.table.values(column)
        return self._values[column]

    def missing(self, column: Column) -> Mask:
        found = self._missing.get(column)
        return np.isnan(self.values(column)) if found is None else found

    def groups(self, column: Column, keep: Mask) -> Variable:
        """Encode a text column as the index of each row's level."""
        levels = self.table.text_reader.get_levels(column, keep)
        indices = {level: index for index, level in enumerate(levels)}
        codes = np.array(
            [indices[text] for text in self.table.text_reader.get_texts(column)[keep]], float
        )
        return Variable(column.name, literal(column.name), codes, levels=tuple(levels))

    def refuse_codes(self, keep: Mask) -> None:
        """In the columns of a file that were read, unless a formula sees to the code itself."""
        spec = self.table.spec
        formulas = " ".join(getattr(f, "text", "") for f in [spec.where, *spec.columns.values()])
        for column, values in self._values.items():
            if column in self._given and not column.is_dates:
                code = suspected_code(values[keep])
                if code is not None and f"{abs(code):.12g}" not in re.findall(r"[\d.]+", formulas):
                    message = (
                        f"{code:.12g} lies far outside the rest, like a code for a missing value; "
                        f"write data.missing: [{code:.12g}] to drop such rows, or [] to keep them"
                    )
                    raise column.blame(int(np.argmax(keep & (values == code))), message)

    def variable(self, column: Column, keep: Mask) -> Variable:
        values = self.values(column)[keep]
        if values.dtype.kind == "M":
            clock = Clock.suiting(values)
            return Variable(column.name, literal(column.name), clock.count(values), clock)
        if len(bad := np.flatnonzero(~(np.abs(values) < limits.LARGEST_VALUE))):
            what = "undefined" if np.isnan(values[bad[0]]) else "infinite or too large"
            message = f"the value is {what}; correct it, or leave such rows out with data.where"
            raise column.blame(int(np.flatnonzero(keep)[bad[0]]), message)
        if 0 < np.ptp(values) < SMALLEST_SPREAD:
            raise column.blame(0, "the values are too small to square; use a smaller unit")
        return Variable(column.name, literal(column.name), values)

    def _evaluate(self, formula: Formula) -> Any:
        self._gaps = np.zeros(self.table.rows, bool)
        return formula.evaluate(
            Scope(self.table.rows, self._numbers, self._comparable, self._is_dates, self.random)
        )

    def _numbers(self, name: str) -> Any:
        if not self.table.lookup(name):
            if name in (*CONSTANTS, "row"):
                return CONSTANTS.get(name) or np.arange(1, self.table.rows + 1)
            names = [column.name for column in self.table.columns]
            if longer := [other for other in names if re.match(rf"{re.escape(name)}\W", other)]:
                raise LessonError(f"there is no column {name}; write `{longer[0]}` in backticks")
        column = self.table.find(name)
        if column.is_compact and not self.table.spec.dates:
            raise LessonError(
                f"{name} holds dates such as {column.sample[0]}; set data.dates to year_first to "
                "count them in days, or to none to keep them as numbers"
            )
        self._gaps = self._gaps | self.missing(column)
        values = DAYS.count(self.values(column)) if column.is_dates else self.values(column)
        return values if self.kept is None else np.where(self.kept, values, np.nan)

    def _is_dates(self, name: str) -> bool:
        return bool((column := self.table.lookup(name)) and column.is_dates)

    def _comparable(self, name: str, text: str) -> tuple[Any, Any]:
        column = self.table.find(name)
        if column.is_dates:
            if (date := certain_date(text)) is None:
                raise LessonError(f'write the date "{text}" as year-month-day, like "2020-03-04"')
            self._gaps = self._gaps | self.missing(column)
            return self.values(column), date
        texts = self.table.text_reader.get_texts(column)
        levels = sorted(set(texts) - {""})
        if (level := find_level(text, levels, self.table.spec.letter_case)) is None:
            raise LessonError(f'no row has "{text}" in {name}; {suggest(text, levels)}')
        self._gaps = self._gaps | (texts == "")
        return texts, level


def in_working_order(columns: dict[str, Any], table: Table) -> dict[str, Any]:
    """As written, but a column that a formula needs comes first: a child config adds it last."""
    ordered, waiting = dict[str, Any](), dict(columns)
    while waiting:
        path = [next(iter(waiting))]
        while needed := [
            name
            for name in sorted(getattr(waiting[path[-1]], "names", set()) & waiting.keys())
            if name not in (*path, *CONSTANTS, *FUNCTIONS, *DRAWS, "row") and not table.lookup(name)
        ]:
            path.append(needed[0])
        ordered[path[-1]] = waiting.pop(path[-1])
    return ordered


def responder(spec: Data, x: str, y: str) -> Any:
    """Reruns the formulas after x at other values of x, if y comes from x and noise alone."""
    names, sources = list(spec.columns), list(spec.columns.values())
    later = slice(names.index(x) + 1, names.index(y) + 1)
    if not sources[later] or not all(isinstance(source, Formula) for source in sources[later]):
        return None

    def respond(values: Floats, random: np.random.RandomState | None) -> Floats:
        sheet = Sheet(Table([column_of(x, values)], len(values), spec), random)
        for name, source in zip(names[later], sources[later], strict=True):
            try:
                sheet.add(name, source)
            except FormulaError as error:
                raise LessonError(
                    f"between the values of x, {error}", "data", "columns", name
                ) from None
        return np.asarray(sheet.values(sheet.table.find(y)))

    try:
        respond(np.ones(2), None)
    except LessonError:
        return None
    return None if any(source.depends_on_other_rows for source in sources[later]) else respond
