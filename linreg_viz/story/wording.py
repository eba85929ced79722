"""A scene's sentences, in the user's words where they gave some."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self

from linreg_viz.config.settings import Settings
from linreg_viz.data.dataset import Dataset, Variable
from linreg_viz.digits import count, read_back
from linreg_viz.errors import Problem, shorten, suggest
from linreg_viz.markup import fill, literal, markup, placeholders

NOTATIONS = {"beta": ("β₀", "β₁"), "theta": ("θ₀", "θ₁"), "wb": ("b", "w"), "mb": ("b", "m")}
ACCENTS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "bar": "\N{COMBINING MACRON}"}

COMMON = {
    "title": "",
    "sampled": "Showing {shown} of {rows} rows; fits use all",
    "sampled_only": "Showing {shown} of {rows} rows",
    "subset": "Computed on {used} of {rows} rows, taken at random",
    "data": "[Each dot](data) is one row of the data.",
    "model": "Model",
    "model_in_time": "{x} in {unit} since {origin}:",
    "log_axis": "{label} (log scale)",
    "and_last": "{names} and {last}",
    "and_more": "{names} and {count} more",
    "prediction_symbol": "{symbol}",
    "hat": "predicted {symbol}",
    "bar": "mean {symbol}",
    "years": "years",
    "days": "days",
    "hours": "hours",
    "minutes": "minutes",
    "seconds": "seconds",
    "player_play": "Play",
    "player_pause": "Pause",
    "player_frame": "Frame",
    "player_back": "One frame back",
    "player_forward": "One frame forward",
    "player_next": "Next",
    "player_wait": "Wait after each step",
    "player_screen": "Full screen",
    "player_lesson": "Lesson",
    "next_up": "Next: {caption}",
    "varied": "{name} = {value}",
}


class Phrase(NamedTuple):
    """Text in a role's colour."""

    text: str
    role: str


class Sentence(str):
    """A sentence whose replacement may use further placeholders, which the scene fills too."""

    also: tuple[str, ...]

    def __new__(cls, text: str, also: str) -> Self:
        sentence = super().__new__(cls, text)
        sentence.also = tuple(also.split())
        return sentence


class Wording:
    def __init__(self, own: Mapping[str, str], settings: Settings, data: Dataset) -> None:
        english, notation = {**COMMON, **own}, settings.style.notation
        self.language, self._english = settings.language, english
        translated = self.language.sentences
        self._given = {key: markup(text) for key, text in settings.text.items()}
        self.templates = {k: markup(translated.get(v, v)) for k, v in english.items()} | self._given
        self.untranslated = [
            t for t in english.values() if translated and has_words(t) and t not in translated
        ]
        self._also = {key: getattr(text, "also", ()) for key, text in own.items()}
        self.notation, self._features = notation, data.features
        self.b0, self.b1 = NOTATIONS[notation]
        #: What any sentence may quote: the symbols and, once they are known, the facts.
        self.quotes: dict[str, object] = {}
        x, y = data.features[0].symbol or "x", data.target.symbol or "y"
        self.symbols = {"b0": self.b0, "b1": self.b1, "x": x, "y": y}
        self.symbols["y_hat"] = y_hat = self._accented(y, "hat")
        self.symbols |= {"x_bar": self._accented(x, "bar"), "y_bar": self._accented(y, "bar")}
        self.quotes |= self.symbols
        self.add_symbols(y_hat=self("prediction_symbol", symbol=y_hat))

    def __call__(self, key: str, /, **values: object) -> str:
        """Markup for a sentence. Any text among the values must be markup already."""
        return fill(self.templates[key], self.form_for, values, self.quotes)

    def form_for(self, number: str) -> int:
        """Which of a word's forms goes with this number, as it is written."""
        return self.language.form_for(read_back(number))

    def add_symbols(self, **symbols: str) -> None:
        """Names that every sentence may use."""
        self.symbols |= symbols
        self.quotes |= symbols

    def mention(self, key: str, variable: Variable) -> str:
        """Its label within a sentence: without a capital, if the language and we write so."""
        title = variable.title
        is_ours = self.language.lowercase and key not in self._given
        if is_ours and variable.label != literal(variable.name) and title[1:].islower():
            return title[0].lower() + title[1:]
        return title

    def name_of(self, feature: Variable) -> str:
        """Among other features: its label if it has one, and with its unit if that is needed."""
        is_unlabelled = feature.label == literal(feature.name)
        has_namesake = sum(other.title == feature.title for other in self._features) > 1
        return feature.label if is_unlabelled or has_namesake else self.mention("model", feature)

    def listing(self, names: Iterable[str], most: int, longest: int = 30) -> str:
        names = [shorten(name, longest) for name in names]
        listed = ", ".join(names[:most])
        if len(names) < 2:
            return listed
        if len(names) <= most:
            return self("and_last", names=", ".join(names[:-1]), last=names[-1])
        return self("and_more", names=listed, count=count(len(names) - most))

    def unknown_names(self) -> dict[str, list[str]]:
        """By sentence: the placeholders that neither the scene nor the quotes fill."""
        found = {
            key: sorted(placeholders(text) - set(self._fillable(key)))
            for key, english in self._english.items()
            if (text := self.templates[key]) != english
            and (key in self._given or self.language.sentences)
        }
        return {key: names for key, names in found.items() if names}

    def withdraw_unfillable(self) -> Iterator[Problem]:
        """Goes back to the scene's own sentence wherever the user's cannot be filled."""
        for key, names in self.unknown_names().items():
            english, known = self._english[key], self._fillable(key)
            where = ("text", key) if key in self._given else ("language", "sentences", english)
            self.templates[key] = markup(english)
            for name in names:
                yield Problem(f"this sentence has {no_such(name, known)}", where)

    def _fillable(self, key: str) -> list[str]:
        return [
            *sorted(placeholders(markup(self._english[key]))),
            *self._also.get(key, ()),
            # The symbol is needed before any fact is known.
            *(self.symbols if key == "prediction_symbol" else self.quotes),
        ]

    def _accented(self, symbol: str, accent: str) -> str:
        if symbol.startswith("$"):
            return f"$\\{accent}{{{symbol[1:-1]}}}$"
        if len(symbol) == 1:
            return unicodedata.normalize("NFC", symbol + ACCENTS[accent])
        return self(accent, symbol=symbol)


def has_words(sentence: str) -> bool:
    """Whether there is anything in it to translate."""
    return bool(re.search("[A-Za-z]{2}", re.sub(r"\{.*?\}|\]\(\w+\)", "", sentence)))


def no_such(name: str, known: Iterable[str]) -> str:
    return f"no {{{name}}}; {suggest(f'{{{name}}}', (f'{{{other}}}' for other in known))}"
