"""Animated teaching figures for linear regression."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from linreg_viz.config.section import setting
    from linreg_viz.config.settings import Settings
    from linreg_viz.errors import LessonError
    from linreg_viz.lesson import Lesson
    from linreg_viz.loading import load
    from linreg_viz.scene import Scene
    from linreg_viz.story.timeline import Timeline
    from linreg_viz.workflow.decks import deck

__version__ = "0.1.0"
__all__ = ["Lesson", "LessonError", "Scene", "Settings", "Timeline", "deck", "load", "setting"]

# Imported on first use, so that `--help` and an unchanged folder never wait for numpy.
_HOMES = {
    "Lesson": "lesson",
    "LessonError": "errors",
    "Scene": "scene",
    "Settings": "config.settings",
    "Timeline": "story.timeline",
    "deck": "workflow.decks",
    "load": "loading",
    "setting": "config.section",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
