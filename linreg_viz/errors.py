"""The user's mistakes: what is wrong, where, and what to write instead."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

KeyPath = tuple[str | int, ...]


class Origin(NamedTuple):
    """Where a value was written. Relative paths in it start from `folder`."""

    file: str
    line: int | None = None
    text: str = ""
    folder: Path = Path()
    inherited: bool = False


class Problem(NamedTuple):
    message: str
    key: KeyPath = ()
    origin: Origin | None = None
    #: For a problem that knows some text of the config, but not its key.
    quote: str = ""

    def __str__(self) -> str:
        file, line, text, *_ = self.origin or Origin("")
        place = f"{file}:{line}" if line else file
        head = ": ".join(filter(None, [place, ".".join(map(str, self.key)), self.message]))
        return f"{head}\n{line:>6} | {shorten(text, 120)}" if line and text.strip() else head


class LessonError(Exception):
    """A mistake in a config or its data. Give the key, and the lesson adds the file and line."""

    def __init__(self, message: str, *key: str | int, origin: Origin | None = None) -> None:
        super().__init__(message)
        self.problems = [Problem(message, key, origin)]

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        error = cls("")
        error.problems = list(problems)
        return error

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def __repr__(self) -> str:
        return f"LessonError({str(self)!r})"


class FormulaError(ValueError):
    """A formula cannot be parsed or evaluated."""


@contextmanager
def assign_error_key(*key: str | int) -> Iterator[None]:
    """Give `key` to any error in the block that has no key or origin of its own."""
    try:
        yield
    except FormulaError as error:
        raise LessonError(str(error), *key) from None
    except LessonError as error:
        problems = [p if p.key or p.origin else p._replace(key=key) for p in error.problems]
        raise LessonError.of(problems) from None


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listing(names: Iterable[str], most: int = 30) -> str:
    names = [shorten(name) for name in names]
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message: the nearest choice, or else all of them."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    if close := get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7):
        return f"did you mean {by_folded[close[0]]}?"
    return f"choose from {listing(by_folded.values())}" if by_folded else "there are none"
