"""The base of every scene. It computes, lists its views and beats, and takes the author's keys."""

import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, get_args

import numpy as np

from linreg_viz import limits
from linreg_viz.config.settings import Settings
from linreg_viz.config.varying import COSMETIC, value_of
from linreg_viz.data.dataset import Dataset
from linreg_viz.data.design import Design
from linreg_viz.digits import count, short
from linreg_viz.engine.linear import Dependent, Fit, least_squares
from linreg_viz.errors import KeyPath, LessonError, Problem, listing, shorten, suggest
from linreg_viz.markup import fill, in_sentences, leftover, literal, markup, placeholders
from linreg_viz.page.annotations import Note
from linreg_viz.page.plot import Key, Readout, View
from linreg_viz.page.stage import Stage
from linreg_viz.story.quoting import Quoted, quotable
from linreg_viz.story.script import Script
from linreg_viz.story.timeline import Timeline
from linreg_viz.story.wording import Phrase, Wording, no_such

if TYPE_CHECKING:
    from linreg_viz.engine.diagnosis import Diagnosis


class Scene[S: Settings](ABC):
    """Subclass `Scene[YourSettings]`. A config names it by its class name in snake case."""

    #: Every word that the scene shows, by key, with a `title`. A config's `text` replaces them.
    sentences: ClassVar[Mapping[str, str]] = {}
    #: The fewest and the most features that the scene can tell its story with.
    features: ClassVar[tuple[int, int]] = (1, 1)
    #: Settings that name a column of text, which then arrives in `data.groups`.
    group_keys: ClassVar[tuple[str, ...]] = ()
    #: Settings that name a column of numbers or text, which then arrives in `data.covariates`.
    covariate_keys: ClassVar[tuple[str, ...]] = ()
    #: Lower this if the scene draws only `self.drawn`, a smaller sample than `data.shown`.
    most_drawn: ClassVar[int] = limits.POINTS_DRAWN

    #: Whether it fits `self.designs` itself. Any other scene gets a model's terms as its features.
    fits_models: ClassVar[bool] = False

    def __init__(self, settings: S, data: Dataset, designs: Sequence[Design] = ()) -> None:
        self.designs = designs
        if designs and not self.fits_models:
            data = self._terms_of(designs, data)
        self.settings, self.data, self._rows_given = settings, data, data.rows
        self.say = Wording(self.sentences, settings, data)
        #: Under `vary`: the key, and this figure's value as it was written.
        self.varied = next(((key, values[0]) for key, values in settings.vary.items()), None)
        self.say.add_symbols(**self._value_quote)
        #: Lines for the author, printed on stderr.
        self.advice: list[str] = []
        if missing := self.say.untranslated:
            note = f"{len(missing)} sentences stay in English, such as: {missing[0]}"
            self.advice.append(f"language: {note}")
        #: The rows that the picture shows, and whether its fits use all rows, for the small print.
        self.drawn, self.fits_every_row = data.thinned(self.most_drawn), True
        fewest, most = self.features
        if not fewest <= len(data.features) <= most:
            wanted = "one feature" if most == 1 else f"{fewest} to {most} features"
            advice = "use fewer terms, or scene: fit" if designs else "change the list"
            message = f"{self.name()} takes {wanted}, not {len(data.features)}; {advice}"
            raise LessonError(message, *self._features_key)
        self.compute()
        if self.say.unknown_names():
            self.say.quotes = dict(self._quotable(self.timeline().end))
        self._unfillable = [*data.unknown_symbols, *self.say.withdraw_unfillable()]
        self.script = Script(self.timeline(), settings, self.narration, self._quote_if_known)
        # Braces in these have always been allowed as plain text.
        for key, text in {"title": settings.title, "data.source": settings.data.source}.items():
            if mistake := self._mistake_in(text or "", self.script.timeline.end):
                self.advice.append(f"{key}: {mistake}")
        self.annotations = [*self._annotations()]
        width, height = settings.output.size
        frames = len(self.script.distinct)
        limits.require(limits.FRAME_PIXELS, "animation", frames=frames, pixels=width * height)

    @abstractmethod
    def compute(self) -> None:
        """Do all the maths, and keep the results on `self`."""

    @abstractmethod
    def facts(self) -> Mapping[str, Any]:
        """The figure's numbers."""

    def timeline(self) -> Timeline:
        """The beats. Without them, the scene is a still."""
        return Timeline()

    def narration(self, moment: Any) -> str | Phrase:
        """The line under the title, in beats that have no caption."""
        return ""

    def views(self) -> Sequence[View]:
        """The panels, from left to right."""
        raise LessonError(f"the class {type(self).__name__} must define views or build", "scene")

    def readouts(self) -> Sequence[Readout]:
        """Numbers that belong to no one panel."""
        return ()

    def keys(self) -> Sequence[Key]:
        """For marks that cannot be labelled where they lie."""
        return ()

    def build(self, stage: Stage) -> None:
        """In place of `views`, a scene may call `stage.arrange` and add marks to its panels."""
        stage.present(self.views(), readouts=self.readouts(), keys=self.keys())

    def quotes(self, moment: Any) -> Mapping[str, str]:
        """Short names for the author's text to quote, such as the `slope` that is on screen."""
        return {}

    def small_print(self) -> list[str]:
        """What follows the data's source: by default, whether only a sample is drawn."""
        shown, rows = len(self.drawn), self.data.rows
        if not 0 < shown < rows:
            return []
        key = "sampled" if self.fits_every_row else "sampled_only"
        return [self.say(key, shown=count(shown), rows=count(rows))]

    def summary(self) -> str:
        """Alt text: by default the title, each beat's caption, and the annotations."""
        captions, end = (
            map(self.script.caption_text, self.script.key_frames),
            self.script.timeline.end,
        )
        notes = (self._quote(note.given.text, end) for note in self.annotations)
        return in_sentences([self.title, *captions, *notes])

    def fit(self, rows: Any = slice(None)) -> Fit:
        """Least squares on these rows, or an error that names what makes it impossible."""
        (x, y), names = self.data.take(rows), self.data.names
        where = "" if len(y) == self.data.rows else " in the training rows"
        if len(y) <= len(names):
            message = f"too few rows: {listing(names)} and an intercept need {len(names) + 1}"
            raise LessonError(f"{message}, and there are {len(y)}{where}", "data")
        try:
            return least_squares(x, y)
        except Dependent as error:
            culprits = listing(names[column] for column in error.columns)
            if len(error.columns) == 1:
                message = f"{culprits} never varies{where}, so it has no slope; choose another x"
            else:
                message = f"{culprits} are exactly collinear{where}; drop one of them"
            raise LessonError(message, *self._features_key) from None

    def diagnose(self, alpha: float = 0.05) -> "Diagnosis":
        """What is wrong, if anything, with least squares on all the rows."""
        from linreg_viz.engine.diagnosis import diagnose  # scipy is slow to import.

        return diagnose(self.fit(), self.data.matrix, self.data.y, alpha, self.data.time_order)

    def use_at_most(self, rows: int) -> None:
        """Call this first, to compute on a random part of large data. The small print says so."""
        if self.data.rows > rows:
            vital = self.fit().vital_rows(self.data.matrix)
            self.data = self.data.subset(self.data.part(rows, vital))
            self.drawn = self.data.thinned(self.most_drawn)

    @property
    def shows_checks(self) -> bool:
        """False under `hide: [checks]`, where nothing may reveal the diagnosis."""
        return "checks" not in self.settings.hide

    def get_test_fraction(self, fraction: float, min_train_rows: int, min_test_rows: int) -> float:
        """Return `test_fraction`, adjusted to leave enough rows unless the author has set it."""
        row_count = self.data.rows
        if not fraction or self.settings.is_set_by_author("test_fraction"):
            return fraction
        # `Dataset.split` rounds up, so half a row less selects exactly that many.
        lowest, highest = min_test_rows - 0.5, row_count - min_train_rows - 0.5
        return max(min(max(fraction, lowest / row_count), highest / row_count), 0.5 / row_count)

    def get_degrees(self, degrees: Sequence[int], max_degree: int) -> list[int]:
        """Return sorted `degrees`, lowered to `max_degree` unless the author has set them."""
        if self.settings.is_set_by_author("degrees") or max(degrees) <= max_degree:
            return sorted(degrees)
        lowered = {min(degree, max(max_degree, 1)) for degree in degrees}
        return sorted(lowered if len(lowered) > 1 else {0, 1})

    def require_rows(self, fewest: int, reason: str) -> None:
        if self.data.rows < fewest:
            message = f"too few rows: {reason} needs {fewest}, and there are {self.data.rows}"
            raise LessonError(message, "data")

    def require_room(self, terms: int, *key: str) -> None:
        """For a model with more terms than the data have features."""
        limits.require(limits.MODEL_CELLS, *key, rows=self.data.rows, terms=terms)

    def require_degree(self, degree: int, *key: str) -> None:
        self.require_room(degree + 1, *key)
        if (distinct := len(np.unique(self.data.x))) <= degree:
            message = f"{self.data.names[0]} takes only {distinct} values, so the highest degree"
            raise LessonError(f"{message} is {distinct - 1}, not {degree}; lower it", *key)

    def require_varying_y(self) -> None:
        if not np.ptp(self.data.y):
            message = f"{self.data.target.name} never varies, so there is nothing to explain"
            raise LessonError(f"{message}; choose another y", "data", "y")

    @classmethod
    def name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def holds_out_rows(cls, settings: S) -> bool:
        """Return whether the scene scores its model on rows that it was not fitted to."""
        return bool(getattr(settings, "test_fraction", 0))

    @classmethod
    def settings_type(cls) -> type[Settings]:
        named = (arg for base in getattr(cls, "__orig_bases__", ()) for arg in get_args(base))
        return next((arg for arg in named if isinstance(arg, type)), Settings)

    @property
    def title(self) -> str:
        given = self.settings.title
        return self.say("title") if given is None else self._quote(given, self.script.timeline.end)

    def credit(self) -> str:
        source = self._quote(self.settings.data.source, self.script.timeline.end)
        used, given = self.data.rows, self._rows_given
        part = self.say("subset", used=count(used), rows=count(given))
        is_told = "value" in placeholders(markup(self.settings.title or ""))
        value = "" if is_told or self.is_cosmetic else self.value_in_words()
        return " · ".join(filter(None, [source, value, part * (used < given), *self.small_print()]))

    @property
    def is_cosmetic(self) -> bool:
        """Whether the other values of `vary`, if any, have the same numbers."""
        return not self.varied or self.varied[0].partition(".")[0] in COSMETIC

    def value_in_words(self) -> str:
        if not self.varied:
            return ""
        name = self.varied[0].rpartition(".")[2].replace("_", " ")
        return self.say("varied", name=literal(name))

    @property
    def _value_quote(self) -> dict[str, str]:
        if not self.varied:
            return {}
        value = value_of(self.varied[1])
        if isinstance(value, str):
            return {"value": literal(shorten(value))}
        return {"value": Quoted(short(value, 12), value)}

    def all_facts(self) -> dict[str, Any]:
        data = self.data
        facts: dict[str, Any] = {"rows": self._rows_given, "rows_dropped": data.dropped}
        if data.rows < self._rows_given:
            facts["rows_used"] = data.rows
        if clocks := {v.name: v.clock for v in data.features if v.clock}:
            facts["time"] = {name: {"unit": c.unit, "since": c.since} for name, c in clocks.items()}
        if self.varied:
            facts["vary"] = {"key": self.varied[0], "value": value_of(self.varied[1])}
        return facts | {**self.facts()}

    def _annotations(self) -> Iterator[Note]:
        """The author's, less any that name a beat or a fact which this scene lacks."""
        script, end = self.script, self.script.timeline.end
        for index, note in enumerate(self.settings.annotations):
            key = ("annotations", index)
            text = self._quote_if_known(note.text, end, (*key, "text"))
            if text is None or not {note.since, note.until} <= {None, *script.take_names}:
                continue
            if (span := script.span(note.since, note.until)).first > span.last:
                raise LessonError(
                    f"{note.until} comes before {note.since}; swap them", *key, "until"
                )
            is_live = placeholders(markup(note.text)) & self.quotes(end).keys()
            words = partial(self._quote, note.text) if is_live else text
            yield Note(note, key, words, self.data.picked.get((*key, "row")))

    def unknown_names(self, panels: Sequence[str]) -> Iterator[Problem]:
        """Beats, panels and placeholders that the config names, and that this scene lacks."""
        settings, beats = self.settings, self.script.take_names
        named: list[tuple[str, Any, tuple[str | int, ...]]] = [
            *(("beat", name, ("beats", name)) for name in settings.beats),
            *(("panel", name, ("axes", name)) for name in settings.axes),
        ]
        for index, note in enumerate(settings.annotations):
            named.append(("beat", note.since, ("annotations", index, "from")))
            named.append(("beat", note.until, ("annotations", index, "until")))
            named.append(("panel", note.panel, ("annotations", index, "panel")))
        named.append(("beat", settings.output.poster, ("output", "poster")))
        for kind, name, key in named:
            known = beats if kind == "beat" else panels
            if isinstance(name, str) and name not in known:
                yield Problem(f"this scene has no {kind} {name}; {suggest(name, known)}", key)
        yield from self._unfillable

    def characters(self) -> str:
        """All the text that could need a font."""
        variables = [*self.data.features, self.data.target, *self.data.covariates.values()]
        levels = [level for variable in variables for level in variable.levels]
        groups = {text for column in self.data.groups.values() for text in column}
        edits = ("beats", "annotations", "axes", "model")
        own = [
            value
            for key, value in self.settings
            if key in edits or key not in Settings.model_fields
        ]
        texts = [
            self.title,
            self.credit(),
            self.value_in_words(),
            str(own),
            str([*self.settings.language.short_months, *self.settings.language.singulars.values()]),
            *self.say.templates.values(),
            *groups,
            *levels,
        ]
        return "".join([*texts, *(v.label + v.name + v.symbol for v in variables)])

    @property
    def _features_key(self) -> KeyPath:
        return ("model",) if self.designs else ("data", "x")

    def _terms_of(self, designs: Sequence[Design], data: Dataset) -> Dataset:
        if len(designs) > 1:
            cause = "tells the story of one model"
        elif designs[0].weighting:
            cause = "gives every row the same weight"
        elif not designs[0].notation.has_intercept:
            cause = "always fits an intercept"
        else:
            return designs[0].dataset(data)
        raise LessonError(f"{self.name()} {cause}; change the model, or use scene: fit", "model")

    def _quote(self, text: str, moment: Any) -> str:
        """The author's text with its facts filled in."""
        marked = markup(text)
        return (
            fill(marked, self.say.form_for, self._quotable(moment))
            if placeholders(marked)
            else marked
        )

    def _quote_if_known(self, text: str, moment: Any, key: KeyPath) -> str | None:
        if mistake := self._mistake_in(text, moment):
            self._unfillable.append(Problem(mistake, key))
        return None if mistake else self._quote(text, moment)

    def _mistake_in(self, text: str, moment: Any) -> str | None:
        names = placeholders(markup(text))
        if names and (unknown := names - (known := self._quotable(moment)).keys()):
            name = min(unknown)
            return f"there is {no_such(name, (k for k in known if '.' in name or '.' not in k))}"
        if odd := leftover(markup(text)):
            return f"cannot read {odd}; write {{runs.0.loss}}, {{slope:.1f}} or [words](model)"
        return None

    def _quotable(self, moment: Any) -> Mapping[str, object]:
        sources: list[Any] = [
            self._quotable_facts,
            self.say.symbols,
            self.quotes(moment),
        ]
        return ChainMap(*reversed(sources))

    @cached_property
    def _quotable_facts(self) -> dict[str, str]:
        return dict(quotable(self.all_facts()))
