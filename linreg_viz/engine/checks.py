"""Tests of a regression's assumptions. A p-value is NaN where there is too little to test."""

from typing import Literal

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats, Indices

Shape = Literal["skewed", "heavy_tails", "light_tails"]

NOT_TESTED = float("nan")
MIN_SMOOTHER_NEIGHBORS = 8


def span(columns: Floats, beyond: Floats | None = None) -> Floats:
    """An orthonormal basis for the columns, or for what they add to the basis `beyond`."""
    lengths = np.linalg.norm(columns, axis=0)
    columns = columns / np.where(lengths > 0, lengths, 1)
    if beyond is not None:
        columns = left_by(beyond, columns)
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(directions[:, sizes > 1e-10])


def left_by(basis: Floats, values: Floats) -> Floats:
    """The residuals of a fit to an orthonormal basis."""
    return np.asarray(values - basis @ (basis.T @ values))


def f_test(before: float, after: float, added: int, freedom: int) -> float:
    """Whether `added` terms cut the sum of squares from `before` to `after` by more than chance."""
    if added < 1 or freedom < 1 or not before > 0:
        return NOT_TESTED
    return float(special.betainc(freedom / 2, added / 2, np.clip(after / before, 0, 1)))


def added_terms(basis: Floats, terms: Floats, y: Floats, robust: bool = False) -> float:
    """The F-test of adding terms to a fit; with `robust`, a score test for uneven errors."""
    extra, before = span(terms, beyond=basis), left_by(basis, y)
    after, added = left_by(extra, before), extra.shape[1]
    freedom = len(y) - basis.shape[1] - added
    if not robust or not added or freedom < 1:
        return f_test(float(before @ before), float(after @ after), added, freedom)
    slack = np.maximum(1 - np.sum(basis**2, axis=1), 1e-6)
    meat, gain = extra * (before / np.sqrt(slack))[:, None], extra.T @ before
    return float(special.chdtrc(added, gain @ np.linalg.lstsq(meat.T @ meat, gain)[0]))


def serial_correlation(basis: Floats, residuals: Floats) -> tuple[float, float]:
    """The lag-1 correlation beyond what fitting `basis` leaves by itself, and its z score."""
    rows, freedom = len(residuals), len(residuals) - basis.shape[1]
    if freedom < 4 or not residuals.any():
        return 0.0, NOT_TESTED
    # The exact mean and variance under independence, as for the Durbin–Watson statistic.
    neighbours = np.zeros_like(basis)
    neighbours[1:] += basis[:-1] / 2
    neighbours[:-1] += basis[1:] / 2
    inner = basis.T @ neighbours
    mean = -np.trace(inner) / freedom
    square = (rows - 1) / 2 - 2 * np.sum(neighbours**2) + np.sum(inner**2)
    variance = 2 * (square - freedom * mean**2) / (freedom * (freedom + 2))
    excess = residuals[1:] @ residuals[:-1] / (residuals @ residuals) - mean
    return float(excess), float(excess / np.sqrt(max(variance, 1e-12)))


def ranks(values: Floats) -> Floats:
    """From −½ to ½, with ties sharing a rank."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[places] / len(values) - 0.5)


def even_spread(along: Floats, errors: Floats) -> float:
    """Whether the errors' sizes rise or fall along a variable, or swell or pinch in its middle."""
    p = _trend(along, np.abs(errors - np.median(errors)))
    # Skewed errors fake a fan wherever the fit is a little off, so gaps between neighbouring
    # errors, which no offset changes, must lend some support.
    pairs = shuffled_sort(along)[: len(along) // 2 * 2].reshape(-1, 2)
    support = _trend(along[pairs[:, 0]], np.abs(np.diff(errors[pairs])[:, 0]))
    return float(np.fmax(p, support**3))


def _trend(along: Floats, sizes: Floats) -> float:
    """On ranks, so that one far-off row cannot make a trend."""
    position, size_ranks = ranks(along), ranks(sizes)
    level = np.full((len(along), 1), len(along) ** -0.5)
    fan = added_terms(level, position[:, None], size_ranks)
    swell = added_terms(span(np.c_[level, position]), position[:, None] ** 2, size_ranks)
    return float(np.fmin(fan / 0.8, swell / 0.2).clip(0, 1))


def shuffled_sort(values: Floats) -> Indices:
    """Ties in random order, since their order in a file may follow y."""
    shuffled = np.random.RandomState(0).permutation(len(values))
    return shuffled[np.argsort(values[shuffled], kind="stable")]


def normality(residuals: Floats) -> float:
    """Shapiro–Francia, the straightness of the Q-Q plot; Jarque–Bera beyond its 5,000 rows."""
    rows = len(residuals)
    if not np.ptp(residuals):
        return NOT_TESTED
    z = (residuals - residuals.mean()) / residuals.std()
    if rows > 5000:
        skew, kurtosis = np.mean(z**2 * z), np.mean((z**2) ** 2)
        return float(special.chdtrc(2, rows / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4)))
    straightness = np.corrcoef(np.sort(z), normal_scores(rows))[0, 1] ** 2
    u, v = np.log(rows), np.log(np.log(rows))  # Royston's approximation.
    mean, deviation = -1.2725 + 1.0521 * (v - u), 1.0308 - 0.26758 * (v + 2 / u)
    return float(special.ndtr((mean - np.log(max(1 - straightness, 1e-300))) / deviation))


def shape(residuals: Floats) -> Shape:
    """Which of L-skewness and L-kurtosis lies more standard errors from a normal sample's."""
    ordered, position = np.sort(residuals), np.linspace(-1, 1, len(residuals))
    ordered = ordered - ordered.mean()
    scale, third, fourth = ordered @ np.polynomial.legendre.legvander(position, 3)[:, 1:]
    skew, tails = third / scale / 0.1866**0.5, (fourth / scale - 0.1226) / 0.0883**0.5
    if abs(skew) > abs(tails):
        return "skewed"
    return "heavy_tails" if tails > 0 else "light_tails"


def normal_scores(rows: int) -> Floats:
    return np.asarray(special.ndtri((np.arange(1, rows + 1) - 0.375) / (rows + 0.25)))


def normal_band(rows: int, ranks: np.ndarray, level: float) -> tuple[Floats, Floats]:
    """Where each rank (from 1) of a standard normal sample falls, with this probability."""
    tails = np.array([[1 - level], [1 + level]]) / 2
    low, high = special.ndtri(special.betaincinv(ranks, rows + 1 - ranks, tails))
    return low, high


def thinned_ranks(rows: int, most: int) -> Indices:
    """Some ranks from 0, with every one in the tails, which are the point of a Q-Q plot."""
    share = np.linspace(-1, 1, most)
    steps = np.cumsum(1 + (rows - most) * (1 - share**2) / np.sum(1 - share**2 + 1e-15))
    return np.asarray(np.round(steps).astype(int) - 1)


def usual_reach(x: Floats, errors: Floats, at: Floats) -> Floats:
    """How far from their trend about 95% of normal errors would lie."""
    sizes = np.abs(errors - np.interp(x, at, smooth(x, errors, at)))
    return 2.45 * np.maximum(smooth(x, sizes, at), 0)


def smooth(x: Floats, y: Floats, at: Floats, span: float = 2 / 3) -> Floats:
    """LOWESS without the robustness passes: a local line with tricube weights."""
    offsets = x - at[:, None]
    nearest = min(max(int(span * len(x)), MIN_SMOOTHER_NEIGHBORS), len(x)) - 1
    reach = np.partition(np.abs(offsets), nearest, axis=1)[:, [nearest]]
    distance = np.minimum(np.abs(offsets) / np.maximum(reach, 1e-9 * np.ptp(x) + 1e-200), 1)
    weights = (1 - distance**3) ** 3 + 1e-12
    weights /= weights.sum(axis=1, keepdims=True)
    middle = np.sum(weights * offsets, axis=1)
    centred = offsets - middle[:, None]
    spread = np.sum(weights * centred**2, axis=1) + 1e-9 * np.var(x) + 1e-300
    return np.asarray(weights @ y - (weights * centred) @ y / spread * middle)
