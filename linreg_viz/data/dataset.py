"""The rows that a scene works on."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Floats, Indices
from linreg_viz.config.holding_out import ValidationSettings
from linreg_viz.data.units import split_label
from linreg_viz.engine.series import steps_evenly
from linreg_viz.errors import KeyPath, LessonError, Problem, shorten
from linreg_viz.markup import literal
from linreg_viz.tables.dates import Clock, certain_date

MOST_PICKED, SMALL_GROUP = 20, 20


@dataclass(frozen=True, eq=False)
class Variable:
    """`label` is markup. With a `clock`, the values count time from its origin."""

    name: str
    label: str
    values: Floats
    clock: Clock | None = None
    #: Markup for equations, if the author gave some.
    symbol: str = ""
    #: For a column of text: what the values 0, 1, 2, … stand for.
    levels: tuple[str, ...] = ()
    #: For the 0 or 1 that codes a group: markup for the two ticks of its axis.
    ticks: tuple[str, ...] = ()
    #: Markup for the unit of its values, if it is known, and that unit's form after the number 1.
    unit: str = ""
    singular_unit: str = ""

    def name_of(self, value: float) -> str:
        """One of its values, as the name of a group."""
        return self.levels[int(value)] if self.levels else f"{value:.12g}"

    @property
    def is_indicator(self) -> bool:
        """Whether it only says yes or no, as 1 or 0."""
        return not self.clock and bool(((self.values == 0) | (self.values == 1)).all())

    @property
    def title(self) -> str:
        """The label without its unit."""
        name, bracketed = split_label(self.label)
        return (name if bracketed == self.unit else self.label) or literal(self.name)


def read_position(text: str, clock: Clock | None, *key: str | int) -> float:
    """A value that the author typed: a date if the axis has a clock, and otherwise a number."""
    if clock and (date := certain_date(text)) is not None:
        return float(clock.count(np.array(date)))
    if clock and re.fullmatch(r"\d{4}", text):
        return float(clock.count(np.array(text, "datetime64[ms]")))
    if not clock and re.fullmatch(r"[-+−]?\d*\.?\d+([eE][-+]?[0-4]?\d)?", text):
        return float(text.replace("−", "-"))
    wanted = "a date, as year-month-day" if clock else "a number such as 1234.5"
    raise LessonError(f"write {wanted}, not {shorten(text)}", *key)


@dataclass(frozen=True)
class Dataset:
    features: Sequence[Variable]
    target: Variable
    seed: int
    dropped: int = 0
    notes: Sequence[str] = ()
    #: The text of each row in the columns that the scene asked for, by the setting's key.
    groups: Mapping[str, Any] = field(default_factory=dict)
    #: Further columns that the scene asked for, numbers or groups, by the setting's key.
    covariates: Mapping[str, Variable] = field(default_factory=dict)
    #: For made-up data: y drawn afresh at given x, or without its noise if given no generator.
    respond: Callable[[Floats, np.random.RandomState | None], Floats] | None = None
    #: The rows that the author's formulas pick out, by the key where each was written.
    picked: Mapping[KeyPath, Indices] = field(default_factory=dict)
    unknown_symbols: Sequence[Problem] = ()
    #: Whether some features are made of others, as a square is, and cannot change on their own.
    has_tied_features: bool = False
    #: The columns of groups that the features were coded from, as 0, 1, 2, …
    coded: Sequence[Indices] = ()

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def matrix(self) -> Floats:
        """One column for each feature."""
        return np.column_stack([feature.values for feature in self.features])

    @property
    def x(self) -> Floats:
        return self.features[0].values

    @property
    def y(self) -> Floats:
        return self.target.values

    @cached_property
    def time(self) -> Variable | None:
        """The feature that makes the rows a series: dates, or values that step as years do."""
        return next(
            (f for f in self.features if f.clock or (not f.levels and steps_evenly(f.values))), None
        )

    @cached_property
    def time_order(self) -> Indices | None:
        return np.argsort(self.time.values, kind="stable") if self.time else None

    @cached_property
    def shown(self) -> Indices:
        """The rows to draw: all of them, or a seeded sample that keeps the extreme ones."""
        return self.sample()

    def sample(self, most: int | None = None, *also: Floats) -> Indices:
        """Like `shown`, for a lower limit, or keeping the extremes of other columns too."""
        rows = self.sample_of(self.y, *also, *(f.values for f in self.features), most=most)
        return self._with_notable(rows, most or limits.POINTS_DRAWN)

    @cached_property
    def _in_small_groups(self) -> Indices:
        """Some rows of each, the rarest first. A sample would leave it a dot or two, or none."""
        own = (
            v.values.astype(int)
            for v in [*self.features, *self.covariates.values()]
            if v.levels or v.is_indicator
        )
        largest, groups = max(SMALL_GROUP, self.rows // 40), list[Indices]()
        for codes in [*own, *self.coded]:
            rows = np.flatnonzero(np.bincount(codes)[codes] <= largest)
            rows = rows[np.argsort(codes[rows], kind="stable")]
            groups += np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1)
        # A group may be found both as a column and as a code.
        distinct = {rows.tobytes(): rows for rows in groups}.values()
        kept = (self.random().permutation(rows)[:SMALL_GROUP] for rows in sorted(distinct, key=len))
        return np.concatenate([np.empty(0, int), *kept])

    def sample_of(self, *columns: Floats, most: int | None = None) -> Indices:
        """Of any columns' rows. The ends of each stay, since they set the axes."""
        rows, most = len(columns[0]), most or limits.POINTS_DRAWN
        if rows <= most:
            return np.arange(rows)
        ends = max(most // 300, 1)
        extreme = [np.argpartition(c, [ends, -ends - 1])[np.r_[:ends, -ends:0]] for c in columns]
        others = np.random.default_rng(self.seed).choice(rows, most, replace=False)
        kept = dict.fromkeys([*np.concatenate(extreme)[: most // 4], *others])
        return np.sort(list(kept)[:most])

    def random(self) -> np.random.RandomState:
        """A fresh generator, so that one split never shifts another."""
        return np.random.RandomState(self.seed)

    def fresh_noise(self) -> np.random.RandomState:
        """Unrelated to the draws that made the data, which `random` would repeat."""
        return np.random.RandomState([self.seed, 1])

    def split(self, test_fraction: float) -> tuple[Indices, Indices]:
        """Training and test rows, as scikit-learn's train_test_split picks them."""
        order = self.random().permutation(self.rows)
        held = int(np.ceil(test_fraction * self.rows))
        return order[held:], order[:held]

    def folds_for(self, settings: ValidationSettings) -> list[Indices]:
        """A holdout is one fold. Leaving one out lists none, as it needs no refits."""
        if settings.validation == "holdout":
            return [self.split(settings.test_fraction)[1]]
        return self.folds(settings.folds) if settings.validation == "k_fold" else []

    def folds(self, count: int) -> list[Indices]:
        return np.array_split(self.random().permutation(self.rows), count)

    def take(self, rows: Any) -> tuple[Floats, Floats]:
        """The features and the target on these rows."""
        return self.matrix[rows], self.y[rows]

    def part(self, most: int, kept: Indices) -> Indices:
        """So many rows at random, in their order, with these and any that the author points at."""
        return self._with_picked(np.union1d(self.random().permutation(self.rows)[:most], kept))

    def subset(self, rows: Indices) -> Dataset:
        def cut(variable: Variable) -> Variable:
            return replace(variable, values=variable.values[rows])

        return replace(
            self,
            features=[*map(cut, self.features)],
            target=cut(self.target),
            groups={key: np.asarray(texts)[rows] for key, texts in self.groups.items()},
            covariates={key: cut(variable) for key, variable in self.covariates.items()},
            coded=[codes[rows] for codes in self.coded],
            picked={key: np.flatnonzero(np.isin(rows, own)) for key, own in self.picked.items()},
        )

    def thinned(self, most: int) -> Indices:
        """Some of the drawn rows, for marks that would blot one another out."""
        shown = self.shown
        rows = shown[self.sample_of(self.y[shown], *self.matrix[shown].T, most=most)]
        return self._with_notable(rows, most)

    def _with_notable(self, rows: Indices, most: int) -> Indices:
        return self._with_picked(np.union1d(rows, self._in_small_groups[: most // 4]))

    def _with_picked(self, rows: Indices) -> Indices:
        """What the author points at must be drawn."""
        return reduce(np.union1d, (picked[:MOST_PICKED] for picked in self.picked.values()), rows)

    def arrivals(self, order: Indices) -> Indices:
        """The places in this order of the rows to draw as they arrive.

        The earliest are always among them, since each of those visibly moves a fit.
        """
        rest = self.sample_of(self.y[order], self.x[order], most=limits.POINTS_DRAWN - 100)
        whole = self.rows <= limits.POINTS_DRAWN
        return np.arange(self.rows) if whole else np.union1d(np.arange(100), rest)

    def by_name(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.names, values, strict=True))
