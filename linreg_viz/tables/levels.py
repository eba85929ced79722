"""The levels of a text column: which cells are missing, which are equal, and their order."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from linreg_viz.tables.numbers import is_error_cell

LetterCase = Literal["ignore", "keep"] | None

#: Unlike `NA`, `null` or `-`, these are not plausible names for a group.
_UNAMBIGUOUS_MARKERS = frozenset(
    ["N/A", "n/a", "n.a.", "N.A.", "NaN", "nan", "NaT", "<NA>", "\\N", "#N/A", "#NA", "#NV", "?"]
)
_GENOTYPE = re.compile(r"(?:([a-z])/?\1[ ;]*)+")


def is_unambiguous_marker(cell: str) -> bool:
    """Return whether `cell` means a missing value in any text column."""
    return cell in _UNAMBIGUOUS_MARKERS or is_error_cell(cell)


def normalize_text(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def sort_levels(levels: Iterable[str]) -> list[str]:
    """Sort as a dictionary does: accents, and then letter case, only break ties."""

    def get_sort_key(level: str) -> tuple[str, str, str]:
        decomposed = unicodedata.normalize("NFD", level.casefold())
        letters = "".join(c for c in decomposed if not unicodedata.combining(c))
        return letters, decomposed, level.swapcase()

    return sorted(levels, key=get_sort_key)


def find_case_variants(levels: Iterable[str]) -> list[list[str]]:
    """Return each set of `levels` that differ only in letter case."""
    spellings = defaultdict(list)
    for level in levels:
        spellings[level.casefold()].append(level)
    return [variants for variants in spellings.values() if len(variants) > 1]


def are_genotypes(variants: Sequence[str]) -> bool:
    """Return whether `variants` consist of pairs of alleles, as `Aa` and `AA` do."""
    return bool(_GENOTYPE.fullmatch(variants[0].casefold()))


def are_same_level(variants: Sequence[str], letter_case: LetterCase) -> bool:
    """By default, only the ordinary capitalisations of a word are the same level."""
    word = variants[0]
    if letter_case == "keep" or len({variant.casefold() for variant in variants}) > 1:
        return False
    if letter_case == "ignore":
        return True
    is_word = sum(map(str.isalpha, word)) >= 3 or word.casefold() == "no"
    capitalizations = {word.lower(), word.upper(), word.capitalize(), word.title()}
    return is_word and not are_genotypes(variants) and set(variants) <= capitalizations


def merge_variants(counts: Counter[str], letter_case: LetterCase) -> dict[str, str]:
    """Map each variant spelling of a level to its most frequent spelling.

    Besides letter case, spellings may differ by full-width letters or a final period.
    """
    spellings = defaultdict[str, list[str]](list)
    for text in counts:
        spellings[unicodedata.normalize("NFKC", text).rstrip(".") or text].append(text)
    for first, *others in find_case_variants(spellings):
        for other in others if are_same_level([first, *others], letter_case) else ():
            spellings[first] += spellings.pop(other)
    replacements: dict[str, str] = {}
    for variants in spellings.values():
        most_frequent = max(variants, key=counts.__getitem__)
        replacements |= {each: most_frequent for each in variants if each != most_frequent}
    return replacements


def find_level(text: str, levels: Sequence[str], letter_case: LetterCase = None) -> str | None:
    """Return the level that `text` from a config refers to, or None."""
    if (text := normalize_text(text)) in levels:
        return text
    return next((level for level in levels if are_same_level([level, text], letter_case)), None)
