"""A GIF for each beat, which opens on the end of the one before, plays once and stays."""

from io import BytesIO
from pathlib import Path

from linreg_viz.rendering import gif
from linreg_viz.rendering.budget import Cut, within_budget
from linreg_viz.rendering.film import Film


def write(film: Film, folder: Path) -> None:
    for number, step in enumerate(gifs(film), 1):
        (folder / f"step-{number:03}.gif").write_bytes(step)


def gifs(film: Film) -> list[bytes]:
    """They share a palette, so that not one pixel changes at a join."""
    parts = [range(max(own.start - 1, 0), own.stop) for own in film.script.stretches]
    once = film.settings.animation.model_copy(update={"loop": False, "hold": 0})
    files: list[BytesIO] = []

    def attempt(cut: Cut) -> int:
        files[:] = [BytesIO() for _ in parts]
        for part, file in zip(parts, files, strict=True):
            gif.encode(film, file, cut._replace(frames=cut.frames[part.start : part.stop]), once)
        return max(file.tell() for file in files)

    within_budget(film, film.settings.output.max_size, attempt, parts)
    return [file.getvalue() for file in files]
