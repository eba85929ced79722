"""Reads input files, and records the checksum of the bytes that were read."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

Checksums = dict[Path, str]

#: Recorded for a file that changed between two reads. It equals no real checksum.
INCONSISTENT = "inconsistent"

_checksums = ContextVar[Checksums | None]("checksums", default=None)


@contextmanager
def record_checksums() -> Iterator[Checksums]:
    """Yield a mapping that receives the checksum of every file passed to `read_input`."""
    checksums: Checksums = {}
    with _checksums.set(checksums):
        yield checksums


def read_input(path: Path) -> bytes:
    """Return the content of `path`. Every file that a figure depends on is read through this."""
    content = path.read_bytes()
    if (checksums := _checksums.get()) is not None:
        checksum = compute_checksum(content)
        if checksums.setdefault(path, checksum) != checksum:
            checksums[path] = INCONSISTENT
    return content


def record_input(path: Path) -> None:
    """Record the checksum of a file that a library opens itself, such as a font."""
    if _checksums.get() is not None:
        read_input(path)


def compute_checksum(content: bytes) -> str:
    import hashlib  # `facts` and `list` never need it.

    return hashlib.sha256(content).hexdigest()
