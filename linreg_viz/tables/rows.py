"""What kind of row this is: names, units, numbers, a comment or a footnote."""

import re
from collections import Counter
from collections.abc import Sequence

from linreg_viz.tables.column import holds_value
from linreg_viz.tables.grid import Row
from linreg_viz.tables.numbers import is_missing

#: A row's label is looked for among this many of its first cells.
MAX_LABEL_CELLS = 40

_PROSE = re.compile(r"\W*(sources?|notes?)\b|[*©†]|\D+:|(\S+ +){3}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[{].*[)\]}]")
_RULE = re.compile(r"[-=_:+ ]*(---|===)[-=_:+ ]*")


def length(row: Row) -> int:
    """Return the number of cells up to the last one that is not blank."""
    return next((count for count in range(len(row), 0, -1) if row[count - 1].strip()), 0)


def has_value(cells: Row) -> bool:
    return any(map(holds_value, cells))


def has_content(row: Row) -> bool:
    """Not blank, a ruled line or a comment. Beside numbers, #N/A and #ff0000 are cells."""
    text = "".join(row).strip()
    if text.startswith("#"):
        return bool(re.match(r"#\w", row[0].strip())) and has_value(row[1:])
    return bool(text) and not _RULE.fullmatch(text)


class Shape:
    """Which columns hold numbers, and how wide the rows of numbers usually are."""

    def __init__(self, sample: Sequence[Row]) -> None:
        places = [[at for at, cell in enumerate(row) if holds_value(cell)] for row in sample]
        counts = Counter(at for row in places for at in row)
        lengths = Counter(length(row) for row, found in zip(sample, places, strict=True) if found)
        self.numeric = sorted(at for at, n in counts.items() if 2 * n > max(counts.values()))
        self.width = max(lengths, key=lambda size: (lengths[size], size), default=0)
        self._rows_of_years = sum(map(self._is_years, sample))

    def cells(self, row: Row) -> list[str]:
        """What the row has in the numeric columns."""
        return [row[at].strip() for at in self.numeric if at < len(row) and not is_missing(row[at])]

    def label(self, row: Row) -> str:
        """The row's words."""
        cells = row[:MAX_LABEL_CELLS]
        return " ".join(c.strip() for c in cells if not (holds_value(c) or is_missing(c)))

    def is_full(self, row: Row) -> bool:
        values = sum(map(holds_value, self.cells(row)))
        return length(row) >= self.width and values == len(self.numeric)

    def has_numbers(self, row: Row) -> bool:
        return self._spans(row) and has_value(self.cells(row)) and not self.is_footnote(row)

    def is_names(self, row: Row) -> bool:
        cells = self.cells(row)
        placeholders = (
            len(cells) > 1 and len(set(cells)) == 1 and not cells[0].startswith(("(", "["))
        )
        is_censored = any(re.match(r"[<>≤≥] ?[\d.]", cell) for cell in cells)  # As in <0.1.
        if placeholders or (is_censored and len(row) == len(cells)):
            return False
        return self._spans(row) and bool(cells) and not has_value(cells)

    def is_units(self, row: Row) -> bool:
        """Return whether the row holds units in brackets, or a survey's JSON identifiers."""
        return self.is_names(row) and all(map(_BRACKETED.fullmatch, self.cells(row)))

    def is_footnote(self, row: Row) -> bool:
        first = next((cell.strip() for cell in row if cell.strip()), "")
        if holds_value(first) or is_missing(first) or re.match(r"[-+.]?\d\S*$", first):
            return False
        alone = sum(bool(cell.strip()) for cell in row) == 1
        # "Source: survey, 2020" has a number, but its prose stands where a number should.
        misplaced = self.cells(row)[:1] == [first] or len(row) < self.width
        return (
            alone
            or (not has_value(row) and length(row) < self.width)
            or (bool(_PROSE.match(first)) and (misplaced or not has_value(row)))
        )

    def looks_like_years(self, row: Row) -> bool:
        """As in "country,2019,2020", above rows that are nothing like it."""
        return self._is_years(row) and self._rows_of_years <= 1

    def _is_years(self, row: Row) -> bool:
        cells = self.cells(row)
        return len(cells) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)

    def _spans(self, row: Row) -> bool:
        filled = sum(map(bool, row))
        return len(row) > 1 and length(row) >= self.width - 1 and filled >= min(2, self.width - 1)
