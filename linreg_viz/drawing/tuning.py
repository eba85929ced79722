"""A sweep through one setting: training and validation error, and the way back to the best."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.digits import Digits
from linreg_viz.drawing.fits import curve_scales
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.marks import dot_size
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.engine.selection import TIE, Errors
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment, Timeline, dwell, tween
from linreg_viz.story.wording import Wording

SENTENCES = {
    "train": "Training",
    "validation": "Unseen",
    "error_axis": "Mean squared error",
    "best": "lowest",
    "near": "From there on, the error on [unseen rows](error) hardly changes.",
    "held": (
        "Fit to the [training rows](data), and keep [unseen rows](error) back to check the fit."
    ),
    "wildest": "overfitted",
}


@dataclass(frozen=True)
class Sweep(Errors):
    """A moment has the `step` on show, and the farthest step that has been `reached`."""

    #: Whether the picture morphs between steps. Steps that are fine enough need not.
    morphs: bool = True

    @property
    def last(self) -> int:
        return len(self.values) - 1

    def position(self, now: Moment) -> float:
        return now.step if self.morphs else round(now.step)

    @property
    def digits(self) -> Digits:
        lowest = self.validation[self.best]
        return Digits.like(lowest if lowest > self.floor else 1)

    def tell(self, story: Timeline, captions: Mapping[str, str], say: Wording) -> Timeline:
        """Adds the beats `improving` up to the best step, `overdone` beyond it, and `result`."""
        for name, first, last in (("improving", 0, self.best), ("overdone", self.best, self.last)):
            if first < last:
                is_flat = name == "overdone" and self.standing(last) == "near"
                story.beat(name, say("near") if is_flat else captions[name])
                self._walk(story, first, last)
        story.beat("result", captions["result"])
        return story.move(step=self.best, seconds=1.2)

    def _walk(self, story: Timeline, first: int, last: int) -> None:
        if not self.morphs:
            story.run(step=last, reached=last, seconds=1.5 + 3.5 * (last - first) / self.last)
            return
        for step in range(first + 1, last + 1):
            story.move(step=step, reached=step, seconds=min(1, 9 / self.last), pace=dwell)

    def reading(self, texts: Sequence[str]) -> Callable[[Moment], str]:
        """A step's text, or both neighbours' while the picture is between them."""

        def read(now: Moment) -> str:
            ends = dict.fromkeys([math.floor(self.position(now)), math.ceil(self.position(now))])
            return " → ".join(
                texts[end] for end in (reversed(ends) if now.step < now.reached else ends)
            )

        return read

    def error_view(self, x: Scale, say: Wording) -> View:
        # An error of zero lies along the foot of a log axis.
        floor = max(self.floor, 1e-4 * self.validation.min())
        train, validation = np.maximum(self.train, floor), np.maximum(self.validation, floor)
        is_exact = bool(self.validation.min() <= self.floor)
        if is_exact:  # The smallest errors are rounding noise, which a log axis would magnify.
            train, validation = (np.where(each > floor, each, 0) for each in (train, validation))
        # A validation error that explodes may leave by the top.
        top = min(validation.max(), 30 * max(train.max(), validation.min()))
        log, name = not is_exact and bool(top > 6 * train.min()), say("error_axis")
        label = say("log_axis", label=name) if log else name
        y = Scale.around(label, train, top, validation.min(), pad=0.1, log=log, linear_label=name)
        curves = {"train": (train, "data", DASHED), "validation": (validation, "error", ())}

        def paint(panel: Panel) -> None:
            steps, ends = np.arange(len(train), dtype=float), []
            for key, (errors, role, dash) in curves.items():
                draw_trail(
                    panel, steps, self.values, errors, role, 3.5, dash,
                    head_time=self.position, reached=lambda now: now.reached,
                )  # fmt: skip

                def end(now: Moment, errors: Floats = errors) -> XY:
                    x, y = (
                        tween(s.place(v), now.reached)
                        for s, v in ((panel.x, self.values), (panel.y, errors))
                    )
                    return panel.x.value(x), panel.y.value(y)

                ends.append(Named(say(key), role, end))
            label_ends(panel, ends)
            spot, result = (self.values[self.best], validation[self.best]), panel.during("result")
            result.points(spot, "optimum", 28, hollow=True)
            text = f"{say('best')}: {self.digits(self.validation[self.best])}"
            result.callout(text, spot, "optimum", bold=True, clear=17)

        x = x.with_margin(margin_for(map(say, curves), width=520))
        return View(Plot(x, y, weight=0.9, name="error"), paint)

    def curve_view(
        self,
        data: Dataset,
        held: Indices,
        curves: Callable[[Floats], Floats],
        say: Wording,
        since: str,
    ) -> View:
        """The data, under the curve of the moment. `curves` gives a row of y for every step."""
        is_held, size = np.isin(data.shown, held), dot_size(len(data.shown))

        def paint(panel: Panel) -> None:
            grid, seen, unseen = panel.x.grid(240), data.shown[~is_held], data.shown[is_held]
            heights = curves(grid)
            panel.points((data.x[unseen], data.y[unseen]), "error", size, hollow=True)
            panel.points((data.x[seen], data.y[seen]), size=size)
            panel.report_rows(data.shown, (data.x[data.shown], data.y[data.shown]))
            closest = int(self.train.argmin())
            if self.validation[closest] > TIE * max(self.validation[self.best], self.floor):
                # The curve that hugs its training rows stays behind, for comparison.
                ghost, gap = (
                    panel.part("trail").during("result"),
                    heights[closest] - heights[self.best],
                )
                ghost.line((grid, heights[closest]), "model", 1.6, alpha=0.35)
                in_view = np.abs(panel.y.share(heights[closest]) - 0.5) < 0.45
                apart = np.argsort(-np.abs(gap) * in_view)[:4]
                ghost.callout(
                    say("wildest"), (grid[apart], heights[closest, apart]), "muted", clear=3
                )
            panel.during(since).line(lambda now: (grid, tween(heights, self.position(now))))

        return View(Plot(*curve_scales(data), name="fit"), paint)
