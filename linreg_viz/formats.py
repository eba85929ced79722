"""The registry of output formats. Light enough for `--help` to import."""

from pathlib import Path
from typing import Literal, NamedTuple

from linreg_viz.errors import LessonError, suggest


class Format(NamedTuple):
    suffix: str
    #: A function in `linreg_viz.rendering`, imported on first use.
    writer: str
    #: What its writer takes. Facts need no matplotlib, and lessons keep all their values together.
    takes: Literal["film", "facts", "lessons"] = "film"
    #: A config could read a file with this suffix.
    is_document: bool = False
    #: Its writer fills a directory with numbered files.
    is_folder: bool = False
    can_be_transparent: bool = False
    heeds_max_size: bool = False
    #: The extra that it needs, and that extra's package.
    needs: tuple[str, str] | None = None


FORMATS = {
    "gif": Format(".gif", "gif.write", heeds_max_size=True),
    "png": Format(".png", "stills.write_png", can_be_transparent=True),
    "svg": Format(".svg", "stills.write_svg", can_be_transparent=True),
    "pdf": Format(".pdf", "stills.write_pdf", is_document=True, can_be_transparent=True),
    "mp4": Format(".mp4", "mp4.write", needs=("video", "av")),
    "frames": Format(".frames", "frames.write", is_folder=True, can_be_transparent=True),
    "html": Format(".html", "html.write", "lessons", is_document=True, heeds_max_size=True),
    "pptx": Format(".pptx", "powerpoint.write", "lessons", is_document=True, heeds_max_size=True),
    "steps": Format(".steps", "steps.write", is_folder=True, heeds_max_size=True),
    "handout": Format(".handout.png", "handout.write"),
    "txt": Format(".txt", "text.write_summary", "facts", is_document=True),
    "json": Format(".json", "text.write_json", "facts", is_document=True),
}
#: The writers that put several lessons in one file, with a slide for each beat.
DECKS = {"pptx": "powerpoint.write", "pdf": "stills.write_pages", "html": "html.write_deck"}
VALUE_MARK = "@"
DOCUMENTS = [name for name, format in FORMATS.items() if format.is_document]


def check_format(name: str) -> str:
    if (known := name.strip().lower()) not in FORMATS:
        raise LessonError(f"{name or 'an empty name'} is not a format; {suggest(name, FORMATS)}")
    return known


def file_name(stem: str, format: str) -> str:
    return stem + FORMATS[format].suffix


def path_for_value(path: Path, format: str, tag: str) -> Path:
    """descent.gif becomes descent@0.1.gif."""
    suffix = FORMATS[format].suffix if path.name.endswith(FORMATS[format].suffix) else path.suffix
    return path.with_name(f"{path.name.removesuffix(suffix)}{VALUE_MARK}{tag}{suffix}")


def format_of(path: Path) -> str:
    """By the longest suffix that fits."""
    fitting = [name for name, format in FORMATS.items() if path.name.endswith(format.suffix)]
    if not fitting:
        return check_format(path.suffix.removeprefix("."))
    return max(fitting, key=lambda name: len(FORMATS[name].suffix))


def numbered_files(folder: Path) -> list[Path]:
    """Those that a `frames` or `steps` output owns in its folder."""
    return sorted(
        [*folder.glob(f"frame-{'[0-9]' * 4}.png"), *folder.glob(f"step-{'[0-9]' * 3}.gif")]
    )
