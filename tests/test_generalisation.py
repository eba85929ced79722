"""Polynomials, validation, penalties and trees, against scikit-learn."""

from itertools import pairwise

import numpy as np
import pytest
from making import on, sample
from pytest import approx
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_predict, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from linreg_viz import load


def powers(x, degree):
    return np.vander(2 * (x - x.min()) / np.ptp(x) - 1, degree + 1, increasing=True)[:, 1:]


def verdicts(degree, overrides):
    fits = load("polynomial_extremes", overrides).facts["fits"]
    return [fit["verdict"] for fit in fits if fit["degree"] == degree]


def test_growing_fits_match_scikit_learn():
    lesson = load("polynomial_extremes")
    data, fits = lesson.scene.data, lesson.facts["fits"]
    order = np.argsort(data.x)[np.random.RandomState(42).permutation(100)]
    assert [(f["train_size"], f["degree"]) for f in fits] == [
        (k, d) for k in range(15, 81) for d in (1, 2, 10)
    ]
    for fit in fits[::13]:
        x, y, k = powers(data.x, fit["degree"])[order], data.y[order], fit["train_size"]
        errors = (y - LinearRegression().fit(x[:k], y[:k]).predict(x)) ** 2
        assert [fit["train_mse"], fit["test_mse"]] == approx([errors[:k].mean(), errors[k:].mean()])


def test_verdicts_are_right_when_no_degree_is_good():
    seasons = {
        "data.n": 240,
        "data.columns": {"temperature": "row", "power": "10 * sin(pi * row / 6) + normal(0, 1)"},
    }
    assert "fits" not in verdicts(2, seasons)
    wavy = {"data.columns.power": "20 * sin(temperature / 2) + normal(0, 1)", "degrees": [1, 2]}
    assert "fits" not in verdicts(1, wavy) + verdicts(2, wavy)
    assert (
        verdicts(12, {"degrees": [11, 12]})[0]
        == verdicts(11, {"degrees": [11, 12]})[0]
        == "overfits"
    )
    assert set(verdicts(1, {"data.columns.power": "temperature + normal(0, 3)"})) == {"fits"}


@pytest.mark.parametrize("seed", range(10))
def test_verdicts_do_not_flicker(seed):
    for degree in (1, 2, 10):
        assert sum(a != b for a, b in pairwise(verdicts(degree, {"seed": seed}))) <= 3


@pytest.mark.parametrize("validation", ["holdout", "k_fold", "leave_one_out"])
def test_validation_matches_scikit_learn(validation):
    x, y = sample(2, rows=33)
    facts = on("degree_sweep", x, y, degrees=[1, 3, 5], validation=validation).facts
    for fit in facts["fits"]:
        design = powers(x[:, 0], fit["degree"])
        if validation == "holdout":
            seen, unseen, known, actual = train_test_split(
                design, y, test_size=0.3, random_state=42
            )
            predicted = LinearRegression().fit(seen, known).predict(unseen)
        else:
            folds = (
                KFold(5, shuffle=True, random_state=42) if validation == "k_fold" else LeaveOneOut()
            )
            actual, predicted = y, cross_val_predict(LinearRegression(), design, y, cv=folds)
        assert fit["validation_mse"] == approx(mean_squared_error(actual, predicted))
    assert facts["best_degree"] == min(facts["fits"], key=lambda f: f["validation_mse"])["degree"]


@pytest.mark.parametrize("features", [1, 3, 8])
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_paths_match_scikit_learn(penalty, features):
    x, y = sample(features, features=features)
    facts = on(
        "regularization", x, y, penalty=penalty, **({"degree": 4} if features == 1 else {})
    ).facts
    design = powers(x[:, 0], 4) if features == 1 else x
    seen, unseen, known, actual = train_test_split(design, y, test_size=0.3, random_state=42)
    scaler = StandardScaler().fit(seen)
    for step in facts["path"][::8]:
        strength = step["lambda"]
        model = (
            Ridge(len(known) * strength)
            if penalty == "ridge"
            else Lasso(strength, tol=1e-12, max_iter=10**6)
        )
        model.fit(scaler.transform(seen), known)
        assert list(step["standardized_coefficients"].values()) == approx(
            model.coef_, abs=1e-6 * y.std()
        )
        assert step["nonzero"] == np.count_nonzero(model.coef_)
        assert step["validation_mse"] == approx(
            mean_squared_error(actual, model.predict(scaler.transform(unseen)))
        )


@pytest.mark.parametrize("seed", range(5))
def test_lasso_is_optimal_on_a_wild_polynomial(seed):
    scene = load("ridge", {"penalty": "lasso", "seed": seed}).scene
    gram = scene.free.root.T @ scene.free.root
    for strength, weights in zip(scene.lambdas, scene.weights, strict=True):
        pull = gram @ (scene.free.standardized - weights) / strength
        assert np.abs(pull).max() < 1.001
        assert pull[weights != 0] == approx(np.sign(weights[weights != 0]), abs=1e-3)


def test_lasso_keeps_the_features_that_matter():
    best = load("lasso").facts["best"]["standardized_coefficients"]
    assert {name for name, weight in best.items() if weight} == {"wind", "sunshine", "dust"}


def test_bias_and_variance_agree_with_theory():
    facts = load("bias_variance", {"samples": 400, "sample_size": 200}).facts
    stiff, right, flexible = facts["models"]
    for model in facts["models"]:
        assert model["noise"] == approx(100, rel=0.02)
        assert model["variance"] == approx(100 * (model["degree"] + 1) / 200, rel=0.15)
        assert model["expected_error"] == approx(
            model["bias_squared"] + model["variance"] + model["noise"]
        )
    # The best line through one period of a sine leaves 1 - 6/π² of its variance.
    assert stiff["bias_squared"] == approx(25**2 / 2 * (1 - 6 / np.pi**2), rel=0.03)
    assert flexible["bias_squared"] < right["bias_squared"] < 3


def test_noise_inside_a_curve_is_not_mistaken_for_bias():
    skewed = {
        "data.columns.power": "hour * exp(normal(0, 0.7))",
        "samples": 300,
        "sample_size": 100,
    }
    assert load("bias_variance", skewed).facts["models"][0]["bias_squared"] < 1


def test_a_table_has_no_truth_to_show():
    x, y = sample(0, rows=200)
    facts = on("bias_variance", x, y, degrees=[1, 6]).facts
    assert (facts["method"], facts["best_degree"]) == ("bootstrap", 1)
    held_out = cross_val_predict(LinearRegression(), x, y, cv=LeaveOneOut())
    assert facts["models"][0]["expected_error"] == approx(mean_squared_error(y, held_out), rel=0.03)


@pytest.mark.parametrize("seed", range(8))
def test_a_small_table_gives_the_textbook_variance(seed):
    random = np.random.RandomState(seed)
    x = random.lognormal(size=25)
    for model in on("bias_variance", x, x + random.normal(size=25), samples=300).facts["models"]:
        assert model["variance"] == approx(model["noise"] * (model["degree"] + 1) / 25, rel=0.2)
        assert 0.3 < model["expected_error"] < 2.5


def test_the_true_degree_seldom_underfits_a_small_sample():
    def verdict(random):
        x = random.uniform(0, 10, 20)
        lesson = on("polynomial_extremes", x, x**2 + random.normal(0, 4, 20), degrees=[1, 2, 6])
        return lesson.facts["fits"][-2]["verdict"]

    assert [verdict(np.random.RandomState(seed)) for seed in range(100)].count("underfits") <= 3


def test_little_noise_does_not_excuse_a_poor_fit():
    slight = "10 * temperature + 0.004 * temperature ** 2 + normal(0, 0.01)"
    assert set(verdicts(1, {"data.columns.power": slight})) == {"underfits"}


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
@pytest.mark.parametrize(("rows", "twin"), [(60, True), (12, False), (12, True)])
def test_penalties_take_twins_and_more_features_than_rows(penalty, rows, twin):
    x, y = sample(rows, rows=rows, features=15)
    if twin:
        x[:, 3] = -2 * x[:, 0]
    facts = on("regularization", x, y, penalty=penalty).facts
    seen, _, known, _ = train_test_split(x, y, test_size=0.3, random_state=42)
    z, known = StandardScaler().fit_transform(seen), known - known.mean()
    for step in facts["path"][::6]:
        weights = np.array(list(step["standardized_coefficients"].values()))
        pull = z.T @ (known - z @ weights) / len(z) / step["lambda"]
        if penalty == "ridge":
            assert pull == approx(weights, abs=1e-6 * y.std())
        else:
            assert np.abs(pull).max() < 1.001
            assert pull[weights != 0] == approx(np.sign(weights[weights != 0]), abs=1e-3)
    assert facts["unpenalized_validation_mse"] is None


def test_noise_has_no_winner_and_a_tie_goes_to_the_simpler():
    def winner(seed, slope):
        x, noise = np.random.RandomState(seed).normal(size=(2, 400))
        rivals = ["tree", "squared", "line"]
        return on("model_comparison", x, slope * x + noise, models=rivals).facts["winner"]

    assert [winner(seed, 0) for seed in range(60)].count(None) >= 58
    straight = [winner(seed, 8) for seed in range(60)]
    assert straight.count("line") > 10 and straight.count("line") + straight.count(None) >= 57


def test_rival_models_match_scikit_learn():
    lesson = load("model_comparison")
    data = lesson.scene.data
    x = np.column_stack([data.matrix, data.x**2])
    seen, unseen, known, actual = train_test_split(x, data.y, test_size=0.2, random_state=42)
    trees = (
        DecisionTreeRegressor(max_depth=5, random_state=42),
        RandomForestRegressor(max_depth=5, random_state=42),
    )
    rivals = [(LinearRegression(), 3), (trees[0], 3), (trees[1], 3), (LinearRegression(), 4)]
    for found, (model, width) in zip(lesson.facts["models"], rivals, strict=True):
        assert found["r2"] == approx(
            model.fit(seen[:, :width], known).score(unseen[:, :width], actual), rel=1e-4
        )
    assert (lesson.facts["winner"], lesson.facts["feature"]) == ("squared", "temperature")


def test_the_numbers_pick_the_winner():
    steps = {"data.columns.power": "30 * (cloud > 40) + normal(0, 1)", "trees": 10}
    assert load("model_comparison", steps).facts["winner"] in ("tree", "forest")
