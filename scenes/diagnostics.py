"""A fitted model's report card: scores, and a tested verdict on each assumption."""

from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from linreg_viz import LessonError, Scene, Settings, limits, setting
from linreg_viz.config.values import Distinct, Share, one_or_more
from linreg_viz.data.design import Design
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import Readout, View, faults
from linreg_viz.drawing.residuals import SENTENCES, ResidualViews, evidence_for
from linreg_viz.engine.metrics import adjusted_r2, score
from linreg_viz.errors import shorten
from linreg_viz.markup import literal, markup, tint

PanelName = Literal[
    "actual_vs_predicted", "residuals_vs_fitted", "qq", "scale_location", "leverage",
    "residuals_by_feature", "residuals_in_order",
]  # fmt: skip
LONGEST_FORMULA = 90


class DiagnosticsSettings(Settings):
    test_fraction: Share = setting(
        0, "The share held out for the scores. The checks use every row.", ge=0, lt=1
    )
    alpha: Share = setting(0.05, "How often sound data may be given a fault.", gt=0, lt=1)
    panels: Annotated[list[PanelName], one_or_more(PanelName), Distinct] = setting(
        [], "Left to right; by default three, with the evidence for any fault in the middle."
    )


class Diagnostics(Scene[DiagnosticsSettings]):
    """Can this model be trusted? Its predictions, the evidence for any fault, and its errors."""

    features = (1, limits.FEATURES)
    sentences = {
        "title": "Can this model be trusted?",
        "trained_on": "On all {rows} rows, {findings}.",
        "unjudged": "What do the errors on these {rows} rows say about the model?",
        "clean": "the checks find no fault",
        "exact": "the model is exact, so there are no errors to check",
        "too_few": "there is too little to check",
        "split": "Scores: fitted to {fitted} rows, tested on {held_out}",
        **SENTENCES,
        "mae": "MAE",
        "rmse": "RMSE",
        "r2": "R²",
        "adjusted_r2": "Adjusted R²",
        "adjusted_in_training": "Adjusted R² in training",
    }

    def compute(self) -> None:
        data = self.data
        fraction = self.get_test_fraction(
            self.settings.test_fraction, min_train_rows=len(data.features) + 1, min_test_rows=2
        )
        train, test = data.split(fraction) if fraction else (slice(None), slice(None))
        self.test, (x, self.actual) = test, data.take(test)
        if len(self.actual) < 2:
            raise LessonError("this holds out one row; hold out more, or write 0", "test_fraction")
        self.model = self.fit(train)
        self.predicted = self.model(x)
        self.scores = score(self.actual, self.predicted)
        self.adjusted = adjusted_r2(self.model.r2, self.model.rows, len(data.features))
        self.found = self.diagnose(self.settings.alpha)
        evidence = evidence_for(self.found) if self.shows_checks else "residuals_vs_fitted"
        triptych = ["actual_vs_predicted", evidence, "qq"]
        self.panels: list[str] = [*self.settings.panels] or triptych
        self.fits_every_row = not fraction

    def facts(self) -> dict[str, Any]:
        data, found = self.data, self.found
        checks = {name: check._asdict() for name, check in found.checks.items()}
        followed = None if found.feature is None else data.names[found.feature]
        checks["constant_variance"]["feature"] = followed if found.fault != "curve" else None
        checks["linearity"] |= {
            "feature": followed if found.fault == "curve" else None,
            "by_feature": data.by_name(found.curves),
        }
        checks["influence"] |= {
            "influential_rows": found.influential.sum(),
            "max_cooks_distance": found.influence.cooks_distance.max(),
            "max_leverage": found.influence.leverage.max(),
        }
        return {
            "diagnosis": found.fault,
            "train_rows": self.model.rows,
            "judged_rows": len(self.actual),
            **self.scores._asdict(),
            "adjusted_r2": adjusted_r2(self.scores.r2, len(self.actual), len(data.features)),
            "training_adjusted_r2": self.adjusted,
            "intercept": self.model.intercept,
            "coefficients": data.by_name(self.model.coefficients),
            "standardized_coefficients": data.by_name(self.model.standardized),
            "checks": checks,
        }

    def small_print(self) -> list[str]:
        split = self.say("split", fitted=count(self.model.rows), held_out=count(len(self.actual)))
        return super().small_print() + [split] * (not self.fits_every_row)

    def narration(self, moment: float) -> str:
        say, found = self.say, self.found
        if not self.shows_checks:
            return say("unjudged", rows=count(self.data.rows))
        if found.fault != "none":
            findings = faults.clause(found, self.data, say)
        else:
            findings = say("exact" if found.is_exact else "clean" if found.is_tested else "too_few")
        role = "error" if found.fault != "none" else "optimum" if found.is_tested else "ink"
        return say("trained_on", rows=count(self.data.rows), findings=tint(findings, role))

    def views(self) -> list[View]:
        plots = ResidualViews(
            self.found, self.data, self.say, self.settings.alpha, self.shows_checks
        )
        held_out = (
            None if self.fits_every_row else (np.arange(self.data.rows)[self.test], self.predicted)
        )
        views = {"actual_vs_predicted": partial(plots.actual_vs_predicted, held_out)}
        tallest = 1.05 if len(self.panels) < 4 else 1.45  # Narrow panels need all the height.
        return [
            (views.get(name) or getattr(plots, name))().but(name=name, tallest=tallest)
            for name in self.panels
        ]

    def readouts(self) -> list[Readout]:
        mae, rmse, r2 = (0, 0, self.scores.r2) if self.found.is_exact else self.scores
        error, share = Digits.like(rmse), Digits.of_shares()
        values = {
            "mae": error(mae),
            "rmse": error(rmse),
            "r2": share(r2),
            "adjusted_r2" if self.fits_every_row else "adjusted_in_training": share(self.adjusted),
        }
        scores = [Readout(self.say(key), text) for key, text in values.items()]
        if "equation" in self.settings.hide:  # Unlike an equation, it goes with `readouts` too.
            return scores
        return [Readout(self.say("model"), self._model_name), *scores]

    @property
    def _model_name(self) -> str:
        [design], models = self.designs or [Design.plain(self.data)], self.settings.model
        label = markup(models[0].label) if models else ""
        if label or len(design.notation.text) <= LONGEST_FORMULA:
            return label or literal(design.notation.text)
        terms = (":".join(factor.name for factor in term) for term in design.notation.terms)
        return literal(f"{shorten(self.data.target.name)} ~ {self.say.listing(terms, 3, 60)}")
