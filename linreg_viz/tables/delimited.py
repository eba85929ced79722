"""Reads delimited text. chardet selects the encoding, and clevercsv the separator."""

import csv
import re
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path

from linreg_viz.config.settings import Data
from linreg_viz.errors import LessonError, Origin
from linreg_viz.tables.grid import Grid, Rows, get_line_number, validate_size
from linreg_viz.tables.numbers import read_cell

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
#: A header is too little text to distinguish legacy code pages, so only one is a candidate.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
SAMPLE_LINES, SAMPLE_CHARACTERS = 300, 30_000

_ALIGNED_NUMBERS = re.compile(r"[\d.?] {2,}[-.?\d]")
_UNQUOTED_NA = re.compile(rb"(?:^|[,;\t ])NA(?:[,;\t\r ]|$)", re.MULTILINE)


def read_delimited(content: bytes, path: Path, spec: Data) -> Grid:
    import chardet

    validate_size(path, row_count=max(content.count(b"\n"), content.count(b"\r")))
    # chardet names no encoding for a short file with a control character in it.
    encoding = (
        spec.encoding
        or chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))["encoding"]
        or "utf-8"
    )

    def read_lines() -> Iterator[str]:
        file = TextIOWrapper(BytesIO(content), encoding, newline="")
        lines = chain([file.readline().removeprefix("\ufeff")], file)
        # Fixed-width exports pad text with NUL, which clevercsv rejects.
        return (line.replace("\0", "") for line in lines) if b"\0" in content else lines

    try:
        separator = SEPARATORS.get(spec.separator or "") or _detect_separator(read_lines())
        lines = read_lines()
        if separator == " ":
            lines = (line.replace("\t", " ") for line in lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        # The garbage collector stops tracking tuples of strings, but would keep visiting lists.
        rows = list(map(tuple, reader))
    except (UnicodeError, LookupError) as error:
        message = (
            f"cannot read {path} as text ({error}); save it as UTF-8 CSV, or set data.encoding"
        )
        raise LessonError(message, "data", "file") from None
    except csv.Error as error:
        message = f"cannot read {path} as a table ({error}); look for an unclosed quote"
        raise LessonError(message, "data", "file") from None
    if reader.line_num > len(rows):
        _validate_quotes(path, rows, separator)
    is_quoted = any(line.startswith('"') for line in islice(read_lines(), SAMPLE_LINES))
    return Grid(
        rows,
        is_encoding_uncertain=not spec.encoding and not encoding.lower().startswith("utf"),
        has_unquoted_na=is_quoted and b"NA" in content and bool(_UNQUOTED_NA.search(content)),
        is_quoted=is_quoted,
        is_whitespace_separated=separator.isspace(),
    )


def _detect_separator(lines: Iterator[str]) -> str:
    import clevercsv

    sample = list(islice((line for line in lines if not line.startswith("#")), SAMPLE_LINES))
    text = "".join(sample)[:SAMPLE_CHARACTERS]
    try:
        # Without a list of candidates, the detector splits negative numbers at the minus sign.
        dialect = clevercsv.Detector().detect(text, [*SEPARATORS.values()])
    except clevercsv.Error as error:
        raise csv.Error(error) from None
    separator = (dialect and dialect.delimiter) or ","
    aligned_count = sum(bool(_ALIGNED_NUMBERS.search(line)) for line in sample)
    return " " if separator == "\t" and 2 * aligned_count > len(sample) else separator


def _validate_quotes(path: Path, rows: Rows, separator: str) -> None:
    """Raise if an unpaired quote, as in 12" for inches, has merged later rows into one cell."""
    for row_index, row in enumerate(rows):
        for line in (line for cell in row if "\n" in cell for line in cell.splitlines()[1:]):
            cells = line.split(separator)
            if len(cells) >= max(len(row), 2) and sum(bool(read_cell(cell)) for cell in cells) > 1:
                message = "a quote opens on this line and is not closed on it; remove the quote"
                origin = Origin(str(path), get_line_number(rows, row_index))
                raise LessonError(message, origin=origin)
