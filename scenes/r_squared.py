"""The flat mean turns into the fit, and the variation splits in two."""

from functools import partial
from typing import Any

import numpy as np

from linreg_viz import Scene, Settings, Timeline
from linreg_viz.digits import Digits, number, percent
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Readout, Scale, View, fits
from linreg_viz.drawing.equation import Equation
from linreg_viz.drawing.marks import rectangles
from linreg_viz.drawing.units import amount
from linreg_viz.engine.linear import Line
from linreg_viz.story.timeline import Moment


class RSquared(Scene[Settings]):
    """How much does a line explain? Total the errors of the mean, and see what the line removes."""

    sentences = {
        "title": "R²: the share of variation that a line explains",
        "question": "How much of this spread can a line explain?",
        "one_error": "Ignoring {feature}, we would guess [the mean](model). It misses this point.",
        "missed": "off by {error}",
        "start": "Square [every miss](error) and add them up: that is the total variation.",
        "turning": "Turn [the line](model) to fit, and the [errors](error) shrink.",
        "flat": "[The best line](model) is flat, so the [errors](error) stay as they are.",
        "end": (
            "[R²](model) is the share explained: the line [explains {explained}](model), and "
            "[leaves {unexplained}](error)."
        ),
        "mean": "mean",
        "squares": "Sum of squares",
        "total": "Total",
        "explained": "Explained",
        "unexplained": "Unexplained",
        "r2": "R² = explained ÷ total =",
    }

    def compute(self) -> None:
        self.best = self.fit()
        self.require_varying_y()
        self.total = self.best.variance * self.best.rows
        left = self.best.mse * self.best.rows
        choices = [Digits.like(self.total, figures) for figures in (4, 5, 6)]
        self.digits = next((d for d in choices if _adds_up(d, left, self.total)), choices[0])
        self.equation = Equation(self.data, self.say, self.best)

    def line(self, now: Moment) -> Line:
        return Line(self.best.center, self.best.level, now.tilt * self.best.coefficients)

    def unexplained(self, now: Moment) -> float:
        return min(self.best.mse_of(self.line(now)) * self.best.rows, self.total)

    def explained(self, now: Moment) -> float:
        return self.total - self.unexplained(now)

    def facts(self) -> dict[str, Any]:
        left = min(self.best.mse * self.best.rows, self.total)
        return {
            "ss_total": self.total,
            "ss_explained": self.total - left,
            "ss_residual": left,
            "r2": self.best.r2,
            "intercept": self.best.intercept,
            "coefficients": self.data.by_name(self.best.coefficients),
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return self.equation.quotes(self.line(now), self.best)

    def timeline(self) -> Timeline:
        say, r2, story = self.say, self.best.r2, Timeline(measured=0, tilt=0)
        story.beat("data", say("data"))
        story.beat(
            "mean", say("one_error", feature=say.mention("one_error", self.data.features[0]))
        )
        story.beat("total", say("start")).move(measured=1, seconds=0.9)
        story.beat("fit", say("turning" if r2 > 1e-12 else "flat")).move(tilt=1, seconds=3.5)
        return story.beat("result", say("end", explained=percent(r2), unexplained=percent(1 - r2)))

    def views(self) -> list[View]:
        say = self.say
        sums = Plot(
            Scale(f"{say('total')}: {self.digits(self.total)}", 0, 1, marks=()),
            Scale(say("squares"), 0, self.total),
            weight=0.42,
            name="sums",
            since="total",
            question=say("question"),
            has_areas=True,
        )
        picture = fits.fit_plot(self.data, readouts=[self.equation.readout(self.line, since="fit")])
        return [View(picture, self._paint_fit), View(sums, self._paint_sums)]

    def readouts(self) -> list[Readout]:
        def quotient(now: Moment) -> str:
            explained, total = map(self.digits, (self.explained(now), self.total))
            r2, shown = self.quotes(now)["r2"], self.digits.shown
            is_exact = Digits.of_shares()(shown(self.explained(now)) / shown(self.total)) == r2
            return f"{explained} ÷ {total} {'=' if is_exact else '≈'} {r2}"

        return [Readout(self.say("r2"), quotient, "model", since="fit")]

    def _paint_fit(self, panel: Panel) -> None:
        data, say, level = self.data, self.say, self.best.level
        explained = self.best(data.x) - level
        # Best is a point beyond the line, whose miss then splits into two clear parts.
        row = fits.telling_row(
            data, explained * (data.y - level - explained) + 1e-9 * (data.y - level) ** 2
        )
        x, y, example = data.x[row], data.y[row], panel.during("mean", "mean")
        mean = panel.during("mean").level(level, "muted", dash=DASHED)
        example.line(([x, x], [y, level]), "error", 3.5)
        fits.draw_residuals(panel.during("total"), data, self.line, grown=lambda now: now.measured)
        worked = panel.part("residuals").during("fit")
        worked.line(lambda now: ([x, x], [level, self.line(now)(x)[0]]), "model", 4)
        worked.line(lambda now: ([x, x], [self.line(now)(x)[0], y]), "error", 4)
        middle = x, (level + self.best(x)[0]) / 2
        worked.during("result").label(say("explained"), middle, "model", bold=True)
        fits.draw_data(panel, data)
        panel.part("residuals").during("mean").points((x, y), "error", 22, hollow=True)
        fits.draw_line(panel.during("mean"), self.line, width=5)
        panel.during("mean").label(say("mean"), mean)
        missed = say("missed", error=amount(number(abs(y - level)), data.target))
        example.callout(missed, (x, (y + level) / 2), "error", bold=True, clear=5)

    def _paint_sums(self, panel: Panel) -> None:
        """One column for the total, which the line takes over from the top."""
        say, total = self.say, self.total
        gap = 30 * total / panel.box.height  # Half the height of a label.

        def spot(is_explained: bool, now: Moment) -> XY | None:
            low = float(np.clip(self.unexplained(now) / 2, gap / 2, total - 1.5 * gap))
            high = float(np.clip(total - self.explained(now) / 2, low + gap, total - gap / 2))
            return 0.5, high if is_explained else low

        panel.shapes(lambda now: rectangles(0.04, 0, 1, self.unexplained(now)), "error", 0.22, 4)
        later = panel.during("fit")
        later.shapes(lambda now: rectangles(0.04, self.unexplained(now), 1, total), "model", 0.2, 5)
        for layer, key, role in ((panel, "unexplained", "error"), (later, "explained", "model")):

            def text(now: Moment, key: str = key) -> str:
                return f"{say(key)} {self.digits(getattr(self, key)(now))}"

            layer.tag(text, partial(spot, key == "explained"), role, (0.5, 0.5), bold=True, size=22)


def _adds_up(digits: Digits, part: float, total: float) -> bool:
    return digits(digits.shown(part) + digits.shown(total - part)) == digits(total)
