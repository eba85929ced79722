"""A model's equation in the data's units, with enough digits to give the drawn line."""

from collections.abc import Callable
from typing import Any

from linreg_viz.data.dataset import Dataset
from linreg_viz.digits import Digits, date, number, short, subscript, usual_figures
from linreg_viz.drawing import units
from linreg_viz.engine.linear import Fit, Line
from linreg_viz.engine.rounding import Rounding
from linreg_viz.errors import shorten
from linreg_viz.page.plot import Readout
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.wording import Wording

MOST_TERMS, ALL_FIGURES = 3, 17

#: For scenes that end by reading the slope.
SENTENCES = {
    "rises": "Each extra {unit} goes with [{amount} higher](model) {target}, on average.",
    "falls": "Each extra {unit} goes with [{amount} lower](model) {target}, on average.",
    "no_slope": "Even [the best line](model) finds no clear link with {feature}.",
    "rises_alone": "All else equal, each extra {unit} goes with [{amount} higher](model) {target}.",
    "falls_alone": "All else equal, each extra {unit} goes with [{amount} lower](model) {target}.",
    "rises_at_one": (
        "On average, {target} is [{amount} higher](model) where {feature} is 1, not 0."
    ),
    "falls_at_one": (
        "On average, {target} is [{amount} lower](model) where {feature} is 1, not 0."
    ),
    "rises_at_one_alone": (
        "All else equal, {target} is [{amount} higher](model) where {feature} is 1, not 0."
    ),
    "falls_at_one_alone": (
        "All else equal, {target} is [{amount} lower](model) where {feature} is 1, not 0."
    ),
    **units.SENTENCES,
}


def sum_of(constant: list[str], terms: list[str], say: Wording) -> str:
    """In the notation's own order: β₀ + β₁x, but wx + b."""
    ordered = [*terms, *constant] if say.b0 == "b" else [*constant, *terms]
    return " + ".join(ordered).replace("+ −", "− ")


class Equation:
    def __init__(self, data: Dataset, say: Wording, reference: Line) -> None:
        self.data, self.say = data, say
        #: What stands before the equals sign.
        self.left = say.symbols["y_hat"]
        self.rounding = Rounding(reference, data.matrix, data.y, usual_figures())

    def __call__(self, line: Line) -> str:
        return self._join(self.terms(line))

    def terms(self, line: Line) -> list[str]:
        """The constant, then the slopes."""
        values, decimals = self.rounding.printed(line)
        return [Digits(int(d), ALL_FIGURES)(v) for v, d in zip(values, decimals, strict=True)]

    def slope(self, line: Line) -> str:
        return self.terms(line)[1]

    @property
    def name(self) -> str:
        """What a reader needs to know of its symbols, if anything."""
        data, say = self.data, self.say
        if len(data.features) == 1 and (clock := data.features[0].clock):
            return say("model_in_time", unit=say(f"{clock.unit}s"), origin=date(clock.since))
        if len(data.features) > 1:
            named = [(i, f) for i, f in enumerate(data.features[:MOST_TERMS]) if not f.symbol]
            return ", ".join(f"{self._symbol(i)}: {shorten(say.name_of(f), 20)}" for i, f in named)
        if say.notation == "beta" or self.rounding.origin.any():
            return ""
        return f"{say('model')}: {self._join([say.b0, say.b1])};"

    def in_words(self, best: Fit, even_if_flat: bool = False) -> str:
        """The best fit's first slope in the data's units, with no claim of a cause."""
        feature, target, say = self.data.features[0], self.data.target, self.say
        if best.is_flat and not even_if_flat:
            return say("no_slope", feature=say.mention("no_slope", feature))
        is_alone = len(self.data.features) == 1
        key = "rises" if best.slope > 0 else "falls"
        key += "_at_one" * feature.is_indicator + "_alone" * (not is_alone)
        return say(
            key,
            feature=say.mention(key, feature),
            target=say.mention(key, target),
            amount=units.difference(self.slope(best).lstrip("−"), target, say),
            unit=units.step(feature, say, named=not is_alone),
        )

    def readout(
        self, line: Callable[[Any], Line], role: str = "model", since: str | None = None
    ) -> Readout:
        """The equation of each moment's line."""
        return Readout(self.name, lambda moment: self(line(moment)), role, since, part="equation")

    def quotes(self, line: Line, best: Fit) -> dict[str, str]:
        """A line's numbers for the author's text, as the equation prints them."""
        intercept = number(line.intercept, 4) if self.rounding.origin.any() else self.terms(line)[0]
        r2 = 1 - best.mse_of(line) / best.variance if best.variance else float("nan")
        quotes = {
            "intercept": Quoted(intercept, line.intercept),
            "r2": Quoted(Digits.of_shares()(r2), r2),
            "equation": self(line),
        }
        if len(line.coefficients) == 1:
            quotes["slope"] = Quoted(self.slope(line), line.slope)
        return quotes

    def _join(self, texts: list[str]) -> str:
        terms = [f"{text} {self._x(i)}" for i, text in enumerate(texts[1 : MOST_TERMS + 1])]
        terms += ["…"] * (len(self.data.features) > MOST_TERMS)
        has_constant = (
            getattr(self.rounding.best, "has_intercept", True) or self.rounding.origin.any()
        )
        return f"{self.left} = {sum_of(texts[:1] * bool(has_constant), terms, self.say)}"

    def _symbol(self, index: int) -> str:
        usual = f"x{subscript(index + 1)}" if len(self.data.features) > 1 else "x"
        return self.data.features[index].symbol or usual

    def _x(self, index: int) -> str:
        symbol = self._symbol(index)
        if origin := self.rounding.origin[index]:
            return f"({symbol} {'−' if origin > 0 else '+'} {short(abs(origin), 14)})"
        return symbol
