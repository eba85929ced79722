"""Finds the pixels in which a frame differs from the one before, once both are in the palette."""

import numpy as np

from linreg_viz.arrays import Pixels
from linreg_viz.rendering.palette import BACKGROUND, Palette, packed

#: Palette indices, and where their upper left corner lies.
Region = tuple[Pixels, tuple[int, int]]


class Screen:
    def __init__(self, palette: Palette, size: tuple[int, int]) -> None:
        self.palette, self.width = palette, size[0]
        # Starting from a blank page, even the first frame maps only its ink.
        self.colors = np.full(size[0] * size[1], palette.background, np.uint32)
        self.indices = np.full(size[0] * size[1], BACKGROUND, np.uint8)

    def change_to(self, pixels: Pixels) -> Region | None:
        """The smallest box around the changes, transparent elsewhere."""
        colors = packed(pixels)
        changed = np.flatnonzero(colors != self.colors)
        self.colors[changed] = fresh = colors.take(changed)
        indices = self.palette.indices(fresh)
        visible = indices != self.indices.take(changed)
        changed, indices = changed[visible], indices[visible]
        if not len(changed):
            return None
        self.indices[changed] = indices
        rows = changed // self.width
        columns = changed - rows * self.width
        top, left = int(rows[0]), int(columns.min())
        box = np.zeros((rows[-1] + 1 - top, columns.max() + 1 - left), np.uint8)
        box.put((rows - top) * box.shape[1] + columns - left, indices)
        return box, (left, top)

    def whole(self) -> Region:
        return self.indices.reshape(-1, self.width).copy(), (0, 0)
