"""Spots numbers, such as −9999, that stand for a missing value."""

import re

import numpy as np

from linreg_viz.arrays import Floats

_CODE = re.compile(
    r"-9(\.9+)?|-?(9{2,}[0-8]?|7{3,}|8{3,})(\.9+)?|-999\.25|-3276[78]|32767|65535|-?(1|9\.\d+)e\+[2-9]\d"
)
ENDS = 3


def suspected_code(values: Floats) -> float | None:
    """A value that looks like a code, and that lies far outside the rest of its column."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    is_code = np.zeros(len(distinct), bool)
    for index in {*range(len(distinct))[:ENDS], *range(len(distinct))[-ENDS:]}:
        is_code[index] = bool(_CODE.fullmatch(f"{distinct[index]:.12g}"))
    # Any negative whole number will do, if it repeats where other values do not.
    if len(distinct) > 4 and distinct[0] < 0 and not distinct[0] % 1:
        is_code[0] |= counts[0] > np.median(counts[1:])
    rest = distinct[~is_code]
    if len(rest) < 2:
        return None
    for code in distinct[is_code].tolist():
        gap = rest[0] - code if code < 0 else code - rest[-1]
        is_wrong_sign = code < 0 <= rest[0] and gap > 5 * np.median(np.diff(rest))
        if gap > np.ptp(rest) * (1 if len(rest) > 3 else 10) or is_wrong_sign:
            return float(code)
    return None
