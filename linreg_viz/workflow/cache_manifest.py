"""Records what each figure was made from, so that an unchanged one is not rendered again.

Output directories get published, so the manifest holds no absolute path.
"""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath
from typing import Any

import linreg_viz
from linreg_viz.config import bundled
from linreg_viz.inputs import compute_checksum
from linreg_viz.rendering.files import write_atomically
from linreg_viz.workflow.jobs import Job, Report
from linreg_viz.workflow.output_directory import OutputDirectory, compute_output_checksum

MANIFEST_NAME = ".linreg-viz.json"
LIBRARIES = (
    "av", "chardet", "clevercsv", "fontpkg-lato", "matplotlib", "numpy", "openpyxl", "pillow",
    "pydantic", "pylatexenc", "python-calamine", "python-pptx", "pyyaml", "scikit-learn", "scipy",
    "xlrd",
)  # fmt: skip


class CacheManifest:
    def __init__(self, directory: OutputDirectory) -> None:
        self._directory, self._path = directory, directory.path / MANIFEST_NAME
        self._entries = self._read_entries()
        self._code_version = compute_code_version()
        self._get_input_checksum = cache(_compute_file_checksum)

    def find_report(self, job: Job) -> Report | None:
        """Return the report of `job`, if nothing that it read or wrote has changed since."""
        with suppress(KeyError, TypeError, AttributeError):  # The entry is absent or malformed.
            entry = self._entries[job.stem]
            paths = {name: _decode_path(name, job) for name in entry["inputs"]}
            checksums = {path: self._get_input_checksum(path) for path in paths.values()}
            outputs = {self._directory.path / name: c for name, c in entry["outputs"].items()}
            if entry["key"] == self._compute_key(job, checksums) and all(
                compute_output_checksum(path) == checksum for path, checksum in outputs.items()
            ):
                replacements = {name: str(path) for name, path in paths.items()}
                notes = [_replace_all(note, replacements) for note in entry["notes"]]
                return Report(job.source, [f"up to date: {path}" for path in outputs], notes)
        return None

    def add_report(self, job: Job, report: Report) -> None:
        if report.status:
            return
        try:
            names = {str(path): _encode_path(path, job) for path in report.input_checksums}
        except ValueError:  # On Windows, no relative path leads to another drive.
            return
        entry = {
            "key": self._compute_key(job, report.input_checksums),
            "inputs": list(names.values()),
            "outputs": report.output_checksums,
            "notes": [_replace_all(note, names) for note in report.notes],
        }
        self._directory.path.mkdir(parents=True, exist_ok=True)
        # Read again under the lock, since another process may render into the same directory.
        with self._directory.lock(), write_atomically(self._path) as path:
            path.write_text(json.dumps(self._read_entries() | {job.stem: entry}, indent=1))

    def _compute_key(self, job: Job, input_checksums: Mapping[Path, str | None]) -> str:
        inputs = [(os.path.normpath(path), checksum) for path, checksum in input_checksums.items()]
        request = [job.source, [*job.overrides], [*job.formats], [*map(str, job.plugins)]]
        return compute_checksum(json.dumps([self._code_version, request, inputs]).encode())

    def _read_entries(self) -> dict[str, Any]:
        try:
            entries = dict(json.loads(self._path.read_bytes()))
        except OSError, ValueError, TypeError:
            return {}
        return {name: e for name, e in entries.items() if isinstance(e, dict) and "key" in e}


def compute_code_version() -> str:
    """Return a checksum of this package's source, and of Python's and each library's version."""
    directories = Path(linreg_viz.__file__).parent, bundled.folder_of("scenes")
    patterns = "*.py", "*.html", "*.css", "*.js"
    sources = sorted({path for d in directories for p in patterns for path in d.rglob(p)})
    versions = [found.version for name in LIBRARIES for found in distributions(name=name)]
    checksums = [*map(_compute_file_checksum, sources)]
    return compute_checksum(json.dumps([sys.version, versions, checksums]).encode())


def _compute_file_checksum(path: Path) -> str | None:
    try:
        return compute_checksum(path.read_bytes())
    except OSError:
        return None


def _get_roots(job: Job) -> dict[str, Path]:
    return {
        "<config>": Path(job.source).parent.absolute(),
        "<python>": Path(sys.prefix),
        "<home>": Path.home(),
    }


def _encode_path(path: Path, job: Job) -> str:
    """Return a relative `path` as it is, and an absolute one relative to a named root."""
    if not path.is_absolute():
        return path.as_posix()
    roots = _get_roots(job)
    name = next((name for name, root in roots.items() if path.is_relative_to(root)), None)
    if name:
        return Path(name, path.relative_to(roots[name])).as_posix()
    return Path("<config>", os.path.relpath(path, roots["<config>"])).as_posix()


def _decode_path(name: str, job: Job) -> Path:
    first, *rest = PurePosixPath(name).parts or [""]
    root = _get_roots(job).get(first)
    return root.joinpath(*rest) if root else Path(name)


def _replace_all(text: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text
