"""Reads a table's columns as groups, and notes each cell that it reinterprets."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_viz.config.settings import Data
from linreg_viz.tables import levels
from linreg_viz.tables.column import Column
from linreg_viz.tables.numbers import is_missing


class TextColumnReader:
    def __init__(
        self, spec: Data, notes: list[str], get_missing_markers: Callable[[], set[str]]
    ) -> None:
        """`get_missing_markers` returns the markers that the table's numeric columns use."""
        self.spec, self.notes, self._get_missing_markers = spec, notes, get_missing_markers
        self._texts: dict[Column, Any] = {}

    def get_texts(self, column: Column) -> Any:
        """Return each row's level as an array of strings, which are empty where it is missing."""
        if column not in self._texts:
            self._texts[column] = self._read_texts(column)
        return self._texts[column]

    def _read_texts(self, column: Column) -> Any:
        if column.is_read:
            values, codes = np.unique(column.cells, return_inverse=True)
            return (values.astype(str) if column.is_dates else np.char.mod("%.12g", values))[codes]
        cell_counts = Counter(column.cells)
        texts = {cell: levels.normalize_text(cell) for cell in cell_counts}
        if not column.is_literal:
            level_counts = Counter[str]()
            for cell, text in texts.items():
                level_counts[text] += cell_counts[cell]
            replacements = self._find_replacements(column, level_counts)
            texts = {cell: replacements.get(text, text) for cell, text in texts.items()}
        return np.array([texts[cell] for cell in column.cells], object)

    def _find_replacements(self, column: Column, level_counts: Counter[str]) -> dict[str, str]:
        """Map missing-value markers to empty text, and case variants to one spelling."""
        replacements = levels.merge_variants(level_counts, self.spec.letter_case)
        if replacements:
            variant, level = next(iter(replacements.items()))
            note = f'{column.name}: read "{variant}" as "{level}"'
            if variant.casefold() == level.casefold():
                note += "; data.letter_case: keep separates groups that differ only in case"
            self.notes.append(note)
        for marker in filter(is_missing, filter(None, level_counts)):
            if column.is_numeric or self._is_missing_text(marker):
                replacements[marker] = ""
                if not (column.is_numeric or levels.is_unambiguous_marker(marker)):
                    self.notes.append(
                        f'{column.name}: read "{marker}" as missing, as it is elsewhere in the '
                        "file; data.missing: [] keeps it as a group"
                    )
            elif self.spec.missing is None and marker.casefold() != "none":
                self.notes.append(
                    f'{column.name}: read "{marker}" as a group; list it in data.missing if it '
                    "means a missing value"
                )
        return replacements

    def _is_missing_text(self, marker: str) -> bool:
        if self.spec.missing == [] or marker.casefold() == "none":
            return False
        return levels.is_unambiguous_marker(marker) or marker in self._get_missing_markers()

    def get_levels(self, column: Column, row_mask: Any) -> list[str]:
        """Return the levels that occur in the selected rows, with the baseline first."""
        present = set(self.get_texts(column)[row_mask])
        if column.categories:
            return [level for level in column.categories if level in present]
        ordered = levels.sort_levels(present)
        for variants in levels.find_case_variants(ordered):
            if not (self.spec.letter_case or column.is_literal or levels.are_genotypes(variants)):
                message = (
                    f'"{variants[0]}" and "{variants[1]}" differ only in case; set '
                    "data.letter_case to ignore for one group, or to keep for two"
                )
                raise column.blame(int(np.argmax(self.get_texts(column) == variants[1])), message)
        return ordered
