"""Names what is wrong with a least-squares fit. Every scene that judges a fit asks here."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from linreg_viz.arrays import Floats, Indices, Mask
from linreg_viz.engine import checks
from linreg_viz.engine.influence import Influence, influence, lone_rows, stray_rows
from linreg_viz.engine.linear import Fit
from linreg_viz.engine.patterns import Patterns
from linreg_viz.engine.series import steps_evenly

Fault = Literal[
    "none", "influential", "dependent", "curve", "uneven_spread", "skewed", "heavy_tails"
]

#: Each fault can trip the checks after its own.
CHECKS = ("influence", "independence", "linearity", "constant_variance", "normality")
FEWEST_ROWS = 8
#: Beside an uneven spread, a curve that explains less of the squared errors is the lesser fault.
SLIGHT_BEND = 0.03


class Check(NamedTuple):
    """`passed` is None if there is too little to test, or if a worse fault undermines the test."""

    p_value: float = checks.NOT_TESTED
    passed: bool | None = None
    undermined: bool = False


@dataclass(frozen=True)
class Diagnosis:
    fault: Fault
    checks: dict[str, Check]
    #: For each feature, the p-value of no curve along it.
    curves: Floats
    #: Whether the test for a curve along the prediction fails.
    prediction_bends: bool
    #: The feature that a curve or an uneven spread follows; None if it follows the prediction.
    feature: int | None
    fitted: Floats
    residuals: Floats
    influence: Influence
    influential: Mask
    #: Whether the influential rows are so far out in x that they decide a slope.
    is_lone: bool
    #: The errors fall short of normal tails, which does an interval no harm.
    has_light_tails: bool

    def without_verdict(self) -> Diagnosis:
        """Return the same residuals and leverages, as if nothing had been tested."""
        return replace(
            self,
            fault="none",
            checks=dict.fromkeys(self.checks, Check()),
            feature=None,
            influential=np.zeros_like(self.influential),
            is_lone=False,
            has_light_tails=False,
        )

    @property
    def is_exact(self) -> bool:
        return not self.residuals.any()

    @property
    def is_tested(self) -> bool:
        return any(check.passed is not None for check in self.checks.values())

    @property
    def standardized(self) -> Floats:
        return np.asarray(self.residuals / (self.residuals.std(ddof=1) or 1))


def diagnose(
    fit: Fit, x: Floats, y: Floats, alpha: float = 0.05, order: Indices | None = None
) -> Diagnosis:
    """The worst fault of the `fit` to these rows, whose `order` in time is theirs by default.

    Sound data get a fault with a probability of about `alpha`. Each p-value is scaled up for the
    number of checks, so that it can be read against `alpha`.
    """
    x, features = x.reshape(len(y), -1), len(fit.center)
    pull = influence(fit, x, y)
    lone = influential = lone_rows(fit, x, y, pull)
    curves = spreads = np.full(features, checks.NOT_TESTED)
    p_values = dict.fromkeys(CHECKS, checks.NOT_TESTED)
    fitted = fit(x) if fit.mse else y
    is_testable = len(y) >= FEWEST_ROWS and fit.freedom >= 5 and fit.mse > 0
    if is_testable:
        influential = lone | stray_rows(fit, x, y, pull, alpha / len(CHECKS))
        in_time = slice(None) if order is None else order
        patterns = Patterns(fit, x[in_time], y[in_time])
        curves, spreads = _scaled(patterns.curves), _scaled(patterns.spread)
        p_values |= {
            "independence": float(_scaled(patterns.independence)),
            "linearity": np.fmin.reduce(curves),
            "constant_variance": np.fmin.reduce(spreads),
            "normality": float(_scaled(checks.normality(y - fitted))),
        }

    failed = {name for name, p in p_values.items() if p < alpha}
    shape = checks.shape(y - fitted) if "normality" in failed else None
    fault: Fault = "none"
    feature, deciding = None, CHECKS[-1]
    if influential.any():
        fault, deciding = "influential", "influence"
    elif "linearity" in failed and not (
        "constant_variance" in failed and patterns.bend_share < SLIGHT_BEND
    ):
        fault, deciding, feature = "curve", "linearity", _followed(curves, features, alpha)
    # Unless the rows are a series, their order in a file must not conceal an uneven spread.
    elif "independence" in failed and (
        "constant_variance" not in failed or order is not None or any(map(steps_evenly, x.T))
    ):
        fault, deciding = "dependent", "independence"
    elif "constant_variance" in failed:
        fault, deciding = "uneven_spread", "constant_variance"
        feature = _followed(spreads, features, alpha)
    elif shape in ("skewed", "heavy_tails"):
        fault = shape

    results = {
        name: Check(p, None if np.isnan(p) else name not in failed) for name, p in p_values.items()
    }
    if is_testable or influential.any():
        results["influence"] = Check(passed=not influential.any())
    standing = {deciding, "independence"} if fault == "uneven_spread" else {deciding}
    for name in {*CHECKS[CHECKS.index(deciding) :], *failed} - standing:
        results[name] = Check(p_values[name], undermined=True)
    return Diagnosis(
        fault=fault,
        checks=results,
        curves=curves[:features],
        prediction_bends=bool(curves[-1] < alpha),
        feature=feature,
        fitted=fitted,
        residuals=y - fitted,
        influence=pull,
        influential=influential,
        is_lone=bool(lone.any()),
        has_light_tails=shape == "light_tails",
    )


def _scaled(p_values: Floats | float) -> Floats:
    return np.asarray(np.minimum(np.multiply(p_values, len(CHECKS) - 1), 1))


def _followed(p_values: Floats, features: int, alpha: float) -> int | None:
    """A feature is easier to act on than the prediction, so it is named if it fails too."""
    failing = p_values[:features] < alpha
    return int(np.nanargmin(p_values[:features])) if failing.any() else None
