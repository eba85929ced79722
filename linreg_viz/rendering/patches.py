"""A GIF's frames, compressed by a second thread while the next is being drawn."""

import struct
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from typing import IO, NamedTuple, Self

import numpy as np
from PIL import Image

from linreg_viz.arrays import Pixels
from linreg_viz.rendering.palette import TRANSPARENT

IN_FLIGHT = 8
#: Comes before each patch in a spool: its corner, its frame and whether it is whole.
_NOTE = struct.Struct("<HHI?")


class Patch(NamedTuple):
    """One stored frame, as the bytes of a GIF."""

    block: bytearray
    #: The first frame of the timeline that it shows.
    frame: int
    #: Whether it needs none of those before it.
    is_whole: bool

    def lasting(self, hundredths: int) -> bytearray:
        struct.pack_into("<H", self.block, 4, hundredths)
        return self.block


class Spool:
    """Pillow lets other threads run only while it encodes to a real file.

    So each patch is saved there as a GIF of its own, from which `unspool` lifts its one frame.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._worker = file, ThreadPoolExecutor(1)
        self._pending: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        with self._worker:
            for future in self._pending:
                future.result()

    def add(self, indices: Pixels, corner: tuple[int, int], frame: int, is_whole: bool) -> None:
        note = _NOTE.pack(*corner, frame, is_whole)
        self._pending.append(self._worker.submit(self._save, Image.fromarray(indices), note))
        if len(self._pending) > IN_FLIGHT:
            self._pending.popleft().result()

    def _save(self, picture: Image.Image, note: bytes) -> None:
        self._file.write(note)
        picture.putpalette(bytes(6))  # It is dropped again, so the shortest is the quickest.
        picture.save(
            self._file, "GIF", optimize=False, interlace=False, disposal=1, transparency=TRANSPARENT
        )


def unspool(file: IO[bytes]) -> Iterator[Patch]:
    file.seek(0)
    while note := file.read(_NOTE.size):
        left, top, frame, is_whole = _NOTE.unpack(note)
        header = file.read(13)
        file.read(6 << (header[10] & 7))  # Its palette.
        block = bytearray(file.read(19))  # The timing, the image's place and its code size.
        struct.pack_into("<HH", block, 9, left, top)
        while length := file.read(1)[0]:
            block += bytes([length]) + file.read(length)
        file.read(1)  # The trailer.
        yield Patch(block + b"\0", frame, is_whole)


def blank(frame: int) -> Patch:
    """One that changes nothing."""
    with Spool(file := BytesIO()) as spool:
        spool.add(np.full((1, 1), TRANSPARENT, np.uint8), (0, 0), frame, False)
    return next(unspool(file))
