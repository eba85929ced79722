"""Columns of pure noise join the model one at a time, and three scores react."""

from functools import partial
from typing import Annotated, Any

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.values import auto
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import (
    DASHED,
    DOTTED,
    Panel,
    Plot,
    Readout,
    Scale,
    Sentence,
    View,
    predictions,
)
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.predictions import Cloud, predictions_view
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.engine.useless import join_noise
from linreg_viz.story.timeline import Moment, tween

#: Each score's role and dash, and the beat in which it is drawn.
SCORES = {
    "r2": ("model", (), "joining"),
    "adjusted_r2": ("accent", DOTTED, "adjusted"),
    "held_out_r2": ("error", DASHED, "held_out"),
}
QUOTED = "r2_start r2 adjusted held_out"


class AdjustedSettings(Settings):
    useless: Annotated[int | None, auto(int)] = setting(
        None, "How many columns of pure noise join.", ge=1, le=limits.FEATURES
    )


class AdjustedR2(Scene[AdjustedSettings]):
    """Does a higher R² mean a better model? Add noise, and follow three scores in turn."""

    features = (1, limits.FEATURES)
    most_drawn = 200
    sentences = {
        "title": "R² rewards useless features",
        "question": "What if we add features that are pure noise?",
        "start": Sentence(
            "With only the real features, [the predictions](model) score an R² of {r2}.",
            also="held_out",
        ),
        "joining": "Add columns of pure noise, one at a time: [R²](model) never falls.",
        "adjusting": "[Adjusted R²](accent) charges a price for every feature.",
        "testing": "Now predict each row [without having seen it](error), and score that.",
        "end_worse": Sentence(
            "Noise lifted [R² to {r2}](model), but on unseen rows it [fell to {held_out}](error).",
            also=QUOTED,
        ),
        "end_same": Sentence(
            "Noise took [R² to {r2}](model), but on unseen rows it is [still {held_out}](error).",
            also=QUOTED,
        ),
        "end_lucky": Sentence(
            "Noise took [R² to {r2}](model), and by luck [held-out R² rose to {held_out}](error).",
            also=QUOTED,
        ),
        "useless": "Useless features",
        "score": "Share of variation explained",
        "r2": "R²",
        "adjusted_r2": "Adjusted",
        "held_out_r2": "Held out",
        "held_out": "when held out",
        "fitted": "when fitted",
        **predictions.SENTENCES,
    }

    @classmethod
    def holds_out_rows(cls, settings: Settings) -> bool:
        return True

    def compute(self) -> None:
        self.use_at_most(limits.ROWS_RESAMPLED)
        data, real = self.data, len(self.data.features)
        fit = self.fit()
        self.require_varying_y()
        self.require_rows(real + 5, "adding a useless feature")
        most = min(data.rows - real - 4, max(limits.MODEL_CELLS // data.rows - real - 1, 1))
        self.useless = self.settings.useless or min(most, max(data.rows // 2, 1), 60)
        if self.useless > most:
            message = f"{data.rows:,} rows leave room for {most} at most; lower this"
            raise LessonError(message, "useless")
        noise = data.fresh_noise().normal(size=(self.useless, data.rows)).T
        self.joined = join_noise(fit, data.matrix, data.y, noise, self.drawn)
        self.scores = {name: getattr(self.joined, name) for name in SCORES}
        if not np.isfinite([*self.scores.values()]).all():
            message = "one row alone fixes a coefficient, so it cannot be held out"
            raise LessonError(f"{message}; drop that feature", "data", "x")
        self.digits = Digits.of_shares(2 if np.ptp(self.joined.r2) > 0.05 else 3)

    def facts(self) -> dict[str, Any]:
        real = len(self.data.features)
        steps = [
            {"features": real + k, "useless": k, **{name: v[k] for name, v in self.scores.items()}}
            for k in range(self.useless + 1)
        ]
        return {"steps": steps}

    def quotes(self, now: Moment) -> dict[str, str]:
        return {"r2": self.digits(tween(self.joined.r2, now.r2))}

    def timeline(self) -> Timeline:
        """A moment says how many noise columns each score has reached."""
        say, story, last = self.say, Timeline(r2=0, adjusted_r2=0, held_out_r2=0), self.useless
        (r2, adjusted, held_out) = ([*map(self.digits, v[[0, -1]])] for v in self.scores.values())
        story.beat("real", say("start", r2=r2[0], held_out=held_out[0]))
        story.beat("joining", say("joining")).run(r2=last, seconds=4)
        story.beat("adjusted", say("adjusting")).run(adjusted_r2=last, seconds=2.4)
        story.beat("held_out", say("testing")).run(held_out_r2=last, seconds=2.4)
        fell = self.joined.held_out_r2[-1] < self.joined.held_out_r2[0]
        verdict = "same" if held_out[0] == held_out[1] else "worse" if fell else "lucky"
        values = {"r2_start": r2[0], "r2": r2[1], "adjusted": adjusted[1], "held_out": held_out[1]}
        return story.beat("result", say(f"end_{verdict}", **values))

    def views(self) -> list[View]:
        say, joined = self.say, self.joined
        clouds = [
            Cloud(lambda now: tween(joined.fitted, now.r2), "model", label=say("fitted")),
            Cloud(
                lambda now: tween(joined.held_out, now.held_out_r2),
                "error",
                True,
                "held_out",
                say("held_out"),
            ),
        ]
        reach = np.quantile([joined.fitted[-1], joined.held_out[-1]], [0.02, 0.98])
        added = Readout(say("useless"), lambda now: count(np.ceil(now.r2)), since="joining")
        cloud = predictions_view(self.data, self.drawn, clouds, [reach], say)
        margin = margin_for((f"{say(name)} −0.00" for name in SCORES), width=620)
        scores = Plot(
            Scale.around(say("useless"), 0, self.useless, pad=0.03, whole=True).with_margin(margin),
            Scale.around(say("score"), np.maximum([*self.scores.values()], -1), joined.r2 + 0.005),
            readouts=[added],
            name="scores",
            since="joining",
            question=say("question"),
        )
        return [cloud.but(weight=0.7), View(scores, self._paint_scores)]

    def _paint_scores(self, panel: Panel) -> None:
        def reached(name: str, now: Moment) -> float:
            return float(getattr(now, name))

        def text(name: str, now: Moment) -> str:
            return f"{self.say(name)} {self.digits(tween(self.scores[name], reached(name, now)))}"

        steps, ends = np.arange(self.useless + 1.0), []
        for name, (role, dash, beat) in SCORES.items():
            head = draw_trail(
                panel.during(beat), steps, steps, self.scores[name], role, 4, dash,
                reached=partial(reached, name),
            )  # fmt: skip
            ends.append(Named(partial(text, name), role, head, beat))
        label_ends(panel, ends)
