"""One function for each command. Each imports only what it needs."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import groupby
from typing import Any

from linreg_viz import catalog
from linreg_viz.cli.progress import progress_bar
from linreg_viz.config import bundled
from linreg_viz.formats import check_format
from linreg_viz.rendering.text import to_json
from linreg_viz.workflow.jobs import Job, Report, find_jobs, wrote
from linreg_viz.workflow.process import import_matplotlib


def render(arguments: Namespace) -> int:
    from linreg_viz.workflow.batch import render_all

    names = arguments.format.split(",") if arguments.format is not None else []
    formats = tuple(dict.fromkeys(map(check_format, names)))
    jobs = find_jobs(arguments.configs, Job("", arguments.set, arguments.plugin, formats))
    with (
        progress_bar() as advance,
        closing(render_all(jobs, arguments.output, arguments.force, advance)) as reports,
    ):
        return _tell(reports)


def deck(arguments: Namespace) -> None:
    from linreg_viz.workflow.decks import deck_writer, load_all

    import_matplotlib()
    write = deck_writer(arguments.output, arguments.template, arguments.layout, arguments.force)
    scenes = catalog.load_plugins(arguments.plugin)
    loaded = load_all(arguments.configs, arguments.set, scenes)
    path = write([lesson for _, lesson in loaded])
    _tell(Report(source, notes=lesson.notes) for source, lesson in loaded)
    print(wrote(path))


def check(arguments: Namespace) -> int:
    jobs = find_jobs(arguments.configs, Job("", arguments.set, arguments.plugin))
    return _tell(job.check() for job in jobs)


def clean(arguments: Namespace) -> None:
    from linreg_viz.workflow.cache_manifest import MANIFEST_NAME
    from linreg_viz.workflow.output_directory import LEDGER_NAME, OutputDirectory

    removed = OutputDirectory(arguments.folder).remove_outputs()
    (arguments.folder / MANIFEST_NAME).unlink(missing_ok=True)
    for path in removed:
        print(f"removed {path}")
    if not removed:
        note = f"nothing was removed, since {LEDGER_NAME} lists no unchanged file here"
        _tell([Report(str(arguments.folder), notes=[note])])


def facts(arguments: Namespace) -> None:
    lesson = Job(arguments.config, arguments.set, arguments.plugin).load()
    _tell([Report(arguments.config, notes=lesson.notes)])
    _print_json(lesson.facts)


def list(arguments: Namespace) -> None:
    for unit, lessons in groupby(bundled.lessons().values(), lambda lesson: lesson.unit):
        print(f"# {unit}")
        for lesson in lessons:
            print(f"{lesson.name:<22} {lesson.point}")


def new(arguments: Namespace) -> None:
    from linreg_viz.workflow.starter import write_starter

    path, notes = write_starter(
        arguments.name, arguments.lesson or "gradient_descent", arguments.data, arguments.set
    )
    _tell([Report(str(path), [f"wrote {path}"], notes)])


def language(arguments: Namespace) -> None:
    from linreg_viz.workflow.phrasebook import write_language

    print(f"wrote {write_language(arguments.file, arguments.code)}")


def schema(arguments: Namespace) -> None:
    from linreg_viz.workflow.schema import json_schema

    _print_json(json_schema())


def preview(arguments: Namespace) -> None:
    from linreg_viz.workflow.preview import serve

    serve(
        Job(arguments.config, arguments.set, arguments.plugin),
        arguments.port,
        not arguments.no_browser,
    )


def _print_json(value: Mapping[str, Any]) -> None:
    """Escaped unless a person is reading: PowerShell's `>` and `|` re-encode all but ASCII."""
    print(to_json(value, escaped=not sys.stdout.isatty()), end="")


def _tell(reports: Iterable[Report]) -> int:
    status = 0
    for report in reports:
        for note in report.notes:
            print(f"{report.source}: note: {note}", file=sys.stderr)
        for line in report.lines:
            print(line, flush=True)
        if report.error:
            print(report.error, file=sys.stderr)
        status = max(status, report.status)
    return status
