"""Fits and their statistics, against statsmodels and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from looking import frame_of
from making import on, refusal, sample
from pytest import approx
from scipy.optimize import linprog
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from statsmodels.stats.outliers_influence import variance_inflation_factor

from linreg_viz import load
from linreg_viz.digits import Digits, difference_in_full
from linreg_viz.engine.absolute import least_absolute
from linreg_viz.engine.linear import Line, least_squares

seeds = pytest.mark.parametrize("seed", range(6))


def ols(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit(method="qr")


@seeds
def test_fit_matches_statsmodels(seed):
    x, y = sample(seed, features=1 + seed)
    fit, reference = least_squares(x, y), ols(x, y)
    assert [fit.intercept, *fit.coefficients] == approx(reference.params, rel=1e-8)
    assert (fit.mse, fit.r2) == approx((reference.ssr / len(y), reference.rsquared))
    other = Line(fit.center * 2, fit.level + 1, fit.coefficients * 0.3)
    assert fit.mse_of(other) == approx(np.mean((y - other(x)) ** 2))


def test_ill_conditioned_powers_recover_exact_coefficients():
    truth = [Fraction(k % 3 + 1, 4**k) for k in range(8)]
    x = np.arange(10.0, 50.0)
    y = np.array([float(sum(c * int(v) ** k for k, c in enumerate(truth))) for v in x])
    fit = least_squares(np.vander(x, 8, increasing=True)[:, 1:], y)
    assert [fit.intercept, *fit.coefficients] == approx([*map(float, truth)], rel=1e-3)
    assert fit.coefficients[-1] == approx(float(truth[-1]), rel=1e-10)


def test_impossible_fits_name_their_cause():
    x, y = sample(0, features=3)
    assert "x1 never varies" in refusal("diagnostics", x * [1, 0, 1] + 0.1, y, make=on)
    twins = np.column_stack([x, 0.0929 * x[:, 1] + 1e4])
    assert "x1, x3 are exactly collinear" in refusal("diagnostics", twins, y, make=on)
    assert "too few rows: x0, x1, x2" in refusal("diagnostics", x[:3], y[:3], make=on)


@seeds
def test_closed_form_and_sums_of_squares(seed):
    x, y = sample(seed)
    reference, steps, split = (
        ols(x, y),
        on("least_squares", x, y).facts,
        on("r_squared", x, y).facts,
    )
    products = steps["positive_products"] + steps["negative_products"]
    assert [steps["intercept"], products / steps["sxx"]] == approx(reference.params)
    sums = [split[key] for key in ("ss_total", "ss_explained", "ss_residual", "r2")]
    assert sums == approx(
        [reference.centered_tss, reference.ess, reference.ssr, reference.rsquared]
    )
    for turn in on("parameter_sensitivity", x, y).facts["turns"]:
        assert turn["mse"] == approx(
            np.mean((y - turn["intercept"] - turn["slope"] * x[:, 0]) ** 2)
        )


def test_captions_follow_the_data():
    x, y = sample(1, noise=0.2)
    assert "positive ones win" in on("least_squares", x, y).facts["summary"]
    assert "negative ones win" in on("least_squares", x, -y).facts["summary"]
    assert "cancel out" in on("least_squares", [-1, 0, 1], [1, 0, 1]).facts["summary"]
    assert "explains 0%" in on("r_squared", [-1, 0, 1], [1, 0, 1]).facts["summary"]
    assert "explains 100%" in on("r_squared", [1, 2, 3], [2, 4, 6]).facts["summary"]


@seeds
def test_intervals_match_statsmodels(seed):
    x, y = sample(seed)
    facts = on("intervals", x, y, level="90%", at=[x.max()]).facts
    [found], reference = facts["predictions"], ols(x, y).get_prediction([1, x.max()])
    assert found["confidence"] == approx(reference.conf_int(alpha=0.1)[0])
    assert found["prediction"] == approx(reference.conf_int(obs=True, alpha=0.1)[0])


def test_only_the_confidence_band_shrinks_away():
    first, *_, last = load("intervals").facts["steps"]
    assert last["confidence_margin"] < first["confidence_margin"] / 8
    assert last["prediction_margin"] == approx(1.96 * 9, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_useless_features(seed):
    x, y = sample(seed, rows=30, features=2)
    steps = on("adjusted_r2", x, y, useless=6).facts["steps"]
    assert np.all(np.diff([step["r2"] for step in steps]) >= 0)
    noise = np.random.RandomState([42, 1]).normal(size=(6, 30)).T
    wide = np.column_stack([x / x.std(axis=0), noise])
    held_out = cross_val_predict(LinearRegression(), wide, y, cv=LeaveOneOut())
    assert steps[-1]["adjusted_r2"] == approx(ols(wide, y).rsquared_adj)
    assert steps[-1]["held_out_r2"] == approx(1 - np.mean((y - held_out) ** 2) / np.var(y))


@seeds
def test_vifs_match_statsmodels(seed):
    x, y = sample(seed, features=4)
    facts = on("multicollinearity", x, y).facts
    reference = [variance_inflation_factor(sm.add_constant(x), i) for i in range(1, 5)]
    assert list(facts["vif"].values()) == approx(reference)
    assert facts["correlation"]["x0"]["x2"] == approx(np.corrcoef(x.T)[0, 2])
    assert facts["dropped"] == [] and "can be told apart." in facts["summary"]


@pytest.mark.parametrize("exact", [False, True])
def test_dropping_the_twin_settles_coefficients(exact):
    facts = load(
        "multicollinearity", {"data.columns.sq m": "0.0929 * `sq ft`"} if exact else {}
    ).facts
    assert facts["exactly_collinear"] == exact == (facts["vif"]["sq m"] is None)
    [kept] = {"sq ft", "sq m"} - set(facts["dropped"])
    assert facts["drop_is_safe"]
    assert facts["coefficient_sd"][kept] > 10 * facts["after"]["coefficient_sd"][kept]
    assert facts["prediction_sd"] < 1.5 * facts["after"]["prediction_sd"]


@seeds
def test_the_twin_that_costs_least_goes_unless_both_are_needed(seed):
    a, gap, noise = np.random.RandomState(seed).normal(size=(3, 200))
    x = np.column_stack([a, a + 0.2 * gap])
    for needed, idle in ((0, "x1"), (1, "x0")):
        facts = on("multicollinearity", x, x[:, needed] + 0.1 * noise).facts
        assert (facts["dropped"], facts["drop_is_safe"]) == ([idle], True)
        assert facts["after"]["r2"] == approx(
            ols(x[:, needed], x[:, needed] + 0.1 * noise).rsquared
        )
    both = on("multicollinearity", x, gap + 0.1 * noise).facts
    assert both["drop_is_safe"] is False and "cannot be spared" in both["summary"]


def test_intervals_mark_extrapolation_and_take_a_series_in_order():
    years = np.random.RandomState(0).permutation(np.arange(1980.0, 2020))
    y = years + np.random.RandomState(1).normal(size=40)
    facts = on("intervals", years, y, at=[2000, 2050]).facts
    assert [each["extrapolates"] for each in facts["predictions"]] == [False, True]
    assert "x0 = 2050 is beyond the data: the 95%" in facts["summary"]
    low, high = ols(years[years < 1988], y[years < 1988]).get_prediction([1, 2000]).conf_int()[0]
    assert facts["steps"][0]["confidence_margin"] == approx((high - low) / 2)


@pytest.mark.parametrize("seed", range(40))
def test_absolute_line_is_exact_even_with_ties(seed):
    random = np.random.RandomState(seed)
    x, y = random.randint(5, size=(2, 25)) * 1.0 if seed % 2 else random.standard_t(2, (2, 25))
    equalities = np.column_stack([np.ones(25), x, np.eye(25), -np.eye(25)])
    best = linprog(
        [0, 0, *[1] * 50], A_eq=equalities, b_eq=y, bounds=[(None, None)] * 2 + [(0, None)] * 50
    )
    assert np.abs(y - least_absolute(x, y, least_squares(x, y))(x)).sum() == approx(best.fun)


def test_each_line_wins_on_its_own_metric():
    facts = load("outliers").facts
    for stage in facts["stages"]:
        assert stage["mse_line"]["mse"] < stage["mae_line"]["mse"]
        assert stage["mae_line"]["mae"] < stage["mse_line"]["mae"]
    assert "moves both" not in facts["summary"]
    assert "With leverage, a slope of" in load("outliers", {"dragged": 6}).facts["summary"]


def test_anscombes_sets_share_a_line_but_not_a_verdict():
    lesson = load("anscombe")
    assert [s["verdict"] for s in lesson.facts["sets"]] == [
        "sound",
        "curved",
        "outlier",
        "leverage",
    ]
    assert lesson.facts["same_summary"]
    for position in (0, 0.4, 1.5, 2.7, 3):
        moment = frame_of(lesson, set=position).moment
        x, residuals = lesson.scene.points(moment)
        between = ols(x, lesson.scene.line(moment)(x) + residuals)
        assert [*between.params, between.rsquared] == approx([3, 0.5, 0.667], abs=0.003)
    assert not load("anscombe", {"data.where": "y > 5"}).facts["same_summary"]


def test_a_large_difference_keeps_to_one_notation():
    texts = difference_in_full(369_512_345, 4_649_002, Digits(-5, most=8))
    assert texts == ["3.695×10⁸", "4.6×10⁶", "3.649×10⁸"]
