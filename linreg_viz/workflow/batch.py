"""Renders many configs: on every core, skipping a folder's figures that are up to date."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from linreg_viz.errors import LessonError
from linreg_viz.formats import DOCUMENTS, VALUE_MARK, file_name
from linreg_viz.workflow.jobs import Job, Report, inputs_near
from linreg_viz.workflow.output_directory import OutputDirectory

Advance = Callable[[str, int, int], None] | None


def render_all(
    jobs: Sequence[Job], folder: Path, force: bool, advance: Advance
) -> Generator[Report]:
    _refuse_collisions(jobs, folder)
    directory, manifest, stale = OutputDirectory(folder, force), None, []
    if any(job.in_folder for job in jobs):
        from linreg_viz.workflow.cache_manifest import CacheManifest

        manifest = CacheManifest(directory)
    for job in jobs:
        if manifest and job.in_folder and not force and (report := manifest.find_report(job)):
            yield report
        else:
            stale.append(job)
    directory = replace(directory, protected_inputs=_inputs_at_risk(stale, jobs, folder))
    with closing(_run(stale, directory, advance)) as results:
        for job, report in results:
            if manifest and job.in_folder:
                manifest.add_report(job, report)
            yield report


def _run(
    jobs: Sequence[Job], directory: OutputDirectory, advance: Advance
) -> Generator[tuple[Job, Report]]:
    if len(jobs) < 2:
        yield from ((job, job.render(directory, advance)) for job in jobs)
        return
    from linreg_viz.workflow.workers import render_in_workers

    worker_count = min(os.process_cpu_count() or 1, len(jobs))
    with closing(render_in_workers(jobs, directory, worker_count)) as results:
        for done, (job, report) in enumerate(results, 1):
            if advance:
                advance(job.stem, done, len(jobs))
            yield job, report


def _inputs_at_risk(writers: Sequence[Job], jobs: Sequence[Job], folder: Path) -> dict[Path, str]:
    """What these configs and their neighbours read, if any document could be written over."""
    targets = (folder / file_name(job.stem, format) for job in writers for format in DOCUMENTS)
    varied = (path for path in folder.glob(f"*{VALUE_MARK}*") if path.suffix[1:] in DOCUMENTS)
    if not any(map(os.path.exists, [*targets, *varied])):
        return {}
    return inputs_near(jobs, folder)


def _refuse_collisions(jobs: Sequence[Job], folder: Path) -> None:
    """Names are compared as on a file system that ignores case."""

    def family(job: Job) -> str:
        return job.stem.casefold().partition(VALUE_MARK)[0].removesuffix(".handout")

    crowded, writers = Counter(map(family, jobs)), dict[str, Job]()
    for job in (job for job in jobs if crowded[family(job)] > 1):
        for path in job.targets(folder):
            if (first := writers.setdefault(path.name.casefold(), job)) != job:
                raise LessonError(
                    f"{first.source} and {job.source} would both write {path}; rename one"
                )
