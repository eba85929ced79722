"""The panels of a slope that is estimated again and again: the fit, the pile and the intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_viz.arrays import Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.data.resamples import Method, Resamples
from linreg_viz.digits import Digits, count, number, percent
from linreg_viz.drawing import fits, pile, samples
from linreg_viz.drawing.equation import Equation
from linreg_viz.engine.linear import Line
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import Plot, Readout, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

SENTENCES = {
    "center_samples": "true slope {slope}",
    "center_bootstrap": "the data's slope {slope}",
    "center_shuffle": "no link",
    "true_line": "the true line",
    "own_samples": "The first sample",
    "own": "The data",
    "slope": "Slope",
    "slope_axis": "Slope in each {one}",
    "interval_axis": "{level} interval for the slope",
    "tally": "So far",
    "hits": "Hits",
    "hit_count": "{hits} of {count} ({share})",
    "error_label": "standard error {se}",
    "middle_label": "middle {level}",
    "adjusted": "{label}, adjusted for the other terms",
}


@dataclass
class ResampledViews:
    found: Resamples
    method: Method
    digits: Digits
    say: Wording

    def fit(self, data: Dataset, term: int, rows: Indices) -> View:
        found, say, feature = self.found, self.say, data.features[term]
        y_label, name = data.target.label, say("slope")
        written: Callable[[Line], str] = lambda line: self.digits(line.slope)  # noqa: E731
        if len(data.features) == 1:
            written = equation = Equation(data, say, found.own_line)
            name = equation.name if feature.clock else ""
        else:
            y_label = say("adjusted", label=y_label)
            if self.method == "shuffle":
                feature = replace(feature, label=say("adjusted", label=feature.label), ticks=())
        every = [found.own, *found.shown]
        x = Scale.of(replace(feature, values=np.concatenate([s.x[s.counts > 0] for s in every])))
        y = Scale.around(y_label, *(s.y[s.counts > 0] for s in every))

        def reading(now: Moment) -> str:
            return written(line) if (line := samples.line_on_show(found, now)) else ""

        def note(now: Moment) -> str:
            return say("own_samples" if found.truth else "own") if now.settled else ""

        def paint(panel: Panel) -> None:
            samples.draw_sample(panel, found, shows_absent=self.method == "bootstrap")
            if found.own_is_data:
                panel.report_rows(rows, partial(samples.points, found))
            if found.truth and (ends := fits.ends(panel, found.truth)):
                panel.line(ends, "optimum", 3, DASHED)
                panel.during("data", "fit").callout(say("true_line"), panel.along(ends), "optimum")
            samples.draw_lines(panel, found)

        readout = Readout(name, reading, "model", part="equation")
        return View(Plot(x, y, note=note, readouts=[readout], name="fit"), paint)

    def estimates(self, beats: Sequence[str], has_middle: bool) -> View:
        """It ends on the tail, the spread or the middle, as the story's beats do."""
        own, say, observed = self.found.pile, self.say, self.found.own_line.slope
        x = Scale.around(say("slope_axis"), own.slopes, own.center, observed, pad=0.08)

        def paint(panel: Panel) -> None:
            is_test = self.method == "shuffle"
            pile.draw_pile(panel, own, own.as_steep_as(observed), "tail" if is_test else None)
            self._center(panel)
            if is_test:
                words = say("center_bootstrap", slope=self.digits(observed))
                pile.draw_observed(panel, observed, words, mirrored_since="tail")
            elif "spread" in beats:
                words = say("error_label", se=number(own.standard_error, 2))
                layer = panel.during("spread", "spread" if has_middle else None)
                start = own.slopes.mean() if self.found.missed_slope else own.center
                pile.draw_span(layer, start, start + own.standard_error, words, "accent")
                if has_middle:
                    low, high = own.middle
                    pile.draw_span(panel.during("result"), low, high, say("middle_label"), "accent")

        tally = Readout(say("tally"), lambda now: count(int(now.dropped)))
        return View(Plot(x, pile.NO_AXIS, readouts=[tally], name="estimates"), paint)

    def intervals(self) -> View:
        own, say, drawn = self.found.pile, self.say, slice(pile.MOST_INTERVALS)
        ends = [own.slopes[drawn] + side * own.margins[drawn] for side in (-1, 1)]
        x = Scale.around(say("interval_axis"), *ends, own.center)

        def hits(now: Moment) -> str:
            if not len(covers := own.covers[: int(now.dropped)]):
                return ""
            share = percent(covers.mean())
            hits = count(int(covers.sum()))
            return say("hit_count", hits=hits, count=count(len(covers)), share=share)

        def paint(panel: Panel) -> None:
            pile.draw_intervals(panel, own)
            self._center(panel)

        readouts = [Readout(say("hits"), hits, "model")]
        return View(Plot(x, pile.NO_AXIS, readouts=readouts, name="intervals"), paint)

    def _center(self, panel: Panel) -> None:
        center = self.found.pile.center
        words = self.say(f"center_{self.method}", slope=self.digits(center))
        pile.draw_center(panel, center, words, "optimum" if self.found.truth else "ink")
