"""A scene's story: named beats, and the moves that take its values from one to the next."""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.story.wording import Phrase

#: Turns the share of a move's time that has passed into the share of the way.
Pace = Callable[[Floats], Floats]

QUICKEST_TWEEN = 0.08


class Moment(Protocol):
    """A timeline's values at one instant, by name."""

    def __getattr__(self, name: str) -> float: ...

    def __hash__(self) -> int: ...


def ease(share: Any) -> Any:
    return share * share * (3 - 2 * share)


def steady(share: Any) -> Any:
    return share


def dwell(share: Any) -> Any:
    """Rests at both ends, for moves between steps where only the steps are real."""
    return ease(np.clip(2 * share - 0.5, 0, 1))


def by_effort(steps: Floats, effort: Floats, seconds: float) -> Pace:
    """Through `steps`, giving each gap between them time in proportion to its `effort`."""
    spent = np.append(0, np.cumsum(effort)) / np.sum(effort)
    step_seconds = np.diff(spent) * seconds / np.diff(steps)

    def pace(shares: Floats) -> Floats:
        gap = np.minimum(spent.searchsorted(shares, "right") - 1, len(effort) - 1)
        now = np.interp(shares, spent, steps)
        # Only whole steps are real, so one that is too quick to follow is not tweened.
        now = np.where(step_seconds[gap] < QUICKEST_TWEEN, np.round(now), now)
        return np.asarray((now - steps[0]) / (steps[-1] - steps[0]))

    return pace


def tween(values: Any, position: float) -> Any:
    """`values[position]`, for a position that may lie between two steps."""
    step = min(int(position), len(values) - 1)
    share = position - step if step < len(values) - 1 else 0
    return values[step] + share * (values[step + 1] - values[step]) if share else values[step]


class Move(NamedTuple):
    """A pause is a move that ends where it starts."""

    seconds: float
    start: Floats
    end: Floats
    pace: Pace = steady

    def values(self, shares: Floats) -> Floats:
        way = np.outer(self.pace(shares), self.end - self.start)
        # Rounded, so that a whole step comes out whole.
        between = self.start + np.where(np.abs(way - way.round()) < 1e-9, way.round(), way)
        return np.asarray(np.where(shares[:, None] < 1 - 1e-9, between, self.end))


@dataclass
class Beat:
    name: str
    #: None leaves it to the scene's `narration`.
    caption: str | Phrase | None
    start: Floats
    moves: list[Move] = field(default_factory=list)
    is_poster: bool = False

    @property
    def end(self) -> Floats:
        return self.moves[-1].end if self.moves else self.start

    @property
    def has_motion(self) -> bool:
        return any(move.seconds and (move.start != move.end).any() for move in self.moves)


class Timeline:
    """`Timeline(epoch=0, turn=0)` gives marks a moment with those names, as in `now.epoch`.

    With a single unnamed value, `Timeline(start=1)`, the moment is that number. Until a beat is
    named, each pause ends one. A story with one beat and no motion is a still.
    """

    def __init__(self, start: float = 0.0, **values: float) -> None:
        self._names = list(values)
        self._moment: Any = namedtuple("Moment", self._names) if values else float
        self.beats = [Beat("result", None, np.array([*values.values()] or [start], float))]
        self._is_named = self._has_paused = False

    def beat(self, name: str, caption: str | Phrase | None = None, poster: bool = False) -> Self:
        """Start a step of the story. It lasts at least as long as its caption takes to read.

        Stills show the end of the `poster` beat, or else of the last.
        """
        beat = Beat(name, caption, self.beats[-1].end, is_poster=poster)
        if not (self._is_named or self.beats[0].moves):
            self.beats.clear()
        self.beats.append(beat)
        self._is_named = True
        return self

    def move(
        self, to: float | None = None, seconds: float = 1, pace: Pace = ease, **values: float
    ) -> Self:
        """Take the named values, or the single unnamed one, to these. No seconds is a jump."""
        start = self.beats[-1].end
        end = start.copy() if to is None else np.array([to], float)
        for name, value in values.items():
            end[self._names.index(name)] = value
        if (start != end).any():
            if self._has_paused and not self._is_named:
                self.beats[-1].name = f"step{len(self.beats)}"
                self.beats.append(Beat("result", None, start))
            self.beats[-1].moves.append(Move(seconds, start, end, pace))
            self._has_paused = False
        return self

    def run(self, to: float | None = None, seconds: float = 1, **values: float) -> Self:
        """Move at a steady pace."""
        return self.move(to, seconds, steady, **values)

    def pause(self, seconds: float, poster: bool = False) -> Self:
        beat = self.beats[-1]
        beat.moves.append(Move(seconds, beat.end, beat.end))
        beat.is_poster |= poster
        self._has_paused = True
        return self

    def moment(self, values: Floats) -> Any:
        return self._moment(*values.tolist())

    @property
    def end(self) -> Any:
        """The moment that the story has reached."""
        return self.moment(self.beats[-1].end)
