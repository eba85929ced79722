"""The diagnostic plots, each headed by the verdict that it is evidence for."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.data.dataset import Dataset
from linreg_viz.digits import number, p_value, percent, short
from linreg_viz.drawing import faults, predictions
from linreg_viz.drawing.marks import band, dot_size
from linreg_viz.drawing.predictions import Cloud, predictions_view
from linreg_viz.engine import checks
from linreg_viz.engine.checks import MIN_SMOOTHER_NEIGHBORS
from linreg_viz.engine.diagnosis import Diagnosis
from linreg_viz.engine.influence import LARGE_COOKS_DISTANCE
from linreg_viz.engine.metrics import score
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.wording import Phrase, Sentence, Wording

SENTENCES = {
    "explains": "Explains {share} of the variation",
    "explains_nothing": "No better than the mean",
    "should_be_flat": "should be flat",
    "linearity": "Test for a curve: {p}",
    "linearity_passed": "✓ No curve found",
    "linearity_failed": "✗ Misses a curve",
    "linearity_open": "Straight? Cannot tell yet",
    "feature": Sentence("Test for a curve: {p}", also="feature"),
    "feature_passed": "✓ No curve found",
    "feature_failed": "✗ Misses a curve",
    "independence": "Test for drift: {p}",
    "independence_passed": "✓ No drift found",
    "independence_failed": "✗ Errors not independent",
    "independence_open": "Drift? Cannot tell yet",
    "constant_variance": "Test of even spread: {p}",
    "constant_variance_passed": "✓ Spread looks even",
    "constant_variance_failed": "✗ Uneven spread",
    "constant_variance_open": "Even? Cannot tell yet",
    "spread_along": "Along {feature}: {p}",
    "normality": "Test of normality: {p}",
    "normality_passed": "✓ Errors look normal",
    "normality_failed": "✗ Errors not normal",
    "normality_open": "Normal? Cannot tell yet",
    "light_tails": "Light tails do no harm",
    "influence": "Largest Cook's distance: {distance}",
    "influence_passed": "✓ No row dominates",
    "influence_failed": "✗ Influential rows: {count}",
    "influence_chance": "✓ No more pull than chance",
    "lone": "Largest leverage: {leverage}",
    "first_influential": "Check the influential rows first",
    "first_dependent": "Fix the dependence first",
    "first_curve": "Fix the curve first",
    "first_uneven_spread": "Fix the spread first",
    "untested": "Cannot be tested",
    "cook": "Cook {distance}",
    "predicted_held_out": "Predicted, when held out",
    "fitted": "Predicted",
    "row": "Row",
    "residual": "Residual",
    "standardized": "Standardised residual",
    "root": "√|standardised residual|",
    "quantile": "If the errors were normal",
    "leverage": "Leverage",
    "spread": "about 95% of the errors",
    "band": "{level}% band",
    "beyond_band": "more extreme than a bell curve",
    **faults.SENTENCES,
    **predictions.SENTENCES,
}


def evidence_for(found: Diagnosis) -> str:
    """The view that shows the fault best. The shape of the errors has the Q-Q plot anyway."""
    if found.feature is not None:
        return "residuals_by_feature"
    views = {"influential": "leverage", "dependent": "residuals_in_order"}
    return views.get(found.fault, "residuals_vs_fitted")


class ResidualViews:
    def __init__(
        self, found: Diagnosis, data: Dataset, say: Wording, alpha: float, shows_checks: bool
    ) -> None:
        """Without `shows_checks`, no heading, colour or label depends on the verdict."""
        self.found = found if shows_checks else found.without_verdict()
        self.data, self.say, self.alpha, self.shows_checks = data, say, alpha, shows_checks
        self.drawn = data.sample(None, found.residuals, found.fitted, found.influence.leverage)
        unit = f"({data.target.unit})" if data.target.unit else ""
        self.fitted = Scale.around(say("fitted"), found.fitted)
        self.residual = Scale.around(
            f"{say('residual')} {unit}".strip(), found.residuals, -found.residuals
        )

    def actual_vs_predicted(self, held_out: tuple[Indices, Floats] | None = None) -> View:
        """Of all rows, or of some held-out rows with their predictions."""
        rows, predicted = held_out or (np.arange(self.data.rows), self.found.fitted)
        picks = self.data.sample_of(predicted, self.data.y[rows]) if held_out else self.drawn
        clouds = [Cloud(predicted[picks])]
        view = predictions_view(self.data, rows[picks], clouds, [predicted], self.say)
        assert view.plot.x and view.plot.y
        x = replace(view.plot.x, label=self.say("predicted_held_out" if held_out else "predicted"))
        r2, judged = score(self.data.y[rows], predicted).r2, self._plot(x, x, "linearity")
        heading = (
            self.say("explains", share=percent(r2)) if r2 >= 0 else self.say("explains_nothing")
        )
        # A curve that follows a feature has a panel of its own.
        has_verdict = (
            self.found.checks["linearity"].passed is not None and self.found.fault != "curve"
        )
        note = judged.heading if has_verdict else ""
        return view.but(x=x, y=replace(x, label=view.plot.y.label), heading=heading, note=note)

    def residuals_vs_fitted(self) -> View:
        found = self.found
        bends = found.fault == "curve" and (found.feature is None or found.prediction_bends)
        plot = self._plot(self.fitted, self.residual, "linearity" if bends else "constant_variance")
        return View(plot, partial(self._paint_residuals, self.found.fitted, not bends))

    def residuals_by_feature(self) -> View:
        """The feature that a fault follows, or else the most curved."""
        found, say = self.found, self.say
        index = int(np.argsort(found.curves)[0]) if found.feature is None else found.feature
        feature = self.data.features[index]
        fans = found.fault == "uneven_spread" and found.feature is not None
        x, y = Scale.of(feature), self.residual
        plot = self._plot(x, y, "constant_variance" if fans else "linearity")
        if not fans and found.checks["linearity"].passed is not None:
            note = say("feature", feature=say.name_of(feature), p=p_value(found.curves[index]))
            plot = Plot(x, y, self._verdict("feature", found.curves[index] >= self.alpha), note)
        return View(plot, partial(self._paint_residuals, feature.values, fans))

    def residuals_in_order(self) -> View:
        time = self.data.time
        x = time.values if time else np.arange(1.0, self.data.rows + 1)
        rows = self.drawn[np.argsort(x[self.drawn], kind="stable")]

        def paint(panel: Panel) -> None:
            panel.level(0, "optimum", dash=DASHED)
            panel.line((x[rows], self.found.residuals[rows]), "data", 1.5, alpha=0.6)
            self._scatter(panel, x, self.found.residuals)

        scale = Scale.of(time) if time else Scale.around(self.say("row"), x, whole=True)
        return View(self._plot(scale, self.residual, "independence"), paint)

    def qq(self) -> View:
        rows, level, say = self.data.rows, 1 - self.alpha, self.say
        ranks = checks.thinned_ranks(rows, len(self.drawn))
        x, y = checks.normal_scores(rows)[ranks], np.sort(self.found.standardized)[ranks]
        low, high = checks.normal_band(rows, ranks + 1, level)

        def paint(panel: Panel) -> None:
            panel.shapes(band(x, low, high), "optimum", 0.14)
            panel.report_rows(np.argsort(self.found.standardized)[ranks], (x, y))
            panel.line((panel.across(x[0], x[-1]),) * 2, "optimum", 2, DASHED)
            panel.points((x, y), size=dot_size(3 * len(x)))
            if self.found.fault in ("heavy_tails", "skewed"):
                wild = (np.abs(y) > 2) & np.where(y > 0, y > high, y < low)
                panel.points((x[wild], y[wild]), "error", 1.3 * dot_size(len(x)), "D")
                worst = np.argmax(np.abs(y) * wild)
                if wild.any():
                    panel.callout(say("beyond_band"), (x[worst], y[worst]), "error", clear=12)
            spots = [0, len(x) // 50, -1 - len(x) // 50, -1]
            name, edges = say("band", level=short(100 * level, 5)), np.where(x > 0, low, high)
            panel.callout(name, (x[spots], edges[spots]), "optimum", clear=0)

        scales = Scale.around(say("quantile"), x), Scale.around(say("standardized"), y, low, high)
        return View(self._plot(*scales, "normality"), paint)

    def scale_location(self) -> View:
        root = np.sqrt(np.abs(self.found.standardized))

        def paint(panel: Panel) -> None:
            self._scatter(panel, self.found.fitted, root)
            if self._has_trend:
                panel.line(self._trend(self.found.fitted, root), width=4)

        y = Scale.around(self.say("root"), 0, root)
        return View(self._plot(self.fitted, y, "constant_variance"), paint)

    def leverage(self) -> View:
        found, say = self.found, self.say
        (leverage, residual, distance), worst = found.influence, found.influential

        def paint(panel: Panel) -> None:
            h = np.linspace(1e-3 * panel.x.high, min(panel.x.high, 1), 100)
            edge = np.sqrt(LARGE_COOKS_DISTANCE * (len(self.data.features) + 1) * (1 - h) / h)
            panel.level(0, "optimum", dash=DASHED)
            # A speck of it in a corner would only puzzle.
            shows_edge = worst.any() or np.mean(edge < panel.y.high) > 0.1
            for side in (edge, -edge) if shows_edge else ():
                panel.line((h, side), "error", 2, DASHED)
            self._scatter(panel, leverage, residual)
            panel.points((leverage[worst], residual[worst]), "error", 15, "D")
            if shows_edge:
                name = say("cook", distance=short(LARGE_COOKS_DISTANCE))
                panel.label(name, (h[::-4], edge[::-4]), "error")

        x = Scale.around(say("leverage"), 0, leverage)
        y = Scale.around(say("standardized"), residual, -residual, pad=0.1)
        if found.checks["influence"].passed is None:
            return View(self._plot(x, y, "influence"), paint)
        heading = self._verdict("influence", not worst.any(), count=worst.sum())
        if not worst.any() and distance.max() > LARGE_COOKS_DISTANCE:
            heading = Phrase(say("influence_chance"), "optimum")
        note = say("influence", distance=number(distance.max(), 2))
        if found.is_lone:  # Its distance may not exist.
            note = say("lone", leverage=number(leverage.max()))
        return View(Plot(x, y, heading, note), paint)

    def _plot(self, x: Scale, y: Scale, name: str) -> Plot:
        found, say = self.found, self.say
        p, passed, undermined = found.checks[name]
        if not self.shows_checks:
            return Plot(x, y)
        if undermined:
            return Plot(x, y, Phrase(say(f"{name}_open"), "muted"), say(f"first_{found.fault}"))
        if passed is None:
            return Plot(x, y, Phrase(say("untested"), "muted"))
        heading, note = self._verdict(name, passed), say(name, p=p_value(p))
        if name == "normality" and found.has_light_tails:
            heading = Phrase(say("light_tails"), "ink")
        if name == "constant_variance" and not passed and len(self.data.features) > 1:
            note = say("spread_along", feature=faults.followed(found, self.data, say), p=p_value(p))
        return Plot(x, y, heading, note)

    def _verdict(self, name: str, passed: bool, **values: Any) -> Phrase:
        if passed:
            return Phrase(self.say(f"{name}_passed", **values), "optimum")
        return Phrase(self.say(f"{name}_failed", **values), "error")

    def _scatter(self, panel: Panel, x: Floats, y: Floats) -> None:
        panel.points((x[self.drawn], y[self.drawn]), size=dot_size(1.5 * len(self.drawn)))
        panel.report_rows(self.drawn, (x[self.drawn], y[self.drawn]))

    @property
    def _has_trend(self) -> bool:
        """Through fewer rows, a smoother only joins the dots."""
        return self.data.rows >= MIN_SMOOTHER_NEIGHBORS

    def _trend(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        usual = x[~self.found.influential]  # A smoother would only chase the others.
        at = np.linspace(np.quantile(usual, 0.01), np.quantile(usual, 0.99), 50)
        return at, checks.smooth(x[self.drawn], y[self.drawn], at, 0.4 if len(x) > 150 else 2 / 3)

    def _paint_residuals(self, x: Floats, spread: bool, panel: Panel) -> None:
        residuals = self.found.residuals
        if not self._has_trend:
            panel.level(0, "optimum", dash=DASHED)
            self._scatter(panel, x, residuals)
            return
        at, trend = self._trend(x, residuals)
        if spread:
            reach = checks.usual_reach(x[self.drawn], residuals[self.drawn], at)
            role = "error" if self.found.fault == "uneven_spread" else "model"
            panel.shapes(band(at, trend - reach, trend + reach), role, 0.12)
            panel.callout(
                self.say("spread"), (at[10::4], (trend + 0.9 * reach)[10::4]), role, clear=0
            )
        panel.level(0, "optimum", dash=DASHED)
        self._scatter(panel, x, residuals)
        bends = self.found.fault == "curve" and not spread
        panel.line((at, trend), "error" if bends else "model", 4)
        if bends:
            panel.callout(self.say("should_be_flat"), (at[25], trend[25]), "error", clear=5)
