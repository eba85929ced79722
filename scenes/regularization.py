"""Ridge and lasso: as λ grows, a curve calms or coefficients shrink."""

from typing import Annotated, Any, Literal

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.arrays import Floats
from linreg_viz.config.settings import Unused
from linreg_viz.config.values import Distinct, Share, auto, one_or_more
from linreg_viz.digits import count, number, superscript, told_apart
from linreg_viz.drawing import Readout, Scale, View, geometry, tuning
from linreg_viz.drawing.paths import paths_view
from linreg_viz.engine import penalized
from linreg_viz.engine.linear import least_squares
from linreg_viz.engine.polynomial import Basis
from linreg_viz.engine.sweeps import sweep_penalty
from linreg_viz.story.timeline import Moment

PanelName = Literal["fit", "paths", "error", "geometry"]
STEPS = 121


class PenaltySettings(Settings):
    penalty: penalized.Penalty = setting("ridge", "Squared weights, or absolute weights.")
    degree: Annotated[int | None, auto(int)] = setting(
        None,
        "With one feature, the polynomial's degree: 10 if the rows allow.",
        ge=2,
        le=limits.DEGREE,
    )
    test_fraction: Share = setting(0.3, "The share of rows held out for validation.", gt=0, lt=1)
    panels: Annotated[list[PanelName], one_or_more(PanelName), Distinct] = setting(
        [], "Left to right; `[fit, error]` for one feature and `[paths, error]` for several."
    )

    def unused(self) -> Unused:
        yield from super().unused()
        if len(self.data.x) > 1:
            yield ("degree",), "only a single feature is raised to powers"


class Regularization(Scene[PenaltySettings]):
    """Can a penalty help? Start without, raise it until it hurts, and go back to the best."""

    features = (1, limits.FEATURES)
    sentences = {
        "title": "A penalty on large coefficients",
        "question": "Would smaller coefficients predict better?",
        "start_curve": (
            "With almost no penalty, [a degree {degree} curve](model) bends freely to its points."
        ),
        "start": "With almost no penalty, every feature gets a coefficient.",
        "ridge_geometry": (
            "The penalty confines the fit to [a circle](model), which shrinks both coefficients."
        ),
        "lasso_geometry": (
            "The penalty confines the fit to [a diamond](model). At its corners, a coefficient is"
            " 0."
        ),
        "scoring": (
            "Which λ is best? Measure the error on [training](data) and on [unseen](error) rows."
        ),
        "before": (
            "λ is a price on large coefficients. Raise it, and [unseen rows](error) fare better."
        ),
        "after": "Too high a price flattens the real pattern, and [unseen rows](error) fare worse.",
        "chosen": (
            "At [λ = {strength}](optimum) the error on unseen rows is {error}, down from "
            "{unpenalized}."
        ),
        "chosen_alone": (
            "At [λ = {strength}](optimum) the error is {error}; with no penalty there is no "
            "single fit."
        ),
        "unhelpful": (
            "No λ helps here: the error is {unpenalized} with no penalty, and {error} at best "
            "with one."
        ),
        "chosen_sparse": (
            "[λ = {strength}](optimum) predicts best, and sets {zeros} of {count} coefficients to"
            " zero."
        ),
        "chosen_named": "[λ = {strength}](optimum) predicts best, and switches off {names}.",
        "ridge": "Ridge λ",
        "lasso": "Lasso λ",
        "strength_axis": "Penalty λ (log scale)",
        "coefficient": "Standardised coefficient",
        "nonzero": "In use",
        "count": "{count} of {total}",
        **geometry.SENTENCES,
        **tuning.SENTENCES,
    }

    def compute(self) -> None:
        data, settings = self.data, self.settings
        fraction = self.get_test_fraction(settings.test_fraction, min_train_rows=3, min_test_rows=1)
        self.train, self.held = data.split(fraction)
        self.names, self.fits_every_row = (
            [*map(self.say.name_of, data.features)],
            False,
        )
        self.basis: Basis | None = None
        self.require_varying_y()
        x, y = data.take(self.train)
        if len(y) < 3 or not np.ptp(x, axis=0).any():
            raise LessonError(
                "a penalty needs 3 training rows whose x varies; hold out less", "data"
            )
        if len(data.features) == 1:
            self._raise_to_powers()
        self.free = least_squares(self._design(x), y, allow_dependent=True)
        self.panels = settings.panels or ["fit" if self.basis else "paths", "error"]
        if "fit" in self.panels and not self.basis:
            raise LessonError("the fit panel needs a single feature; use paths", "panels")
        if "geometry" in self.panels and np.linalg.matrix_rank(self.free.root[:, :2], 1e-10) < 2:
            message = "geometry needs the first two features to differ; reorder data.x"
            raise LessonError(message, "panels")
        if "fit" not in self.panels:
            self.drawn = self.drawn[:0]
        x, y = data.take(self.held)
        self.weights, self.lines, errors, self.unpenalized = sweep_penalty(
            self.free, settings.penalty, self._design(x), y, STEPS
        )
        self.lambdas, self.sweep = errors.values, tuning.Sweep(**vars(errors), morphs=False)

    def _raise_to_powers(self) -> None:
        highest = len(np.unique(self.data.x[self.train])) - 1
        self.basis = Basis.over(self.data.x, self.settings.degree or max(min(10, highest - 1), 2))
        self.require_room(self.basis.degree + 1, "degree")
        self.names = [
            self.say.symbols["x"] + superscript(k) for k in range(1, self.basis.degree + 1)
        ]

    def _design(self, x: Floats) -> Floats:
        """Several features as they are; a single one, mapped to run from −1 to 1, as its powers."""
        return self.basis.powers(x) if self.basis else x

    def facts(self) -> dict[str, Any]:
        sweep, names = self.sweep, self.names if self.basis else self.data.names
        path = [
            {
                "lambda": self.lambdas[i],
                "standardized_coefficients": dict(zip(names, weights, strict=True)),
                "nonzero": np.count_nonzero(weights),
                "train_mse": sweep.train[i],
                "validation_mse": sweep.validation[i],
            }
            for i, weights in enumerate(self.weights)
        ]
        return {
            "penalty": self.settings.penalty,
            "unpenalized_validation_mse": self.unpenalized,
            "best": path[sweep.best],
            "path": path,
        }

    def timeline(self) -> Timeline:
        say, sweep, story = self.say, self.sweep, Timeline(step=0, reached=0, shrunk=0)
        if "fit" in self.panels and self.basis:
            story.beat("data", say("held"))
            story.beat("free", say("start_curve", degree=self.basis.degree))
        else:
            story.beat("free", say("start"))
        if "geometry" in self.panels:
            story.beat("geometry", say(f"{self.settings.penalty}_geometry"))
            story.run(step=self._telling_step(), shrunk=self._telling_step(), seconds=4)
        story.beat("scoring", say("scoring")).move(step=0, seconds=0)
        captions = {"improving": say("before"), "overdone": say("after"), "result": self._verdict()}
        return sweep.tell(story, captions, say)

    def _telling_step(self) -> int:
        """Where the first two coefficients have lost about half their size."""
        sizes = np.abs(self.weights[:, :2]).sum(axis=1)
        return max(int(np.argmax(sizes <= 0.5 * sizes[0])), 1)

    def _verdict(self) -> str:
        sweep, weights = self.sweep, self.weights[self.sweep.best]
        off = [name for name, weight in zip(self.names, weights, strict=True) if not weight]
        if self.unpenalized < sweep.validation[sweep.best]:
            ending = "unhelpful"
        elif off:
            ending = "chosen_named" if len(", ".join(off)) < 36 else "chosen_sparse"
        else:
            ending = "chosen_alone" if np.isnan(self.unpenalized) else "chosen"
        errors = sweep.validation[sweep.best], self.unpenalized
        error, unpenalized = map(sweep.digits, errors)
        if error == unpenalized:
            error, unpenalized = told_apart(*errors)
        return self.say(
            ending,
            strength=number(self.lambdas[sweep.best], 2),
            error=error,
            unpenalized=unpenalized,
            zeros=len(off),
            names=self.say.listing(off, len(off), 99),
            count=len(self.names),
        )

    def views(self) -> list[View]:
        views = [self._view(name) for name in self.panels]
        readouts = [*views[0].plot.readouts, *self._penalty_readouts()]
        views[0] = views[0].but(readouts=readouts, since=None)
        if len(views) > 1 and views[1].plot.since:
            views[1] = views[1].but(question=self.say("question"))
        if self.panels[-2:] == ["geometry", "error"] and len(views) > 2:
            # The geometry has a beat of its own, and then gives up its place.
            views[-2:] = views[-2].but(until="geometry", weight=0.9), views[-1].but(replaces=True)
        return views

    def _view(self, name: PanelName) -> View:
        say, sweep, penalty = self.say, self.sweep, self.settings.penalty
        axis = Scale.around(
            say("strength_axis"), self.lambdas, pad=0.04, log=True, linear_label=say(penalty)
        )
        if name == "fit":
            return sweep.curve_view(self.data, self.held, self._curves, say, since="free")
        if name == "error":
            return sweep.error_view(axis, say).but(since="scoring")
        if name == "paths":
            sizes = Scale.around(say("coefficient"), 0, self.weights)
            return paths_view(self.lambdas, self.weights, self.names, (axis, sizes), sweep.position)
        view = geometry.geometry_view(
            self.free, penalty, self.weights, sweep.position, self.names, say
        )
        return view.but(since="geometry")

    def _curves(self, x: Floats) -> Floats:
        return np.array([line(self._design(x)) for line in self.lines])

    def _penalty_readouts(self) -> list[Readout]:
        say, penalty = self.say, self.settings.penalty

        def in_use(now: Moment) -> str:
            weights = self.weights[round(now.step)]
            return say(
                "count", count=count(int(np.count_nonzero(weights))), total=count(len(weights))
            )

        strength = Readout(
            say(penalty), lambda now: number(self.lambdas[round(now.step)], 2), "model", "free"
        )
        return [strength] + [Readout(say("nonzero"), in_use, since="free")] * (penalty == "lasso")
