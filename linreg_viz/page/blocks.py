"""Text that changes over time, measured at its largest so that the layout can hold still."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from linreg_viz.page.plot import LEADING, SMALLEST_TYPE, Face, Words, at
from linreg_viz.story.script import Frame
from linreg_viz.story.wording import Phrase

if TYPE_CHECKING:
    from linreg_viz.page.typesetter import Typesetter

_ZEROS = str.maketrans("123456789", "0" * 9)


def _shape(text: str) -> str:
    """Maths keeps its digits, so that a mistake in it is quoted as it was written."""
    return text if "$" in text else text.translate(_ZEROS)


class Captions(NamedTuple):
    """Words that follow the beat as well as the moment."""

    at: Callable[[Frame], str | Phrase]
    #: Whether any changes within its beat.
    is_live: bool


@dataclass(frozen=True)
class Block:
    phrase: Callable[[Frame], Phrase]
    changes: bool
    face: Face
    room: float
    width: float
    height: float


class Blocks:
    def __init__(self, typesetter: Typesetter, frames: Sequence[Frame]) -> None:
        self.typesetter, self.frames = typesetter, frames
        self._script = cache(self._read)

    def set(
        self, words: Words | Captions, role: str, room: float, *sizes: float, bold: bool = False
    ) -> Block:
        """At the first size at which it fits on a line, or else wrapped between its words."""
        phrase, shapes = self._script(words, role)
        for size in sizes:
            face = Face(size, bold)
            if all(self.typesetter.width(shape, face) <= room for shape in shapes):
                break
        while face.size > SMALLEST_TYPE and any(
            self.typesetter.breaks_a_word(shape, face, room) for shape in shapes
        ):
            face = Face(face.size - 1, bold)
        wrapped = [self.typesetter.wrap(shape, face, room) for shape in shapes]
        width = max((self.typesetter.width(text, face) for text in wrapped), default=0)
        lines = max((text.count("\n") + 1 for text in wrapped), default=0)
        changes = words.is_live if isinstance(words, Captions) else callable(words)
        return Block(phrase, changes, face, room, width, lines * LEADING * face.size)

    def evenly(
        self, words: Words, role: str, room: float, size: float, bold: bool = False
    ) -> Block:
        """On as many lines as it needs, of about equal length."""
        block = self.set(words, role, room, size, bold=bold)
        while block.height > LEADING * size:
            tighter = self.set(words, role, 0.94 * block.width, size, bold=bold)
            if (tighter.height, tighter.face) != (block.height, block.face):
                break
            block = tighter
        return block

    def _read(
        self, words: Words | Captions, role: str
    ) -> tuple[Callable[[Frame], Phrase], frozenset[str]]:
        at_moment = cache(partial(at, words))

        def phrase(frame: Frame) -> Phrase:
            said: Any = words.at(frame) if isinstance(words, Captions) else at_moment(frame.moment)
            return said if isinstance(said, Phrase) else Phrase(said, role)

        frames = self.frames[:1] if isinstance(words, str | Phrase) else self.frames
        # All digits are equally wide, so a thousand numbers need measuring only a few times.
        return phrase, frozenset(map(_shape, {phrase(frame).text for frame in frames})) - {""}
