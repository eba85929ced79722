"""A slope's uncertainty, seen by estimating it again and again."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.settings import Unused
from linreg_viz.config.values import Distinct, Share, Text, Whole, auto, one_or_more
from linreg_viz.data.assembly import open_table
from linreg_viz.data.design import Design
from linreg_viz.data.population import Population, random_columns
from linreg_viz.data.resamples import MOST_DOTS, Method, Resampler, Resamples
from linreg_viz.digits import Digits, count, level_percent, number, p_value, percent
from linreg_viz.drawing import View, pile, resampled, samples
from linreg_viz.engine.partial import rows_behind
from linreg_viz.engine.regression import LEVEL
from linreg_viz.errors import suggest
from linreg_viz.markup import literal
from linreg_viz.story.quoting import Quoted
from linreg_viz.story.timeline import Moment
from linreg_viz.tables.table import fold

PanelName = Literal["fit", "estimates", "intervals"]
#: Automatic samples stop at about this many numbers, but there are always enough for a pile.
USUAL_SAMPLES, USUAL_WORK, FEWEST_SAMPLES = 1_000, 20_000_000, 100
SLOW_SAMPLES = 3
#: Rows for each coefficient.
FEWEST_TO_BOOTSTRAP = 5
#: A slope is doubted if it rests on fewer rows: a group's, or under one in so many of them all.
RARE = 8


class SamplingSettings(Settings):
    method: Annotated[Method | None, auto(Method)] = setting(
        None, "By default, `samples` for random formulas and `bootstrap` for other data."
    )
    samples: Annotated[Whole | None, auto(int)] = setting(
        None, "How many; 1,000 by default, and down to 100 on large data.", ge=10, le=100_000
    )
    sample_size: Annotated[Whole | None, auto(int)] = setting(
        None,
        "Rows in each sample; as many as the data have by default.",
        ge=3,
        le=limits.ROWS,
    )
    level: Share = setting(0.95, "The coverage that each interval promises.", gt=0, lt=1)
    term: Text = setting("", "The term whose slope is followed; the first by default.")
    panels: Annotated[list[PanelName], one_or_more(PanelName), Distinct] = setting(
        ["fit", "estimates"], "Left to right.", min_length=1
    )

    def unused(self) -> Unused:
        yield from super().unused()
        if self.method == "shuffle":
            yield ("sample_size",), "a shuffle keeps every row"


class Sampling(Scene[SamplingSettings]):
    """How far off could this slope be? Draw one sample, fit it, pile up its slope, and repeat."""

    features, most_drawn = (1, limits.FEATURES), MOST_DOTS
    sentences = {
        "title": "{heading}",
        "smaller_samples": "Samples are cut to {size} rows",
        "scaled": "The pile is scaled from draws on {size} of the rows",
        "title_samples": "Another sample, another slope",
        "title_bootstrap": "The bootstrap: samples from the sample",
        "title_shuffle": "Could chance alone give this slope?",
        "question_intervals": "How often does the interval catch its target?",
        "again_interval": "Another {one}, another line, [another interval](model).",
        "question": "How much does the slope vary?",
        "start_samples": (
            "Here is [one sample](data). Only in a simulation do we know [the truth](optimum)."
        ),
        "start_bootstrap": (
            "We have [one sample](data), and [one slope](model). How far off could it be?"
        ),
        "start_shuffle": (
            "[The slope](model) is {slope}. Would unrelated columns give one so steep?"
        ),
        "draw_bootstrap": (
            "Draw {size} with replacement. [Big dots](data) came again; hollow ones never came."
        ),
        "draw_shuffle": (
            "Shuffle [the {y} values](data) among the rows, which breaks any real link."
        ),
        "fit": "Least squares gives this {one} [its own line](model).",
        "drop": "[Its slope](model), {slope}, starts a pile.",
        "drop_interval": "Its slope comes with [a {level} confidence interval](model).",
        "again": "Another {one}, another line, [another slope](model).",
        "many": "Keep going, to {count} {several}.",
        "spread": "The pile's standard deviation, {se}, approximates [the standard error](accent).",
        "spread_bootstrap": (
            "The pile's spread estimates the slope's [standard error](accent): {se}."
        ),
        "formula": (
            "From [one sample](data) alone, a formula estimates {formula}; the pile gave {se}."
        ),
        "formula_fails": (
            "The usual formula gives {formula}: [its assumptions fail](error) on these data."
        ),
        "middle": (
            "[The middle {level}](accent), {low} to {high}, is a rough confidence interval for "
            "the slope."
        ),
        "too_few": "But {rows} rows are [too few](error) to stand in for a whole population.",
        "rare_rows": (
            "But this slope rests on only about {count} of the rows: [too few](error) to resample."
        ),
        "unfitted": "Left out, for lack of a single fit: {count}",
        "smaller": "That is for samples of {size}. The data's own slope rests on {rows} rows.",
        "covered": (
            "In this run, [{coverage}](model) of the intervals hold {target}; [the rest](error) "
            "miss."
        ),
        "all_covered": "[All](model) of these intervals hold {target}.",
        "promise": "{level} is [the long-run rate](model). Any one interval either hits or misses.",
        "broken_promise": (
            "That is not the {level} promised: [the formula's assumptions fail](error) here."
        ),
        "biased": (
            "The estimate is [biased](error): it averages {mean}, but [the true slope](optimum) is "
            "{truth}."
        ),
        "biased_by_noise": (
            "Noise in {feature} makes the estimate [biased](error): it averages {mean}, but the "
            "slope of {source} is [{truth}](optimum)."
        ),
        "tail": (
            "At least this steep: [{steep} of the shuffles](error), plus the data. {share}: {p}."
        ),
        "meaning": (
            "p is how often so steep a slope arises with no link: not the chance of no link."
        ),
        "rare": (
            "With no link such slopes are [rare](ink): evidence of a link, but not proof of cause."
        ),
        "common": (
            "With no link such slopes are [not rare](ink). That does not show that there is none."
        ),
        "dependent": "Do not trust this pile: [each error is tied to the one before](error).",
        "one_samples": "sample",
        "one_bootstrap": "resample",
        "one_shuffle": "shuffle",
        "several_samples": "samples",
        "several_bootstrap": "resamples",
        "several_shuffle": "shuffles",
        "target_samples": "the true slope",
        "target_bootstrap": "the data's slope",
        "target_shuffle": "a slope of zero",
        "first_intervals": "The first {count} intervals are drawn",
        **resampled.SENTENCES,
    }

    def compute(self) -> None:
        data, settings, say = self.data, self.settings, self.say
        fit, is_random = self.fit(), bool(random_columns(settings.data))
        self.require_rows(len(data.features) + 3, "sampling")
        if not fit.mse:
            raise LessonError("the points fit exactly, so every sample has the same slope", "data")
        self.method = settings.method or ("samples" if is_random else "bootstrap")
        if self.method == "samples" and not is_random:
            message = "fresh samples need made-up data with random formulas; use bootstrap"
            raise LessonError(message, "method")
        self.term = self._find_term()
        self.size = (self.method != "shuffle" and settings.sample_size) or data.rows
        self.is_cut = (
            not (settings.sample_size and self.method != "shuffle")
            and self.size > limits.ROWS_RESAMPLED
        )
        rows, terms = (
            limits.ROWS_RESAMPLED if self.is_cut else max(self.size, data.rows),
            len(data.features),
        )
        wanted = settings.samples or int(
            np.clip(USUAL_WORK // (rows * terms), FEWEST_SAMPLES, USUAL_SAMPLES)
        )
        limits.require(limits.WORK, "samples", rows=rows, terms=terms, samples=wanted)
        self.vital = fit.vital_rows(data.matrix)
        lonely = self.vital[fit.lonely_rows(data.matrix[self.vital], MOST_DOTS // 6)]
        self.drawn = np.union1d(self.drawn, lonely)
        whole = Resampler(data, fit, self.term, self.drawn, wanted, settings.level)
        self.found = self._resample(whole)
        self.pile, self.observed = self.found.pile, self.found.own_line.slope
        self.lost = wanted - len(self.pile.slopes)
        if self.lost:
            self.advice.append(
                f"left out {self.lost:,} of {wanted:,} samples that had no single fit"
            )
        self.formula_error = (
            self.pile.errors[0] if self.method == "samples" else whole.formula_error
        )
        self.digits = Digits(Digits.like(self.pile.standard_error, 2).decimals, most=12)
        say.add_symbols(level=level_percent(settings.level))
        for name, key in {"heading": "title", "one": "one", "several": "several"}.items():
            say.add_symbols(**{name: say(f"{key}_{self.method}")})

    def _find_term(self) -> int:
        names, wanted = self.data.names, self.settings.term or self.data.names[0]
        if fold(wanted) not in (folded := [*map(fold, names)]):
            raise LessonError(f"there is no slope for {wanted}; {suggest(wanted, names)}", "term")
        return folded.index(fold(wanted))

    def _resample(self, whole: Resampler) -> Resamples:
        if self.method == "samples":
            return self._fresh(whole)
        part = whole.of_a_part(limits.ROWS_RESAMPLED, self.vital) if self.is_cut else whole
        if self.method == "shuffle":
            found = part.shuffle()
        else:
            found = part.bootstrap(part.data.rows if self.is_cut else self.size)
        return whole.scaled_from(part, found) if self.is_cut else found

    def _fresh(self, resampler: Resampler) -> Resamples:
        data, spec, models = self.data, self.settings.data, self.settings.model
        made = open_table(spec, None).rows
        is_listed = any(isinstance(source, list) for source in spec.columns.values())
        rows = self.settings.sample_size or (
            made if is_listed else min(made, limits.ROWS_RESAMPLED)
        )
        if rows != made and is_listed:
            raise LessonError(f"a listed column fixes every sample at {made} rows", "sample_size")
        design = self.designs[0] if self.designs else Design.plain(data)
        population = Population(spec, design, models[0].where if models else None, rows)
        self.size, self.is_cut = rows, rows < made and not self.settings.sample_size
        return resampler.fresh(population, starts_with_data=rows == data.rows == made)

    def facts(self) -> dict[str, Any]:
        found = self.pile
        return {
            "method": self.method,
            "term": self.data.names[self.term],
            "samples": len(found.slopes),
            "sample_size": self.size,
            "estimate": self.observed,
            "truth": found.center if self.method == "samples" else None,
            "biased": bool(self.found.missed_slope) if self.method == "samples" else None,
            "standard_error": found.standard_error,
            "formula_standard_error": self.formula_error,
            "level": self.settings.level,
            "coverage": found.covers.mean(),
            "interval": found.middle if self.method == "bootstrap" else None,
            "p_value": found.p_value(self.observed) if self.method == "shuffle" else None,
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        line = samples.line_on_show(self.found, now) or self.found.own_line
        return {"slope": Quoted(self.digits(line.slope), line.slope)}

    def timeline(self) -> Timeline:
        say, method, shown, panels = self.say, self.method, self.found.shown, self.settings.panels
        story = Timeline(sample=-(method != "samples"), fitted=0, dropped=0, settled=0)
        story.beat("data", say(f"start_{method}", slope=self.digits(self.observed)))
        if method != "samples":
            story.beat("draw", say(f"draw_{method}", size=count(self.size)))
            story.move(sample=0, seconds=1.6)
        story.beat("fit", say("fit")).move(fitted=1, seconds=0.8)
        first = self.digits(self.pile.slopes[0])
        story.beat("drop", say("drop_interval" if "intervals" in panels else "drop", slope=first))
        story.move(dropped=1, seconds=0.9).beat(
            "again", say("again_interval" if "intervals" in panels else "again")
        )
        for index in range(1, SLOW_SAMPLES):
            story.move(sample=index, seconds=0.6).move(fitted=index + 1, seconds=0.4)
            story.move(dropped=index + 1, seconds=0.5).pause(0.3)
        story.beat("many", say("many", count=count(len(self.pile.slopes))))
        for index, sample in [*enumerate(shown)][SLOW_SAMPLES:]:
            done = sample.place + 1
            story.move(sample=index, fitted=done, dropped=done, seconds=0)
            story.pause(max(0.6 * 0.8 ** (index - SLOW_SAMPLES), 0.1))
        story.move(dropped=len(self.pile.slopes), settled=1, seconds=0).pause(0.3)
        *reasons, (_, last) = self._ending().items()
        for name, caption in reasons:
            story.beat(name, caption)
        return story.beat("result", last)

    def _ending(self) -> dict[str, str]:
        """Captions by their beat."""
        found, method, digits = self.pile, self.method, self.digits
        say = partial(
            self.say,
            se=number(found.standard_error, 2),
            formula=number(self.formula_error, 2),
            count=count(len(found.slopes)),
            size=count(self.size),
            rows=count(self.data.rows),
        )
        if method == "shuffle":
            p = found.p_value(self.observed)
            steep = int(found.as_steep_as(self.observed).sum())
            share = f"{count(steep + 1)}/{count(len(found.slopes) + 1)}"
            ending = {
                "tail": say("tail", steep=count(steep), share=share, p=p_value(p)),
                "meaning": say("meaning"),
            }
            ending["result"] = say("rare" if p < LEVEL else "common")
        elif "intervals" in self.settings.panels:
            key = "all_covered" if found.covers.all() else "covered"
            share, target = percent(found.covers.mean()), say(f"target_{method}")
            ending = {"coverage": say(key, coverage=share, target=target)}
            ending["result"] = say("promise" if found.covers_as_promised else "broken_promise")
        elif method == "samples":
            last = say("formula" if found.formula_holds else "formula_fails")
            ending = {"spread": say("spread"), "result": last}
        else:
            low, high = map(digits, found.middle)
            key = "middle" if self.size == self.data.rows else "smaller"
            is_too_few = self.data.rows < FEWEST_TO_BOOTSTRAP * (len(self.data.features) + 1)
            last = say("too_few" if is_too_few else key, low=low, high=high)
            behind = rows_behind(self.data.matrix, self.term)
            is_group = len(np.unique(self.data.matrix[:, self.term])) == 2
            if not is_too_few and behind < RARE and (is_group or behind < self.data.rows / RARE):
                last = say("rare_rows", count=count(round(behind)))
            ending = {"spread": say("spread_bootstrap"), "result": last}
        if missed := self.found.missed_slope:
            ending["result"] = say(
                "biased_by_noise" if missed.measured_column else "biased",
                mean=digits(found.slopes.mean()),
                truth=digits(missed.value),
                feature=literal(self.data.names[self.term]),
                source=literal(missed.measured_column or ""),
            )
        is_checked = method != "samples" and self.shows_checks
        if is_checked and self.diagnose().checks["independence"].passed is False:
            ending["result"] = say("dependent")
        return ending

    def small_print(self) -> list[str]:
        is_cut = "intervals" in self.settings.panels and len(self.pile.slopes) > pile.MOST_INTERVALS
        cut = self.say("first_intervals", count=count(pile.MOST_INTERVALS))
        shown = len(self.found.own.x)
        rows = self.size if self.method == "samples" else self.data.rows
        sampled = self.say("sampled", shown=count(shown), rows=count(rows))
        key = "smaller_samples" if self.method == "samples" else "scaled"
        part = self.say(key, size=count(limits.ROWS_RESAMPLED))
        lost = [self.say("unfitted", count=count(self.lost))] * bool(self.lost)
        return [part] * self.is_cut + [sampled] * (shown < rows) + [cut] * is_cut + lost

    def views(self) -> list[View]:
        panels = self.settings.panels
        own = resampled.ResampledViews(self.found, self.method, self.digits, self.say)
        has_middle = self.method == "bootstrap" and self.size == self.data.rows
        makers: dict[str, Callable[[], View]] = {
            "fit": partial(own.fit, self.data, self.term, self.drawn),
            "estimates": partial(own.estimates, self.script.names, has_middle),
            "intervals": own.intervals,
        }
        views = [makers[name]() for name in panels]
        if panels[0] != "fit":
            return views
        key = "question_intervals" if "intervals" in panels else "question"
        question = self.say(key) if len(panels) == 2 else ""
        return [views[0], *(view.but(since="drop", question=question) for view in views[1:])]
