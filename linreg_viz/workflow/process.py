"""Economies for a process that runs the command and nothing else. The Python API makes none."""

import gc
import os
from functools import cache

from linreg_viz.workflow.deferring import defer

#: For other kinds of axes, TeX, macOS's font list and photographs.
SELDOM_USED = (
    "fontTools.agl", "plistlib",
    "PIL.ExifTags", "PIL.TiffTags", "PIL.ImageChops", "PIL.ImageMath", "PIL.ImageOps",
    "matplotlib.projections",
)  # fmt: skip


def tune() -> None:
    """Call this before numpy and pydantic are imported."""
    # The matrices are small, so extra threads cost more to start than they give back.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every package.
    defer("importlib.metadata", "entry_points")  # Which pydantic imports even so.
    os.environ.pop("MPLBACKEND", None)
    # After a kill, multiprocessing removes the pools' semaphores and would warn that it did.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    gc.set_threshold(200_000)  # Imports make many objects, and next to no garbage.


@cache
def import_matplotlib() -> None:
    """Without the tables of properties that it writes into a hundred classes' docstrings.

    They take a third of its time, and a command has no one to read them.
    """
    for name in SELDOM_USED:
        defer(name)
    from matplotlib import artist, colorizer

    set_properties = artist.Artist.set
    artist.kwdoc = lambda artist: ""
    # Below a class with a `set` of its own, no class is given a documented copy of it.
    for base in artist.Artist, colorizer.ColorizingArtist:
        base.set = lambda self, **values: set_properties(self, **values)  # type: ignore[method-assign]
