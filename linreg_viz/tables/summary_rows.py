"""Finds rows that only summarise other rows.

A sum is evidence in any language, and so is a mean or a standard deviation that matches to many
digits. An ordinary row often equals a median, a minimum or a maximum, so those need a label.
"""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_viz.arrays import Floats, Mask
from linreg_viz.tables.summary_labels import find_named_statistics

#: A row is a summary if an ordinary row would match as well with a probability below this.
SIGNIFICANCE_LEVEL = 1e-3
#: The probability given to a match that is consistent with a summary, but is no evidence of one.
INCONCLUSIVE = 0.99
MAX_FOOTER_ROWS, MAX_GROUP_ROWS = 10, 5000
#: The relative error allowed in a labelled total, whose terms may have been rounded.
LABELLED_SUM_TOLERANCE = 0.02
#: A labelled mean or deviation must match in more than this fraction of its cells.
MIN_MATCHING_FRACTION = 0.6
#: Labels that may also be a person's name, and the probability given to that.
GIVEN_NAMES, GIVEN_NAME_PROBABILITY = ("Min", "Max"), 0.01
MOMENTS = ("mean", "std", "variance", "standard_error")


@dataclass(frozen=True)
class SummaryRowDetector:
    #: The table's numeric columns, with NaN for any cell that is not a number.
    values: Floats
    #: The magnitude of each cell's last written digit.
    precisions: Floats
    labels: Sequence[str]

    def find_summary_rows(self) -> set[int]:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", RuntimeWarning)  # Columns may be empty.
            indices = list(range(len(self.values)))
            summaries = self._find_subtotals(indices) or self._find_subtotals(indices[::-1])
            remaining = [index for index in indices if index not in summaries]
            first, *others = remaining
            is_named_mean = "mean" in self._get_named_statistics(first)
            test = self._test_any_statistic if is_named_mean else self._test_sum
            if self._has_enough_rows(first, others) and test(first, others) < SIGNIFICANCE_LEVEL:
                summaries.add(remaining.pop(0))
            return summaries | self._find_footer(remaining)

    def _find_footer(self, indices: list[int]) -> set[int]:
        """Return the longest final block in which each row is a statistic of the rows above."""
        for start in range(max(len(indices) - MAX_FOOTER_ROWS, 2), len(indices)):
            body, footer = indices[:start], indices[start:]
            # The first row needs evidence of its own, or it could be the last row of the data.
            if self._test_any_statistic(footer[0], body) > 0.1:
                continue
            if self._has_total_of_footer_rows(body, footer):
                continue
            probabilities = [self._test_any_statistic(index, body) for index in footer]
            if max(probabilities) < 1 and math.prod(probabilities) < SIGNIFICANCE_LEVEL:
                return set(footer)
        return set()

    def _has_total_of_footer_rows(self, body: list[int], footer: list[int]) -> bool:
        """Return whether a later total counts the start of `footer`, which is then data."""
        return any(
            self._test_sum(index, body + footer[:position])
            < min(SIGNIFICANCE_LEVEL, self._test_sum(index, body))
            for position, index in enumerate(footer[1:], 1)
        )

    def _find_subtotals(self, order: list[int]) -> set[int]:
        """Return the labelled rows that each sum the rows since the previous subtotal."""
        group_sizes, start = dict[int, int](), 0
        while (end := self._find_next_subtotal(order, start)) is not None:
            group_sizes[order[end]] = end - start
            start = end + 1
        # In 1, 2, 3, … the third row sums the first two, so the groups must cover the table.
        covers_table = (
            sum(size > 1 for size in group_sizes.values()) > 1
            and start >= len(order) - 3
            and np.mean([*group_sizes.values()]) > 1.5
        )
        return {
            index
            for index, size in group_sizes.items()
            if covers_table or (size > 1 and "sum" in self._get_named_statistics(index))
        }

    def _find_next_subtotal(self, order: list[int], start: int) -> int | None:
        """Return the position in `order` of the first row that sums the rows from `start`."""
        window = order[start : start + MAX_GROUP_ROWS]
        values = np.nan_to_num(self.values[window])
        running_sums, candidates = values[:-1].cumsum(axis=0), values[1:]
        tolerances = self.precisions[window[1:]] * np.arange(1, len(window))[:, None] ** 0.5
        is_close = (np.abs(running_sums - candidates) <= tolerances) & (candidates != 0)
        for size in (1 + np.flatnonzero(is_close.any(axis=1))).tolist():
            index, group = window[size], window[:size]
            if self.labels[index] and self._test_sum(index, group) < 10 * SIGNIFICANCE_LEVEL:
                return start + size
        return None

    def _get_named_statistics(self, index: int) -> set[str]:
        return find_named_statistics(self.labels[index]) - self._common_statistics

    @cached_property
    def _common_statistics(self) -> set[str]:
        """Those that most labels name, as a column of "Population, total" does."""
        sample = self.labels[:: len(self.labels) // 200 + 1]
        names = [name for label in sample for name in find_named_statistics(label)]
        return {name for name in set(names) if 2 * names.count(name) > len(sample)}

    def _has_enough_rows(self, index: int, others: Sequence[int]) -> bool:
        if self._get_named_statistics(index):
            return len(others) >= 2
        return len(others) >= (3 if self.labels[index] else 4)

    def _match_sums(self, index: int, others: Sequence[int]) -> Mask:
        """Return, for each column, whether the row holds the sum of the `others`."""
        row, block = self.values[index], self.values[others]
        counts = np.isfinite(block).sum(axis=0)
        tolerances = self.precisions[index] * counts**0.5 * np.where(counts > 8, 1, 0.5)
        if "sum" in self._get_named_statistics(index):
            tolerances = np.maximum(tolerances, LABELLED_SUM_TOLERANCE * np.abs(row))
        return np.asarray((np.abs(row - np.nansum(block, axis=0)) <= tolerances) & (row != 0))

    def _test_sum(self, index: int, others: Sequence[int]) -> float:
        """Return the probability that an ordinary row matches the sums of `others` as well."""
        row, block = self.values[index], self.values[others]
        is_sum = self._match_sums(index, others)
        is_named = "sum" in self._get_named_statistics(index)
        if not is_named:  # In a column of mostly zeros, a repeated value would pass for a sum.
            is_sum &= np.count_nonzero(np.nan_to_num(block), axis=0) >= min(2, len(others))
        if is_sum.sum() < (1 if self.labels[index] else 2):
            return 1.0
        totals = np.nansum(block, axis=0)
        spreads = np.nanstd(block, axis=0) if len(others) > 1 else np.abs(totals)
        widths = spreads + np.abs(totals) / np.isfinite(block).sum(axis=0)
        # Ordinary rows seldom fall outside the range of their column, where most sums lie.
        widths *= np.where(np.abs(totals) >= np.nanmax(np.abs(block), axis=0), 10, 1)
        if not is_named and is_sum.sum() > 1 and len(others) > 2:
            widths = _condition_widths(block, self.precisions[index], widths, is_sum)
        probability = _compute_probability(row - totals, self.precisions[index], widths, is_sum)
        return probability * SIGNIFICANCE_LEVEL if is_named and probability < 1 else probability

    def _test_any_statistic(self, index: int, others: Sequence[int]) -> float:
        """Return the probability that an ordinary row matches some statistic of `others`."""
        if not self._has_enough_rows(index, others):
            return 1.0
        probabilities = [self._test_sum(index, others)]
        row, precision, block = self.values[index], self.precisions[index], self.values[others]
        named, is_filled = self._get_named_statistics(index), np.isfinite(row)
        if "other" in named:
            probabilities.append(INCONCLUSIVE)
        # A computed mean usually has more decimals than any value that it was computed from.
        has_more_decimals = bool((precision < self.precisions[others].min(axis=0)).any())
        if not (self.labels[index] or has_more_decimals):
            return min(probabilities)
        if "sum" in named:
            named.add("mean")  # A row of totals gives the mean of a column that cannot be summed.
        spreads = np.nanstd(block, axis=0)
        for name, statistic in _compute_statistics(block):
            matches = np.abs(row - statistic) <= 0.501 * precision + 1e-12 * np.abs(row)
            matching_fraction = matches[is_filled].mean()
            is_enough = matching_fraction > MIN_MATCHING_FRACTION and name in MOMENTS
            if name in named and matching_fraction == 1 and self.labels[index] in GIVEN_NAMES:
                probability = _compute_probability(row - statistic, precision, spreads, matches)
                return probability * GIVEN_NAME_PROBABILITY
            if name in named and (matching_fraction == 1 or is_enough):
                return 0.0
            if matching_fraction == 1 and name in MOMENTS:
                is_repeat = (block == statistic).any(axis=0)
                widths = np.where(is_repeat, np.minimum(spreads, 2 * precision), spreads)
                # A typical row lies near the mean, so this evidence alone gets half the weight.
                probability = _compute_probability(row - statistic, precision, widths, matches)
                exponent = 1 if has_more_decimals else 0.5
                probabilities.append(min(probability**exponent, INCONCLUSIVE))
            elif matching_fraction == 1 or (named and matching_fraction > MIN_MATCHING_FRACTION):
                probabilities.append(INCONCLUSIVE)
        return min(probabilities)


def _compute_statistics(block: Floats) -> list[tuple[str, Floats]]:
    counts = np.isfinite(block).sum(axis=0)
    sample_std = np.nanstd(block, axis=0, ddof=1)
    return [
        ("mean", np.nanmean(block, axis=0)),
        ("std", sample_std),
        ("std", np.nanstd(block, axis=0)),
        ("variance", sample_std**2),
        ("standard_error", sample_std / counts**0.5),
        ("median", np.nanmedian(block, axis=0)),
        ("min", np.nanmin(block, axis=0)),
        ("max", np.nanmax(block, axis=0)),
        ("count", counts.astype(float)),
    ]


def _condition_widths(block: Floats, precisions: Floats, widths: Floats, is_sum: Mask) -> Floats:
    """In proportional columns, one sum implies the others, so only their scatter is evidence."""
    coarsest = int(np.argmax(np.where(is_sum, precisions / widths, -1)))
    values = np.nan_to_num(block)
    reference = values[:, coarsest]
    residuals = values - np.outer(reference, reference @ values / (reference @ reference))
    scatter = residuals.std(axis=0) * len(block) ** 0.5
    is_proportional = scatter < 0.05 * np.abs(values).mean(axis=0)
    is_proportional[coarsest] = False
    return np.where(is_proportional, scatter, widths)


def _compute_probability(
    differences: Floats, precisions: Floats, widths: Floats, matches: Mask
) -> float:
    """Return the probability of `differences` this small in every column that `matches`."""
    by_column = np.minimum((2 * np.abs(differences) + precisions) / widths, 1)[matches]
    subset_count = 2.0 ** min(len(matches) - len(by_column), 6)
    return min(1.0, float(np.prod(by_column)) * subset_count)
