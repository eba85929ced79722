"""Streams a GIF: one palette, and in each frame only the pixels that changed."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from PIL import GifImagePlugin, Image

from linreg_viz.arrays import Pixels
from linreg_viz.config.settings import Animation
from linreg_viz.rendering.budget import Cut, within_budget
from linreg_viz.rendering.changes import Screen
from linreg_viz.rendering.film import Film
from linreg_viz.rendering.palette import TRANSPARENT
from linreg_viz.rendering.patches import Patch, Spool, blank, unspool

LONGEST_DELAY = 65_535


class Entry(NamedTuple):
    """Where a patch's bytes end in the file, with its `frame` and `is_whole`."""

    end: int
    frame: int = 0
    is_whole: bool = False


def write(film: Film, path: Path) -> None:
    def attempt(cut: Cut) -> int:
        with path.open("wb") as file:
            encode(film, file, cut, film.settings.animation)
            return file.tell()

    within_budget(film, film.settings.output.max_size, attempt)


def encode(
    film: Film, file: IO[bytes], cut: Cut, animation: Animation, whole_every: int = 0
) -> list[Entry]:
    """The first entry is the header's. A player can start from any patch that is whole."""
    palette, frames = cut
    screen = Image.new("P", film.size)
    screen.putpalette(palette.to_bytes())
    # To play once, the loop block must be absent.
    loop = {"loop": 0} if animation.loop and len(frames) > 1 else {}
    file.writelines(GifImagePlugin.getheader(screen, info={"transparency": TRANSPARENT, **loop})[0])
    index = [Entry(file.tell())]
    with TemporaryFile() as spool:
        _play_into(spool, film, cut, whole_every)
        for patch, delay in _timed(unspool(spool), len(frames), animation):
            file.write(patch.lasting(delay))
            index.append(Entry(file.tell(), patch.frame, patch.is_whole))
    file.write(b";")
    return index


def _play_into(file: IO[bytes], film: Film, cut: Cut, whole_every: int) -> None:
    screen, frame, stored = Screen(cut.palette, film.size), -1, 0

    def take(pixels: Pixels | None) -> None:
        nonlocal frame, stored
        frame += 1
        change = None if pixels is None else screen.change_to(pixels)
        if not stored or (change and whole_every and stored % whole_every == 0):
            spool.add(*screen.whole(), frame, is_whole=True)
        elif change:
            spool.add(*change, frame, is_whole=False)
        else:
            return
        stored += 1

    with Spool(file) as spool:
        film.play(take, cut.frames)


def _timed(
    patches: Iterator[Patch], frames: int, animation: Animation
) -> Iterator[tuple[Patch, int]]:
    """Each with its delay, in hundredths of a second."""

    def clock(frame: int) -> int:
        """Rounding each frame's start, not its length, keeps the total exact at any rate."""
        return round(100 * frame / animation.fps)

    def lasting(patch: Patch, until: int) -> Iterator[tuple[Patch, int]]:
        delay = until - clock(patch.frame)
        while delay > LONGEST_DELAY:
            yield patch, LONGEST_DELAY // 2
            patch, delay = blank(patch.frame), delay - LONGEST_DELAY // 2
        yield patch, delay

    last = next(patches)
    for patch in patches:
        yield from lasting(last, clock(patch.frame))
        last = patch
    yield from lasting(last, round(100 * (frames / animation.fps + animation.hold)))
