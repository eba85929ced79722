"""The one formatter: numbers grouped, with true minus signs and a steady precision."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar, Token
from dataclasses import dataclass
from typing import Any

from linreg_viz.config.language import Language
from linreg_viz.config.settings import Settings
from linreg_viz.engine.rounding import FIGURES, LARGE, magnitude
from linreg_viz.markup import LOWERED, RAISED

SMALL = 1e-4

_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ",")

# Ambient, so that the author's style reaches a plugin's numbers without being passed along.
_marks = ContextVar[dict[int, Any]]("marks", default=str.maketrans({"-": "−"}))  # noqa: B039
_figures = ContextVar("figures", default=FIGURES)
_language = ContextVar("language", default=Language.model_construct())  # noqa: B039


@contextmanager
def number_style(settings: Settings, figures: int = 0) -> Iterator[None]:
    """Within this, every number follows `style.numbers`, `style.digits` and the language."""
    group, point = settings.style.numbers
    tokens: list[Token[Any]] = [
        _marks.set(str.maketrans({"-": "−", ",": group, ".": point})),
        _figures.set(figures or settings.style.digits),
        _language.set(settings.language),
    ]
    try:
        yield
    finally:
        for token in tokens:
            token.var.reset(token)


def usual_figures() -> int:
    return _figures.get()


def _styled(text: str) -> str:
    return text.translate(_marks.get())


def superscript(exponent: int) -> str:
    return str(exponent).translate(RAISED)


def subscript(index: int) -> str:
    return str(index).translate(LOWERED)


def _power_of_ten(value: float, decimals: int) -> str:
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    return f"{mantissa}×10{superscript(int(exponent))}"


def scientific(value: float, decimals: int = 2) -> str:
    return _styled(_power_of_ten(value, decimals))


def fixed(value: float, decimals: int, grouped: bool = True) -> str:
    return _styled(f"{value:{',' if grouped else ''}.{decimals}f}")


def count(value: float) -> str:
    return fixed(value, 0)


@dataclass(frozen=True)
class Digits:
    """A format that keeps its decimal places while a readout changes.

    Negative `decimals` are places before the point that do not matter. A large value gives up
    decimals rather than show more than `most` figures.
    """

    decimals: int
    most: int = 5

    @classmethod
    def like(cls, reference: float, figures: int = FIGURES) -> Digits:
        """For values of this size. `style.digits` adds to the `figures`, or takes some away."""
        return cls.exactly(reference, max(figures + usual_figures() - FIGURES, 1))

    @classmethod
    def exactly(cls, reference: float, figures: int) -> Digits:
        return cls(figures - 1 - magnitude(reference), max(figures, cls.most))

    @classmethod
    def of_shares(cls, figures: int = FIGURES) -> Digits:
        """For values that run up to 1, such as R²."""
        return cls.like(0.5, figures)

    def __call__(self, value: float) -> str:
        return _styled(self.plain(value))

    def plain(self, value: float) -> str:
        """With a decimal point, whatever the style."""
        if not math.isfinite(value):
            return "–" if math.isnan(value) else "∞" if value > 0 else "-∞"
        value = float(value)
        rounded = round(value, max(self.decimals, 0))
        if rounded == 0:
            return f"{0:.{self.decimals}f}" if 0 <= self.decimals <= 4 else "0"
        if not SMALL <= abs(rounded) < LARGE:
            decimals = magnitude(rounded) + self.decimals
            return _power_of_ten(value, max(decimals, 0) if decimals < self.most else 2)
        decimals = min(self.decimals, self.most - 1 - magnitude(rounded))
        return f"{value:,.{max(decimals, 0)}f}"

    def shown(self, value: float) -> float:
        """The value as it is printed."""
        return float(self.plain(value).replace("×10", "e").translate(_PLAIN))


def number(value: float, figures: int = FIGURES) -> str:
    """One number on its own."""
    return Digits.like(value, figures)(value)


def short(value: float, figures: int = FIGURES) -> str:
    """A number that someone chose, such as a rate: no trailing zeros."""
    head, times, tail = Digits.exactly(value, figures).plain(value).partition("×")
    return _styled((head.rstrip("0").rstrip(".") if "." in head else head) + times + tail)


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two numbers, with as many figures as it takes for them to differ."""
    figures = next((n for n in range(3, 15) if short(a, n) != short(b, n)), 3)
    return short(a, figures), short(b, figures)


def difference_in_full(a: float, b: float, digits: Digits) -> list[str]:
    """a, b and a − b, which add up as printed. If one needs a power of ten, all get one."""
    if max(abs(a), abs(b)) < LARGE:
        return [*map(digits, (a, b, digits.shown(a) - digits.shown(b)))]
    a, b = (round(float(value), digits.decimals) for value in (a, b))
    return [
        scientific(value, max(magnitude(value) + digits.decimals, 0)) if value else "0"
        for value in (a, b, a - b)
    ]


def per_cent(digits: str) -> str:
    return _language.get().percent.replace("12", digits)


def money(digits: str, currency: str) -> str:
    size = digits.lstrip("−+")
    return digits.removesuffix(size) + _language.get().money.replace("€", currency).replace(
        "12", size
    )


def date(moment: object) -> str:
    """Of a numpy date, as finely as that is kept."""
    return _language.get().date(str(moment).replace("T", " "))


def read_back(text: str) -> float:
    """Of a number as it is written here; NaN for anything else."""
    marks = _marks.get()
    plain = text.replace(marks.get(ord(","), ","), "").replace(marks.get(ord("."), "."), ".")
    return float(plain) if re.fullmatch(r"\d+(\.\d+)?", plain) else math.nan


def percent(share: float) -> str:
    """Never rounds a part to all or to nothing."""
    margin = min(share, 1 - share)
    decimals = min(-magnitude(margin) - 2, 6) if 0 < margin < 0.01 else 0
    return per_cent(Digits(decimals)(100 * share))


def level_percent(level: float) -> str:
    """A coverage that someone chose, such as 95% or 99.9%."""
    return per_cent(short(100 * level, 5))


def p_number(p: float) -> str:
    if math.isnan(p):
        return "–"
    return f"<\N{NO-BREAK SPACE}{fixed(0.001, 3)}" if p < 0.001 else fixed(p, 3 if p < 0.1 else 2)


def p_value(p: float) -> str:
    return "\N{NO-BREAK SPACE}".join(["p", *["="] * (not p < 0.001), p_number(p)])
