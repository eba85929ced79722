"""Which of a file's rows are the wanted table, and which way round it lies."""

from collections.abc import Sequence
from itertools import islice, pairwise, zip_longest
from pathlib import Path

from linreg_viz.config.settings import Data
from linreg_viz.errors import LessonError, listing
from linreg_viz.tables.column import holds_value
from linreg_viz.tables.grid import Row, Rows, get_line_number
from linreg_viz.tables.rows import has_value, length
from linreg_viz.tables.table import fold

LONGEST_HEADING, MOST_SIDEWAYS = 6, 12


def upright(rows: Rows, kept: list[int], path: Path, spec: Data) -> Rows | None:
    """The rows turned round, if each of them is really a column."""
    lines = [rows[index] for index in kept[: MOST_SIDEWAYS + 1] if length(rows[index]) > 1]
    wanted = {fold(name) for name in [*spec.x, spec.y or ""] if name and not name.isdecimal()}
    is_sideways = spec.transpose
    if is_sideways is None and len(kept) <= MOST_SIDEWAYS and len(lines) > 1:
        is_sideways = len(wanted) > 1 and wanted <= {fold(line[0]) for line in lines}
        widths = [sum(map(holds_value, line)) for line in lines]
        is_named = spec.header or (
            spec.y and fold(spec.y) in map(fold, lines[0][1:]) and not holds_value(lines[0][0])
        )
        if not (is_sideways or is_named) and min(widths) >= 2 * len(lines):
            message = (
                f"{path} has {len(lines)} rows of {max(widths)} numbers, so it may lie on its "
                "side; set data.transpose to true to read its rows as columns, or to false"
            )
            raise LessonError(message, "data", "file")
    if not is_sideways:
        return None
    return list(zip_longest(*(rows[i] for i in kept if length(rows[i]) > 1), fillvalue=""))


def one_table(rows: Rows, kept: list[int], path: Path, spec: Data, notes: list[str]) -> list[int]:
    """Of tables that stand one below another: the one that the config points to, or the longest."""
    tables = _split(rows, kept)
    if len(tables) == 1:
        return kept
    if spec.header is not None:
        return next((table for table in tables if table[-1] >= spec.header - 1), tables[-1])
    wanted = {fold(name) for name in [*spec.x, spec.y or ""] if name and not name.isdecimal()}
    named = [table for table in tables if wanted <= set(_header(rows, table)[1])]
    longest, *others = sorted(named or tables, key=len, reverse=True)
    line, names = _header(rows, longest)
    if any(
        2 * _heading(rows, t[:1000])[1] > len(longest) or _header(rows, t)[1] == names
        for t in others
    ):
        lines = listing(str(_header(rows, table)[0]) for table in named or tables)
        message = f"{path} holds several tables; set data.header to one of the lines {lines}"
        raise LessonError(message, "data", "file")
    notes.append(f"{path.name}: of {len(tables)} tables, read the one at line {line}")
    return longest


def _split(rows: Rows, kept: list[int]) -> list[list[int]]:
    """A new table is a blank line, names, and then numbers, after numbers of its own."""
    starts = [0]
    for place, (above, index) in enumerate(pairwise(kept), 1):
        if index > above + 1 and not _is_data(rows[index]):
            heading, data = _heading(rows, kept[place : place + LONGEST_HEADING + 2])
            earlier = (rows[kept[i]] for i in range(place - 1, starts[-1] - 1, -1))
            follows_data = len([*islice(filter(_is_data, earlier), 2)]) == 2
            if follows_data and data > 1 and any(_is_names(rows[i]) for i in heading):
                starts.append(place)
    return [kept[start:end] for start, end in pairwise([*starts, len(kept)])]


def _heading(rows: Rows, table: Sequence[int]) -> tuple[Sequence[int], int]:
    """The rows before the first numbers, and how many rows of numbers there are."""
    data = [place for place, index in enumerate(table) if _is_data(rows[index])]
    return table[: data[0] if data else 0], len(data)


def _header(rows: Rows, table: list[int]) -> tuple[int, list[str]]:
    """Its line, and its names."""
    heading = _heading(rows, table[:100])[0]
    index = next((i for i in reversed(heading) if _is_names(rows[i])), table[0])
    return get_line_number(rows, index), [*map(fold, rows[index])]


def _is_data(row: Row) -> bool:
    return sum(map(holds_value, row)) > 1


def _is_names(row: Row) -> bool:
    return sum(bool(cell.strip()) for cell in row) > 1 and not has_value(row)
