"""A lesson in the Python API: read its facts, save it, or take its figure."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from io import BytesIO
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from linreg_viz.config.varying import file_tags
from linreg_viz.formats import FORMATS, check_format, format_of, path_for_value
from linreg_viz.markup import readable
from linreg_viz.page.framing import Framing
from linreg_viz.rendering import writers
from linreg_viz.rendering.files import refuse_input
from linreg_viz.rendering.text import to_json
from linreg_viz.variant import Variant

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.figure import Figure

    from linreg_viz.rendering.film import Film, Progress, Shape

#: Values that differ under these keys have pages of their own shape.
PAGE_KEYS = ("output", "style", "hide")


class Lesson:
    def __init__(self, values: Sequence[Variant], only: int | None = None) -> None:
        """It shows the first of its `values` and saves them all, or else is `only` one of them."""
        self.values, self._is_varied = values, only is None
        self._shown = values[only or 0]
        self._saved = values if self._is_varied else [self._shown]
        self.settings, self.scene = self._shown.settings, self._shown.scene
        self.inputs = self._shown.inputs
        self._progress: Progress | None = None

    @cached_property
    def variants(self) -> list["Lesson"]:
        """A lesson for each value under `vary`; otherwise this one alone."""
        places = range(len(self.values))
        return [Lesson(self.values, place) for place in places] if self._is_varied else [self]

    @property
    def notes(self) -> list[str]:
        """What the author should know: rows that were dropped, a run that did not converge."""
        notes = [*self._shown.notes]
        for scene in (variant.scene for variant in self._saved):
            value = f"{readable(scene.value_in_words())}: " * (len(self._saved) > 1)
            notes += [*scene.data.notes, *(value + line for line in scene.advice)]
        return [*dict.fromkeys(notes)]

    @property
    def formats(self) -> list[str]:
        is_still = all(variant.scene.script.is_still for variant in self._saved)
        return self.settings.output.formats or ["png" if is_still else "gif"]

    @property
    def font_files(self) -> list[Path]:
        return [file for variant in self._saved for file in variant.font_files]

    @property
    def facts(self) -> dict[str, Any]:
        """The figure's numbers, ready for strict JSON: what is not finite is None."""
        facts = self._shown.facts
        if not self._is_varied:
            return facts
        return facts | {"vary": facts["vary"] | {"facts": [each.facts for each in self._saved]}}

    def to_json(self) -> str:
        return to_json(self.facts)

    def files(self, path: Path, format: str) -> dict[Path, "Lesson"]:
        """What saving to this path writes: under `vary`, as a rule, a file for each value."""
        if not self._is_varied or FORMATS[format].takes == "lessons":
            return {path: self}
        labels = [label for each in self._saved for [label] in each.settings.vary.values()]
        paths = (path_for_value(path, format, tag) for tag in file_tags(labels))
        return dict(zip(paths, self.variants, strict=True))

    def save(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        progress: "Progress | None" = None,
    ) -> Path:
        """Write a file in the format that its suffix names. A failure leaves the old one whole.

        Returns the path, or the first of them under `vary`.
        """
        chosen = check_format(format) if format else format_of(Path(path))
        writers.require(chosen)
        files = self.files(Path(path), chosen)
        for target in files:
            refuse_input(target, self.inputs)
        for target, lesson in files.items():
            lesson._write(target, chosen, progress)
        return next(iter(files))

    def _write(self, path: Path, format: str, progress: "Progress | None") -> None:
        takes, write = FORMATS[format].takes, partial(writers.write, format=format, path=path)
        self._progress = progress
        if takes == "film":
            self.each_film(write)
        else:
            write([self] if takes == "lessons" else self.facts)

    def check(self) -> None:
        """Raise whatever saving the lesson's own formats would, at as little cost as can be."""
        with self._shown.locating():
            for format in self.formats:
                writers.require(format)
        if drawn := [format for format in self.formats if FORMATS[format].takes != "facts"]:
            self.each_film(lambda film: film.pixels(film.script.poster).size)
        # Building the film finds all mistakes but two, which only these writers can.
        has_budget = any(variant.settings.output.max_size for variant in self._saved)
        for format in drawn:
            if format == "mp4" or (has_budget and FORMATS[format].heeds_max_size):
                with TemporaryDirectory() as folder:
                    self.save(Path(folder, format), format)

    def each_film[T](self, work: Callable[["Film"], T], shape: "Shape | None" = None) -> list[T]:
        """One value's film at a time, so that memory does not grow with their number."""
        is_kept = shape in (None, (self.settings.output.size, True)) and not self.settings.vary
        results = []
        for variant in self._saved:
            film = self.film if is_kept else variant.shoot(shape, self.framings(shape))
            film.progress = self._progress
            with variant.locating(), film.style():
                results.append(work(film))
        return results

    def framings(self, shape: "Shape | None" = None) -> list[Framing]:
        """Those of all the values, if their axes and panels should hold still together."""
        if len(self.values) == 1 or any(key.startswith(PAGE_KEYS) for key in self.settings.vary):
            return []
        return [variant.framing(shape) for variant in self.values]

    def figure(self, at: float | None = None) -> "Figure":
        """A new Figure, at a share of the running time from 0 to 1, or at the poster moment."""
        if at is not None and not 0 <= at <= 1:
            raise ValueError(f"at is a share of the running time from 0 to 1, not {at}")
        film = self._shoot()
        film.show(film.script.poster if at is None else film.script.frame_at(at))
        return film.release()

    def animation(self) -> "FuncAnimation":
        """A new FuncAnimation, for matplotlib's own writers and players."""
        film = self._shoot()
        film.release()
        return film.animation(film.frames)

    @cached_property
    def film(self) -> "Film":
        """The figure that `save` draws on, built on first use."""
        return self._shoot()

    def _repr_html_(self) -> str:
        from linreg_viz.rendering.html import notebook_image

        return "".join(self.each_film(notebook_image))

    def _repr_png_(self) -> bytes:
        """The poster, for documents that cannot hold HTML."""
        from linreg_viz.rendering.stills import write_png

        with self._shown.working(), self.film.style():
            write_png(self.film, picture := BytesIO())
        return picture.getvalue()

    def __repr__(self) -> str:
        with self._shown.working():
            return f"<Lesson: {readable(self.scene.title)}>"

    def _shoot(self) -> "Film":
        return self._shown.shoot(peers=self.framings())
