"""One config's worth of work, in a form that can be sent to another process."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from linreg_viz import catalog
from linreg_viz.config import bundled
from linreg_viz.errors import LessonError
from linreg_viz.formats import FORMATS, file_name
from linreg_viz.inputs import record_checksums
from linreg_viz.rendering.files import refuse_input
from linreg_viz.workflow.process import import_matplotlib

if TYPE_CHECKING:
    from linreg_viz.lesson import Lesson
    from linreg_viz.workflow.output_directory import OutputDirectory


class Report(NamedTuple):
    source: str
    lines: Sequence[str] = ()
    notes: Sequence[str] = ()
    error: str = ""
    status: int = 0
    inputs: Sequence[Path] = ()
    #: Of the bytes that were read; None for an input that does not exist.
    input_checksums: Mapping[Path, str | None] = {}
    #: By file name.
    output_checksums: Mapping[str, str] = {}


class Job(NamedTuple):
    source: str
    overrides: Sequence[str] = ()
    plugins: Sequence[Path] = ()
    formats: Sequence[str] = ()
    in_folder: bool = False

    @property
    def stem(self) -> str:
        return Path(self.source).stem

    def load(self) -> Lesson:
        from linreg_viz.loading import load

        return load(self.source, self.overrides, catalog.load_plugins(self.plugins))

    def reads(self) -> list[Path]:
        """The configs, table and font that it names, found without computing the lesson."""
        from linreg_viz.config.layers import Layers

        layers, named = Layers(), []
        with suppress(LessonError, OSError):
            tree = layers.resolve(self.source, self.overrides)
            named = [tree.find("data", "file"), tree.find("style", "font")]
        return layers.files + [bundled.locate(str(n.value), n.origin.folder) for n in named if n]

    def files(self, lesson: Lesson, folder: Path) -> list[tuple[Path, str, Lesson]]:
        """Each file to write, with its format and what goes into it."""
        return [
            (path, format, variant)
            for format in self.formats or lesson.formats
            for path, variant in lesson.files(folder / file_name(self.stem, format), format).items()
        ]

    def targets(self, folder: Path) -> list[Path]:
        """None for a broken config, which will say why in its turn."""
        with suppress(LessonError):
            return [path for path, _, _ in self.files(self.load(), folder)]
        return []

    def check(self) -> Report:
        def check_lesson(lesson: Lesson) -> Report:
            lesson.check()
            return Report(self.source, [f"{self.source}: ok"])

        return self._attempt(check_lesson)

    def render(
        self, directory: OutputDirectory, advance: Callable[[str, int, int], None] | None = None
    ) -> Report:
        def save_lesson(lesson: Lesson) -> Report:
            from linreg_viz.rendering.writers import require

            writers = {}
            for path, format, variant in self.files(lesson, directory.path):
                require(format)
                refuse_input(path, lesson.inputs)
                progress = advance and partial(advance, path.name)
                writers[path.name] = partial(variant.save, format=format, progress=progress)
            checksums = directory.write(writers)
            lines = [wrote(directory.path / name) for name in writers]
            return Report(self.source, lines, output_checksums=checksums)

        if not self.in_folder:
            return self._attempt(save_lesson)
        with record_checksums() as checksums:
            report = self._attempt(save_lesson)
        # An input that was not read is absent, and the figure changes if it appears.
        return report._replace(input_checksums={p: checksums.get(p) for p in report.inputs})

    def _attempt(self, work: Callable[[Lesson], Report]) -> Report:
        """A failure is reported rather than raised, so that a batch goes on."""
        from linreg_viz.config.layers import Layers
        from linreg_viz.reading import is_shared

        layers = Layers()
        try:
            if self.in_folder and is_shared(Path(self.source), layers):
                return Report(self.source, inputs=layers.files)
            lesson = self.load()
            if any(FORMATS[format].takes != "facts" for format in self.formats or lesson.formats):
                import_matplotlib()
            report = work(lesson)
        except LessonError as error:
            return Report(self.source, error=str(error), status=2)
        except OSError as error:
            return Report(self.source, error=f"{self.source}: {error}", status=1)
        except MemoryError:
            error_text = f"{self.source}: there is not enough memory; use fewer rows or pixels"
            return Report(self.source, error=error_text, status=1)
        except Exception:
            import traceback

            error_text = f"{self.source}: a bug in linreg-viz or a plugin\n{traceback.format_exc()}"
            return Report(self.source, error=error_text, status=1)
        return report._replace(notes=lesson.notes, inputs=[*lesson.inputs, *self.plugins])


def wrote(path: Path) -> str:
    size = f" ({-(-path.stat().st_size // 1000):,} kB)" if path.is_file() else ""
    return f"wrote {path}{size}"


def configs_in(folder: Path) -> list[Path]:
    """In name order, with week2 before week10."""
    found = (p for p in folder.glob("[!._]*") if p.suffix.lower() in (".yaml", ".yml"))
    return sorted(
        found, key=lambda p: (re.sub(r"\d+", lambda n: n[0].zfill(20), p.stem.casefold()), p)
    )


def inputs_near(jobs: Sequence[Job], folder: Path) -> dict[Path, str]:
    """What these configs read, and those beside them or in the folder; each with its reader."""
    folders = {folder, *(Path(job.source).parent for job in jobs)}
    neighbours = [Job(str(path)) for each in folders for path in configs_in(each)]
    return {path: job.source for job in [*neighbours, *jobs] for path in job.reads()}


def configs_named(source: str) -> list[Path]:
    """Those in the folder of that name, if it is one."""
    files = configs_in(path := Path(source))
    if path.is_dir() and not files and source not in bundled.lessons():
        raise LessonError(
            f"there are no configs in {path.resolve()}; name a file, or a lesson from "
            "linreg-viz list"
        )
    return files


def find_jobs(sources: Sequence[str], template: Job) -> list[Job]:
    """A job for each config named or found in a named folder, each once."""
    jobs: dict[Path, Job] = {}
    for source in sources or ["configs" if Path("configs").is_dir() else "."]:
        files = configs_named(source)
        for name in [*map(str, files)] or [source]:
            jobs.setdefault(
                Path(os.path.realpath(name)), template._replace(source=name, in_folder=bool(files))
            )
    return list(jobs.values())
