"""The closed form, worked in steps beside the picture."""

from functools import partial
from typing import Any

import numpy as np

from linreg_viz import Scene, Settings, Timeline
from linreg_viz.digits import Digits, difference_in_full, number
from linreg_viz.drawing import DASHED, XY, Panel, View, equation, fits
from linreg_viz.drawing.marks import dot_size, rectangles
from linreg_viz.drawing.table import Cell, table_view
from linreg_viz.engine.linear import Line
from linreg_viz.engine.products import products
from linreg_viz.markup import tint
from linreg_viz.story.timeline import Moment

#: By the sign of a product: its name, role and marker.
SIGNS = {1: ("positive", "model", "^"), -1: ("negative", "accent", "v")}
MOST_AREAS = 25


class LeastSquares(Scene[Settings]):
    """Which line fits best? Means, one signed rectangle, all of them, and then the line."""

    sentences = {
        "title": "Least squares, step by step",
        "question": "Is there a formula for the best line?",
        "means": "The two means mark [the centre](ink) of the data.",
        "one_positive": (
            "This point lies {side} both means, so its rectangle counts as [positive](model)."
        ),
        "one_negative": (
            "This one is above one mean and below the other: it counts as [negative](accent)."
        ),
        "products_positive": "Add up every point's area: the [positive](model) ones win.",
        "products_negative": "Add up every point's area: the [negative](accent) ones win.",
        "products_zero": "Add up every point's area: here they cancel out.",
        "slope": "Divide by the summed squares of {x} − {x_bar}, and you have [the slope](model).",
        "pin": "[The line](model) runs through the centre, which fixes the intercept.",
        "squares": "No other line has [squared errors](error) with a smaller total.",
        "means_step": "1  The means",
        "products_step": "2  The areas, Σ ({x} − {x_bar})({y} − {y_bar})",
        "slope_step": "3  Divided by Σ ({x} − {x_bar})²",
        "pin_step": "4  Through the centre, {y_bar} − {b1} {x_bar}",
        "squares_step": "5  Squared errors, Σ ({y} − {y_hat})²",
        "positive": "positive",
        "negative": "negative",
        "mse": "MSE",
        "above": "above",
        "below": "below",
        "some_areas": "{caption} Only a few are drawn.",
        **equation.SENTENCES,
    }

    def compute(self) -> None:
        data, self.line = self.data, self.fit()
        self.center = float(self.line.center[0]), self.line.level
        self.sums = products(self.line, data.x, data.y)
        self.equation = equation.Equation(data, self.say, self.line)
        signs = np.sign(self.sums.each[data.shown])
        #: A row to work for each sign that occurs.
        self.examples = {
            sign: fits.telling_row(data, np.abs(self.sums.each), data.shown[signs == sign])
            for sign in SIGNS
            if (signs == sign).any()
        }

    def facts(self) -> dict[str, Any]:
        return {
            "x_mean": self.center[0],
            "y_mean": self.center[1],
            "positive_products": self.sums.positive,
            "negative_products": self.sums.negative,
            "sxy": self.sums.sxy,
            "sxx": self.sums.sxx,
            "slope": self.line.slope,
            "intercept": self.line.intercept,
            "coefficients": self.data.by_name(self.line.coefficients),
            "ss_residual": self.line.mse * self.line.rows,
            "mse": self.line.mse,
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return self.equation.quotes(self.line, self.line)

    def timeline(self) -> Timeline:
        say, sums, story = self.say, self.sums, Timeline(signed=0, tilt=0, reach=0.3, squares=0)
        story.beat("data", say("data"))
        story.beat("means", say("means"))
        for sign, row in self.examples.items():
            side = say("above" if self.data.y[row] > self.center[1] else "below")
            story.beat(SIGNS[sign][0], say(f"one_{SIGNS[sign][0]}", side=side))
        winner = "zero" if sums.cancel else "positive" if sums.sxy > 0 else "negative"
        caption = say(f"products_{winner}")
        if self.data.rows > MOST_AREAS:
            caption = say("some_areas", caption=caption)
        story.beat("products", caption).run(signed=1, seconds=2.2)
        story.beat("slope", say("slope")).move(tilt=1, seconds=1.4)
        story.beat("intercept", say("pin")).move(reach=1, seconds=1)
        story.beat("squares", say("squares")).move(squares=1, seconds=1)
        return story.beat("result", self.equation.in_words(self.line))

    def summary(self) -> str:
        return f"{super().summary()} {self.equation(self.line)}"

    def small_print(self) -> list[str]:
        """The worked numbers mean nothing for dates until their unit is named."""
        return super().small_print() + [self.equation.name[:-1]] * bool(self.data.features[0].clock)

    def views(self) -> list[View]:
        answer = self.equation.readout(lambda _: self.line, since="intercept")
        picture = fits.fit_plot(self.data, readouts=[answer], has_areas=True)
        steps = table_view("steps", [[cell] for cell in self._steps()])
        return [
            View(picture, self._paint),
            steps.but(weight=0.6, since="means", question=self.say("question")),
        ]

    def _paint(self, panel: Panel) -> None:
        data, (x, y) = self.data, fits.shown(self.data, fits.MOST_SQUARES)

        def squares(now: Moment) -> XY:
            return fits.squares(panel, x, y, self.line(x), now.squares)

        def line(now: Moment) -> XY:
            x = self.center[0] + now.reach * (panel.across() - self.center[0])
            return x, Line.through(*self.center, self.line.slope * now.tilt)(x)

        errors = panel.part("residuals")
        errors.during("squares", "squares").shapes(squares, "error", fits.wash(len(x)), edge=3)
        fits.draw_residuals(panel.during("result"), data, lambda _: self.line)
        self._paint_means(panel.during("means"))
        for sign, row in self.examples.items():
            self._paint_example(panel.during(SIGNS[sign][0], SIGNS[sign][0]), sign, row)
        fits.draw_data(panel, data)
        self._paint_signs(panel.during("products", "slope"))
        panel.during("slope").line(line, width=5)
        panel.during("means").points(self.center, "ink", 15, "D")

    def _paint_means(self, panel: Panel) -> None:
        upright = [self.center[0]] * 2, panel.y.grid(2)
        panel.line(upright, "muted", 1.8, DASHED)
        foot = upright[0], panel.y.grid(8)[:2]
        panel.label(self.say.symbols["x_bar"], panel.along(foot), bold=True)
        across = panel.level(self.center[1], "muted", 1.8, DASHED)
        panel.label(self.say.symbols["y_bar"], across, bold=True)

    def _paint_example(self, panel: Panel, sign: int, row: int) -> None:
        (x, y), role = (self.data.x[row], self.data.y[row]), SIGNS[sign][1]
        across, up = x - self.center[0], y - self.center[1]
        sides = [Digits.like(side) for side in (across, up)]
        area = number(sides[0].shown(across) * sides[1].shown(up))
        panel.shapes(rectangles(*self.center, x, y), role, 0.2, edge=5)
        panel.points((x, y), role, 22, hollow=True)
        text = f"{sides[0](across)} × {sides[1](up)} = {'+' * (sign > 0)}{area}"
        panel.callout(text, (x, y), role, bold=True, clear=13)

    def _paint_signs(self, panel: Panel) -> None:
        """From left to right, each dot takes the colour and the shape of its area's sign."""
        (x, y), signs = fits.shown(self.data), np.sign(self.sums.each[self.data.shown])
        turn = (np.argsort(np.argsort(x)) + 1) / len(x)

        def signed(sign: int, now: Moment) -> XY:
            due = (signs == sign) & (turn <= now.signed)
            return x[due], y[due]

        def areas(sign: int, now: Moment) -> XY:
            due = (signs == sign) & (turn <= now.signed) & has_area
            return rectangles(*self.center, x[due], y[due])

        # Among many, only a few from all along x, or they would blot one another out.
        every = 1 if len(x) <= MOST_AREAS else len(x) // 14
        has_area = (np.argsort(np.argsort(x)) % every == 0) | np.isin(
            self.data.shown, [*self.examples.values()]
        )
        for sign, (name, role, marker) in SIGNS.items():
            panel.during(until="products").behind().shapes(
                partial(areas, sign), role, 0.045, edge=9
            )
            panel.points(partial(signed, sign), "background", 1.15 * dot_size(len(x)))
            panel.points(partial(signed, sign), role, 1.15 * dot_size(len(x)), marker)
            for corner in zip(panel.x.grid(2), panel.y.grid(2)[::sign], strict=True):
                edge = panel.along(([corner[0], (corner[0] + self.center[0]) / 2], [corner[1]] * 2))
                panel.label(f"{'+' if sign > 0 else '−'} {self.say(name)}", edge, role, bold=True)

    def _intercept_terms(self) -> list[str]:
        """ȳ, the slope and x̄, with enough figures to give the intercept as it is printed."""
        values, rounding = (self.center[1], self.line.slope, self.center[0]), self.equation.rounding
        for figures in range(4, 12):
            formats = [Digits.exactly(value, figures) for value in values]
            y, slope, x = (each.shown(value) for each, value in zip(formats, values, strict=True))
            places = int(rounding.brief[0])
            if round(y - slope * x, places) == round(self.line.intercept, places):
                break
        texts = [each(value) for each, value in zip(formats, values, strict=True)]
        return [f"({text})" if index and "−" in text else text for index, text in enumerate(texts)]

    def _steps(self) -> list[Cell]:
        data, line, sums, say = self.data, self.line, self.sums, self.say
        x_digits, y_digits = (Digits.like(float(np.std(v)) or 1) for v in (data.x, data.y))
        # Enough figures for the difference and the quotient to come out as printed.
        size = max(abs(sums.sxy), 1e-3 * sums.positive, -1e-3 * sums.negative)
        digits = Digits(Digits.like(size, 4).decimals, most=8)
        gains, losses, net = difference_in_full(sums.positive, -sums.negative, digits)
        x_mean = f"{say.symbols['x_bar']} = {x_digits(self.center[0])}"
        y_mean = f"{say.symbols['y_bar']} = {y_digits(self.center[1])}"
        gains, losses = tint(gains, "model"), tint(losses, "accent")
        quotes, squares = self.equation.quotes(line, line), number(line.mse * line.rows, 4)
        quotient = f"{net} ÷ {number(sums.sxx, 4)} = {quotes['slope']}"
        difference = "{} − {} × {}".format(*self._intercept_terms())
        steps = [
            ("means", "means", "ink", f"{x_mean}    {y_mean}"),
            ("products", "products", "ink", f"{gains} − {losses} = {net}"),
            ("slope", "slope", "model", f"{say.b1} = {quotient}"),
            ("pin", "intercept", "model", f"{say.b0} = {difference} = {quotes['intercept']}"),
            ("squares", "squares", "error", f"{squares}  ({say('mse')} {number(line.mse)})"),
        ]
        cells: list[Cell] = []
        for key, beat, role, result in steps:
            cells.append(Cell(say(f"{key}_step"), "muted", since=beat, gap=0.6 * bool(cells)))
            cells.append(Cell(f"   {result}", role, bold=True, since=beat))
        return cells
