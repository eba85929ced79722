"""A progress bar, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[str, int, int], None]


@contextmanager
def progress_bar() -> Iterator[Advance | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    console = Console(stderr=True, soft_wrap=True)
    # Refreshed by hand, a few times a file, so that the bar costs the render next to nothing.
    with Progress(
        *columns,
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("starting", total=None)

        def advance(name: str, done: int, total: int) -> None:
            bar.update(
                task,
                description=name,
                completed=done,
                total=total,
                refresh=not done % max(total // 25, 1),
            )

        yield advance
