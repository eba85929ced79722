"""Measures, wraps and rasterises text. Each phrase and each digit is rasterised only once."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags
from PIL import Image

from linreg_viz.arrays import Pixels
from linreg_viz.errors import LessonError, Problem
from linreg_viz.markup import pieces, tinted_by_word, tints
from linreg_viz.page.fonts import Family, font_for
from linreg_viz.page.plot import LEADING, Face

BASELINE = 0.29  # Above the foot of a line, in type sizes.
LONGEST_WORD = 20  # Anything longer is a run of words in a script without spaces.
EN_SPACE = "\u2002"
_ATOM = r"\\\$|\$.+?(?<!\\)\$|[^ ]"  # A character, or a whole piece of maths.


class Run(NamedTuple):
    text: str
    is_maths: bool
    #: The role that gives it its colour, and makes it bold.
    tint: str | None = None


class Lettering(NamedTuple):
    """Plain text between two spaces, in pixels."""

    ink: Image.Image
    width: float
    ascent: int


@lru_cache(maxsize=4096)
def runs(line: str, digits_apart: bool = True) -> list[Run]:
    """Digits stand alone, and all else stays whole so that words keep their shaping."""
    whole = not line.isascii() and any(
        unicodedata.bidirectional(c) in ("R", "AL") for c in set(line)
    )
    return [
        Run(part, is_maths, tint)
        for stretch, tint in tints(line)
        for text, is_maths in pieces(stretch)
        for part in ([text] if is_maths or whole or not digits_apart else re.split("([0-9])", text))
        if part
    ]


@contextmanager
def unhinted() -> Iterator[None]:
    """Type is never small here, so it keeps its own shapes, whoever is drawing the figure."""
    usual, rcParams["text.hinting"] = rcParams["text.hinting"], "no_hinting"
    try:
        yield
    finally:
        rcParams["text.hinting"] = usual


class Typesetter:
    """Sizes and widths are in points; stamps are in pixels at `dpi`."""

    def __init__(self, families: tuple[Family, ...], dpi: float) -> None:
        self.families, self.dpi, self.scale = families, dpi, dpi / 72
        self._ruler = RendererAgg(1, 1, dpi)
        self._lettered = lru_cache(128)(self._letter)
        self.advance = lru_cache(8192)(self._advance)
        self.stamp = lru_cache(512)(self._stamp)
        self.width = lru_cache(1024)(self._width)

    def _width(self, text: str, face: Face) -> float:
        lines = text.split("\n")
        return (
            max(sum(self.advance(run, face) for run in runs(line)) for line in lines) / self.scale
        )

    def wrap(self, text: str, face: Face, room: float) -> str:
        if "\n" not in text and self.width(text, face) <= room:
            return text
        lines = []
        for paragraph in tinted_by_word(text).split("\n"):
            line = ""
            for word in self._words(paragraph, face, room):
                if line and self.width((line + word).rstrip(), face) > room:
                    lines.append(line.rstrip())
                    line = ""
                line += word
            lines.append(line.rstrip())
        return "\n".join(lines)

    def breaks_a_word(self, text: str, face: Face, room: float) -> bool:
        if self.width(text, face) <= room:
            return False
        words = re.findall(f"(?:{_ATOM})+", text.replace("\n", " "))
        return any(len(w) <= LONGEST_WORD and self.width(w, face) > room for w in words)

    def shorten(self, text: str, face: Face, room: float) -> str:
        """One line, with its middle left out if need be: similar names differ at their ends."""
        atoms = re.findall(f"{_ATOM}| ", text)
        while self.width(text, face) > room and len(atoms) > 2:
            del atoms[middle := len(atoms) // 2]
            text = "".join(atoms[:middle]).rstrip() + "…" + "".join(atoms[middle:]).lstrip()
        return text

    def _words(self, text: str, face: Face, room: float) -> list[str]:
        """Maths stays whole. Only a word too long for a line, as in Chinese, may break anywhere."""
        words = []
        for word in re.findall(f"(?:{_ATOM})+ *", text):
            fits = self.width(word.rstrip(), face) <= room
            words += [word] if fits else re.findall(f"(?:{_ATOM}) *", word)
        return words

    def font_of(self, run: Run, face: Face) -> FontProperties:
        names = [family.name for family in self.families]
        weight = "bold" if _is_bold(run, face) else "normal"
        return FontProperties(family=names, style="normal", weight=weight, size=face.size)

    def _letter(self, text: str, bold: bool, size: float) -> Lettering:
        """Laying text out costs ten times as much as inking it, so both are done at once."""
        font = font_for(text, [each.bold if bold else each.regular for each in self.families])
        font.set_size(size, self.dpi)
        # At the very edge of the bitmap, a letter would slip by a pixel; so spaces go around it.
        font.set_text(f"{EN_SPACE}{text}{EN_SPACE}", flags=LoadFlags.NO_HINTING)
        font.draw_glyphs_to_bitmap()
        width, height = font.get_width_height()
        ascent = (height - font.get_descent()) // 64 + 1
        return Lettering(Image.fromarray(font.get_image()), width / 64, ascent)

    def _lettering(self, run: Run, face: Face) -> tuple[Lettering, float]:
        """With the width of each of its two spaces."""
        own, blank = (
            self._lettered(text, _is_bold(run, face), face.size) for text in (run.text, "")
        )
        return own, blank.width / 2

    def _advance(self, run: Run, face: Face) -> int:
        # Every digit takes the room of a zero, so that changing numbers hold still.
        if len(run.text) == 1 and run.text in "123456789":
            return self.advance(run._replace(text="0"), face)
        if not run.is_maths:
            lettering, space = self._lettering(run, face)
            return round(lettering.width - 2 * space)
        try:
            with unhinted():
                font = self.font_of(run, face)
                size = self._ruler.get_text_width_height_descent(run.text, font, ismath=True)
        except (ValueError, RecursionError) as error:
            reason = str(error).strip().splitlines()[-1].partition(": ")[2].partition("  (at")[0]
            reason = "it nests too deeply" if isinstance(error, RecursionError) else reason
            message = f"cannot typeset the maths {run.text}: {reason}"
            raise LessonError.of([Problem(message, quote=run.text)]) from None
        return round(float(size[0]))

    def margin(self, face: Face) -> int:
        """Pixels around a stamp, for overhangs, tall accents and the halo."""
        return round(0.3 * face.size * self.scale) + 1

    def line_height(self, face: Face) -> int:
        return round(LEADING * face.size * self.scale)

    def _stamp(self, run: Run, face: Face, halo: bool) -> Pixels:
        """The run's coverage, or its halo's, top row first."""
        if halo:
            return _dilate(self.stamp(run, face, False), max(1, round(2 * self.scale)))
        margin, height = self.margin(face), self.line_height(face)
        size = self.advance(run, face) + 2 * margin, height + 2 * margin
        baseline = margin + height - round(BASELINE * face.size * self.scale)
        if run.is_maths:
            page, font = RendererAgg(*size, self.dpi), self.font_of(run, face)
            with unhinted():
                page.draw_text(page.new_gc(), margin, baseline, run.text, font, 0, ismath=True)
            return np.asarray(page.buffer_rgba())[..., 3].copy()
        lettering, space = self._lettering(run, face)
        left, top = round(space) - margin, lettering.ascent - baseline
        return np.asarray(lettering.ink.crop((left, top, left + size[0], top + size[1])))

    def coverage(
        self, text: str, face: Face, align: float, halo: bool = False
    ) -> tuple[Pixels, list[tuple[tuple[slice, slice], str]]]:
        """The text's ink, and the parts of it that are tinted, each with its role."""
        lines = [runs(line) for line in text.split("\n")]
        widths = [sum(self.advance(run, face) for run in line) for line in lines]
        margin, height = self.margin(face), self.line_height(face)
        sheet = np.zeros((len(lines) * height + 2 * margin, max(widths) + 2 * margin), np.uint8)
        tinted = []
        for row, (line, width) in enumerate(zip(lines, widths, strict=True)):
            top, left = row * height, round(align * (max(widths) - width))
            for run in line:
                stamp = self.stamp(run, face, halo)
                spot = sheet[top : top + len(stamp), left : left + stamp.shape[1]]
                np.maximum(spot, stamp, out=spot)
                right = left + stamp.shape[1] - 2 * margin
                if run.tint:
                    rows = slice(top + margin, top + margin + height)
                    tinted.append(((rows, slice(left + margin - 1, right + margin + 1)), run.tint))
                left = right
        return sheet, tinted


#: Films of one size and font, such as a lesson's values or its next save, share their text.
shared_typesetter = lru_cache(2)(Typesetter)


def _is_bold(run: Run, face: Face) -> bool:
    return face.bold or bool(run.tint)


def _dilate(mask: Pixels, reach: int) -> Pixels:
    for axis in (0, 1):
        mask = np.max([np.roll(mask, shift, axis) for shift in range(-reach, reach + 1)], axis=0)
    return np.minimum(mask.astype(np.uint16) * 2, 255).astype(np.uint8)
