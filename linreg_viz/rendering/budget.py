"""What `max_size` gives up: colours, then frames. Text stays sharp throughout."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from linreg_viz.config.values import Most
from linreg_viz.errors import LessonError
from linreg_viz.rendering.film import Film
from linreg_viz.rendering.palette import Palette, census
from linreg_viz.story.script import Frame

#: Colours, and the frames for which a picture stays.
ECONOMIES = ((255, 1), (48, 1), (24, 1), (24, 2), (24, 3), (16, 4), (16, 6), (16, 10), (16, 20))


class Cut(NamedTuple):
    palette: Palette
    frames: list[Frame]


def best_cut(film: Film) -> Cut:
    return Cut(Palette(*_survey(film), ECONOMIES[0][0]), film.frames)


def within_budget(
    film: Film, most: Most | None, write: Callable[[Cut], int], parts: Sequence[range] = ()
) -> None:
    """Writes ever cheaper cuts, until the bytes that `write` reports are few enough.

    If the frames go into several files, the limit on pixels holds for each of those `parts`.
    """
    most, survey, sizes = most or Most(), _survey(film), []
    least = _least_stride(film, most.pixels, parts or [range(len(film.frames))])
    for colors, stride in dict.fromkeys((c, max(s, least)) for c, s in ECONOMIES):
        sizes.append(write(Cut(Palette(*survey, colors), _thinned(film, stride))))
        if most.bytes is None or sizes[-1] <= most.bytes:
            return
    raise _too_large(f"{-(-min(sizes) // 1000):,}kB")


def _least_stride(film: Film, most_pixels: int | None, parts: Sequence[range]) -> int:
    if most_pixels is None:
        return 1
    for stride in range(1, ECONOMIES[-1][1] + 1):
        frames = _thinned(film, stride)
        stored = max(len([*groupby(frames[part.start : part.stop])]) for part in parts)
        if (pixels := stored * film.size[0] * film.size[1]) <= most_pixels:
            return stride
    raise _too_large(f"{-(-pixels // 1_000_000):,}Mpx")


def _too_large(reachable: str) -> LessonError:
    message = f"the smallest legible file is {reachable}; allow that much, or lower output.size"
    return LessonError(message, "output", "max_size")


def _survey(film: Film) -> tuple[np.ndarray, np.ndarray]:
    moving = list({frame.moment: frame for frame in film.frames}.values())
    spread, keys = moving[len(moving) // 3 :: max(1, len(moving) // 3 + 1)], film.script.key_frames
    looks = sorted({*keys, *spread}, key=lambda frame: (frame.take, frame.cue, frame.moment))
    return census(map(film.pixels, looks), film.theme)


def _thinned(film: Film, stride: int) -> list[Frame]:
    """Frames last longer rather than go missing, so the duration and each beat's end stay."""
    frames, keys = list(film.frames), set(film.script.key_frames)
    for index, frame in enumerate(frames):
        if index % stride and frame not in keys:
            frames[index] = frames[index - 1]
    return frames
