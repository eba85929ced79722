"""How a model is drawn in two dimensions: along which column, by which groups, and what is held."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Variable
from linreg_viz.data.model import FittedModel
from linreg_viz.digits import date, number, short, superscript
from linreg_viz.drawing import units
from linreg_viz.drawing.equation import MOST_TERMS, Equation
from linreg_viz.errors import shorten
from linreg_viz.markup import literal, markup, tint
from linreg_viz.story.wording import Wording

SENTENCES = {
    "held": "With {settings}",
    "held_at": "{feature} held at {value}",
    "level": "{feature}: {level}",
}
#: Each group's role and marker.
LOOKS = [
    ("model", "o"),
    ("accent", "^"),
    ("optimum", "s"),
    ("rose", "D"),
    ("umber", "v"),
    ("ink", "P"),
]
STRIP_WIDTH = 0.3
#: The smallest and the largest diameter of a weighted row's marker, in points.
MARKER_SIZE_RANGE = (4, 36)


class Series(NamedTuple):
    """One line, with the rows that belong to it. Without groups there is one, of level None."""

    level: float | None
    role: str
    marker: str
    is_member: np.ndarray


@dataclass(frozen=True, eq=False)
class Picture:
    model: FittedModel
    x: Variable
    #: Whether a later or an earlier model has groups, from which a pooled line must stand apart.
    is_among_groups: bool
    #: Whether the models have just one column of numbers between them, which can be called x.
    has_one_x: bool
    #: Whether this or another model of the same axes is forced through the origin.
    is_beside_origin: bool
    #: Values of held columns that replace their typical ones.
    held_overrides: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of_each(cls, models: Sequence[FittedModel]) -> list[Picture]:
        """Each keeps the x axis of the one before if it can, and groups alone borrow one."""
        numbers = [variable for model in models for variable in model.numbers]
        xs, has_groups = list[Variable](), any(model.groups for model in models)
        for model in models:
            own = model.numbers or numbers or model.groups or [*model.design.inputs.values()]
            xs.append(xs[-1] if xs and xs[-1] in own else own[0])
        pairs = [*zip(models, xs, strict=True)]
        forced = [(model.target, x) for model, x in pairs if not model.regression.is_centred]
        return [
            cls(model, x, has_groups, len(set(numbers)) == 1, (model.target, x) in forced)
            for model, x in pairs
        ]

    @property
    def y(self) -> Variable:
        return self.model.target

    @property
    def fits_all_rows(self) -> bool:
        return len(self.model.design.rows) == len(self.x.values)

    @property
    def is_pooled(self) -> bool:
        """Whether it is one line through the rows of all groups."""
        return self.is_among_groups and self.fits_all_rows

    @property
    def is_strips(self) -> bool:
        return bool(self.x.levels) or self.x in self.model.groups

    @property
    def x_is_log(self) -> bool:
        return self.model.shape_in(self.x) == "logged"

    @property
    def axes(self) -> tuple[str, bool, str, bool]:
        """Equal for pictures that can share a panel."""
        return self.x.name, self.x_is_log, self.y.name, bool(self.model.log_base)

    @cached_property
    def group(self) -> Variable | None:
        """The column whose levels each get a line."""
        if self.is_strips:
            return self.x
        few = (g for g in self.model.groups if len(self.model.design.groups[g.name]) <= len(LOOKS))
        return next(few, None)

    @cached_property
    def held(self) -> list[Variable]:
        return [v for v in self.model.design.inputs.values() if v not in (self.x, self.group)]

    @cached_property
    def series(self) -> list[Series]:
        if not self.group:
            role = "ink" if self.is_among_groups else "model"
            return [Series(None, role, "o", np.ones(len(self.x.values), bool))]
        levels = np.unique(self.model.design.own[self.group.name]).tolist()
        looks = LOOKS if len(levels) <= len(LOOKS) else LOOKS[:1] * len(levels)
        return [
            Series(level, *look, self.group.values == level)
            for level, look in zip(levels, looks, strict=False)
        ]

    @cached_property
    def is_as_held(self) -> np.ndarray:
        """For each row, whether it belongs to the groups that the lines are drawn for."""
        held = [v.values == self.model.typical[v.name] for v in self.held if v in self.model.groups]
        return np.asarray(np.all([np.ones(len(self.x.values), bool), *held], axis=0))

    def setting(self, series: Series) -> dict[str, float]:
        if self.group is None or series.level is None:
            return {**self.held_overrides}
        return {**self.held_overrides, self.group.name: series.level}

    def hold_at(self, values: Mapping[str, float]) -> Picture:
        """Return the picture with its held columns at `values`, or itself if they are already."""
        overrides = {v.name: values[v.name] for v in self.held if v.name in values}
        if all(value == self.model.typical[name] for name, value in overrides.items()):
            return self
        return replace(self, held_overrides=overrides)

    def find_series(self, values: Mapping[str, float]) -> Series:
        level = values.get(self.group.name) if self.group else None
        return next(series for series in self.series if series.level == level)

    def get_marker_sizes(self, rows: Indices, mean_size: float) -> Floats:
        """Return a diameter for each of the fitted `rows`, with areas that follow the weights."""
        design, regression = self.model.design, self.model.regression
        if not regression.is_weighted:
            return np.full(len(rows), mean_size)
        weights = regression.weights[np.searchsorted(design.rows, rows)] / regression.weights.mean()
        return np.asarray(np.clip(mean_size * np.sqrt(weights), *MARKER_SIZE_RANGE).round())

    def place_of(self, x: float) -> float:
        """On the x axis, where strips stand at 0, 1, 2, …"""
        return float([s.level for s in self.series].index(x)) if self.is_strips else x

    def spots(self, rows: Indices) -> tuple[Floats, Floats]:
        x = self.x.values[rows]
        if self.is_strips:
            levels = np.array([series.level for series in self.series])
            jitter = (rows * 0.6180339887 % 1 - 0.5) * 1.5 * STRIP_WIDTH  # Even, and repeatable.
            x = np.where(np.isin(x, levels), np.searchsorted(levels, x) + jitter, np.nan)
        return x, self.y.values[rows]

    @property
    def is_simple_line(self) -> bool:
        """Of y on x alone, where x is a plain number."""
        return self.is_straight and self.model.design.names == [self.x.name] and not self.x.clock

    @cached_property
    def shows_origin(self) -> bool:
        """Unless the data lie so far from it that they would shrink to a speck."""
        low, high = np.nanmin(self.x.values), np.nanmax(self.x.values)
        is_near = high - low >= (max(high, 0) - min(low, 0)) / 5
        is_plain = not (self.is_strips or self.x_is_log or self.x.clock)
        return bool(self.is_beside_origin and is_plain and is_near)

    def reach(self, series: Series) -> tuple[float, float]:
        """Its extent or, to show where it meets the y axis, as far as zero."""
        low, high = self.extent(series)
        is_safe = not self.model.regression.is_centred or self.model.shape_in(self.x) == "straight"
        return (min(low, 0), max(high, 0)) if self.shows_origin and is_safe else (low, high)

    def extent(self, series: Series) -> tuple[float, float]:
        """The stretch of x over which its rows were fitted."""
        if self.is_strips and series.level is not None:
            middle = self.place_of(series.level)
            return middle - STRIP_WIDTH, middle + STRIP_WIDTH
        rows = self.model.design.rows
        own = self.x.values[rows[series.is_member[rows]]]
        return float(own.min()), float(own.max())

    def heights(self, series: Series, x: Floats) -> Floats:
        along = {} if self.is_strips else {self.x.name: x}
        return np.broadcast_to(self.model.predict(self.setting(series) | along), np.shape(x))

    @property
    def is_straight(self) -> bool:
        """In the data's own units."""
        return (
            self.model.shape_in(self.x) == "straight" and not self.model.notation.response.formula
        )

    def name_of(self, series: Series, say: Wording) -> str:
        """A level such as Yes or 3 means nothing without its column."""
        assert self.group and series.level is not None
        name = literal(shorten(self.group.name_of(series.level), 24))
        if self.group.levels and max(map(len, self.group.levels)) > 3:
            return name
        return say("level", feature=self.group.title, level=name)

    def tinted_name(self, series: Series, say: Wording) -> str:
        return tint(self.name_of(series, say), series.role)

    def title(self) -> str:
        return markup(self.model.label) or literal(self.model.notation.text)

    def held_in_words(self, say: Wording, besides: Variable | None = None) -> str:
        def setting(variable: Variable) -> str:
            value = self.held_overrides.get(variable.name, self.model.typical[variable.name])
            if variable.levels or variable in self.model.groups:
                text = literal(variable.name_of(value))
            else:
                text = value_in_words(variable, value)
            return say("held_at", feature=say.mention("held_at", variable), value=text)

        variables = [variable for variable in self.held if variable is not besides]
        if overrides := self.held_overrides:  # The others are stated above the panel.
            variables = [v for v in variables if overrides[v.name] != self.model.typical[v.name]]
        settings = [*map(setting, variables)]
        return say("held", settings=say.listing(settings, 3, longest=80)) if settings else ""

    def equation(self, say: Wording) -> Equation | None:
        """For a model of a few terms in numbers; a table suits any other better."""
        model, terms = self.model, self.model.data
        if (
            model.groups
            or len(terms.features) > MOST_TERMS
            or len(model.numbers) != len(model.design.inputs)
        ):
            return None
        symbols = {
            v.name: v.symbol or ("x" if self.has_one_x else literal(v.name)) for v in model.numbers
        }
        features = [replace(term, symbol=_spelled(term.name, symbols)) for term in terms.features]
        equation = Equation(replace(terms, features=features), say, model.regression.fit)
        response = model.notation.response
        if response.formula:
            equation.left = _spelled(
                response.name, dict.fromkeys(response.columns[:1], equation.left)
            )
        return equation


def value_in_words(variable: Variable, value: float) -> str:
    if variable.clock:
        return date(variable.clock.date(value).astype("M8[D]"))
    is_year = 1000 <= value < 2300 and not value % 1
    text = (
        str(int(value))
        if is_year
        else short(value, 6)
        if float(f"{value:.6g}") == value
        else number(value)
    )
    return units.amount(text, variable)


def _spelled(term: str, symbols: dict[str, str]) -> str:
    """A term's name in the equation's symbols."""
    names = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({names})(?!\w)", re.sub(r"^I(?=\()", "", term), flags=re.IGNORECASE)
    by_folded = {name.casefold(): symbol for name, symbol in symbols.items()}
    parts[1::2] = [by_folded[name.casefold()] for name in parts[1::2]]
    parts[::2] = [
        re.sub(r"\^(-?\d+)(?!\.)", lambda power: superscript(int(power[1])), part)
        .replace(":", " × ")
        .replace("$", r"\$")
        for part in parts[::2]
    ]
    return "".join(parts)
