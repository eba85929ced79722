"""One palette for a whole GIF, chosen from colours that really occur in it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from linreg_viz.arrays import Pixels
from linreg_viz.page.theme import Theme

Packed = NDArray[np.uint32]

TRANSPARENT, BACKGROUND = 0, 1
#: A colour earns an entry while its pixel count times its squared error is at least this.
WORTH_AN_ENTRY = 6000
HASH_BITS = 17


def packed(pixels: Pixels) -> Packed:
    """One number for each RGBA pixel, without a copy."""
    return pixels.view("<u4").reshape(-1)


def _unpacked(colors: Packed) -> NDArray[np.float32]:
    # Sums of squares of bytes are exact in float32, so every machine picks the same colours.
    return colors.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def census(
    frames: Iterable[Pixels], theme: Theme
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The colours in some frames and their counts, background first."""
    background = np.array(theme.mark("background"))
    # Every role fading into the background, for frames between those that were looked at.
    inks = np.array(
        [
            *theme.colors.values(),
            *map(theme.text, ("data", "model", "error", "accent", "rose", "sky")),
        ]
    )
    fades = background + np.linspace(0, 1, 7)[:, None, None] * (inks - background)
    opaque = np.pad(np.round(255 * fades.reshape(-1, 3)), ((0, 0), (0, 1)), constant_values=255)
    ramps = packed(opaque.astype(np.uint8))
    found, previous = [np.repeat(ramps, 20)], None
    for pixels in map(packed, frames):
        if previous is None:
            previous = np.full_like(pixels, ramps[0])
        found.append(pixels[pixels != previous])
        np.copyto(previous, pixels)
    colors, counts = np.unique(np.concatenate(found), return_counts=True)
    order = np.argsort(np.where(colors == ramps[0], -np.inf, -counts), kind="stable")[:20_000]
    return _unpacked(colors[order]), counts[order].astype(np.float32)


class Palette:
    """Greedily takes the colour whose absence costs most, so flat areas keep their exact colour."""

    def __init__(self, colors: NDArray[np.float32], counts: NDArray[np.float32], most: int) -> None:
        chosen, errors, lengths = [0], np.float32(np.inf), np.sum(colors**2, axis=1)
        while len(chosen) < most:
            newest = chosen[-1]
            errors = np.minimum(
                errors, (lengths - 2 * colors.dot(colors[newest]) + lengths[newest]) * counts
            )
            if errors[worst := int(errors.argmax())] < WORTH_AN_ENTRY:
                break
            chosen.append(worst)
        self._colors, self._lengths = colors[chosen], lengths[chosen]
        self._directions = -2 * self._colors.T
        self.background = int.from_bytes(self.to_bytes()[:3] + b"\xff", "little")
        # A hash table of the colours seen lately, each with its index in place of its alpha.
        self._known = np.zeros(1 << HASH_BITS, np.uint32)

    def to_bytes(self) -> bytes:
        """The entry for transparency comes first, and looks like the background."""
        return np.vstack([self._colors[:1], self._colors]).astype(np.uint8).tobytes()

    def indices(self, pixels: Packed) -> Pixels:
        colors = pixels << np.uint32(8)
        known = self._known.take(_slots(colors))
        found = known.astype(np.uint8)
        if len(unknown := np.flatnonzero((known - found != colors) | (found == TRANSPARENT))):
            new, places = np.unique(colors[unknown], return_inverse=True)
            # Squared distances to every entry, less a term that is the same for all.
            distances = _unpacked(new >> np.uint32(8)) @ self._directions
            distances += self._lengths
            nearest = 1 + distances.argmin(axis=1)
            self._known[_slots(new)] = new | nearest
            found[unknown] = nearest[places]
        return found


def _slots(colors: Packed) -> Packed:
    """Knuth's multiplicative hash."""
    return colors * np.uint32(2_654_435_761) >> np.uint32(32 - HASH_BITS)
