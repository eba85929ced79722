"""Many samples' fits at once, and what their spread says about one coefficient."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from linreg_viz.arrays import Floats, Indices, Mask
from linreg_viz.engine.linear import Fit, Line

#: Numbers held for one batch of samples.
BATCH_CELLS = 2_000_000
#: A formula for the standard error may be this far out, as a ratio, and still count as right.
CLOSE_RATIO = 1.25


class Batch(NamedTuple):
    """By sample and row. `counts` is how often each row is in each sample."""

    x: Floats
    y: Floats
    counts: Floats


Draw = Callable[[int], Batch]


def batches(draw: Draw, samples: int, cells: int) -> Iterator[Batch]:
    """Of samples that hold so many numbers each."""
    size = max(BATCH_CELLS // cells, 1)
    return (draw(min(size, samples - done)) for done in range(0, samples, size))


def bootstrap(x: Floats, y: Floats, size: int, random: np.random.RandomState) -> Draw:
    def draw(samples: int) -> Batch:
        picks = random.randint(len(y), size=(samples, size)) + len(y) * np.arange(samples)[:, None]
        counts = np.bincount(picks.ravel(), minlength=samples * len(y)).reshape(samples, -1)
        return Batch(x[None], y[None], counts.astype(float))

    return draw


def shuffle(x: Floats, y: Floats, others: Floats, random: np.random.RandomState) -> Draw:
    """`x` and `y` are already free of the `others`, and each shuffle is freed of them again.

    It also keeps its spread, so that slopes rank as their t would: Freedman and Lane's test.
    """
    basis, gaps = np.linalg.qr(others - others.mean(axis=0))[0], y - y.mean()

    def draw(samples: int) -> Batch:
        dealt = gaps[random.random_sample((samples, len(gaps))).argsort(axis=1)]
        dealt -= dealt @ basis @ basis.T
        dealt *= np.linalg.norm(gaps) / (np.linalg.norm(dealt, axis=1, keepdims=True) + 1e-300)
        return Batch(x[None, :, None], y.mean() + dealt, np.ones_like(dealt))

    return draw


class Fits(NamedTuple):
    """Each sample's height at the reference's centre, its slopes, and their standard errors."""

    levels: Floats
    slopes: Floats
    errors: Floats
    freedom: Floats


def fit_each(batch: Batch, reference: Fit) -> tuple[Fits, Mask]:
    """And which samples have a fit: in the others a column never varies, or rows are too few.

    Whitened by the reference, the columns are nearly orthogonal, so normal equations are safe.
    """
    whiten = np.linalg.inv(reference.root) / reference.spread[:, None]
    offsets = batch.x - reference.center
    design = np.concatenate([np.ones((*offsets.shape[:2], 1)), offsets @ whiten], axis=2)
    gaps = (batch.y - reference.level - offsets @ reference.coefficients)[..., None]
    weighted = design.swapaxes(1, 2) * batch.counts[:, None]
    gram, rows = weighted @ design, batch.counts.sum(axis=1)
    freedom = rows - design.shape[2]
    has_fit = (freedom > 0) & (np.linalg.eigvalsh(gram)[:, 0] > 1e-10 * rows)
    inverse = np.linalg.inv(np.where(has_fit[:, None, None], gram, np.eye(design.shape[2])))
    shift = inverse @ (weighted @ gaps)
    squares = np.sum(batch.counts * (gaps - design @ shift)[..., 0] ** 2, axis=1)
    spreads = np.einsum("ij,kjl,il->ki", whiten, inverse[:, 1:, 1:], whiten)
    errors = np.sqrt(spreads * (squares / np.maximum(freedom, 1))[:, None])
    slopes = reference.coefficients + shift[:, 1:, 0] @ whiten.T
    fits = reference.level + shift[:, 0, 0], slopes, errors, freedom
    return Fits(*(each[has_fit] for each in fits)), has_fit


class Sample(NamedTuple):
    """Some rows of one sample along one term, with y adjusted for the other terms."""

    place: int
    x: Floats
    y: Floats
    counts: Floats


@dataclass(frozen=True)
class Pile:
    """One term's slope in every sample. `center` is the slope in the world that they come from."""

    anchor: float
    levels: Floats
    slopes: Floats
    errors: Floats
    freedom: Floats
    center: float
    level: float

    def line(self, place: int) -> Line:
        return Line.through(self.anchor, self.levels[place], self.slopes[place])

    @property
    def standard_error(self) -> float:
        return float(np.std(self.slopes, ddof=1))

    @property
    def is_off_center(self) -> bool:
        """Whether the mean slope is more than three of its standard errors from `center`."""
        error_of_mean = self.standard_error / len(self.slopes) ** 0.5
        return bool(abs(self.slopes.mean() - self.center) > 3 * error_of_mean)

    @cached_property
    def margins(self) -> Floats:
        return np.asarray(special.stdtrit(self.freedom, (1 + self.level) / 2) * self.errors)

    @cached_property
    def covers(self) -> Mask:
        return np.asarray(np.abs(self.slopes - self.center) <= self.margins)

    @property
    def covers_as_promised(self) -> bool:
        """Within two points of the level, or within chance of it."""
        chance = 3 * (self.level * (1 - self.level) / len(self.slopes)) ** 0.5
        return bool(abs(self.covers.mean() - self.level) <= max(chance, 0.02))

    @property
    def formula_holds(self) -> bool:
        """Whether the textbook's standard error is, on average, the pile's."""
        ratio = np.sqrt(np.mean(self.errors**2)) / self.standard_error
        return bool(abs(np.log(ratio)) < np.log(CLOSE_RATIO) + len(self.slopes) ** -0.5)

    @property
    def middle(self) -> list[float]:
        """The percentile interval."""
        return [*np.quantile(self.slopes, [(1 - self.level) / 2, (1 + self.level) / 2]).tolist()]

    def as_steep_as(self, observed: float) -> Mask:
        return np.asarray(np.abs(self.slopes) >= abs(observed) - 1e-9 * self.standard_error)

    def p_value(self, observed: float) -> float:
        """Two-sided, with the observed data as one more draw."""
        return float((self.as_steep_as(observed).sum() + 1) / (len(self.slopes) + 1))


def collect(
    drawn: Iterable[Batch], reference: Fit, term: int, places: Indices, rows: Indices
) -> tuple[list[Floats], list[Sample]]:
    """The `Fits` of one term over all batches, and these rows of the samples at these places."""
    parts, kept, done = [], [], 0
    for batch in drawn:
        fits, has_fit = fit_each(batch, reference)
        parts.append([fits.levels, fits.slopes[:, term], fits.errors[:, term], fits.freedom])
        for place in places[(places >= done) & (places < done + has_fit.sum())].tolist():
            own = np.flatnonzero(has_fit)[place - done]
            x, y, counts = (each[min(own, len(each) - 1)][rows] for each in batch)
            line = Line(reference.center, 0, fits.slopes[place - done])
            kept.append(Sample(place, x[:, term], adjusted(x, y, line, term), counts))
        done += int(has_fit.sum())
    return [*map(np.concatenate, zip(*parts, strict=True))], kept


def adjusted(x: Floats, y: Floats, line: Line, term: int) -> Floats:
    """Each y as it would be with the other terms at the line's centre."""
    others = np.arange(x.shape[1]) != term
    return np.asarray(y - (x - line.center)[:, others] @ line.coefficients[others])


def average_fits(fits: Sequence[Fit]) -> Fit:
    """Approximate the fit to all rows from the fits to large, equal batches of them."""
    first = fits[0]
    return replace(
        first,
        level=float(np.mean([fit(first.center)[0] for fit in fits])),
        coefficients=np.mean([fit.coefficients for fit in fits], axis=0),
        rows=sum(fit.rows for fit in fits),
        mse=float(np.mean([fit.mse for fit in fits])),
    )


def population_line(noisy: Fit, calm: Fit | None) -> Line:
    """Of two fits to one huge sample, the one without y's noise is the more exact.

    Noise that bends the average, as inside `exp`, makes the two disagree; the noisy one then holds.
    """
    if calm is None:
        return noisy
    doubt = (noisy.mse / noisy.rows) ** 0.5
    apart = abs(noisy.mse_of(calm) - noisy.mse) ** 0.5
    return calm if apart < 4 * doubt * (len(noisy.center) + 1) ** 0.5 else noisy
