"""Confidence and prediction bands as the sample grows."""

from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import Scene, Settings, Timeline, setting
from linreg_viz.config.values import Share, one_or_more
from linreg_viz.data.dataset import read_position
from linreg_viz.digits import Digits, count, date, fixed, level_percent, number, short
from linreg_viz.drawing import Readout, Sentence, View, bands, faults
from linreg_viz.drawing.equation import Equation
from linreg_viz.drawing.units import amount
from linreg_viz.errors import shorten
from linreg_viz.story.timeline import Moment, tween

MOST_SIZES = 28


class IntervalSettings(Settings):
    level: Share = setting(0.95, "The coverage of both bands.", gt=0, lt=1)
    first_rows: int = setting(8, "The rows that it starts with; half of them at most.", ge=3)
    at: Annotated[list[str], one_or_more(float | str)] = setting(
        [],
        "Values of x at which to mark a prediction; by default its mean, or 1 if it is 0 or 1.",
        max_length=4,
    )


class Intervals(Scene[IntervalSettings]):
    """How sure can we be? One band for the line, one for a new point, and then more rows."""

    sentences = {
        "title": "How sure is the line, and how sure the next point?",
        "question": "How far can we trust this line?",
        "start": "Here is [a line](model), fitted to only [{rows} rows](data).",
        "for_the_line": (
            "At each {x}, the true average probably lies in [the confidence band](model)."
        ),
        "for_a_point": "A new point will probably land within [the wider prediction band](accent).",
        "growing": (
            "More rows pin down [the average](model), but [the prediction band](accent) levels off."
        ),
        "assuming": "As rows arrive, the bands assume a straight line with well-behaved errors.",
        "end": Sentence(
            "At {x}, the average is known to [±{confidence}](model), but one new point only to "
            "[±{prediction}](accent).",
            also="rows level",
        ),
        "beyond": (
            "{x} is [beyond the data](error): the {level} bands hold only if the line carries on."
        ),
        "untrusted": "Do not trust these {level} bands: [{fault}](error).",
        "exact": "These points lie exactly on a line, so both bands have no width.",
        "confidence": "Average at {x}:",
        "prediction": "New point at {x}:",
        "if_for_the_line": (
            "[The confidence band](model) is meant to hold the true average at each {x}."
        ),
        "if_for_a_point": "[The wider prediction band](accent) is meant to hold a new point.",
        **bands.SENTENCES,
        **faults.SENTENCES,
    }

    def compute(self) -> None:
        data, whole, settings = self.data, self.fit(), self.settings
        self.require_rows(4, "a growing interval")
        self.found = self.diagnose()
        order = data.random().permutation(data.rows) if data.time_order is None else data.time_order
        ranks = data.arrivals(order)
        self.drawn = order[ranks]
        varied = int(np.argmax(data.x[order] != data.x[order[0]])) + 1
        first = max(min(settings.first_rows, data.rows // 2), 3, varied)
        sizes = np.unique(np.geomspace(first, data.rows, MOST_SIZES).round().astype(int))
        self.fits = [self.fit(order[:size]) for size in sizes]
        asked = [read_position(text, data.features[0].clock, "at") for text in settings.at]
        self.at = np.array(asked or ([1.0] if data.features[0].is_indicator else whole.center))
        self.extrapolates = (self.at < data.x.min()) | (self.at > data.x.max())
        self.bands = bands.GrowingBands(data, self.fits, settings.level, self.at, self.drawn, ranks)
        self.level = level_percent(settings.level)
        narrowest = self.bands.marks[-1, 1].min() or np.ptp(data.y) or 1
        self.digits = Digits(Digits.like(narrowest, 2).decimals, most=12)

    def facts(self) -> dict[str, Any]:
        predictions = [
            {
                "x": x,
                "fit": fit,
                "confidence": [fit - near, fit + near],
                "prediction": [fit - far, fit + far],
                "extrapolates": beyond,
            }
            for x, (fit, near, far), beyond in zip(
                self.at, self.bands.marks[-1].T, self.extrapolates, strict=True
            )
        ]
        steps = [
            {"rows": fit.rows, "confidence_margin": near, "prediction_margin": far}
            for fit, (_, near, far) in zip(self.fits, self.bands.marks[..., 0], strict=True)
        ]
        line = self.fits[-1]
        return {
            "diagnosis": self.found.fault,
            "level": self.settings.level,
            "intercept": line.intercept,
            "slope": line.slope,
            "predictions": predictions,
            "steps": steps,
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        fit = self.fits[round(now.step)]
        return Equation(self.data, self.say, fit).quotes(fit, fit)

    def timeline(self) -> Timeline:
        say, story = self.say, Timeline(step=0)
        is_sound = self.shows_checks and self.found.fault == "none"
        story.beat("line", say("start", rows=count(self.fits[0].rows)))
        story.beat("confidence", say("for_the_line" if is_sound else "if_for_the_line"))
        story.beat("prediction", say("for_a_point" if is_sound else "if_for_a_point"))
        story.beat("growing", say("growing" if is_sound else "assuming"))
        return story.run(step=len(self.fits) - 1, seconds=5).beat("result", self._verdict())

    def _verdict(self) -> str:
        say = partial(self.say, rows=count(self.data.rows), level=self.level)
        if not self.fits[-1].mse:
            return say("exact")
        if self.shows_checks and self.found.fault != "none":
            return say("untrusted", fault=faults.clause(self.found, self.data, self.say))
        if self.extrapolates.any():
            return say("beyond", x=self._place(int(self.extrapolates.argmax())))
        near, far = (number(margin, 2) for margin in self.bands.marks[-1, 1:, 0])
        return say("end", x=self._place(0), confidence=near, prediction=far)

    def _value(self, spot: int) -> str:
        clock, x = self.data.features[0].clock, self.at[spot]
        if clock:
            return (
                self.settings.at[spot] if self.settings.at else date(clock.date(x).astype("M8[D]"))
            )
        if 1000 <= x < 2300 and (self.data.time or not x % 1):
            return fixed(x, 1 if x % 1 else 0, grouped=False)  # A year.
        if self.settings.at or self.data.features[0].is_indicator:
            return short(x, 12)
        return Digits(Digits.like(float(np.std(self.data.x)), 2).decimals, most=15)(x)

    def _place(self, spot: int) -> str:
        feature, value = self.data.features[0], self._value(spot)
        if feature.clock or feature.unit not in ("", "%"):
            return amount(value, feature)
        return f"{shorten(feature.title, 24)} = {value}"

    def views(self) -> list[View]:
        rows = Readout(self.say("rows"), lambda now: count(self.bands.rows(now)), "data")
        margins = self.bands.margins_view(self.say, self._place(0))
        return [
            self.bands.fit_view(self.say, self.level).but(readouts=[rows]),
            margins.but(question=self.say("question")),
        ]

    def readouts(self) -> list[Readout]:
        """The predictions that the author asked for."""
        return [
            Readout(
                self.say(kind, x=self._value(spot)), partial(self._interval, spot, row), role, kind
            )
            for spot in range(len(self.settings.at))
            for kind, (row, role, _) in bands.KINDS.items()
        ]

    def _interval(self, spot: int, row: int, now: Moment) -> str:
        values = tween(self.bands.marks, now.step)[:, spot]
        return f"{self.digits(values[0])} ± {self.digits(values[row])}"
