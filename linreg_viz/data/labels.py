"""Applies `data.labels`, `data.units` and `data.symbols` to the selected columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from linreg_viz.data.dataset import Variable
from linreg_viz.data.units import get_singular, infer_unit, is_known_unit, split_label
from linreg_viz.errors import LessonError, Problem, assign_error_key
from linreg_viz.markup import literal, markup
from linreg_viz.tables.column import Column
from linreg_viz.tables.durations import find_time_unit
from linreg_viz.tables.table import Table


class ColumnLabeler:
    def __init__(
        self, table: Table, selected: Sequence[Column], singulars: Mapping[str, str]
    ) -> None:
        """`selected` lists the features and then the target, which `x` and `y` stand for."""
        self._table, self._selected, self._singulars = table, selected, singulars
        spec = table.spec
        self.labels = {self._find(n, "labels"): markup(text) for n, text in spec.labels.items()}
        self._units = {self._find(n, "units"): markup(text) for n, text in spec.units.items()}
        self._symbols: dict[Column, str] = {}
        #: A course's symbols may name columns that only some of its lessons have.
        self.unknown_symbols: list[Problem] = []
        for name, symbol in spec.symbols.items():
            try:
                self._symbols[self._find(name, "symbols")] = markup(symbol)
            except LessonError as error:
                self.unknown_symbols += error.problems

    def apply(self, variable: Variable, column: Column) -> Variable:
        """Return `variable` with the label, the unit and the symbol of its `column`."""
        label = self.labels.get(column, literal(column.name))
        name, bracketed = split_label(label)
        has_known_unit = is_known_unit(bracketed, self._singulars)
        if column in self._units:
            unit = self._units[column]
        elif column.unit and not has_known_unit:
            unit = column.unit
            label = name if ":" in bracketed else label  # `(h:mm:ss)` no longer applies.
        elif variable.levels:
            unit = ""
        else:
            sibling_labels = (self.labels.get(c, literal(c.name)) for c in self._table.columns)
            unit = infer_unit(label, sibling_labels, self._singulars)
        if column.unit and find_time_unit(unit) not in (None, find_time_unit(column.unit)):
            message = (
                f"{column.name} is counted in {column.unit}, not {unit}; end its name in the file "
                f"with ({unit}), or convert it under data.columns"
            )
            raise LessonError(message, "data", "units" if column in self._units else "labels")
        if label and unit and unit != bracketed:
            label = f"{name if has_known_unit else label} ({unit})"
        return replace(
            variable,
            label=label,
            unit=unit,
            singular_unit=get_singular(unit, self._singulars),
            symbol=self._symbols.get(column, ""),
        )

    def _find(self, name: str, key: str) -> Column:
        aliases = {"x": self._selected[0], "y": self._selected[-1]}
        with assign_error_key("data", key, name):
            return self._table.lookup(name) or aliases.get(name) or self._table.find(name)
