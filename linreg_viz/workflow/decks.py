"""Several lessons as one deck, with a slide for each beat."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from linreg_viz import limits
from linreg_viz.config.layers import Layers, Overrides, Source
from linreg_viz.errors import LessonError, Problem, listing
from linreg_viz.formats import DECKS
from linreg_viz.lesson import Lesson
from linreg_viz.loading import Loader
from linreg_viz.reading import is_shared
from linreg_viz.rendering.files import refuse_input
from linreg_viz.rendering.writers import writer
from linreg_viz.scene import Scene
from linreg_viz.workflow.jobs import Job, configs_named, inputs_near
from linreg_viz.workflow.output_directory import DECK, OutputDirectory

Sources = Source | Lesson | Iterable[Source | Lesson]


def deck(
    sources: Sources,
    path: str | PathLike[str],
    *,
    template: str | PathLike[str] | None = None,
    layout: str | None = None,
    force: bool = False,
    overrides: Overrides = (),
    scenes: Iterable[type[Scene[Any]]] = (),
) -> Path:
    """Write a .pptx, .pdf or .html from configs, folders of them, bundled names or lessons.

    A file that this did not write, or that has been edited since, is replaced only with `force`.
    """
    write = deck_writer(Path(path), template, layout, force)
    return write([lesson for _, lesson in load_all(sources, overrides, [*scenes])])


def deck_writer(
    path: Path, template: str | PathLike[str] | None, layout: str | None, force: bool
) -> Callable[[list[Lesson]], Path]:
    """Whatever is wrong with these is said before any lesson is computed."""
    format = path.suffix.lower().removeprefix(".")
    if format not in DECKS:
        raise LessonError(f"a deck's name must end in one of {listing(f'.{f}' for f in DECKS)}")
    if path.is_dir():
        raise LessonError(f"{path} is a folder; give the deck another name")
    if (template and format != "pptx") or (layout and not template):
        raise LessonError("a template is for a .pptx deck, and a layout is one of a template's")
    compose = writer(DECKS[format])
    if template:
        from linreg_viz.rendering.template import Template

        if path.exists() and Path(template).exists() and path.samefile(template):
            raise LessonError(f"{path} is the template; give the deck another name")
        compose = partial(compose, template=Template.open(Path(template), layout))

    def write(lessons: list[Lesson]) -> Path:
        refuse_input(path, (file for lesson in lessons for file in lesson.inputs))
        configs = [Job(str(file)) for lesson in lessons for file in lesson.inputs[:1]]
        read = inputs_near(configs, path.parent) if path.exists() else {}
        directory = OutputDirectory(path.parent, force, protected_inputs=read, kind=DECK)
        directory.write({path.name: partial(compose, lessons)})
        return path

    return write


def load_all(
    sources: Sources, overrides: Overrides, scenes: list[type[Scene[Any]]]
) -> list[tuple[str, Lesson]]:
    """Each with its source's name. The mistakes in all of them are reported together."""
    loaded, problems, count = [], list[Problem](), 0
    overrides = overrides if isinstance(overrides, Mapping) else [*overrides]
    every = [*_each(sources)]
    for source, in_folder in every:
        layers = Layers(shares_overrides=len(every) > 1)
        try:
            if in_folder and is_shared(Path(str(source)), Layers()):
                continue
            lesson = (
                source
                if isinstance(source, Lesson)
                else Loader(layers, source, overrides, scenes).lesson()
            )
        except LessonError as error:
            problems += error.problems
            continue
        limits.require(limits.DECK_LESSONS, lessons=(count := count + len(lesson.variants)))
        loaded.append((str(source), lesson))
    if problems:
        raise LessonError.of(dict.fromkeys(problems))
    if not loaded:
        raise LessonError("there is no lesson for the deck; name a config that has a scene")
    known = {key for _, lesson in loaded for key in type(lesson.settings).model_fields}
    for override in overrides:
        if (key := re.split("[.=]", override)[0].strip()) not in known:
            raise LessonError(f"no lesson in this deck has a key {key}; remove {override}")
    return loaded


def _each(sources: Sources) -> Iterator[tuple[Source | Lesson, bool]]:
    """And whether it was found in a folder."""
    is_one = isinstance(sources, str | PathLike | Mapping | Lesson)
    every: Any = [sources] if is_one else sources
    for source in every:
        found = configs_named(fspath(source)) if isinstance(source, str | PathLike) else []
        yield from [(path, True) for path in found] or [(source, False)]
