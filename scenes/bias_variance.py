"""Fits to sample after sample pile up, and their error splits into bias, variance and noise."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.values import Degree, Distinct, Whole, auto
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import DASHED, XY, Panel, Plot, Sentence, View, fits
from linreg_viz.drawing.marks import dot_size, rectangles, strokes
from linreg_viz.engine.decomposition import from_formula, from_table, simulate
from linreg_viz.engine.selection import negligible
from linreg_viz.markup import tint
from linreg_viz.story.timeline import Moment

ROLES = {"bias": "error", "variance": "accent", "noise": "muted"}
BAR_HEIGHT = 16


class TradeOffSettings(Settings):
    degrees: Annotated[list[Degree], Distinct] = setting(
        [1, 3, 9], "A stiff, a right and a flexible model.", min_length=2, max_length=4
    )
    samples: int = setting(30, "How many samples are fitted.", ge=2, le=500)
    sample_size: Annotated[Whole | None, auto(int)] = setting(
        None,
        "Rows in each sample; as many as the data have by default, up to 100,000.",
        ge=2,
        le=1_000_000,
    )


class BiasVariance(Scene[TradeOffSettings]):
    """Why not the most flexible model? Refit each degree to many samples, and split its error."""

    sentences = {
        "title": "The bias–variance trade-off",
        "question": "Would another sample give the same fit?",
        "start": (
            "[One sample](data) of {rows} points: [the truth](optimum), plus random [noise](muted)."
        ),
        "standing_in": (
            "A [degree {degree} fit](optimum) stands in for the truth; each sample redraws its "
            "errors."
        ),
        "piling": "Fit degree {degree} to sample after sample, and keep [every fit](model).",
        "biased": "Even on average, these fits miss the truth. That is [bias](error).",
        "scattered": "These fits swing from one sample to the next. That is [variance](accent).",
        "balanced": "Degree {degree} balances [bias](error) against [variance](accent).",
        "end": Sentence(
            "[Degree {degree}](optimum) wins: [bias²](error) + [variance](accent) + "
            "[noise](muted) = {parts} = {total}.",
            also="samples",
        ),
        "degree": "Degree {degree}",
        "high_bias": "{degree}: [high bias](error)",
        "high_variance": "{degree}: [high variance](accent)",
        "lowest": "{degree}: [best balance](optimum)",
        "average": "average fit",
        "truth": "the truth",
        "reference": "a stand-in for the truth",
        "bias": "Bias²",
        "variance": "variance",
        "noise": "noise",
        "smaller_samples": "Samples are cut to {size} rows",
        "expected": "Expected error",
    }

    def compute(self) -> None:
        data = self.data
        self.fit()
        self.size = self.settings.sample_size or min(data.rows, limits.ROWS_RESAMPLED)
        max_degree = min(len(np.unique(data.x)), self.size) - 1
        self.degrees = self.get_degrees(self.settings.degrees, max_degree)
        self.require_degree(self.degrees[-1], "degrees")
        if self.size <= self.degrees[-1]:
            message = f"degree {self.degrees[-1]} needs more than {self.size} rows in a sample"
            raise LessonError(f"{message}; raise this or lower the degree", "sample_size")
        terms = self.degrees[-1] + 1
        limits.require(limits.MODEL_CELLS, "sample_size", rows=self.size, terms=terms)
        limits.require(
            limits.WORK, "samples", rows=self.size, terms=terms, samples=self.settings.samples
        )
        random = data.fresh_noise()
        if data.respond:
            self.world = world = from_formula(data.x, self.size, data.respond, random)
        elif self.size > data.rows:
            raise LessonError(
                f"a resample has {data.rows:,} rows at most; lower this", "sample_size"
            )
        else:
            self.world = world = from_table(data.x, data.y, self.size, random)
        self.grid = np.linspace(data.x.min(), data.x.max(), 96)
        self.truth, self.kept = world.truth(self.grid), data.sample_of(world.x)
        if not np.isfinite([*self.truth, world.noise]).all():
            message = "y's formula is undefined between the values of x; mend it"
            raise LessonError(message, "data", "columns")
        self.samples = simulate(world, self.degrees, self.settings.samples, self.kept)
        bias, variance = self.samples.bias, self.samples.variance
        self.parts = {"bias": bias, "variance": variance, "noise": np.full(bias.shape, world.noise)}
        self.totals = bias + variance + world.noise
        self.floor = negligible(data.y)
        self.best = int(np.maximum(self.totals[-1], self.floor).argmin())
        self.digits = Digits.like(max(self.totals[-1, self.best], 1e-9 * np.var(data.y)))

    def small_print(self) -> list[str]:
        """The dots are a sample's, which need not have as many rows as the data."""
        shown, size = count(len(self.kept)), count(self.size)
        is_cut = not self.settings.sample_size and self.size < self.data.rows
        cut = [self.say("smaller_samples", size=size)] * is_cut
        return cut + [self.say("sampled", shown=shown, rows=size)] * (shown != size)

    def facts(self) -> dict[str, Any]:
        names = {"bias": "bias_squared"}
        models = [
            {
                "degree": degree,
                **{names.get(k, k): v[-1, i] for k, v in self.parts.items()},
                "expected_error": self.totals[-1, i],
            }
            for i, degree in enumerate(self.degrees)
        ]
        return {
            "method": "formula" if self.data.respond else "bootstrap",
            "reference_degree": self.world.reference_degree,
            "samples": self.settings.samples,
            "sample_size": self.size,
            "best_degree": self.degrees[self.best],
            "models": models,
        }

    def timeline(self) -> Timeline:
        """A moment has the `turn` that is under way, and its `samples` so far."""
        say, story, world = self.say, Timeline(turn=0, samples=0), self.world
        key = "start" if self.data.respond else "standing_in"
        story.beat("sample", say(key, rows=count(self.size), degree=world.reference_degree))
        for index, degree in enumerate(self.degrees):
            samples = self.settings.samples
            story.beat(f"pile{index + 1}", say("piling", degree=degree))
            story.move(turn=index, samples=1, seconds=0)
            story.move(samples=samples, seconds=2.6 if index else 3.6, pace=lambda share: share**2)
            story.beat(f"verdict{index + 1}", say(self._verdict(index)[0], degree=degree))
        parts = " + ".join(self.digits(part[-1, self.best]) for part in self.parts.values())
        values = {
            "degree": self.degrees[self.best],
            "parts": parts,
            "total": self._total(self.best),
        }
        return story.beat("result", say("end", samples=count(self.settings.samples), **values))

    def _verdict(self, index: int) -> tuple[str, str]:
        """The keys of its caption and of its heading."""
        if index == self.best:
            return "balanced", "lowest"
        bias, variance = (self.parts[name][-1] for name in ("bias", "variance"))
        if bias[index] - bias[self.best] > variance[index] - variance[self.best]:
            return "biased", "high_bias"
        return "scattered", "high_variance"

    def _total(self, index: int) -> str:
        """The sum of the parts as they are shown, so that the figure adds up."""
        return self.digits(sum(self.digits.shown(part[-1, index]) for part in self.parts.values()))

    def _fitted(self, index: int, now: Moment) -> int:
        """How many samples this degree has been fitted to."""
        if index == now.turn:
            return int(now.samples)
        return self.settings.samples if index < now.turn else 0

    def views(self) -> list[View]:
        x, y = fits.curve_scales(self.data)
        return [
            View(
                Plot(
                    x,
                    replace(y, label="").with_margin(0.3),
                    heading=partial(self._heading, index),
                    note=partial(self._split, index),
                    name="fit",
                    since=f"pile{index + 1}" if index else None,
                    question=self.say("question") if index == 1 else "",
                    tallest=1.3,
                ),
                partial(self._paint, index),
            )
            for index in range(len(self.degrees))
        ]

    def _split(self, index: int, now: Moment) -> str:
        if self._fitted(index, now) < self.settings.samples or "readouts" in self.settings.hide:
            return ""
        sizes = {name: self._size(part[-1, index]) for name, part in self.parts.items()}
        return ", ".join(f"{self.say(name)} {tint(sizes[name], ROLES[name])}" for name in sizes)

    def _size(self, part: float) -> str:
        """One that is too small for the sum's digits is not called zero."""
        if self.digits.shown(part) or part <= self.floor:
            return self.digits(part)
        return f"<\N{NO-BREAK SPACE}{self.digits(10.0 ** -max(self.digits.decimals, 0))}"

    def _heading(self, index: int, now: Moment) -> str:
        degree, fitted = self.say("degree", degree=self.degrees[index]), self._fitted(index, now)
        if fitted == self.settings.samples:
            return self.say(self._verdict(index)[1], degree=degree)
        return degree if fitted else ""

    def _paint(self, index: int, panel: Panel) -> None:
        say, grid = self.say, self.grid
        curves = self.samples.weights[:, index] @ self.samples.basis(grid).T

        def dots(now: Moment) -> XY:
            return self.world.x[self.kept], self.samples.y[max(self._fitted(index, now) - 1, 0)]

        def pile(now: Moment) -> XY | None:
            fitted = self._fitted(index, now)
            return strokes(grid, curves[:fitted]) if fitted else None

        def newest(now: Moment) -> XY | None:
            fitted = self._fitted(index, now)
            return (grid, curves[fitted - 1]) if fitted else None

        piling, judged = f"pile{index + 1}", panel.during(f"verdict{index + 1}")
        panel.during(piling).line(pile, "model", 1.3, alpha=0.3)
        panel.during(until=piling).points(dots, size=dot_size(6 * len(self.kept)))
        panel.during(piling, piling).line(newest, width=3)
        judged.line((grid, curves.mean(axis=0)), width=4.5)
        panel.line((grid, self.truth), "optimum", 3, DASHED)
        self._paint_error(index, judged.in_points())
        if not index:
            # Above the panel, the axis's name would seem to be the bar's.
            spot = -6, panel.box.height - BAR_HEIGHT - 32
            panel.in_points().tag(self.data.target.label, spot, "muted", (0, 1), one_line=True)
            truth = say("truth" if self.data.respond else "reference")
            panel.label(truth, (grid[::4], self.truth[::4]), "optimum", bold=True)
            average = curves.mean(axis=0)
            apart = np.argsort(-np.abs(average - self.truth))[:12]
            judged.callout(
                say("average"), (grid[apart], average[apart]), "model", bold=True, clear=3
            )

    def _paint_error(self, index: int, sheet: Panel) -> None:
        """A bar along the top. All share one scale, which cuts off any that dwarfs the rest."""
        totals = self.totals[-1]
        longest = min(totals.max(), 8 * totals.min()) or 1
        sizes = [0, *(part[-1, index] for part in self.parts.values())]
        width = min(panel.box.width for panel in sheet.stage.panels)
        ends = np.minimum(width * np.cumsum(sizes) / longest, width)
        top = sheet.box.height - 28
        bottom = top - BAR_HEIGHT
        sheet.shapes(rectangles(0, bottom - 4, sheet.box.width, sheet.box.height), "background", 1)
        for role, start, end in zip(ROLES.values(), ends, ends[1:], strict=False):
            sheet.shapes(
                rectangles(start, bottom, end, top), "pale" if role == "muted" else role, 1
            )
        if totals[index] > longest:
            slashes = width - np.array([[30, 20], [20, 10]])
            sheet.line(strokes(slashes, [bottom - 1, top + 1]), "background", 4)
        text = f"{self.say('expected')} {tint(self._total(index), 'ink')}"
        sheet.part("readouts").tag(text, (-6, top - 4), "muted", (0, 0), size=20)
