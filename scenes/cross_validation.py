"""One model, scored on each fold by the fit to the others."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from linreg_viz import LessonError, Scene, Timeline, limits
from linreg_viz.arrays import Indices
from linreg_viz.config.holding_out import ValidationSettings
from linreg_viz.data.design import Design
from linreg_viz.digits import count, number
from linreg_viz.drawing import Scale, View
from linreg_viz.drawing.folds import SENTENCES, Turns
from linreg_viz.engine.validation import Refits, left_out_errors

MOST_VISITS, SLOW_VISITS = 24, 5


class CrossValidation(Scene[ValidationSettings]):
    """How well would it predict new rows? Each fold steps out, and is predicted by the rest."""

    features, most_drawn = (1, limits.FEATURES), 400
    sentences = {
        "title": "Cross-validation",
        "question": "How well would it predict new rows?",
        "whole": (
            "[This fit](model) saw every row, so its mean squared error, {train}, may flatter it."
        ),
        "out_k_fold": (
            "Split the rows at random into {folds} folds, and set [one fold](accent) aside."
        ),
        "out_leave_one_out": "Set [one row](accent) aside.",
        "out_holdout": "Set [{held} {held|row|rows}](accent) aside, at random.",
        "refit": "Fit [the model](model) again, on the other rows alone.",
        "score": "Score it by its [squared errors](error) on what it did not see.",
        "turns_k_fold": (
            "[Each fold](accent) takes its turn, so every row is predicted once, unseen."
        ),
        "turns_leave_one_out": "[Each row](accent) takes its turn.",
        "pooled": (
            "Pooled, the MSE is [{validation}](error) on unseen rows, against {train} on seen ones."
        ),
        "fold_k_fold": "Fold",
        "fold_leave_one_out": "Row left out",
        "fold_holdout": "Rows set aside",
        **SENTENCES,
    }

    def compute(self) -> None:
        data, settings = self.data, self.settings
        self.method, self.whole = settings.validation, self.fit()
        self.require_rows(max(5, settings.folds) if self.method == "k_fold" else 5, "validation")
        self.train_mse = self.whole.mse
        if self.method == "leave_one_out":
            self._leave_one_out()
        else:
            self._by_folds(data.folds_for(settings))

    def _by_folds(self, folds: list[Indices]) -> None:
        refits, visits = self._refit(folds), _visits(len(folds))
        lines = [refits.lines[visit] for visit in visits]
        self.turns = Turns(folds, refits.scores, refits.mse, visits, lines)
        if self.method == "holdout":
            self.train_mse = refits.first_train_mse

    def _leave_one_out(self) -> None:
        """Every row is scored, and those that are drawn get a bar."""
        errors = left_out_errors(self.whole, self.data.matrix, self.data.y)
        if not np.isfinite(errors).all():
            message = f"no other row can predict row {np.isinf(errors).argmax() + 1:,}"
            raise LessonError(f"{message}; use fewer terms, or more rows", "validation")
        folds, visits = [*self.drawn[:, None]], _visits(len(self.drawn))
        lines = self._refit([folds[visit] for visit in visits]).lines
        self.turns = Turns(folds, errors[self.drawn] ** 2, float(np.mean(errors**2)), visits, lines)

    def _refit(self, folds: list[Indices]) -> Refits:
        data = self.data
        limits.require(
            limits.WORK, "folds", rows=data.rows, terms=len(data.features), folds=len(folds)
        )
        refits = Refits(self.whole, data.matrix, data.y, folds)
        for fold in refits.vital:
            self.fit(np.delete(np.arange(data.rows), fold))  # It names the terms at fault.
        return refits

    def facts(self) -> dict[str, Any]:
        turns = self.turns
        listed = (
            [] if self.method == "leave_one_out" else zip(turns.folds, turns.scores, strict=True)
        )
        return {
            "validation": self.method,
            "validation_mse": turns.mse,
            "train_mse": self.train_mse,
            "folds": [{"rows": len(fold), "mse": score} for fold, score in listed],
        }

    def timeline(self) -> Timeline:
        """A moment has the visit that is `out`, the `fit` on show, and the folds `scored`.

        Visit 0 is all the rows, as is the one after the last.
        """
        folds, visits = self.turns.folds, self.turns.visits
        train, validation = number(self.train_mse), number(self.turns.mse)
        say = partial(self.say, folds=len(folds), held=count(len(folds[0])))
        story = Timeline(out=0, fit=0, scored=0).beat("data", say("data"))
        story.beat("whole", say("whole", train=number(self.whole.mse)))
        story.beat("out", say(f"out_{self.method}")).move(out=1, seconds=0).pause(1)
        story.beat("refit", say("refit")).pause(0.5).move(fit=1, seconds=0.8)
        story.beat("score", say("score")).move(scored=1, seconds=1)
        if len(folds) > 1:
            story.beat("turns", say(f"turns_{self.method}"))
            for turn, visit in enumerate(visits[1:].tolist(), 2):
                if turn <= SLOW_VISITS:
                    story.move(out=turn, seconds=0).pause(0.4).move(fit=turn, seconds=0.4)
                    story.move(scored=visit + 1, seconds=0.5).pause(0.5)
                else:
                    story.move(out=turn, fit=turn, scored=visit + 1, seconds=0).pause(0.2)
        story.beat("result", say("pooled", train=train, validation=validation))
        whole = len(visits) + (len(folds) > 1)
        return story.move(out=whole, seconds=0).move(fit=whole, seconds=0.4)

    def views(self) -> list[View]:
        data, say, turns = self.data, self.say, self.turns
        design = self.designs[0] if self.designs else Design.plain(data)
        is_sample = self.method == "leave_one_out" and len(self.drawn) < data.rows
        x = Scale(say(f"fold_{self.method}"), 0.4, len(turns.folds) + 0.6, whole=True)
        if self.method == "holdout" or is_sample:
            x = replace(x, marks=())
        return [
            turns.fit_view(data, design, self.drawn, self.whole, say).but(name="fit", weight=1.4),
            turns.scores_view(x, self.train_mse, say).but(since="score", question=say("question")),
        ]


def _visits(folds: int) -> Indices:
    """The folds whose turn is shown: the first few, then evenly to the last."""
    spread = np.linspace(0, folds - 1, MOST_VISITS - SLOW_VISITS).round().astype(int)
    return np.union1d(np.arange(min(folds, SLOW_VISITS)), spread)
