"""Finds fonts that have every character of a lesson."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import fontpkg_lato
import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from linreg_viz.errors import LessonError, listing, suggest

DEFAULT, SYMBOLS = "Lato", "DejaVu Sans"


#: From Hebrew and Arabic through the scripts of India to Myanmar, and Khmer.
_SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff]")
_LATO, _DEJAVU = fontpkg_lato.ROOT / "files", Path(matplotlib.get_data_path(), "fonts", "ttf")
#: Regular and bold, of the families whose files come with the libraries.
_shipped = {
    DEFAULT: (_LATO / "Lato-Regular.ttf", _LATO / "Lato-Bold.ttf"),
    SYMBOLS: (_DEJAVU / "DejaVuSans.ttf", _DEJAVU / "DejaVuSans-Bold.ttf"),
}


class Family(NamedTuple):
    """Its name, and its two files."""

    name: str
    regular: str
    bold: str


def families_for(text: str, font: str | Path | None) -> tuple[Family, ...]:
    """The chosen font, then whichever others it takes to draw `text`."""
    _add_default()
    if matplotlib.__version_info__ < (3, 11) and (unshaped := _SHAPED.findall(text)):
        message = (
            f"a script such as {unshaped[0]} needs matplotlib 3.11 to join and order its letters"
        )
        raise LessonError(f"{message}; upgrade it, and restart Python", "style", "font")
    families = list(dict.fromkeys([_family(font) if font else DEFAULT, SYMBOLS]))
    missing = {c for c in text if c > "~" and c.isprintable()}
    for family in families:
        missing = missing and lacking(missing, file_of(family))
    if missing:
        for family in _installed():
            if (still := lacking(missing, file_of(family))) != missing:
                families.append(family)
                if not (missing := still):
                    break
    if missing:
        message = (
            f"no installed font has {listing(sorted(missing), 12)}; name a font file that does"
        )
        raise LessonError(message, "style", "font")
    return tuple(Family(name, file_of(name), file_of(name, "bold")) for name in families)


def files_of(families: Iterable[Family]) -> list[Path]:
    # As plain strings: matplotlib's own kind cannot come back from a worker process.
    return [Path(file[:]) for _, *files in families for file in files]


def is_truetype(file: Path) -> bool:
    """Or else it has PostScript outlines, as most .otf files do."""
    table = font_manager.get_font(str(file)).get_sfnt_table("maxp")
    return table is not None and table["version"][0] == 1


def _add_default() -> None:
    """Again if need be: matplotlib forgets added fonts whenever it finds that a file has gone."""
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for file in _shipped.get(DEFAULT, ()):
        if str(file) not in known:
            _family(file)


def _family(font: str | Path) -> str:
    if isinstance(font, Path):
        try:
            font_manager.fontManager.addfont(font)
            family = FT2Font(str(font)).family_name
        except OSError, RuntimeError:
            raise LessonError(f"cannot read {font} as a font file", "style", "font") from None
        if font not in _shipped.get(family, [font]):
            del _shipped[family]
        # An installed namesake must not win over the file that was asked for.
        font_manager.fontManager.ttflist.sort(key=lambda entry: entry.fname != str(font))
        return family
    for family in _installed():
        if family.casefold() == font.casefold():
            return family
    message = f"no font called {font} is installed; {suggest(font, _installed())}"
    raise LessonError(message, "style", "font")


def _installed() -> Iterator[str]:
    """Plain sans-serif families first, then any installed since matplotlib last looked."""
    manager = font_manager.fontManager
    for refresh in (False, True):
        if refresh:
            _add_new_fonts()
        names = {e.name for e in manager.ttflist if not _is_internal(e.fname, e.name)}
        yield from sorted(names, key=lambda name: ("Sans" not in name, len(name), name))


def _is_internal(file: str, family: str) -> bool:
    """Such as Last Resort, which has a box for every character, and bitmap emoji."""
    if "lastresort" in family.replace(" ", "").casefold():  # macOS has one of its own.
        return True
    bundled = file.startswith(matplotlib.get_data_path())
    return "Color Emoji" in family or (bundled and not family.startswith(("DejaVu", "STIXGeneral")))


@cache
def _add_new_fonts() -> None:
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    for file in sorted(set(font_manager.findSystemFonts()) - known):
        try:
            font_manager.fontManager.addfont(file)
        except OSError, RuntimeError:
            continue


def file_of(family: str, weight: str = "normal") -> str:
    if family in _shipped:  # A search scores every installed font, and may find another version.
        return str(_shipped[family][weight == "bold"])
    return font_manager.findfont(font_manager.FontProperties(family=[family], weight=weight))


def font_for(text: str, files: list[str]) -> FT2Font:
    """The first of them, with the others to fall back on."""
    is_plain = files[0] in map(str, _shipped.get(DEFAULT, ())) and not lacking(set(text), files[0])
    return _in_memory(files[0]) if is_plain else font_manager.get_font(files)


@cache
def _in_memory(file: str) -> FT2Font:
    """Three times as fast as one that goes to its file for every letter."""
    return FT2Font(BytesIO(Path(file).read_bytes()))


def lacking(characters: set[str], file: str) -> set[str]:
    font = font_manager.get_font(file)
    return {c for c in characters if not font.get_char_index(ord(c))}
