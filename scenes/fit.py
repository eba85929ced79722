"""Any linear model with its data, or several that turn into one another."""

from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import Annotated, Any, Literal

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.values import Distinct, Place, Share, one_or_more
from linreg_viz.data.changes import Change
from linreg_viz.data.dataset import read_position
from linreg_viz.data.design import Design
from linreg_viz.data.model import FittedModel
from linreg_viz.digits import Digits, level_percent
from linreg_viz.drawing import (
    Panel,
    View,
    coefficients,
    model_details,
    model_heading,
    model_lines,
    picture,
    readings,
    residuals,
)
from linreg_viz.drawing.model_lines import Chapter
from linreg_viz.drawing.model_surface import surface_view
from linreg_viz.drawing.picture import Picture
from linreg_viz.errors import suggest
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.timeline import Moment
from linreg_viz.tables.levels import find_level
from linreg_viz.tables.table import fold

PanelName = Literal["fit", "table", "residuals", "plane", "actual_vs_predicted"]
MOST_TERMS_TOLD = 4


class FitSettings(Settings):
    panels: Annotated[list[PanelName], one_or_more(PanelName), Distinct] = setting(
        [], "Left to right; `plane` by default for two numbers, and otherwise `fit`."
    )
    at: Annotated[list[Place], one_or_more(float | str | dict[str, float | str])] = setting(
        [], "Where the last model predicts: values of x, or mappings of columns.", max_length=4
    )
    level: Share = setting(0.95, "The coverage of every interval.", gt=0, lt=1)


class Fit(Scene[FitSettings]):
    """What does the model say? The data, the fit, its residuals, and its reading in their units."""

    features = (1, limits.COLUMNS)
    fits_models = True
    sentences = {
        **residuals.SENTENCES,
        "title": "{target} by {features}",
        "question": "What does the model say?",
        "residual_one": (
            "A point's [residual](error) is its gap to the model: actual minus predicted."
        ),
        "residual_all": "No other coefficients make the sum of [squared residuals](error) smaller.",
        "residual_weighted": (
            "It makes the weighted sum of [squared residuals](error) as small as it can."
        ),
        "at_zero": "[The intercept](ink) is the prediction where {feature} is zero.",
        "weighted_residual": "Weighted residual",
        **readings.SENTENCES,
        **coefficients.SENTENCES,
        **picture.SENTENCES,
        **model_heading.SENTENCES,
        **model_lines.SENTENCES,
        **model_details.SENTENCES,
    }

    def compute(self) -> None:
        data, settings = self.data, self.settings
        labels = [model.label for model in settings.model] or [""]
        self.models = [
            FittedModel(design, data, label)
            for design, label in zip(self.designs or [Design.plain(data)], labels, strict=True)
        ]
        self.fits_every_row = all(model.data.rows == data.rows for model in self.models)
        self.pictures = Picture.of_each(self.models)
        self.changes = [Change(a.model, b.model, b.x) for a, b in pairwise(self.pictures)]
        self.floor = list(
            dict.fromkeys(v for model in self.models for v in model.design.inputs.values())
        )
        self.panels = settings.panels or ["plane" if self._has_surface else "fit"]
        if "plane" in self.panels and not self._has_surface:
            message = (
                "plane needs two numbers, no groups, and the same rows and response throughout"
            )
            raise LessonError(f"{message}; use fit", "panels")
        if self.panels == ["table"]:
            self.drawn = self.drawn[:0]
        self.say.add_symbols(
            target=self.pictures[-1].y.title,
            features=self.say.listing((self.say.mention("title", v) for v in self.floor), 3),
        )
        self.asked = [self._read(index, place) for index, place in enumerate(settings.at)]
        self.predictions = [self.models[-1].prediction(each, settings.level) for each in self.asked]

    @property
    def _has_surface(self) -> bool:
        is_numeric = all(len(model.numbers) == len(model.design.inputs) for model in self.models)
        responses = {model.notation.response for model in self.models}
        return is_numeric and self.fits_every_row and len(self.floor) == 2 and len(responses) == 1

    def _read(self, index: int, place: str | dict[str, str]) -> dict[str, float]:
        key, last = ("at", index), self.pictures[-1]
        design = last.model.design
        known = {fold(v.name): v for v in [*design.inputs.values(), *design.weight_inputs]}
        values = {}
        for name, text in (place if isinstance(place, dict) else {last.x.name: place}).items():
            if not (variable := known.get(fold(name))):
                names = [v.name for v in known.values()]
                raise LessonError(f"the last model has no {name}; {suggest(name, names)}", *key)
            if not variable.levels:
                values[variable.name] = read_position(text, variable.clock, *key)
            elif level := find_level(text, variable.levels):
                values[variable.name] = variable.levels.index(level)
            else:
                raise LessonError(f"{name} has no {text}; {suggest(text, variable.levels)}", *key)
        return values

    def facts(self) -> dict[str, Any]:
        return {"models": [self._facts_of(picture) for picture in self.pictures]}

    def _facts_of(self, picture: Picture) -> dict[str, Any]:
        model, level = picture.model, self.settings.level
        fit, inputs = model.regression, model.design.inputs
        predictions: list[dict[str, Any] | None] = []
        for asked in self.asked:
            try:
                found = model.prediction(asked, level)
            except LessonError:  # An earlier model need not reach where the last one does.
                predictions.append(None)
                continue
            at = {n: inputs[n].name_of(v) if inputs[n].levels else v for n, v in found.at.items()}
            predictions.append(found._asdict() | {"at": at})
        return {
            "formula": model.notation.text,
            "rows": model.data.rows,
            "terms": {
                name: {
                    "estimate": term.estimate,
                    "se": term.se,
                    "t": term.t,
                    "p": term.p,
                    "interval": term.interval(level),
                }
                for name, term in zip(model.names, fit.terms, strict=True)
            },
            "r2": fit.r2,
            "r2_is_centred": fit.is_centred,
            "adjusted_r2": fit.adjusted_r2,
            "rse": fit.rse,
            "f": fit.f,
            "f_p": fit.f_p,
            "diagnosis": model.diagnosis.fault,
            "predictions": predictions,
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        picture = self.pictures[round(now.model)]
        equation, fit = picture.equation(self.say), picture.model.regression
        quotes = equation.quotes(fit.fit, fit.fit) if equation else {}
        return quotes | {"r2": Quoted(Digits.of_shares()(fit.r2), fit.r2)}

    def timeline(self) -> Timeline:
        """A moment has the `model` on show, and how far the story has come with it."""
        story = Timeline(model=0, drawn=0, measured=0, judged=0, walked=0)
        if self.panels == ["table"] and len(self.models) == 1 and not self._told_terms:
            story.beat("result", readings.reading(self.pictures[0], self.say))
            return story.move(judged=1, seconds=0)
        if {"fit", "plane"} & set(self.panels):
            story.beat("data", self.say("data"))
        self._tell_first(story)
        for index, change in enumerate(self.changes, 1):
            before, after = self.pictures[index - 1 : index + 1]
            self._tell_result(story, index - 1)
            story.beat(f"model{index + 1}", readings.action(before, after, change, self.say))
            story.move(model=index, seconds=1.8)
        self._tell_result(story, len(self.changes))
        for turn, (asked, found) in enumerate(zip(self.asked, self.predictions, strict=True), 1):
            story.beat(f"at{turn}", readings.prediction(self.pictures[-1], found, asked, self.say))
            story.move(walked=turn, seconds=2)
        return story

    def _tell_first(self, story: Timeline) -> None:
        say, first, has_plane = self.say, self.pictures[0], "plane" in self.panels
        is_table = self.panels == ["table"]  # There is then no line to speak of.
        story.beat(
            "model1", say("question") if is_table else readings.arrival(first, say, has_plane)
        )
        if has_plane or "fit" in self.panels:
            story.move(drawn=1, measured=has_plane, seconds=1)
        if self._works_residuals:
            story.beat("residual", say("residual_one"))
            key = "residual_weighted" if first.model.regression.is_weighted else "residual_all"
            story.beat("residuals", say(key)).move(measured=1, seconds=0.9)
        if self._shows_intercept:
            story.beat("intercept", say("at_zero", feature=say.mention("at_zero", first.x)))

    def _tell_result(self, story: Timeline, index: int) -> None:
        """What changed, what the table and the checks say, and what the model says."""
        say, picture, is_last = self.say, self.pictures[index], index == len(self.changes)
        change = self.changes[index - 1] if index else None
        ending = change and readings.verdict(picture, change, say)
        if change and change.verdict == "cured" and not self.shows_checks:
            ending = None
        if change and ending and change.verdict == "cured":
            story.beat(f"change{index + 1}", ending)
            ending = None
        for place, beat in self._told_terms.items() if is_last else ():
            story.beat(beat, coefficients.term_in_words(picture.model, place, say))
        fault = readings.fault(picture.model, say)
        will_be_cured = self.shows_checks and not is_last and self.changes[index].verdict == "cured"
        if fault and (is_last or will_be_cured) and self.shows_checks:
            story.beat(f"check{index + 1}", say("caution", fault=fault))
        if not will_be_cured:
            name = "result" if is_last else f"result{index + 1}"
            story.beat(name, ending or readings.reading(picture, say))
            story.move(judged=index + 1, seconds=0)

    @property
    def _works_residuals(self) -> bool:
        """Only where the points and the line show the whole model."""
        is_simple = self.panels[:1] == ["fit"] and "table" not in self.panels
        return is_simple and not (self.changes or self.pictures[0].held)

    @property
    def _shows_intercept(self) -> bool:
        first = self.pictures[0]
        is_line = first.is_simple_line and first.model.notation.has_intercept
        low, high = first.x.values.min(), first.x.values.max()
        is_near = low - 0.25 * (high - low) <= 0 <= high + 0.25 * (high - low)
        return self._works_residuals and is_line and bool(is_near)

    @property
    def _told_terms(self) -> dict[int, str]:
        """The beat for each term that the table discusses, by its place."""
        last = self.models[-1]
        places = range(last.notation.has_intercept, len(last.names))
        is_told = "table" in self.panels and not self.changes and len(places) <= MOST_TERMS_TOLD
        return {place: f"term{place + 1}" for place in places if is_told}

    def _chapters(self) -> list[Chapter]:
        names, chapters = self.script.names, []
        for index, each in enumerate(self.pictures):
            since, following = f"model{index + 1}", f"model{index + 2}"
            since = since if since in names else names[0]
            until = names[names.index(following) - 1] if following in names else None
            chapters.append(Chapter(each, index, since, until))
        return chapters

    def views(self) -> list[View]:
        chapters, views = self._chapters(), list[View]()
        for name in self.panels:
            own = self._views(name, chapters)
            question = self.say("question") if views and len(self.panels) == 2 else ""
            views += [own[0].but(question=question), *(view.but(replaces=True) for view in own[1:])]
        return views

    def _views(self, name: PanelName, chapters: list[Chapter]) -> list[View]:
        """Those that take turns in one place."""
        if name == "plane":
            told = [(found, f"at{turn}") for turn, found in enumerate(self.predictions, 1)]
            view = surface_view(self.pictures, self.floor, self.drawn, "model1", told, self.say)
            return [self._headed(view)]
        if name == "fit":
            runs = [list(run) for _, run in groupby(chapters, lambda chapter: chapter.picture.axes)]
            return [self._lines(run, chapters) for run in runs]
        return [self._beside(name, c).but(since=c.since, until=c.until) for c in chapters]

    def _lines(self, run: list[Chapter], chapters: list[Chapter]) -> View:
        first, last = run[0], run[-1]
        wanted = (
            [(0.0, self.models[0].regression.terms[0].estimate)] if self._shows_intercept else []
        )
        for found in self.predictions if last is chapters[-1] else []:
            x = last.picture.place_of(found.at.get(last.picture.x.name, 0))
            wanted += [(x, end) for end in found.prediction]
            held, series = last.picture.hold_at(found.at), last.picture.find_series(found.at)
            if held is not last.picture and not held.is_strips:
                ends = np.array(held.extent(series))
                wanted += zip(ends, held.heights(series, ends), strict=True)
        before = chapters[first.index - 1] if first.index else None
        view = model_lines.lines_view(
            run, before, self.drawn, wanted, self.say, partial(self._explain, run)
        )
        return self._headed(view).but(since=first.since if first.index else None, until=last.until)

    def _explain(self, run: list[Chapter], panel: Panel) -> None:
        say, names, first = self.say, self.script.names, self.pictures[0]
        if self._works_residuals:
            model_details.one_residual(panel.during("residual", "residual"), first, self.drawn, say)
            model_details.all_residuals(panel.during("residuals", "residuals"), first, self.drawn)
        if self._shows_intercept:
            model_details.intercept(panel.during("intercept", "result"), first, say)
        for chapter in run:
            each, beat = (
                chapter.picture,
                f"result{chapter.index + 1}" if chapter.until else "result",
            )
            has_verdict = chapter.index and self.changes[chapter.index - 1].verdict not in (
                "other",
                "cured",
            )
            if beat in names and not has_verdict:
                model_details.reading(panel.during(beat, beat), each, say)
        level = level_percent(self.settings.level)
        for turn, found in enumerate(self.predictions if not run[-1].until else []):
            last, beat = run[-1].picture, f"at{turn + 1}"
            model_details.draw_held_line(panel.during(beat, beat), last, found, say)
            model_details.beyond_the_data(
                panel.during(beat, beat), last.hold_at(found.at), found, say
            )
            model_details.walk(panel.during(beat, beat), last, found, turn, level, say)

    def _beside(self, name: PanelName, chapter: Chapter) -> View:
        model, say = chapter.picture.model, self.say
        if name == "table":
            is_alone = len(self.panels) == 1
            score = coefficients.scores(self.pictures, say)[chapter.index]
            view = coefficients.coefficients_view(model, score, say, self._told_terms, is_alone)
            return (
                self._headed(view)
                if is_alone
                else view.but(weight=0.66 if len(self.panels) == 2 else 1.2)
            )
        # Always against the prediction, so that one model's can be compared with the next's.
        plots = residuals.ResidualViews(
            replace(model.diagnosis, feature=None),
            model.data,
            say,
            alpha=0.05,
            shows_checks=self.shows_checks,
        )
        if model.regression.is_weighted:
            plots.residual = replace(plots.residual, label=say("weighted_residual"))
        view = plots.residuals_vs_fitted() if name == "residuals" else plots.actual_vs_predicted()

        def paint(panel: Panel) -> None:
            view.paint(panel)
            panel.reported[:] = [(model.design.rows[rows], xy) for rows, xy in panel.reported]

        unjudged = {} if self.shows_checks else {"heading": ""}
        return View(view.plot, paint).but(name=name, weight=0.75, **unjudged)

    def _headed(self, view: View) -> View:
        return model_heading.headed(view, self.pictures, self.say, self.panels, self.shows_checks)
