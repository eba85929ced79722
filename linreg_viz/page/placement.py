"""Finds the emptiest spot for text: beside the thing that it names, or an arrow's length away."""

import numpy as np

from linreg_viz.arrays import Floats, Indices

CELL = 5
TAKEN = 1000.0
SHORTEST_ARROW, BEST_ARROW = 34, 62
# Which part of a label's box touches the gap beside its anchor, best first.
_SIDES = np.array([(0.5, 0), (1, 0), (0, 0), (0.5, 1), (1, 1), (0, 1), (0, 0.5), (1, 0.5)])


class Occupancy:
    """How much ink lies in each small square of a panel. Everything is in points.

    A search gives the lower left corner for the text, and a cost of TAKEN or more if it covers
    other text there.
    """

    def __init__(self, width: float, height: float) -> None:
        self.size = np.array([width, height])
        self.ink = np.zeros((self.size // CELL).astype(int) + 2)

    def under_points(self, points: Floats) -> Indices:
        """Their squares, as places in `ink.flat`."""
        across, up = (points[self.inside(points)] / CELL).astype(int).T
        return np.asarray(across * self.ink.shape[1] + up)

    def under_line(self, points: Floats) -> Indices:
        starts, steps = points[:-1], np.diff(points, axis=0)
        lengths = np.nan_to_num(np.hypot(*steps.T))
        counts = np.minimum(np.ceil(lengths / CELL), 400).astype(int)
        owner = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]) / counts[owner]
        return self.under_points(starts[owner] + shares[:, None] * steps[owner])

    def take(self, corner: Floats, size: Floats) -> None:
        (left, bottom), (right, top) = self._cells(corner), self._cells(corner + size) + 1
        self.ink[left:right, bottom:top] += TAKEN

    def beside(
        self, anchors: Floats, size: Floats, clear: float, centred: bool
    ) -> tuple[Floats, float]:
        """Next to one of the anchors, the earlier ones first."""
        sides = np.array([(0.5, 0.5)]) if centred else _SIDES
        gaps = clear + np.array([7, 14, 26])[:, None, None, None]
        wanted = anchors[None, :, None] + (1 - 2 * sides) * gaps - sides * size
        corners = np.clip(wanted, 3, np.maximum(self.size - size - 3, 3))
        cost = self._under(corners, size) + gaps[..., 0] / 5
        cost += np.linspace(0, 1.5, len(anchors))[:, None] + np.linspace(0, 0.2, len(sides))
        cost += np.abs(corners - wanted).sum(axis=-1) / 50
        best = np.unravel_index(np.argmin(cost), cost.shape)
        return corners[best], float(cost[best])

    def apart(self, targets: Floats, size: Floats) -> tuple[Floats, float]:
        """In open space, from which a short arrow reaches the nearest target through little ink."""
        spans = [np.arange(3, max(room - 2, 4), 2 * CELL) for room in self.size - size]
        corners = np.stack(np.meshgrid(*spans), axis=-1).reshape(-1, 2)
        # Each axis alone, since a gap across is the same for a whole column of corners.
        across, up = (
            (ends[:, None] - np.clip(ends[:, None], starts, starts + extent)) ** 2
            for ends, starts, extent in zip(targets.T, spans, size, strict=True)
        )
        tip = targets[(up[:, :, None] + across[:, None]).argmin(axis=0).ravel()]
        tail = np.clip(tip, corners, corners + size)
        length = np.linalg.norm(tip - tail, axis=-1)
        path = self._cells(tail + np.linspace(0.1, 0.8, 12)[:, None, None] * (tip - tail))
        crossed = np.minimum(self.ink[path[..., 0], path[..., 1]], 8).sum(axis=0)
        cost = self._under(corners - 6, size + 12) + 0.4 * crossed
        cost += np.abs(length - BEST_ARROW) / 18 + 40 * (length < SHORTEST_ARROW)
        cost += 0.8 * (np.abs(tip - tail).min(axis=1) < 0.3 * length)  # A slant reads as an arrow.
        return corners[cost.argmin()], float(cost.min())

    def inside(self, points: Floats) -> np.ndarray:
        return np.asarray(((points >= -0.01) & (points <= self.size + 0.01)).all(axis=1))

    def _under(self, corners: Floats, size: Floats) -> Floats:
        sums = np.pad(self.ink.cumsum(axis=0).cumsum(axis=1), (1, 0))
        left, bottom = np.moveaxis(self._cells(corners - 2), -1, 0)
        right, top = np.moveaxis(self._cells(corners + size + 2) + 1, -1, 0)
        return np.asarray(
            sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        )

    def _cells(self, points: Floats) -> np.ndarray:
        return np.asarray(np.clip(points / CELL, 0, np.array(self.ink.shape) - 1), dtype=int)
