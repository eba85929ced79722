"""Reads a data file into rows of cells, with the reader that its extension selects."""

from itertools import islice
from pathlib import Path

from linreg_viz import limits
from linreg_viz.config.settings import Data, is_workbook
from linreg_viz.errors import LessonError, suggest
from linreg_viz.inputs import read_input
from linreg_viz.tables.delimited import read_delimited
from linreg_viz.tables.grid import Grid, validate_size

#: Formats that are not read, each with its extensions.
UNSUPPORTED_FORMATS = {
    "a Stata file": ".dta",
    "an SPSS file": ".sav .zsav .por",
    "a SAS file": ".sas7bdat .xpt",
    "an R data file": ".rds .rda .rdata",
    "a Parquet file": ".parquet .pq",
    "an Arrow file": ".arrow .feather",
    "a MATLAB or HDF5 file": ".mat .h5 .hdf5 .nc",
    "a numpy or pickle file": ".npy .npz .pkl .pickle",
    "a database": ".sqlite .sqlite3 .db .mdb .accdb .dbf",
    "a document": ".pdf .doc .docx .odt .rtf",
    "an Apple Numbers file": ".numbers",
    "a JSON file": ".json .jsonl .ndjson",
    "an HTML or XML file": ".html .htm .xml",
    "an archive": ".zip .gz .bz2 .xz .zst .7z .rar .tar .tgz",
}


def read_grid(path: Path, spec: Data) -> Grid:
    _validate_file(path)
    content = read_input(path)
    if is_workbook(path):
        from linreg_viz.tables.workbook import read_workbook

        grid = read_workbook(content, path, spec.sheet)
    else:
        grid = read_delimited(content, path, spec)
    column_count = max(map(len, grid.rows), default=0)
    validate_size(path, row_count=len(grid.rows), column_count=column_count)
    return grid


def _validate_file(path: Path) -> None:
    key = ("data", "file")
    if not path.is_file():
        sibling_names = [sibling.name for sibling in islice(path.parent.glob("*.*"), 1000)]
        hint = "paths are relative to the config's directory"
        if sibling_names:
            hint = suggest(path.name, sibling_names)
        raise LessonError(f"there is no file {path}; {hint}", *key)
    for description, extensions in UNSUPPORTED_FORMATS.items():
        if path.suffix.lower() in extensions.split():
            action = "unpack it, or export" if description == "an archive" else "export"
            raise LessonError(f"{path} is {description}; {action} the table as CSV", *key)
    byte_count = path.stat().st_size
    if byte_count > limits.FILE_BYTES:
        raise LessonError(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes", *key)
    if not byte_count:
        raise LessonError(f"{path} is empty; save the table again", *key)
