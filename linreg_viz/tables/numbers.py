"""Cells to numbers, in the conventions that people and spreadsheets write them in."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from linreg_viz.arrays import Floats

_MISSING_WORDS = r"na n/a n.a. n.a nan nat null none nil missing <na> #n/a #na #nv \n"
MISSING = frozenset(
    ["", *_MISSING_WORDS.split(), *"? : . .. ... - -- --- – — * ** *** **** *****".split()]
)
_COMMON_MISSING = MISSING | {mark.upper() for mark in MISSING}
_UNIT = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|%|USD|EUR|GBP|CHF|INR|Rs\.?|kr\.?|zł|年度?|년|円|元|원)"
_DRESSED = re.compile(
    rf"(\()?([+-]?) ?({_UNIT})? ?([+-]?)"  # An accountant's bracket, and signs around a unit.
    r"([\d.,' ]*\d\.?|[\d.,' ]*\d[eE][+-]?\d+)"
    rf" ?({_UNIT})?(-)?(?(1)\))"
)
#: Statistical offices put letters after a number, such as p for provisional.
FLAG = re.compile(r"(?<=[\d:]) +([bcdefnprsuz]{1,3})$")
_ERROR_CELL = re.compile(r"#[¡¿]?[^\W\d][\w/ ]*[!?]|err:\d+")
_ACCOUNTING_ZERO = re.compile(r"[$€£] *-|- *[$€£]")
_FORMS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}((,\d\d)*,\d{3}|([,' ]\d{3})+))(\.\d*)?([eE][+-]?\d+)?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?([eE][+-]?\d+)?"),
}
_PLAIN = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}
_TYPOGRAPHY = str.maketrans("\xa0\u202f\u2009−–’", "   --'") | {
    code: code - 0xFEE0
    for code in range(0xFF01, 0xFF5F)  # Full-width digits and signs.
}
PLAIN_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d+)?")
_LOOKS_GROUPED = re.compile(r"\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*")
_LOOKS_CUT = re.compile(r"\s*[+-]?[1-9]\d{0,2}\.\d\d?\s*")


class Exact(str):
    """A cell that was stored as a number or a percentage, so its point is a decimal point."""


class UnreadableCell(str):
    """A workbook cell whose value is unknown. It is an error only in a column that is used."""

    reason = ""


class UncachedFormula(UnreadableCell):
    reason = (
        "is a formula with no saved result; open the workbook in a spreadsheet program, "
        "recalculate it and save it"
    )


class PossiblePercentage(UnreadableCell):
    reason = "may be displayed as a percentage, which .xlsb does not reveal; save the file as .xlsx"


class CellError(ValueError):
    """`args` are the cell's index and what is wrong with it."""


class Reading(NamedTuple):
    """A cell's value under each decimal mark that can read it."""

    values: dict[str, float]
    unit: str = ""
    flag: str = ""

    @property
    def doubtful(self) -> bool:
        return len(set(self.values.values())) > 1

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell proves, if it proves one."""
        return next(iter(self.values)) if len(self.values) == 1 else None


def is_missing(cell: str) -> bool:
    text = cell.strip().casefold()
    if text[:1] in ("#", "e", ":"):
        return text in MISSING or FLAG.sub("", text) == ":" or is_error_cell(text)
    return text in MISSING


def is_error_cell(cell: str) -> bool:
    """Return whether `cell` is a spreadsheet error, such as `#DIV/0!`."""
    return bool(_ERROR_CELL.fullmatch(cell.casefold()))


def read_cell(cell: str) -> Reading | None:
    if isinstance(cell, Exact):
        digits, unit, _ = cell.partition("%")
        return Reading(dict.fromkeys(_FORMS, float(digits)), unit)
    text, *flag = FLAG.split(cell.translate(_TYPOGRAPHY).strip())
    found = _DRESSED.fullmatch("0" if _ACCOUNTING_ZERO.fullmatch(text) else text)
    if not found:
        return None
    bracket, sign, prefix, inner_sign, body, suffix, trailing = found.groups("")
    signs = bracket + sign + inner_sign + trailing
    values = {
        mark: float(body.translate(_PLAIN[mark])) * (1 if signs in ("", "+") else -1)
        for mark, form in _FORMS.items()
        if form.fullmatch(body)
    }
    readable = values and len(signs) < 2 and all(abs(v) < np.inf for v in values.values())
    return Reading(values, prefix + suffix, "".join(flag)) if readable else None


def marks_in(cells: Sequence[str]) -> set[str]:
    """The decimal marks that one column's cells prove."""
    readings = [(cell.strip(), reading) for cell in cells if (reading := read_cell(cell))]
    marks = {reading.mark for _, reading in readings if reading.mark}
    return marks or ({"point"} if _is_grouped(",", readings) else set())


def figures_in(cells: Sequence[str], marks: set[str]) -> Floats:
    """A rough reading that never fails: each cell's value or NaN, and its last digit's size."""
    mark = "comma" if (marks_in(cells[:200]) or marks) == {"comma"} else "point"
    decimals = re.compile(rf"{'[.]' if mark == 'point' else ','}(\d+)")

    def figure(cell: str) -> tuple[float, float]:
        if mark == "point" and PLAIN_NUMBER.fullmatch(cell):
            value = float(cell)
        else:
            value = reading.values.get(mark, np.nan) if (reading := read_cell(cell)) else np.nan
        found = decimals.search(
            cell.replace(".", ",") if isinstance(cell, Exact) and mark == "comma" else cell
        )
        return value, max(10.0 ** -len(found[1]) if found else 1, 1e-9 * abs(value))

    known = {cell: figure(cell) for cell in set(cells)}
    return np.array([known[cell] for cell in cells]).reshape(-1, 2).T


def _is_grouped(sign: str, readings: Sequence[tuple[str, Reading]]) -> bool:
    """Whether the rest of a column suggests that `sign` groups thousands."""
    doubts = [(cell, reading) for cell, reading in readings if reading.doubtful and sign in cell]
    wholes = [abs(r.values["point"]) for _, r in readings if len(r.values) > 1 and not r.doubtful]
    if not doubts or any(reading.unit not in ("", "%") for _, reading in doubts):
        return bool(doubts)  # Money seldom has three decimals.
    as_decimals = [min(map(abs, reading.values.values())) for _, reading in doubts]
    # Whoever writes 1.200 to three places would write 987.000 too, not 987.
    padded = any(re.search(r"0\D*$", cell) for cell, _ in doubts)
    return bool(wholes) and (padded or bool(np.median(wholes) > 10 * np.median(as_decimals)))


def read_numbers(
    cells: Sequence[str],
    decimal: str | None,
    nearby: Callable[[], set[str]],
    allows_flags: Callable[[], bool],
) -> Floats:
    """NaN marks a missing cell. `nearby` gives the decimal marks that the whole table proves.

    `allows_flags` returns whether letters after some of the numbers are status flags.
    """
    if _has_plain_commas(cells, decimal):
        values, rest = _read_plain([cell.replace(",", ".") for cell in cells], "point")
        if not rest:
            return values
    # With three decimals in every cell, only a decimal comma elsewhere could make them thousands.
    has_three_decimals = all(cell[-4:-3] == "." or cell in _COMMON_MISSING for cell in cells)
    if not (decimal or has_three_decimals):
        _refuse_lost_zeros(cells, nearby)
    is_point_certain = not decimal and has_three_decimals and "comma" not in nearby()
    values, rest = _read_plain(cells, "point" if is_point_certain else decimal)
    readings: dict[int, Reading] = {}
    known: dict[str, Reading | None] = {}
    for index in rest:
        cell = cells[index]
        if is_missing(cell):
            continue
        if isinstance(cell, UnreadableCell):
            raise CellError(index, cell.reason)
        if not (reading := known.get(cell) or known.setdefault(cell, read_cell(cell))):
            raise CellError(
                index, "is not a number; correct it, or empty the cell if it is missing"
            )
        readings[index] = reading
    _validate_flags(readings, allows_flags)
    _check_units(readings)
    mark = decimal or _decimal_mark(cells, readings, nearby)
    for index, reading in readings.items():
        if mark not in reading.values:
            raise CellError(
                index, f"is not written with a decimal {mark} like the rest; correct it"
            )
        values[index] = reading.values[mark]
    return values


def _refuse_lost_zeros(cells: Sequence[str], nearby: Callable[[], set[str]]) -> None:
    """Beside decimal commas, 16.9 may be 16.900 after a spreadsheet took it for a decimal."""
    dotted = {i: c for i, c in enumerate(cells[:1000]) if "." in c and not isinstance(c, Exact)}
    grouped = [index for index, cell in dotted.items() if _LOOKS_GROUPED.fullmatch(cell)]
    cut = [cell.strip() for cell in dotted.values() if _LOOKS_CUT.fullmatch(cell)]
    if grouped and cut and len(grouped) + len(cut) == len(dotted) and "comma" in nearby():
        message = (
            f"may be thousands, as the table has decimal commas, but {cut[0]} is not; write the "
            "column one way, and set data.decimal"
        )
        raise CellError(grouped[0], message)


def _has_plain_commas(cells: Sequence[str], decimal: str | None) -> bool:
    text = "".join(cells)
    if "," not in text or not re.fullmatch(r"[-\d,]*", text):
        return False
    return ({decimal} if decimal else marks_in(cells[:100])) == {"comma"}


def _read_plain(cells: Sequence[str], decimal: str | None) -> tuple[Floats, Sequence[int]]:
    """Reads ordinary columns at C speed. Returns the values, and the cells still to be read."""
    if any(isinstance(cell, UnreadableCell) for cell in cells[:1000]):
        return np.full(len(cells), np.nan), range(len(cells))
    try:
        values = np.array(["nan" if cell in _COMMON_MISSING else cell for cell in cells], float)
        dotted = (cell for cell in cells if "." in cell and not isinstance(cell, Exact))
        proven = decimal == "point" or any(not _LOOKS_GROUPED.fullmatch(cell) for cell in dotted)
        text = "".join(cells)
        if "_" not in text and ("." not in text or (proven and decimal != "comma")):
            return values, np.flatnonzero(np.isinf(values)).tolist()
    except ValueError:
        pass
    return np.full(len(cells), np.nan), range(len(cells))


def _validate_flags(readings: dict[int, Reading], allows_flags: Callable[[], bool]) -> None:
    """Letters that differ within a column may be units, as in 80 p beside 1.10."""
    if len({reading.flag for reading in readings.values()}) > 1 and not allows_flags():
        index = next(index for index, reading in readings.items() if reading.flag)
        message = (
            "ends in letters that may be a unit; write the column in one unit, or set "
            "data.flags: drop if the letters are status flags"
        )
        raise CellError(index, message)


def _check_units(readings: dict[int, Reading]) -> None:
    units = {reading.unit for reading in readings.values()} - {""}
    for index, reading in readings.items() if units else ():
        bare_beside_percent = "%" in units and not reading.unit and any(reading.values.values())
        if bare_beside_percent or (reading.unit and reading.unit != min(units)):
            raise CellError(index, f"stands beside values in {min(units)}; use one unit throughout")


def _decimal_mark(
    cells: Sequence[str], readings: dict[int, Reading], nearby: Callable[[], set[str]]
) -> str:
    proofs = [reading.mark for reading in readings.values() if reading.mark]
    proven = max(_FORMS, key=proofs.count) if proofs else None
    doubts = [index for index, reading in readings.items() if reading.doubtful]
    if not doubts:
        return proven or "point"
    marks = {proven} if proven else nearby()
    if dotted := [index for index in doubts if "." in cells[index]]:
        if proven == "comma" and any(r.mark and "." in cells[i] for i, r in readings.items()):
            return "comma"  # 1.081,00 shows what the points are for.
        grouped = _is_grouped(".", [(cells[i].strip(), reading) for i, reading in readings.items()])
        if "comma" not in marks and len(dotted) == len(doubts) and (marks or not grouped):
            return "point"
    elif len(marks) == 1:
        return marks.pop()
    index = (dotted or doubts)[0]
    point, comma = (f"{readings[index].values[mark]:g}" for mark in _FORMS)
    raise CellError(
        index, f"can be read two ways; set data.decimal to point for {point}, or comma for {comma}"
    )
