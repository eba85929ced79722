"""A model's terms over the data's columns: from any values of those to rows of the design."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Floats, Indices
from linreg_viz.config.formula import CONSTANTS, Formula, Scope
from linreg_viz.config.notation import Factor, Notation
from linreg_viz.data.coding import Part, code_terms, multiply_indicators
from linreg_viz.data.dataset import Dataset, Variable
from linreg_viz.engine.polynomial import OrthogonalPolynomial
from linreg_viz.errors import FormulaError, KeyPath, LessonError, assign_error_key, listing, suggest
from linreg_viz.markup import literal
from linreg_viz.tables.levels import find_level

#: Values by the name of their column.
Columns = Mapping[str, Any]


class Design:
    def __init__(
        self,
        notation: Notation,
        variables: Mapping[str, Variable],
        rows: Indices,
        weights: Formula | None = None,
        key: KeyPath = ("data",),
        holds_out_rows: bool = False,
    ) -> None:
        """`variables` are by the names that the notation uses. Only `rows` are fitted."""
        self.notation, self.variables, self.rows, self.key = notation, variables, rows, key
        self.weighting = weights
        self.notes: list[str] = []
        self.rows = rows = self._drop_single_row_groups(rows, holds_out_rows)
        self._polynomials: dict[Factor, OrthogonalPolynomial] = {}
        #: Every row's values, fitted or not.
        self.everything = {variable.name: variable.values for variable in variables.values()}
        self.own = {name: values[rows] for name, values in self.everything.items()}
        self.levels = {f: self._levels(f) for f in notation.factors if self._is_group(f)}
        with assign_error_key(*key):
            self.parts = code_terms(notation, self.levels)
        limits.require(limits.MODEL_CELLS, *key, rows=len(rows), terms=len(self.parts) + 1)
        for factor in (notation.response, *notation.factors):
            self._require_defined(factor)

    @classmethod
    def plain(cls, data: Dataset) -> Design:
        """The target on the features as they are, for a config that gives no model."""
        variables = {variable.name: variable for variable in [*data.features, data.target]}
        return cls(Notation.of(data.target.name, data.names), variables, np.arange(data.rows))

    def columns_of(self, factor: Factor) -> list[Variable]:
        return [self.variables[name] for name in factor.columns if name in self.variables]

    @cached_property
    def groups(self) -> dict[str, Floats]:
        """The levels of each column that stands for groups."""
        return {self.variables[factor.name].name: levels for factor, levels in self.levels.items()}

    @cached_property
    def inputs(self) -> dict[str, Variable]:
        """The columns on the right, in the order written."""
        found = (v for factor in self.notation.factors for v in self.columns_of(factor))
        return {variable.name: variable for variable in found}

    @property
    def weight_inputs(self) -> list[Variable]:
        """The columns that the weights are computed from."""
        return self.columns_of(Factor("weights", self.weighting)) if self.weighting else []

    @cached_property
    def names(self) -> list[str]:
        """Of the design's columns."""

        def name(factor: Factor, level: float | None) -> str:
            if factor.formula:
                return factor.name
            variable = self.variables[factor.name]
            return variable.name + ("" if level is None else f"[{variable.name_of(level)}]")

        return [":".join(name(*each) for each in part) for part in self.parts]

    def matrix(self, columns: Columns) -> Floats:
        factors = {factor for part in self.parts for factor, _ in part}
        values = {factor: self.values(factor, columns) for factor in factors}
        return np.column_stack([multiply_indicators(part, values) for part in self.parts])

    def values(self, factor: Factor, columns: Columns) -> Floats:
        size = max(map(np.size, columns.values()))
        if not factor.formula:
            return np.broadcast_to(columns[self.variables[factor.name].name], size)
        scope = replace(self._scope(columns, size), whole=self._scope(self.own, len(self.rows)))
        try:
            values = np.asarray(factor.formula.evaluate(scope), dtype=float)
        except (FormulaError, ValueError) as error:
            raise LessonError(str(error), *self.key) from None
        return self._get_polynomial(factor).evaluate(values) if factor.orthogonal_degree else values

    def _get_polynomial(self, factor: Factor) -> OrthogonalPolynomial:
        """Return the polynomial of `factor`, which is orthogonal over the fitted rows."""
        if factor not in self._polynomials:
            base = replace(factor, orthogonal_degree=0)
            self._require_defined(base)
            values = self.values(base, self.own)
            if (count := len(np.unique(values))) <= factor.orthogonal_degree:
                message = f"{factor.name} needs more than {count} distinct values; lower the degree"
                raise LessonError(message, *self.key)
            self._polynomials[factor] = OrthogonalPolynomial.fit(values, factor.orthogonal_degree)
        return self._polynomials[factor]

    def weights(self, columns: Columns) -> Floats | None:
        if self.weighting is None:
            return None
        weights = self.values(Factor("weights", self.weighting), columns)
        if not (np.isfinite(weights) & (weights > 0)).all():
            raise LessonError("every weight must be a number above zero", *self.key, "weights")
        return weights

    def dataset(self, data: Dataset) -> Dataset:
        """The fitted rows, with the design's columns as features."""
        features = [
            self._as_variable(name, column, part)
            for name, column, part in zip(
                self.names, self.matrix(self.own).T, self.parts, strict=True
            )
        ]
        response, rows = self.notation.response, self.rows
        target = self._as_variable(
            response.name, self.values(response, self.own), ((response, None),)
        )
        sources = [v.name for part in self.parts for f, _ in part for v in self.columns_of(f)]
        return replace(
            data,
            features=features,
            target=target,
            groups={key: texts[rows] for key, texts in data.groups.items()},
            covariates={k: replace(v, values=v.values[rows]) for k, v in data.covariates.items()},
            respond=None,
            picked={key: np.flatnonzero(np.isin(rows, own)) for key, own in data.picked.items()},
            has_tied_features=len(sources) > len(set(sources)),
            coded=[levels.searchsorted(self.own[name]) for name, levels in self.groups.items()],
        )

    def _as_variable(self, name: str, values: Floats, part: Part) -> Variable:
        """A bare column keeps its label, its symbol and its clock."""
        (factor, level), *others = part
        if factor.formula or others:
            return Variable(name, literal(name), values)
        if level is not None:
            group, rest = self.variables[factor.name], {*self.levels[factor].tolist()} - {level}
            zero = f"0: {group.name_of(*rest)}" if len(rest) == 1 else "0"
            ticks = literal(zero), literal(f"1: {group.name_of(level)}")
            return Variable(name, literal(name), values, ticks=ticks)
        return replace(self.variables[factor.name], values=values)

    def _scope(self, columns: Columns, size: int) -> Scope:
        def numbers(name: str) -> Any:
            if name not in self.variables:
                return CONSTANTS[name]
            if self.variables[name].levels:
                raise FormulaError(f'{name} is text; compare it, as in I({name} == "a")')
            return columns[self.variables[name].name]

        def comparable(name: str, text: str) -> tuple[Any, Any]:
            variable = self.variables[name]
            if (level := find_level(text, variable.levels)) is None:
                raise FormulaError(
                    f'no row has "{text}" in {name}; {suggest(text, variable.levels)}'
                )
            return columns[variable.name], variable.levels.index(level)

        return Scope(size, numbers, comparable, lambda name: False, None)

    def _drop_single_row_groups(self, rows: Indices, holds_out_rows: bool) -> Indices:
        """One row can give a group an intercept, but not a slope or a held-out score as well."""
        reason = (
            "cannot be both fitted and held out" if holds_out_rows else "cannot give it a slope"
        )
        for term in self.notation.terms:
            groups = [self.variables[factor.name] for factor in term if self._is_group(factor)]
            for group in groups if holds_out_rows or len(groups) < len(term) else ():
                levels, counts = np.unique(group.values[rows], return_counts=True)
                single = levels[counts == 1]
                if 0 < len(single) <= len(levels) - len(single) and len(levels) > 2:
                    rows = rows[~np.isin(group.values[rows], single)]
                    names = listing(map(group.name_of, single), 5)
                    self.notes.append(
                        f"{self.notation.text} leaves out {group.name} = {names}, since a group's "
                        f"only row {reason}"
                    )
        return rows

    def _is_group(self, factor: Factor) -> bool:
        return not factor.formula and bool(factor.is_coded or self.variables[factor.name].levels)

    def _levels(self, factor: Factor) -> Floats:
        variable = self.variables[factor.name]
        levels, counts = np.unique(self.own[variable.name], return_counts=True)
        if len(levels) > limits.LEVELS:
            message = (
                f"{variable.name} has {len(levels):,} different values, and each would get its own "
                f"coefficient; leave it out, or merge them into {limits.LEVELS} groups at most"
            )
        elif len(levels) < 2:
            message = f"{variable.name} has only one value in these rows; leave it out"
        elif 2 * np.count_nonzero(counts == 1) > max(len(levels), 4):
            examples = listing(map(variable.name_of, levels[counts == 1]), 3)
            message = (
                f"most values of {variable.name} occur in only one row ({examples}), so they are "
                "not groups; leave the column out, or write it as plain numbers"
            )
        else:
            return np.asarray(levels)
        raise LessonError(message, *self.key)

    def _require_defined(self, factor: Factor) -> None:
        if factor is self.notation.response and self._is_group(factor):
            message = f"{factor.name} is text; the response must be a number"
            raise LessonError(message, *self.key)
        bad = np.flatnonzero(~(np.abs(self.values(factor, self.own)) < limits.LARGEST_VALUE))
        if len(bad):
            at = listing(
                f"{v.name} = {self.own[v.name][bad[0]]:.6g}" for v in self.columns_of(factor)
            )
            message = f"{factor.name} is undefined or too large in {len(bad):,} rows, as where {at}"
            raise LessonError(f"{message}; leave them out with where", *self.key)
