"""The checks: their statistics, their false alarms and their catches."""

import numpy as np
import pytest
import statsmodels.api as sm
from drawn import Frame
from looking import texts_at
from making import on, sample
from pytest import approx
from scipy import signal, stats
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from linreg_viz import load
from linreg_viz.engine import checks
from linreg_viz.engine.diagnosis import diagnose
from linreg_viz.engine.influence import influence
from linreg_viz.engine.linear import least_squares


def line(rows, errors, draw_x=lambda random, rows: random.uniform(0, 10, rows)):
    def draw(random):
        x = draw_x(random, rows)
        return x, x.reshape(rows, -1).sum(axis=1) + errors(random, x)

    return draw


def normal(random, x):
    return random.normal(size=len(x))


def drifting(memory):
    return lambda random, x: signal.lfilter([1], [1, -memory], normal(random, x))


def mistyped(rows, count):
    def draw(random):
        x, y = line(rows, normal)(random)
        x[:count] = 10 * x[:count] + 60
        return x, y

    return draw


def ranked(random):
    x, y = line(100, lambda r, x: 3 * normal(r, x))(random)
    return x[np.argsort(y)], np.sort(y)


def years(random, rows):
    return 1900.0 + np.arange(rows)


def skewed_x(random, rows):
    return random.lognormal(0, 0.7, rows)


def three(random, rows):
    return random.uniform(-2, 2, (rows, 3))


# The data, their true fault, and how often it must be named.
CASES = {
    "sound": (line(150, normal), "none", 0.92),
    "sound and small": (line(12, normal), "none", 0.9),
    "sound on skewed x": (line(100, normal, skewed_x), "none", 0.9),
    "sound with three features": (line(60, normal, three), "none", 0.9),
    "sound but ranked by y": (ranked, "none", 0.9),
    "light tails": (line(300, lambda r, x: r.uniform(-1, 1, len(x))), "none", 0.9),
    "a bend": (line(60, lambda r, x: 0.2 * x**2 + normal(r, x)), "curve", 0.97),
    "a bend in time": (line(60, lambda r, x: x**2 / 99 + normal(r, x), years), "curve", 0.97),
    "a bend that fans": (line(200, lambda r, x: x**2 + x * normal(r, x)), "curve", 0.97),
    "ripples": (line(100, lambda r, x: 4 * np.sin(3 * x) + normal(r, x)), "curve", 0.9),
    "a fan": (line(200, lambda r, x: x * normal(r, x), skewed_x), "uneven_spread", 0.88),
    "a fan along one feature": (
        line(200, lambda r, x: (x[:, 1] + 2) * normal(r, x), three), "uneven_spread", 0.92,
    ),
    "a slip": (mistyped(60, 1), "influential", 0.97),
    "three slips": (mistyped(200, 3), "influential", 0.95),
    "drift": (line(100, drifting(0.7), years), "dependent", 0.92),
    "a random walk": (line(100, drifting(1), years), "dependent", 0.9),
    "skew": (line(200, lambda r, x: r.exponential(1, len(x))), "skewed", 0.82),
    "heavy tails": (line(200, lambda r, x: r.standard_t(3, len(x))), "heavy_tails", 0.82),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_the_true_fault_is_named(case):
    draw, fault, floor = CASES[case]
    tables = (draw(np.random.RandomState(seed)) for seed in range(300))
    named = [diagnose(least_squares(x, y), x, y).fault for x, y in tables]
    assert named.count(fault) / len(named) >= floor


@pytest.mark.parametrize("case", ["sound", "a bend", "a fan", "a slip", "drift", "skew"])
def test_scenes_agree_on_the_same_rows(case):
    draw, fault, _ = CASES[case]
    x, y = draw(np.random.RandomState(1))
    lessons = [
        on("diagnostics", x, y),
        on("diagnostics", x, y, test_fraction=0.2),
        on("model_comparison", x, y, models=["line", "squared"]),
        on("intervals", x, y),
    ]
    assert {lesson.facts["diagnosis"] for lesson in lessons} == {fault}
    assert ("Do not trust" in lessons[-1].facts["summary"]) == (fault != "none")


@pytest.mark.parametrize(
    ("case", "evidence"),
    [
        ("a bend", "residuals_by_feature"),
        ("a fan along one feature", "residuals_by_feature"),
        ("a slip", "leverage"),
        ("drift", "residuals_in_order"),
    ],
)
def test_the_triptych_shows_the_fault_and_ticks_nothing_that_it_undermines(case, evidence):
    lesson = on("diagnostics", *CASES[case][0](np.random.RandomState(1)))
    assert lesson.facts["panels"] == ["actual_vs_predicted", evidence, "qq"]
    texts = texts_at(lesson)
    assert "Normal? Cannot tell yet" in texts and any(text.startswith("✗") for text in texts)
    assert lesson.facts["checks"]["normality"]["passed"] is None


@pytest.mark.parametrize(("errors", "fault"), [(normal, "none"), (drifting(0.3), "dependent")])
def test_a_long_table_keeps_its_neighbours(errors, fault):
    x, y = line(300_001, errors, years)(np.random.RandomState(0))
    assert diagnose(least_squares(x, y), x, y).fault == fault


def test_a_shuffled_series_is_read_in_time_order():
    x, y = CASES["drift"][0](np.random.RandomState(1))
    order = np.random.RandomState(0).permutation(len(x))
    assert on("diagnostics", x[order], y[order]).facts["diagnosis"] == "dependent"


def test_a_far_row_is_influential_only_if_the_slope_depends_on_it():
    x = np.append(np.arange(1.0, 13), 90)
    y = 2 * x + np.random.RandomState(0).normal(size=13)
    assert on("diagnostics", x, y).facts["diagnosis"] == "none"
    alone = on("diagnostics", np.where(x < 90, 1, x), y).facts
    assert (alone["diagnosis"], alone["checks"]["influence"]["passed"]) == ("influential", False)


@pytest.mark.parametrize("seed", range(5))
def test_statistics_match_statsmodels(seed):
    x, y = sample(seed, features=3)
    x = x / x.std(axis=0)
    fit, model = least_squares(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    found, reference = influence(fit, x, y), model.get_influence()
    assert found.leverage == approx(reference.hat_matrix_diag)
    assert found.studentized == approx(reference.resid_studentized_internal)
    assert found.cooks_distance == approx(reference.cooks_distance[0])

    basis, bends = checks.span(model.model.exog), np.column_stack([x[:, 1] ** 2, x[:, 1] ** 3])
    bent = sm.OLS(y, np.column_stack([model.model.exog, bends])).fit()
    assert checks.added_terms(basis, bends, y) == approx(bent.compare_f_test(model)[1])
    z = stats.zscore(model.fittedvalues)
    at = np.linspace(z.min(), z.max(), 9)
    assert checks.smooth(z, y, at) == approx(
        sm.nonparametric.lowess(y, z, it=0, xvals=at), rel=1e-5
    )


def test_serial_correlation_is_standard_normal_under_independence():
    basis = checks.span(np.vander(np.arange(25.0), 4))
    errors = checks.left_by(basis, np.random.RandomState(0).normal(size=(25, 4000)))
    scores = [checks.serial_correlation(basis, column)[1] for column in errors.T]
    assert (np.mean(scores), np.std(scores)) == approx((0, 1), abs=0.04)


def test_normality_agrees_with_scipy():
    values = np.random.RandomState(0).standard_t(30, 6000)
    assert checks.normality(values) == approx(stats.jarque_bera(values).pvalue)
    samples = np.random.RandomState(1).standard_t(8, (200, 80))
    ranks = stats.spearmanr(
        [*map(checks.normality, samples)], stats.shapiro(samples, axis=1).pvalue
    )
    assert ranks.statistic > 0.93


def test_scores_match_scikit_learn_on_its_split():
    x, y = sample(4, rows=103, features=2)
    facts = on("diagnostics", x, y, test_fraction=0.2).facts
    seen, unseen, known, actual = train_test_split(x, y, test_size=0.2, random_state=42)
    model = LinearRegression().fit(seen, known)
    scorers = {
        "mae": metrics.mean_absolute_error,
        "rmse": metrics.root_mean_squared_error,
        "r2": metrics.r2_score,
    }
    for name, scorer in scorers.items():
        assert facts[name] == approx(scorer(actual, model.predict(unseen)))
    trained = sm.OLS(known, sm.add_constant(seen)).fit()
    assert facts["training_adjusted_r2"] == approx(trained.rsquared_adj)
    assert list(facts["standardized_coefficients"].values()) == approx(
        model.coef_ * seen.std(axis=0)
    )


def test_the_culprit_is_named_and_shown():
    assert "Temperature (°C)" in texts_at(load("diagnostics"))
    lesson = load(
        "diagnostics", {"data.columns.power": "temperature + 0.02 * cloud ** 2 + normal(0, 4)"}
    )
    assert lesson.facts["checks"]["linearity"]["feature"] == "cloud"
    assert "Cloud cover (%)" in texts_at(lesson)
    straight = load("diagnostics", {"data.columns.power": "temperature + cloud + normal(0, 4)"})
    assert straight.facts["checks"]["linearity"]["feature"] is None
    assert len(straight.figure().axes) == 3


@pytest.mark.parametrize(
    ("lesson", "fault"), [("heteroscedasticity", "constant_variance"), ("heavy_tails", "normality")]
)
def test_bundled_faults_show(lesson, fault):
    found = load(lesson).facts["checks"]
    assert (found[fault]["passed"], found["linearity"]["passed"]) == (False, True)


def test_an_influential_row_is_found():
    x, y = sample(0)
    x[0], y[0] = x.max() + 3 * np.ptp(x), y.min()
    facts = on("diagnostics", x, y, panels=["leverage", "residuals_by_feature"]).facts
    assert facts["checks"]["influence"]["influential_rows"] == 1
    assert facts["panels"] == ["leverage", "residuals_by_feature"]
    assert "steer the fit" in facts["summary"]


def test_nothing_is_claimed_without_evidence():
    for x, y in (([1, 2, 4], [1, 3, 2]), (np.arange(30) / 7, np.arange(30) / 3)):
        found = on("diagnostics", x, y).facts["checks"]
        assert [found[name]["passed"] for name in found] == [None] * 5


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "y ~ x0 + x1"),
        ({"model": "y ~ x0 * x1"}, "y ~ x0 * x1"),
        ({"model": {"formula": "y ~ x0", "label": "Plain"}}, "Plain"),
        ({"hide": ["equation"]}, None),
        ({"hide": ["readouts"]}, None),
    ],
)
def test_the_card_names_its_model(settings, name):
    x, y = sample(0, features=2)
    data = {"table": {"x0": x[:, 0], "x1": x[:, 1], "y": y}}
    data |= {} if "model" in settings else {"x": ["x0", "x1"], "y": "y"}
    card = Frame(load({"scene": "diagnostics", "data": data, **settings}))
    assert card.readouts("Model") == [name] * bool(name)


def test_a_long_model_is_cut_between_its_terms():
    x, y = sample(0, features=5)
    table = {f"A rather long name {index}": column for index, column in enumerate(x.T)}
    data = {"table": table | {"y": y}, "x": [*table], "y": "y"}
    [name] = Frame(load({"scene": "diagnostics", "data": data})).readouts("Model")
    assert name == f"y ~ {', '.join([*table][:3])} and 2 more"


def test_a_long_model_names_a_group_once():
    x, y = sample(0, features=4)
    table = {f"a_rather_long_name_{index}": column for index, column in enumerate(x.T)}
    config = {"scene": "diagnostics", "model": f"y ~ region + {' + '.join(table)}"}
    data = {"table": table | {"y": y, "region": [*"NSEW"] * 15}}
    [name] = Frame(load(config | {"data": data})).readouts("Model")
    assert name == "y ~ region, a_rather_long_name_0, a_rather_long_name_1 and 2 more"
