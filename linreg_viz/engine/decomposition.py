"""Expected squared error, split into bias², variance and noise by fitting sample after sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_viz.arrays import Floats, Indices
from linreg_viz.engine.flexibility import REFERENCE_DEGREE, Evidence
from linreg_viz.engine.polynomial import Basis

Respond = Callable[[Floats, np.random.RandomState | None], Floats]

NOISE_DRAWS, PROBES = 500, 200


@dataclass(frozen=True)
class World:
    """Where samples come from. Each has the same `x`, and errors are averaged over `probes`."""

    x: Floats
    probes: Floats
    truth: Callable[[Floats], Floats]
    noise: float
    draw: Callable[[], Floats]
    #: The degree of the fit that stands in for an unknown truth.
    reference_degree: int | None = None


def from_formula(x: Floats, size: int, respond: Respond, random: np.random.RandomState) -> World:
    """Fresh noise at fixed x, as in the textbook derivation."""
    ranks, ordered = np.linspace(0, 1, len(x)), np.sort(x)  # np.quantile is slow at so many.
    design, probes = (np.interp(np.linspace(0, 1, n), ranks, ordered) for n in (size, PROBES))

    def draws(at: Floats) -> Floats:
        return respond(np.tile(at, NOISE_DRAWS), random).reshape(NOISE_DRAWS, -1)

    many, calm = draws(probes), respond(probes, None)
    noise = float(many.var(axis=0, ddof=1).mean())
    # Noise inside a curve, as in exp(normal(0, 1)), shifts the mean away from the calm formula.
    shift = np.mean((many.mean(axis=0) - calm) ** 2)
    is_centred = shift <= 2 * noise / NOISE_DRAWS + 1e-20 * np.mean(calm**2)

    def truth(at: Floats) -> Floats:
        return respond(at, None) if is_centred else draws(at).mean(axis=0)

    return World(design, probes, truth, noise, lambda: respond(design, random))


def from_table(x: Floats, y: Floats, size: int, random: np.random.RandomState) -> World:
    """The residual bootstrap around the polynomial that the rows support, at their own x."""
    basis = Basis.over(x, REFERENCE_DEGREE)
    evidence = Evidence(basis.summarise(x, y), x, y)
    degree = max(evidence.supported_degree(), 1)
    weights = evidence.whole.fit(degree)

    def truth(at: Floats) -> Floats:
        return np.asarray(basis(at) @ weights)

    # Residuals are smaller than the errors that they stand for.
    errors = (y - truth(x)) * np.sqrt(len(y) / max(len(y) - degree - 1, 1))
    design = _evenly(np.sort(x), size)
    mean = truth(design)
    return World(
        x=design,
        probes=_evenly(design, min(size, 5 * PROBES)),
        truth=truth,
        noise=float(np.mean(errors**2)),
        draw=lambda: mean + random.choice(errors, size),
        reference_degree=degree,
    )


def _evenly(ordered: Floats, count: int) -> Floats:
    return np.asarray(ordered[np.linspace(0, len(ordered) - 1, count).round().astype(int)])


@dataclass(frozen=True)
class Simulation:
    """Each array has a row for each sample. `bias` and `variance` use the samples so far."""

    basis: Basis
    weights: Floats
    #: The y of the rows that were asked to be kept.
    y: Floats
    bias: Floats
    variance: Floats


def simulate(world: World, degrees: Sequence[int], samples: int, kept: Indices) -> Simulation:
    basis = Basis.over(world.x, max(degrees))
    design = basis(world.x)
    solvers = [np.linalg.pinv(design[:, : degree + 1], 1e-13) for degree in degrees]
    weights, ys = np.zeros((samples, len(degrees), basis.degree + 1)), []
    for sample in range(samples):
        ys.append((y := world.draw())[kept])
        for index, solver in enumerate(solvers):
            weights[sample, index, : len(solver)] = solver @ y
    errors = weights @ basis(world.probes).T - world.truth(world.probes)
    seen = np.arange(1, samples + 1)[:, None]
    total = np.mean(errors**2, axis=2).cumsum(axis=0) / seen
    offset = np.mean((errors.cumsum(axis=0) / seen[..., None]) ** 2, axis=2)
    # The average of a few fits still wobbles, and that wobble belongs to the variance.
    bias = np.maximum(offset - (total - offset) / np.maximum(seen - 1, 1), 0)
    return Simulation(basis, weights, np.array(ys), bias, total - bias)
