"""Twin features make coefficients swing while predictions hold; dropping one settles them."""

from typing import Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.digits import Digits, count, number, short
from linreg_viz.drawing import Readout, Sentence, View, collinearity, predictions
from linreg_viz.drawing.predictions import Cloud, predictions_view
from linreg_viz.engine.collinearity import bootstrap, inflation, is_safe, mse_with, prune
from linreg_viz.engine.linear import least_squares
from linreg_viz.engine.rounding import magnitude
from linreg_viz.story.timeline import Moment, tween


class CollinearitySettings(Settings):
    resamples: int = setting(16, "Bootstrap refits, before and after the drop.", ge=3, le=200)
    vif_limit: float = setting(5, "Features are dropped until no VIF is above this.", gt=1, le=1000)


class Multicollinearity(Scene[CollinearitySettings]):
    """Can twins be told apart? See them overlap, refit on resamples, and then drop one."""

    features = (2, 12)
    most_drawn = 100
    sentences = {
        "title": "Can these features be told apart?",
        "twins": Sentence(
            "[{first}](ink) and [{second}](ink) have a correlation of {r}.", also="vif"
        ),
        "inflated": (
            "The variance inflation factor (VIF) measures that overlap: here [up to {vif}](error)."
        ),
        "exact": "Some features are [exactly collinear](error): endless fits are equally good.",
        "resampling": "Predict {target} from them, and refit on resampled rows again and again.",
        "swinging": (
            "The coefficient of {feature} [swings by ±{swing}](error) per SD, but predictions by "
            "only ±{wobble}."
        ),
        "wobbling": (
            "The coefficient of {feature} varies by [±{swing}](error) per SD, and predictions by "
            "±{wobble}."
        ),
        "dropping": "Now drop [{dropped}](ink), and refit on the same resamples.",
        "settled": (
            "Without {dropped}, the swing of {feature} is [±{swing}](model) instead of ±{before},"
            " and R² holds."
        ),
        "needed": (
            "Without {dropped}, R² [falls from {before} to {after}](error): it cannot be spared."
        ),
        "apart": "No VIF is above {limit}: these features [can be told apart](optimum).",
        "predictions": "Predictions",
        "resample": "Refit",
        "r2": "R²",
        **collinearity.SENTENCES,
        **predictions.SENTENCES,
    }

    def compute(self) -> None:
        data, resamples = self.data, self.settings.resamples
        self.require_rows(len(data.features) + 3, "resampling these features")
        self.require_varying_y()
        terms = len(data.features) + 1
        limits.require(limits.WORK, "resamples", rows=data.rows, terms=terms, resamples=resamples)
        for feature in data.features:
            if not np.ptp(feature.values):
                raise LessonError(f"{feature.name} never varies; drop it", "data", "x")
        self.whole = fit = least_squares(data.matrix, data.y, allow_dependent=True)
        self.correlation = np.clip(fit.root.T @ fit.root, -1, 1)
        everything, kept = list(range(len(data.features))), prune(fit, self.settings.vif_limit)
        self.dropped = [index for index in everything if index not in kept]
        acts = [everything, kept] if self.dropped else [everything]
        self.vifs = [inflation(fit, act) for act in acts]
        self.r2 = [max(1 - mse_with(fit, act) / fit.variance, 0) for act in acts]
        self.drop_is_safe = is_safe(fit, kept) if self.dropped else None

        at = data.matrix[self.drawn]
        refits = [
            bootstrap(
                fit,
                data.matrix,
                data.y,
                kept=act,
                at=at,
                count=resamples,
                random=data.fresh_noise(),
            )
            for act in acts
        ]
        self.weights = np.vstack([each.weights for each in refits])
        self.predictions = np.vstack([each.predictions for each in refits])
        self.swings = np.array([each.coefficient_sd for each in refits])
        self.wobbles = [each.prediction_sd for each in refits]
        fall = self.r2[0] - self.r2[-1]
        self.r2_digits = Digits.of_shares()
        if not self.drop_is_safe:
            self.r2_digits = Digits(max(self.r2_digits.decimals, -magnitude(fall)), most=9)
        #: The kept feature that suffers most.
        self.example = max(kept, key=lambda index: self.vifs[0][index])

    def facts(self) -> dict[str, Any]:
        data = self.data

        def act(index: int) -> dict[str, Any]:
            return {
                "vif": data.by_name(self.vifs[index]),
                "coefficient_sd": data.by_name(self.swings[index] / self.whole.spread),
                "prediction_sd": self.wobbles[index],
                "r2": self.r2[index],
            }

        return {
            "correlation": data.by_name([data.by_name(row) for row in self.correlation]),
            "exactly_collinear": np.isinf(self.vifs[0]).any(),
            **act(0),
            "dropped": [data.names[index] for index in self.dropped],
            "drop_is_safe": self.drop_is_safe,
            "after": act(-1),
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return {"r2": self.r2_digits(self.r2[int(now.act)])}

    @property
    def pair(self) -> tuple[int, int]:
        """The two features that correlate most."""
        sizes = np.abs(self.correlation) - 2 * np.tri(len(self.correlation))
        return divmod(int(sizes.argmax()), len(sizes))

    @property
    def _names(self) -> list[str]:
        return [*map(self.say.name_of, self.data.features)]

    def timeline(self) -> Timeline:
        say, names, last = self.say, self._names, self.settings.resamples - 1
        (first, second), vif = self.pair, number(self.vifs[0].max(), 2)
        r = self.correlation[first, second]
        r_digits = Digits(int(np.clip(1 - np.log10(1 - abs(r) + 1e-12), 2, 6)))
        story = Timeline(refit=0, act=0)
        story.beat(
            "pair", say("twins", first=names[first], second=names[second], r=r_digits(r), vif=vif)
        )
        story.beat(
            "inflation", say("exact" if np.isinf(self.vifs[0]).any() else "inflated", vif=vif)
        )
        story.beat(
            "resampling", say("resampling", target=say.mention("resampling", self.data.target))
        ).run(refit=last, seconds=4.5)
        if not self.dropped:
            return story.beat("result", say("apart", limit=short(self.settings.vif_limit)))

        feature, (swing, wobble) = (
            names[self.example],
            (self.swings[0, self.example], self.wobbles[0]),
        )
        before, after = (number(each, 2) for each in self.swings[:, self.example])
        key = "swinging" if swing > 2 * wobble else "wobbling"
        story.beat("swing", say(key, feature=feature, swing=before, wobble=number(wobble, 2)))
        dropped = say.listing((names[index] for index in self.dropped), 3)
        story.beat("drop", say("dropping", dropped=dropped)).move(act=1, seconds=0)
        story.move(refit=last + 1, seconds=1).run(refit=2 * last + 1, seconds=2.5)
        if self.drop_is_safe:
            ending = say("settled", dropped=dropped, feature=feature, swing=after, before=before)
        else:
            before, after = map(self.r2_digits, self.r2)
            ending = say("needed", dropped=dropped, before=before, after=after)
        return story.beat("result", ending)

    def views(self) -> list[View]:
        data, say, limit, vifs = self.data, self.say, self.settings.vif_limit, np.array(self.vifs)
        matrix = collinearity.correlation_view(self._names, self.correlation, vifs[0], limit, say)
        spreads = np.where(np.isnan(vifs), np.nan, self.swings)
        swings = collinearity.swings_view(self._names, self.weights, spreads, vifs > limit, say)
        cloud = Cloud(lambda now: tween(self.predictions, now.refit))
        refit = Readout(
            say("resample"), lambda now: count(int(now.refit) % self.settings.resamples + 1)
        )
        r2 = Readout(say("r2"), lambda now: self.quotes(now)["r2"], "model")
        return [
            collinearity.pair_view(data, self.drawn, *self.pair, say).but(
                weight=0.8, until="inflation"
            ),
            predictions_view(data, self.drawn, [cloud], [self.predictions], say).but(
                heading=say("predictions"), readouts=[r2], since="resampling", replaces=True
            ),
            matrix.but(until="inflation"),
            swings.but(readouts=[refit], since="resampling", replaces=True),
        ]
