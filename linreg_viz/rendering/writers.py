"""Finds the writer that the registry names, and gives it a draft to write to."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from linreg_viz.errors import LessonError
from linreg_viz.formats import FORMATS
from linreg_viz.rendering.files import write_atomically


def require(format: str) -> None:
    if (needs := FORMATS[format].needs) and not find_spec(needs[1]):
        extra, package = needs
        ways = f"pip install {package}, pipx inject linreg-viz {package}, or uvx --with {package}"
        raise LessonError(f"{format} needs the {extra} extra, which is one package: {ways}")


def writer(name: str) -> Callable[..., None]:
    module, function = name.split(".")
    found: Callable[..., None] = getattr(import_module(f"linreg_viz.rendering.{module}"), function)
    return found


def write(subject: object, format: str, path: Path) -> None:
    """The subject is what the format `takes`."""
    with write_atomically(path) as target:
        if FORMATS[format].is_folder:
            target.mkdir()
        writer(FORMATS[format].writer)(subject, target)
