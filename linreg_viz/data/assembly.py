"""From the `data` settings to a Dataset: read, derive, filter, choose, and drop what is missing."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Indices, Mask
from linreg_viz.config.formula import CONSTANTS, Formula
from linreg_viz.config.model import Model
from linreg_viz.config.settings import Data
from linreg_viz.data.dataset import Dataset, Variable
from linreg_viz.data.design import Design
from linreg_viz.data.labels import ColumnLabeler
from linreg_viz.data.sheet import Sheet, in_working_order, responder
from linreg_viz.errors import KeyPath, LessonError, assign_error_key, listing, shorten
from linreg_viz.tables.column import Column
from linreg_viz.tables.frames import frame_table
from linreg_viz.tables.table import Table

DEFAULT_ROWS = 100


class Wishes(NamedTuple):
    """What a scene wants of the data, beyond x and y."""

    #: Text columns, by the key that names each.
    groups: Mapping[str, str] = {}
    #: Formulas that pick out rows, by the key where each was written.
    conditions: Mapping[KeyPath, Formula] = {}
    models: Sequence[Model] = ()
    #: Whether `data.x` may name text.
    takes_text: bool = False
    #: Columns of numbers or of text that are neither x nor y, by the key that names each.
    covariates: Mapping[str, str] = {}
    #: Whether the scene scores a model on held-out rows.
    holds_out_rows: bool = False
    #: The singular of each unit in the lesson's language.
    singulars: Mapping[str, str] = {}


def assemble(
    spec: Data, path: Path | None, seed: int, wishes: Wishes
) -> tuple[Dataset, list[Design]]:
    """The columns as they are, and each model's design over them."""
    table = open_table(spec, path, _list_requested_names(spec, wishes))
    sheet = Sheet(table, np.random.RandomState(seed))
    _refuse_excess(table, spec)
    spec = spec.model_copy(update={"columns": in_working_order(spec.columns, table)})
    for name, source in spec.columns.items():
        with assign_error_key("data", "columns", name):
            sheet.add(name, source)
    covariates = _found(table, wishes.covariates)
    try:
        named = _named_by(wishes.models, table)
        columns = (
            _ordered(named, wishes.models[0])
            if named
            else _choose(table, spec, [*covariates.values()])
        )
    except LessonError:
        table.refuse_garbled(column.name for column in table.columns)
        raise
    worded = [
        c
        for c in columns
        if not c.is_numeric and (named or (wishes.takes_text and c is not columns[-1]))
    ]
    worded += [column for column in covariates.values() if not column.is_numeric]
    texts, needed = _found(table, wishes.groups), [*columns, *covariates.values()]
    keep, dropped, notes = _kept_rows(sheet, needed, [*worded, *texts.values()])
    if path and spec.missing is None:
        sheet.refuse_codes(keep)
    notes = [*table.notes, *(f"{c.name} is counted in {c.unit}" for c in columns if c.unit), *notes]

    labeler = ColumnLabeler(table, columns, wishes.singulars)
    table.refuse_garbled(c.name for c in needed if c not in labeler.labels)

    def variable(column: Column) -> Variable:
        read = sheet.groups if column in worded else sheet.variable
        return labeler.apply(read(column, keep), column)

    variables = {column: variable(column) for column in columns}
    *x, y = variables.values()
    if y.clock:
        message = f"{y.name} holds dates; y must be a number (or set data.dates: none)"
        raise LessonError(message, *(["model"] if named else ["data", "y"]))
    is_made_up = path is None and spec.table is None and not (spec.where or named or worded)
    sheet.kept = keep
    data = Dataset(
        features=x,
        target=y,
        seed=seed,
        dropped=dropped,
        notes=notes,
        groups={key: table.text_reader.get_texts(column)[keep] for key, column in texts.items()},
        covariates={key: variable(column) for key, column in covariates.items()},
        respond=responder(spec, x[0].name, y.name) if is_made_up and len(x) == 1 else None,
        unknown_symbols=labeler.unknown_symbols,
        picked={key: _pick(sheet, condition, key) for key, condition in wishes.conditions.items()},
    )
    by_name, designs = {name: variables[column] for name, column in named.items()}, []
    for index, model in enumerate(wishes.models):
        at: KeyPath = ("model", index) if len(wishes.models) > 1 else ("model",)
        rows = _pick(sheet, model.where, (*at, "where")) if model.where else np.arange(data.rows)
        designs.append(
            Design(model.formula, by_name, rows, model.weights, at, wishes.holds_out_rows)
        )
        notes += designs[-1].notes
    return data, designs


def _found(table: Table, names: Mapping[str, str]) -> dict[str, Column]:
    """The column that each key names."""
    found = {}
    for key, name in names.items():
        with assign_error_key(key):
            found[key] = table.find(name)
    return found


def _named_by(models: Sequence[Model], table: Table) -> dict[str, Column]:
    """The columns that the models read, by the names that they use."""
    named = {}
    for index, model in enumerate(models):
        names = [*model.formula.columns, *model.formula.response.columns]
        for name in names + (model.weights.columns if model.weights else []):
            with assign_error_key("model", *[index][: len(models) > 1]):
                if table.lookup(name) or name not in CONSTANTS:
                    named[name] = table.find(name)
    return named


def _ordered(named: Mapping[str, Column], first: Model) -> list[Column]:
    """With the first model's response last."""
    response = [named[name] for name in first.formula.response.columns if name in named][:1]
    others = [column for column in dict.fromkeys(named.values()) if column not in response]
    if not (response and others):
        raise LessonError("name a column on each side, as in y ~ x", "model")
    return others + response


def _kept_rows(
    sheet: Sheet, columns: list[Column], worded: list[Column]
) -> tuple[Mask, int, list[str]]:
    """Those that pass `data.where` and lack no value; how many do lack one; and a note on that."""
    where = sheet.table.spec.where
    with assign_error_key("data", "where"):
        wanted, missing = sheet.filter(where)
    gaps = {column: sheet.missing(column) for column in columns if column not in worded}
    for column in worded:
        sheet.table.refuse_garbled(set(texts := sheet.table.text_reader.get_texts(column)))
        gaps[column] = texts == ""
    for gap in gaps.values():
        missing = missing | (wanted & gap)
    keep, dropped = wanted & ~missing, int(missing.sum())
    if keep.sum() < 2:
        cause = "data.where" if where and not wanted.all() else "missing values"
        after = f" after {cause}" if not keep.all() else ""
        raise LessonError(f"too few rows: {keep.sum()} left{after}, and a line needs 2", "data")
    if not dropped:
        return keep, 0, []
    names = listing(column.name for column, gap in gaps.items() if (gap & missing).any())
    note = f"dropped {dropped:,} of {dropped + keep.sum():,} rows that lack a value in "
    return keep, dropped, [note + (names or "a column that data.where reads")]


def _pick(sheet: Sheet, condition: Formula, key: KeyPath) -> Indices:
    with assign_error_key(*key):
        rows = np.flatnonzero(sheet.filter(condition)[0][sheet.kept])
    if not len(rows):
        raise LessonError(f"no row has {shorten(condition.text)}; change the condition", *key)
    return rows


def _list_requested_names(spec: Data, wishes: Wishes) -> set[str]:
    """Return the names that the models and formulas expect the table to have."""
    formulas = [spec.where, *spec.columns.values()]
    names = {name for f in formulas if isinstance(f, Formula) for name in f.columns}
    for model in wishes.models:
        names.update(model.formula.columns, model.formula.response.columns)
    return names - {*spec.columns, *CONSTANTS, "row"}


def open_table(spec: Data, path: Path | None, requested_names: Collection[str] = ()) -> Table:
    if path is not None:
        from linreg_viz.tables.finding import find_table

        return find_table(path, spec, requested_names)
    if spec.table is not None:
        return frame_table(spec.table, spec)
    if not spec.columns:
        raise LessonError("give a file, or columns to make up", "data")
    lists = [source for source in spec.columns.values() if not isinstance(source, Formula)]
    return Table([], spec.n or (len(lists[0]) if lists else DEFAULT_ROWS), spec)


def _refuse_excess(table: Table, spec: Data) -> None:
    rows, formulas = table.rows, [spec.where, *spec.columns.values()]
    steps = sum(formula.steps for formula in formulas if isinstance(formula, Formula))
    limits.require(limits.ROWS, "data", rows=rows)
    limits.require(limits.MODEL_CELLS, "data", rows=rows, terms=len(spec.x) + 1)
    key = ("data", "columns")
    limits.require(limits.CELLS, *key, rows=rows, columns=len(spec.columns))
    limits.require(limits.WORK, *key, rows=rows, operations=steps)


def _choose(table: Table, spec: Data, taken: list[Column]) -> list[Column]:
    """The features, then the target."""
    x: list[Column] = []
    y: list[Column] = []
    problems = []
    for key, names, found in (("x", spec.x, x), ("y", [spec.y] if spec.y else [], y)):
        for name in names:
            try:
                with assign_error_key("data", key):
                    found.append(table.find(name))
            except LessonError as error:
                problems += error.problems
    if problems:
        raise LessonError.of(problems)
    if not (x and y):
        numeric = table.numeric_columns()
        spare = [column for column in numeric if column not in x + y + taken]
        if len(spare) != (not x) + (not y):
            choices = listing(column.name for column in numeric or table.columns)
            if len(numeric) < 2:
                cause = (
                    f"only {choices} holds numbers"
                    if numeric
                    else f"none of {choices} holds numbers"
                )
                texts = listing(
                    (
                        f'{c.name} has "{c.sample[0]}"'
                        for c in table.columns
                        if c.sample and c not in numeric
                    ),
                    3,
                )
                example = f" ({texts})" if texts else ""
                raise LessonError(
                    f"a line needs two columns of numbers or dates, but {cause}{example}", "data"
                )
            raise LessonError(f"set x and y from {choices}", "data")
        x, y = x or spare[:1], y or spare[-1:]
    for index, column in enumerate(x):
        if column in x[:index] + y:
            raise LessonError(f"{column.name} is used twice in x and y; use it once", "data", "x")
    return x + y
