"""An output directory, with a ledger of the files in it that linreg-viz may replace or remove."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from linreg_viz.errors import LessonError
from linreg_viz.formats import numbered_files
from linreg_viz.inputs import compute_checksum
from linreg_viz.rendering.files import move_output, reserve_temporary_path, write_atomically

LEDGER_NAME, LOCK_NAME = ".linreg-viz.sha256", ".linreg-viz.lock"
LOCK_TIMEOUT_SECONDS = 10
#: The two characters between a checksum and a name in the ledger give the kind of output.
FIGURE, DECK = "  ", " *"


class LedgerEntry(NamedTuple):
    checksum: str
    kind: str


@dataclass(frozen=True)
class OutputDirectory:
    path: Path
    force: bool = False
    #: Files that some config reads, each with that config's name. Not even `force` replaces them.
    protected_inputs: Mapping[Path, str] = field(default_factory=dict)
    #: A figure does not replace a deck, nor a deck a figure.
    kind: str = FIGURE
    #: The process that removes leftover temporary files, which is a worker's parent.
    owner_pid: int = field(default_factory=os.getpid)

    def write(self, writers: Mapping[str, Callable[[Path], object]]) -> dict[str, str]:
        """Write a file for each name in `writers`, and return their checksums.

        Nothing is replaced until every file has been written, and may replace its target.
        """
        for name in writers:
            self._validate_not_input(self.path / name)
        with reserve_temporary_path(self.path, self.owner_pid) as staging:
            staging.mkdir()
            for name, write in writers.items():
                write(staging / name)
            checksums = {name: compute_output_checksum(staging / name) or "" for name in writers}
            with self.lock():
                self._commit(staging, checksums)
        return checksums

    def _commit(self, staging: Path, checksums: Mapping[str, str]) -> None:
        ledger = self._read_ledger()
        for name, checksum in checksums.items():
            self._validate_replaceable(self.path / name, checksum, ledger.get(name))
        try:
            for name, checksum in checksums.items():
                move_output(staging / name, self.path / name)
                ledger[name] = LedgerEntry(checksum, self.kind)
        finally:
            self._write_ledger(ledger)

    def _validate_not_input(self, target: Path) -> None:
        for file, config in self.protected_inputs.items() if target.exists() else ():
            if file.exists() and target.samefile(file):
                raise LessonError(
                    f"this would overwrite {target}, which {config} reads; write to another "
                    "directory"
                )

    def _validate_replaceable(self, target: Path, checksum: str, entry: LedgerEntry | None) -> None:
        if self.force or not _is_occupied(target):
            return
        current = compute_output_checksum(target)
        if entry and entry.checksum == current:
            if entry.kind != self.kind:
                other = "a deck" if entry.kind == DECK else "a single figure"
                raise LessonError(f"{target} is {other}; choose another name, or pass --force")
        elif current != checksum:  # Replacing a file by an identical one loses nothing.
            raise LessonError(
                f"{target} is not listed in {LEDGER_NAME} as written by linreg-viz, or has been "
                "changed since; move it, or pass --force to replace it"
            )

    def remove_outputs(self) -> list[Path]:
        """Remove the ledger and each unchanged output that it lists, and return the outputs."""
        outputs = [
            self.path / name
            for name, entry in sorted(self._read_ledger().items())
            if compute_output_checksum(self.path / name) == entry.checksum
        ]
        for output in outputs:
            for file in numbered_files(output) if output.is_dir() else [output]:
                file.unlink()
            with suppress(OSError):  # A directory of frames may hold other files.
                output.rmdir()
        (self.path / LEDGER_NAME).unlink(missing_ok=True)
        return outputs

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Exclude other processes from updating this directory's records."""
        from filelock import SoftFileLock, Timeout  # Unlike FileLock, it leaves no file behind.

        path = self.path / LOCK_NAME
        try:
            with SoftFileLock(path, timeout=LOCK_TIMEOUT_SECONDS):
                yield
        except Timeout:
            message = f"{path} is held by another process; delete it if no other render is running"
            raise LessonError(message) from None

    def _read_ledger(self) -> dict[str, LedgerEntry]:
        try:
            text = (self.path / LEDGER_NAME).read_bytes().decode(errors="surrogateescape")
        except OSError:
            return {}
        lines = (line for line in text.splitlines() if line[66:])
        return {Path(line[66:]).name: LedgerEntry(line[:64], line[64:66]) for line in lines}

    def _write_ledger(self, ledger: Mapping[str, LedgerEntry]) -> None:
        if ledger != self._read_ledger():
            lines = (f"{e.checksum}{e.kind}{name}\n" for name, e in sorted(ledger.items()))
            with write_atomically(self.path / LEDGER_NAME, self.owner_pid) as path:
                path.write_bytes("".join(lines).encode(errors="surrogateescape"))


def _is_occupied(target: Path) -> bool:
    if target.is_symlink():
        return True
    return bool(numbered_files(target)) if target.is_dir() else target.exists()


def compute_output_checksum(path: Path) -> str | None:
    """Return the checksum of a file, or of a directory's numbered files; None for a link.

    It ignores the difference between CRLF and LF, since git may convert line endings.
    """
    if path.is_symlink() or not path.exists():
        return None
    if path.is_dir():
        files = [(file.name, compute_output_checksum(file)) for file in numbered_files(path)]
        return compute_checksum(repr(files).encode())
    return compute_checksum(path.read_bytes().replace(b"\r\n", b"\n")) if path.is_file() else None
