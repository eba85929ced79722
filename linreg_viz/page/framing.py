"""Holds axes and panels still across several pages, such as those of one lesson's values."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from linreg_viz.page.scales import Scale


class Framing:
    """Notes what its own page needs, and grants the most that any of the `others` needed."""

    def __init__(self, others: Sequence[Framing] = ()) -> None:
        self._others = others
        self._lengths: dict[Hashable, float] = {}
        self._scales: dict[Hashable, Scale] = {}

    def length(self, own: float, *key: Hashable) -> float:
        self._lengths[key] = own
        return max([own, *(other._lengths.get(key, 0) for other in self._others)])

    def scale(self, own: Scale, *place: Hashable) -> Scale:
        """Only axes that measure the same thing can be one."""
        key = (*place, own.label, own.log, own.clock, own.marks)
        self._scales[key] = own
        alike = [own, *(other._scales[key] for other in self._others if key in other._scales)]
        low, high = _hull([(scale.low, scale.high) for scale in alike])
        ticked = own.ticked and _hull([scale.ticked for scale in alike if scale.ticked])
        held = own.held and _hull([scale.held for scale in alike if scale.held])
        return replace(own, low=low, high=high, ticked=ticked, held=held)


def _hull(ranges: Sequence[tuple[float, float]]) -> tuple[float, float]:
    return min(low for low, _ in ranges), max(high for _, high in ranges)
