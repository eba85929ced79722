"""The line against trees and a curved line: scores on held-out rows, and the reason for them."""

from typing import Annotated, Any, Literal

import numpy as np

from linreg_viz import LessonError, Scene, Settings, limits, setting
from linreg_viz.config.settings import Unused
from linreg_viz.config.values import Distinct, Share, auto, one_or_more
from linreg_viz.digits import Digits, count
from linreg_viz.drawing import DASHES, Panel, Plot, Scale, Sentence, View
from linreg_viz.drawing.labels import Named, label_ends, margin_for
from linreg_viz.drawing.marks import dot_size
from linreg_viz.drawing.table import Cell, table_view
from linreg_viz.engine import trees
from linreg_viz.engine.metrics import score
from linreg_viz.engine.patterns import most_curved
from linreg_viz.engine.rivals import Model, partial_dependence, with_square
from linreg_viz.engine.selection import contest
from linreg_viz.errors import suggest
from linreg_viz.markup import plain, tint
from linreg_viz.tables.table import fold

Kind = Literal["line", "tree", "forest", "squared"]

SIMPLEST_FIRST: list[Kind] = ["line", "squared", "tree", "forest"]
LOOKS = {
    "line": ("model", DASHES[1]),
    "tree": ("umber", DASHES[2]),
    "forest": ("accent", DASHES[3]),
    "squared": ("ink", DASHES[0]),
}


class ComparisonSettings(Settings):
    test_fraction: Share = setting(0.2, "The share of rows held out for scoring.", gt=0, lt=1)
    models: Annotated[list[Kind], one_or_more(Kind), Distinct] = setting(
        ["line", "tree", "forest", "squared"],
        "The rivals; `squared` is the line with one squared term.",
        min_length=2,
    )
    depth: int = setting(5, "The depth of each tree.", ge=1, le=50)
    trees: int = setting(100, "Trees in the forest.", ge=1, le=2000)
    feature: Annotated[str | None, auto(str)] = setting(
        None, "The feature that is squared and shown; the most curved by default."
    )

    def unused(self) -> Unused:
        yield from super().unused()
        if "forest" not in self.models:
            yield ("trees",), "no model is a forest"
            if "tree" not in self.models:
                yield ("depth",), "no model is a tree"


class ModelComparison(Scene[ComparisonSettings]):
    """Does a fancier model predict better? Each one's response, beside its held-out scores."""

    features = (1, limits.FEATURES)
    sentences = {
        "title": "Does a fancier model predict better?",
        "winner": Sentence(
            "{model} wins: its typical error is {rmse}, against {second} for {other}.", also="rows"
        ),
        "tie": Sentence("{model} predicts as well as {other}, and is simpler.", also="rows rmse"),
        "open": "No clear winner on {rows} held-out rows; {model} is the simplest of the leaders.",
        "open_lowest": "No clear winner on {rows} held-out rows; {model} has the lowest error.",
        "useless": "No winner: on {rows} held-out rows, no model clearly beats guessing the mean.",
        "held_out": "Showing {shown} of {rows} held-out rows",
        "line": "Line",
        "tree": "Tree",
        "forest": "Forest",
        "squared": "Line + {feature}²",
        "scores": "On {rows} held-out rows",
        "rmse": "RMSE",
        "r2": "R²",
        "lower": "RMSE, the typical error, with all features",
        "curved": "The response bends",
        "straight": "No bend is found",
        "untested": "Each model’s response",
        "averaged": "Dots and curves are adjusted for the other features",
    }

    def compute(self) -> None:
        self.require_varying_y()
        on_all_rows = self.diagnose() if self.data.rows > limits.ROWS_FOR_TREES else None
        if {"tree", "forest"} & {*self.settings.models}:
            self.use_at_most(limits.ROWS_FOR_TREES)
        data, settings = self.data, self.settings
        fraction = self.get_test_fraction(
            settings.test_fraction, min_train_rows=len(data.features) + 1, min_test_rows=2
        )
        train, test = data.split(fraction)
        if len(test) < 2:
            raise LessonError(
                f"of {data.rows} rows this holds out one; hold out more", "test_fraction"
            )
        if "forest" in settings.models:
            rows = len(train)
            levels = min(settings.depth, 2 * rows.bit_length())
            limits.require(
                limits.WORK,
                "trees",
                rows=rows,
                features=len(data.features),
                trees=settings.trees,
                levels=levels,
            )
            limits.require(
                limits.LEAVES, "trees", trees=settings.trees, leaves=min(2**levels, rows)
            )
        self.line = self.fit(train)
        self.train, self.test = data.take(train), data.take(test)
        self.drawn = test[data.sample_of(self.test[1], *self.test[0].T)]
        self.feature, self.found = self._chosen_feature(), on_all_rows or self.diagnose()
        self.models = [self._train(kind) for kind in settings.models]
        predictions = [model(self.test[0]) for model in self.models]
        self.scores = [score(self.test[1], predicted) for predicted in predictions]
        order = [settings.models.index(kind) for kind in SIMPLEST_FIRST if kind in settings.models]
        self.contest = contest(self.test[1], [predictions[i] for i in order], self.line.level)
        self.simplest = order[self.contest.simplest]
        self.winner = self.simplest if self.contest.has_winner else None
        self.ranking = sorted(range(len(self.models)), key=lambda index: self.scores[index].rmse)
        self.digits = Digits.like(max(self.scores[self.ranking[0]].rmse, 1e-9 * np.std(data.y)))

    def _name(self, index: int) -> str:
        feature = self.data.features[self.feature]
        return self.say(
            self.settings.models[index],
            feature=feature.symbol or self.say.name_of(feature),
        )

    def _chosen_feature(self) -> int:
        wanted, names = self.settings.feature, self.data.names
        if wanted is None:
            return most_curved(*self.train)
        if fold(wanted) not in map(fold, names):
            raise LessonError(f"{wanted} is not in data.x; {suggest(wanted, names)}", "feature")
        return [*map(fold, names)].index(fold(wanted))

    def _train(self, kind: Kind) -> Model:
        settings, (x, y) = self.settings, self.train
        if kind == "line":
            return self.line
        if kind != "squared":
            return trees.grow(
                x, y, settings.depth, settings.trees if kind == "forest" else None, settings.seed
            )
        return with_square(x, y, self.feature)

    def facts(self) -> dict[str, Any]:
        return {
            "test_rows": len(self.test[1]),
            "feature": self.data.names[self.feature],
            "diagnosis": self.found.fault,
            "winner": None if self.winner is None else self.settings.models[self.winner],
            "lowest_error": self.settings.models[self.ranking[0]],
            "models": [
                {"model": kind, "label": plain(name), **scores._asdict()}
                for kind, name, scores in zip(
                    self.settings.models,
                    map(self._name, range(len(self.scores))),
                    self.scores,
                    strict=True,
                )
            ],
        }

    def small_print(self) -> list[str]:
        shown, rows = len(self.drawn), len(self.test[1])
        return [self.say("held_out", shown=count(shown), rows=count(rows))] * (shown < rows)

    def narration(self, moment: float) -> str:
        model, key = self.simplest, str(self.contest.verdict)
        rivals = [index for index in self.ranking if index != model]
        if key == "tie":
            kinds = self.settings.models
            rank = SIMPLEST_FIRST.index(kinds[model])
            rivals.sort(key=lambda index: SIMPLEST_FIRST.index(kinds[index]) < rank)
        elif key == "open" and model == self.ranking[0]:
            key = "open_lowest"
        other = rivals[0]
        return self.say(
            key,
            model=tint(self._name(model), LOOKS[self.settings.models[model]][0]),
            other=tint(self._name(other), LOOKS[self.settings.models[other]][0]),
            rows=count(len(self.test[1])),
            rmse=self.digits(self.scores[model].rmse),
            second=self.digits(self.scores[other].rmse),
        )

    @property
    def shape(self) -> str:
        if not self.shows_checks:
            return "untested"
        if self.found.checks["linearity"].passed:
            return "straight"
        return (
            "curved"
            if (self.found.fault, self.found.feature) == ("curve", self.feature)
            else "untested"
        )

    def views(self) -> list[View]:
        return [self._response_view(), self._scores_view()]

    def _response_view(self) -> View:
        say, data, feature = self.say, self.data, self.data.features[self.feature]
        grid = np.linspace(feature.values.min(), feature.values.max(), 120)
        curves = [partial_dependence(m, self.test[0], self.feature, grid) for m in self.models]
        (x, y), lowest = data.take(self.drawn), self.ranking[0]
        if len(data.features) > 1:
            # Each held-out row, moved to where it would lie if its other features were average.
            y = y - self.models[lowest](x) + np.interp(x[:, self.feature], grid, curves[lowest])

        def paint(panel: Panel) -> None:
            panel.points((x[:, self.feature], y), size=dot_size(2 * len(y)), alpha=0.75)
            panel.report_rows(self.drawn, (x[:, self.feature], y))
            ends = []
            for index, kind in enumerate(self.settings.models):
                (role, dash), width = LOOKS[kind], 5 if index == self.winner else 3
                panel.line((grid, curves[index]), role, width, dash)
                ends.append(Named(self._name(index), role, (grid[-1], curves[index][-1])))
            label_ends(panel, ends)

        names = map(self._name, range(len(curves)))
        plot = Plot(
            Scale.of(feature, pad=0.02).with_margin(margin_for(names, width=680)),
            Scale.around(data.target.label, y, curves),
            heading=say(self.shape),
            note=say("averaged") if len(data.features) > 1 else "",
            name="response",
        )
        return View(plot, paint)

    def _scores_view(self) -> View:
        say = self.say
        rows = [[Cell(), Cell(say("rmse"), "muted"), Cell(say("r2"), "muted")]]
        for index in self.ranking:
            scores, wins = self.scores[index], index == self.winner
            texts = self._name(index), self.digits(scores.rmse), Digits.of_shares()(scores.r2)
            roles = LOOKS[self.settings.models[index]][0], "ink", "ink"
            shade = ("optimum", 0.13) if wins else None
            rows.append(
                [Cell(text, role, wins, shade) for text, role in zip(texts, roles, strict=True)]
            )
        heading = say("scores", rows=count(len(self.test[1])))
        return table_view("scores", rows).but(heading=heading, note=say("lower"), weight=0.64)
