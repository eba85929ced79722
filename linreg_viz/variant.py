"""A config with one value for each key, read and computed. A lesson has one, or several."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_viz.config.bundled import locate
from linreg_viz.config.layers import Layers
from linreg_viz.config.nodes import Node
from linreg_viz.digits import number_style
from linreg_viz.errors import LessonError
from linreg_viz.inputs import record_input
from linreg_viz.markup import readable
from linreg_viz.page.framing import Framing
from linreg_viz.page.plot import panel_names
from linreg_viz.page.stage import Rehearsal
from linreg_viz.reading import idle_in, read_settings, unused
from linreg_viz.rows import Rows, read_rows, recipe
from linreg_viz.scene import Scene

if TYPE_CHECKING:
    from linreg_viz.page.fonts import Family
    from linreg_viz.rendering.film import Film, Shape

FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


class Variant:
    def __init__(
        self,
        layers: Layers,
        tree: Node,
        scenes: Iterable[type[Scene[Any]]],
        earlier: Iterable[Variant] = (),
    ) -> None:
        """An `earlier` one, of another value or an older save, may have read the same rows."""
        self._tree, self._framings = tree, dict["Shape | None", Framing]()
        #: Every file that the figure depends on, as far as it has been read.
        self.inputs, self.notes = layers.files, layers.notes
        with self.locating():
            scene_type, self.settings = read_settings(self._tree, scenes, layers)
            spec, font = self.settings.data, self.settings.style.font or ""
            path = self._input(spec.file, "data", "file") if spec.file else None
            is_file = font.lower().endswith(FONT_SUFFIXES)
            self._font = self._input(font, "style", "font") if is_file else font
            if isinstance(self._font, Path) and not self._font.is_file():
                raise LessonError(f"there is no file {self._font}", "style", "font")
        with self.working():
            self._recipe: object = recipe(tree, scene_type, self.settings, path)
            known = (other._rows for other in earlier if other._recipe == self._recipe)
            self._rows: Rows = next(known, None) or read_rows(scene_type, self.settings, path)
            self.scene = scene_type(self.settings, *self._rows)
            self._check_names()

    def _check_names(self) -> None:
        """A course's file may name what only some of its scenes have, so that is only a note."""
        problems = list(unused(self._tree, idle_in(self.scene, self._tree)))
        panels = self._panels if self.settings.axes or self.settings.annotations else []
        for problem in self.scene.unknown_names(panels):
            if self._tree.origin_of(problem.key).inherited:
                self.notes.append(f"passed over {problem}")
            else:
                problems.append(problem)
        if problems:
            raise LessonError.of(problems)

    @cached_property
    def _panels(self) -> list[str]:
        if type(self.scene).build is Scene.build:
            return panel_names([view.plot for view in self.scene.views()])
        return [panel.name for panel in self.shoot().stage.panels]

    @cached_property
    def facts(self) -> dict[str, Any]:
        with self.working():
            facts = {"scene": self.settings.scene, **self.scene.all_facts()}
            story = {"panels": self._panels, "beats": self.scene.script.facts()}
            return dict(_strict({**facts, **story, "summary": readable(self.scene.summary())}))

    @cached_property
    def font_files(self) -> list[Path]:
        from linreg_viz.page import fonts

        return fonts.files_of(self._fonts)

    @cached_property
    def _fonts(self) -> tuple[Family, ...]:
        from linreg_viz.page import fonts
        from linreg_viz.rendering.paper import house_style

        with self.working(), house_style():
            if isinstance(self._font, Path):
                record_input(self._font)  # Before it is opened, and again below.
            families = fonts.families_for(self.scene.characters(), self._font)
            for path in fonts.files_of(families):
                record_input(path)
                self.inputs.append(path)
        return families

    def shoot(self, shape: Shape | None = None, peers: Sequence[Framing] = ()) -> Film:
        """A new film, whose axes and panels make room for those of its `peers`."""
        from linreg_viz.rendering.film import Film

        with self.working():
            film = Film(self.scene, self._fonts, shape, peers)
        for panel in film.stage.panels if self.settings.axes else []:
            if lost := panel.rows_out_of_view():
                self.notes.append(f"axes: the limits leave {lost:,} drawn rows out of {panel.name}")
        return film

    def framing(self, shape: Shape | None) -> Framing:
        """What its own page needs."""
        from linreg_viz.rendering.film import Film

        if shape not in self._framings:
            with self.working():
                film = Film(self.scene, self._fonts, shape, stage_type=Rehearsal)
            self._framings[shape] = film.framing
        return self._framings[shape]

    def _input(self, name: str, *key: str) -> Path:
        self.inputs.append(locate(name, self._tree.origin_of(key).folder))
        return self.inputs[-1]

    @contextmanager
    def working(self) -> Iterator[None]:
        with self.locating(), number_style(self.settings):
            yield

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Gives each mistake the file and line of its key."""
        try:
            yield
        except LessonError as error:
            raise self._tree.locate(error.problems) from None


def _strict(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
