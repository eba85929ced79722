"""Atomic writes: an output appears complete, or the previous one stays as it was."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from linreg_viz.errors import LessonError
from linreg_viz.formats import numbered_files


def refuse_input(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise LessonError(f"{path} is one of this lesson's inputs; write to another directory")


@contextmanager
def reserve_temporary_path(directory: Path, owner_pid: int | None = None) -> Iterator[Path]:
    """Yield an unused path in `directory`, and remove whatever is there after the block.

    Its name holds `owner_pid`, so that `remove_temporary_paths` finds it if the process is killed.
    """
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f".draft-{owner_pid or os.getpid()}-{os.urandom(6).hex()}"
    try:
        yield path
    finally:
        _remove_path(path)


def remove_temporary_paths(directory: Path, owner_pid: int) -> None:
    for path in directory.glob(f".draft-{owner_pid}-*"):
        _remove_path(path)


def _remove_path(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def write_atomically(target: Path, owner_pid: int | None = None) -> Iterator[Path]:
    """Yield a temporary path, which replaces `target` if the block raises no exception."""
    with reserve_temporary_path(target.parent, owner_pid) as path:
        yield path
        move_output(path, target)


def move_output(source: Path, target: Path) -> None:
    """Replace `target`, without following a link. In a directory, only numbered files change."""
    if not source.is_dir():
        source.replace(target)
        return
    if target.is_symlink():
        target.unlink()
    target.mkdir(exist_ok=True)
    moved = {file.replace(target / file.name) for file in sorted(source.iterdir())}
    suffixes = {file.suffix for file in moved}
    for stale in set(numbered_files(target)) - moved:
        if stale.suffix in suffixes:
            stale.unlink()
