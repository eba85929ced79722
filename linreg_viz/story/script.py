"""A timeline under the author's keys, paced by its captions and cut into frames."""

import math
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linreg_viz import limits
from linreg_viz.config.editing import BeatEdit
from linreg_viz.config.settings import Settings
from linreg_viz.errors import LessonError, suggest
from linreg_viz.markup import plain, tint
from linreg_viz.story.timeline import Beat, Move, Timeline
from linreg_viz.story.wording import Phrase

CHARACTERS_A_SECOND, SHORTEST_BEAT = 15, 1.5
#: Seconds: for marks to arrive, to start reading before a move, and to see where it ended.
FADE, LEAD, REST = 0.2, 0.6, 0.8
THINKING_TIME = 2

#: Fills the author's text from the facts at a moment, given its key. None if it cannot.
Quote = Callable[[str, Any, tuple[str, ...]], str | None]


class Frame(NamedTuple):
    moment: Any
    #: Which of the script's `takes` it is in.
    take: int
    #: How many takes have brought their marks in, with a fraction during a fade.
    cue: float


class Span(NamedTuple):
    """The indices of the first and the last take in which something shows."""

    first: float = 0
    last: float = math.inf

    def opacity(self, frame: Frame) -> float:
        if self.first > self.last:
            return 0
        return max(min(frame.cue - self.first, self.last + 2 - frame.cue, 1), 0)

    def within(self, other: Span) -> Span:
        return Span(max(self.first, other.first), min(self.last, other.last))


_UNEDITED = BeatEdit.model_construct()
ALWAYS, NEVER = Span(), Span(math.inf, -math.inf)


@dataclass(frozen=True)
class Take:
    """A beat as it is played, or the author's question before one."""

    beat: Beat
    seconds: float
    is_skipped: bool = False


class Script:
    def __init__(
        self,
        timeline: Timeline,
        settings: Settings,
        narration: Callable[[Any], str | Phrase],
        quote: Quote,
    ) -> None:
        self.timeline, self.animation, self.narration = timeline, settings.animation, narration
        self.names = [beat.name for beat in timeline.beats]
        self._poster, self._quote = settings.output.poster, quote
        self.takes = [take for beat in timeline.beats for take in self._takes(beat, settings.beats)]
        #: The scene's beats and the author's questions, in order.
        self.take_names = [take.beat.name for take in self.takes]
        self._unskipped = [i for i, take in enumerate(self.takes) if not take.is_skipped]
        if not self._unskipped:
            raise LessonError("every beat is skipped; keep one", "beats")
        first = self.takes[self._unskipped[0]]
        self.is_narrated = any(take.beat.caption is None for take in self.takes)
        self.is_still = len(self._unskipped) == 1 and not first.beat.has_motion

    def _takes(self, beat: Beat, edits: Mapping[str, BeatEdit]) -> Iterator[Take]:
        moment, key, speed = self.timeline.moment, ("beats", beat.name), self.animation.speed
        edit = edits.get(beat.name, _UNEDITED)
        if edit.ask and (question := self._quote(edit.ask, moment(beat.start), (*key, "ask"))):
            yield self._make_question(beat, question, edits)
        said = edit.say and self._quote(edit.say, moment(beat.end), (*key, "say"))
        if said is not None:
            beat = replace(beat, caption=said)
        beat = _paced(beat)
        seconds = edit.seconds or sum(move.seconds for move in beat.moves) / speed
        yield Take(beat, seconds, edit.skip)

    def _make_question(self, beat: Beat, question: str, edits: Mapping[str, BeatEdit]) -> Take:
        """Return the take that precedes `beat`. The author can edit it like any other beat."""
        name = f"ask_{beat.name}"
        edit, key = edits.get(name, _UNEDITED), ("beats", name)
        if edit.ask:
            raise LessonError(f"{name} is a question already; use say to reword it", *key, "ask")
        if edit.say:
            moment = self.timeline.moment(beat.start)
            question = self._quote(edit.say, moment, (*key, "say")) or question
        seconds = (_reading_time(question) + THINKING_TIME) / self.animation.speed
        return Take(
            Beat(name, tint(question, "ink"), beat.start), edit.seconds or seconds, edit.skip
        )

    @cached_property
    def frames(self) -> list[Frame]:
        if self.is_still or self.animation.frames == 1:
            return [self.poster if self._poster_is_a_beat else self.end_of(self._unskipped[-1])]
        takes = zip(self._unskipped, self._frame_counts(), strict=True)
        return [frame for index, count in takes for frame in self._cut(index, count)]

    def _frame_counts(self) -> list[int]:
        fps, seconds = self.animation.fps, [self.takes[i].seconds for i in self._unskipped]
        natural = [max(math.ceil(each * fps - 1e-6), 1) for each in seconds]
        total = self.animation.frames or min(max(sum(natural), 2), limits.FRAMES)
        if total == sum(natural):
            return natural
        due, least = np.cumsum([0, *natural]) / sum(natural), int(total >= len(natural))
        ends = np.floor(due * (total - least * len(natural)) + 1e-9).astype(int)
        return list((least + np.diff(ends)).tolist())

    def _cut(self, index: int, count: int) -> Iterator[Frame]:
        """A take's last frame is its very end, and the film's first frame its very start."""
        take, opens = self.takes[index], index == self._unskipped[0]
        shares = (
            np.linspace(0, 1, count) if opens and count > 1 else np.arange(1, count + 1) / count
        )
        values = np.tile(take.beat.start, (count, 1))
        clock, whole = 0.0, sum(move.seconds for move in take.beat.moves)
        for move in take.beat.moves:
            elapsed = shares * whole - clock
            begun = elapsed >= -1e-9
            done = np.clip(elapsed / move.seconds, 0, 1) if move.seconds else np.ones(count)
            values[begun], clock = move.values(done[begun].astype(float)), clock + move.seconds
        arrived = np.ones(count) if opens else np.minimum(shares * take.seconds / FADE, 1)
        arrived[-1:] = 1
        for now, share in zip(values, arrived.round(6).tolist(), strict=True):
            yield Frame(self.timeline.moment(now), index, index + share)

    def end_of(self, index: int) -> Frame:
        take = self.takes[index]
        return Frame(self.timeline.moment(take.beat.end), index, index + 1)

    @cached_property
    def key_frames(self) -> list[Frame]:
        """The end of each take that is played."""
        return [*map(self.end_of, dict.fromkeys(frame.take for frame in self.frames))]

    @cached_property
    def stretches(self) -> list[range]:
        """Where each of those takes lies among the frames."""
        takes = [frame.take for frame in self.frames]
        return [
            range(bisect_left(takes, end.take), bisect(takes, end.take)) for end in self.key_frames
        ]

    @cached_property
    def distinct(self) -> list[Frame]:
        """All that can be shown, for whatever must be measured at its largest."""
        ends = map(self.end_of, self._unskipped)
        return list(dict.fromkeys([*self.frames, *ends, self.poster]))

    def frame_at(self, share: float) -> Frame:
        return self.frames[round(share * (len(self.frames) - 1))]

    @property
    def _poster_is_a_beat(self) -> bool:
        return not isinstance(self._poster, float)

    @cached_property
    def poster(self) -> Frame:
        if isinstance(self._poster, float):
            return self.frame_at(self._poster)
        named = [i for i, take in enumerate(self.takes) if take.beat.name == self._poster]
        chosen = [i for i in self._unskipped if self.takes[i].beat.is_poster]
        return self.end_of((named or chosen or self._unskipped)[-1])

    def span(self, since: str | None = None, until: str | None = None) -> Span:
        """From the start of one beat to the end of another.

        A question shows the picture of the beat before it, or else that of the first beat.
        """
        names = self.take_names
        for name in {since, until} - {None, *names}:
            raise LessonError(f"this scene has no beat {name}; {suggest(str(name), names)}")
        first = names.index(since) if since and since != self.names[0] else 0
        if not until:
            return Span(first)
        last = names.index(until)
        has_question_next = last + 1 < len(names) and names[last + 1] not in self.names
        return Span(first, last + has_question_next)

    def name_at(self, frame: Frame) -> str:
        return self.takes[frame.take].beat.name

    def caption(self, frame: Frame) -> str | Phrase:
        caption = self.takes[frame.take].beat.caption
        return self.narration(frame.moment) if caption is None else caption

    def caption_text(self, frame: Frame) -> str:
        return _text(self.caption(frame))

    def facts(self) -> list[dict[str, Any]]:
        """The seconds add up to the GIF's length, so the last beat includes the hold."""
        fps, hold, last = self.animation.fps, self.animation.hold, self.key_frames[-1]
        return [
            {
                "name": self.name_at(end),
                "start": round(stretch.start / fps, 6),
                "seconds": round(len(stretch) / fps + hold * (end == last), 6),
                "caption": plain(self.caption_text(end)),
            }
            for end, stretch in zip(self.key_frames, self.stretches, strict=True)
        ]


def _text(caption: str | Phrase) -> str:
    return caption.text if isinstance(caption, Phrase) else caption


def _reading_time(caption: str | Phrase) -> float:
    return max(len(plain(_text(caption))) / CHARACTERS_A_SECOND, SHORTEST_BEAT)


def _paced(beat: Beat) -> Beat:
    """With pauses around its moves, for as long as the caption takes to read."""
    if beat.caption is None:
        return beat
    lead, rest = (LEAD, REST) if beat.has_motion else (0, 0)
    jumps = 1 if beat.moves and not beat.moves[0].seconds else 0  # A jump sets the beat up.
    ready = beat.moves[0].end if jumps else beat.start
    rest = max(rest, _reading_time(beat.caption) - lead - sum(move.seconds for move in beat.moves))
    moves = [*beat.moves[:jumps], Move(lead, ready, ready), *beat.moves[jumps:]]
    return replace(beat, moves=[*moves, Move(rest, beat.end, beat.end)])
