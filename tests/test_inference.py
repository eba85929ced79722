"""Sampling, controlling, correlation, a step by hand and cross-validation."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from drawn import Frame, value
from looking import text_faults, texts_at
from making import on, refusal, sample
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from linreg_viz import LessonError, load
from linreg_viz.engine.linear import least_squares
from linreg_viz.engine.resampling import Batch, fit_each


def sampling(columns, n=20, **settings):
    return load({"scene": "sampling", "data": {"n": n, "columns": columns}, **settings})


def last_caption(lesson):
    return lesson.facts["beats"][-1]["caption"]


@pytest.mark.parametrize("seed", range(5))
def test_a_batch_of_fits_agrees_with_statsmodels(seed):
    x, y = sample(seed, 30, 3)
    counts = np.random.RandomState(seed).multinomial(30, np.full(30, 1 / 30), 4)
    fits, _ = fit_each(Batch(x[None], y[None], counts.astype(float)), least_squares(x, y))
    for own, slopes, errors in zip(counts, fits.slopes, fits.errors, strict=True):
        theirs = sm.OLS(y.repeat(own), sm.add_constant(x.repeat(own, axis=0))).fit()
        assert (slopes, errors) == (approx(theirs.params[1:]), approx(theirs.bse[1:]))


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("seed", range(4))
def test_intervals_cover_as_often_as_they_promise(seed, level):
    columns = {"x": "uniform(0, 10)", "y": "2 + 1.5 * x + normal(0, 3)"}
    lesson = sampling(columns, 8, seed=seed, level=level, samples=5000, panels=["intervals"])
    assert lesson.facts["truth"] == approx(1.5)
    assert lesson.facts["coverage"] == approx(level, abs=4 * (level * (1 - level) / 5000) ** 0.5)
    assert "long-run rate" in last_caption(lesson)


@pytest.mark.parametrize("panel", ["estimates", "intervals"])
def test_a_fan_breaks_the_formula_and_the_caption_says_so(panel):
    columns = {"x": "normal(0, 1)", "y": "x + x^2 * normal(0, 1)"}
    assert "assumptions fail" in last_caption(sampling(columns, 50, panels=[panel]))


@pytest.mark.parametrize(
    ("columns", "settings", "truth"),
    [
        ({"x": "uniform(0, 1)", "y": "x^2 + normal(0, 0.1)"}, {}, 1),
        ({"x": "uniform(1, 2)", "y": "x * exp(normal(0, 0.5))"}, {}, np.exp(0.125)),
        ({"x": "uniform(1, 2)", "y": "row * 0 + 3 * x + normal(0, 1)"}, {"samples": 50}, 3),
        ({"x": list(range(20)), "y": "4 * x + normal(0, 1)"}, {}, 4),
        (
            {"x": "uniform(1, 9)", "y": "x^2 * exp(normal(0, 0.1))"},
            {"model": {"formula": "log(y) ~ log(x)", "where": "x > 2"}, "sample_size": 40},
            2,
        ),
        (
            {
                "x": "normal(0, 1)",
                "g": 'where(x + normal(0, 1) > 0, "b", "a")',
                "y": 'x + where(g == "b", 5, 0) + normal(0, 1)',
            },
            {"model": "y ~ x + g", "term": "g[b]"},
            5,
        ),
    ],
)
def test_the_truth_is_the_populations_slope(columns, settings, truth):
    lesson = sampling(columns, **settings)
    assert lesson.facts["truth"] == approx(truth, rel=0.02)
    assert text_faults(lesson) == []


@pytest.mark.parametrize("seed", range(3))
def test_the_bootstrap_finds_the_robust_standard_error(seed):
    x, y = sample(seed, 400, 2)
    facts = on("sampling", x, y, term="x1", samples=2000).facts
    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    assert facts["standard_error"] == approx(theirs.HC1_se[2], rel=0.07)
    assert facts["formula_standard_error"] == approx(theirs.bse[2])


@pytest.mark.parametrize("features", [1, 4])
def test_p_values_are_uniform_where_there_is_no_link(features):
    found = []
    for seed in range(200):
        random = np.random.RandomState(seed)
        x = random.normal(size=(12, features)) + random.normal(size=(12, 1))
        y = 3 * x[:, 1:].sum(axis=1) + random.exponential(size=12)
        pile = (scene := on("sampling", x, y, method="shuffle", samples=99).scene).pile
        found.append(pile.p_value(scene.observed))
    assert np.mean(np.array(found) <= 0.05) < 0.1
    assert np.mean(found) == approx(0.5, abs=0.07)
    assert min(found) >= 0.01


def test_a_series_is_not_trusted():
    walk = np.random.RandomState(1).normal(size=120).cumsum()
    assert "Do not trust" in last_caption(on("sampling", np.arange(1900.0, 2020), walk))


@pytest.mark.parametrize("method", ["bootstrap", "shuffle"])
def test_a_samples_line_is_the_fit_to_its_dots(method):
    frame = Frame(on("sampling", *sample(2, 25, 2), method=method, samples=50), "again")
    dots = frame.dots(0, "data")[::-1]
    x, y = np.hstack([each.repeat(times, axis=1) for times, each in enumerate(dots, 1)])
    u, v = frame.lines(0, "model")[-1]
    assert len(x) == 25
    assert v == approx(np.polyval(np.polyfit(x, y, 1), u))


def test_every_sample_is_in_the_pile_and_every_miss_is_marked():
    assert Frame(load("standard_error"), "result").dots(1, "model")[0].shape == (2, 120)
    lesson = load("coverage")
    [misses] = Frame(lesson, "result").lines(1, "error")
    assert misses.shape[1] / 2 == approx(100 * (1 - lesson.facts["coverage"]))


@pytest.mark.parametrize(
    ("scene", "settings", "cause"),
    [
        ("sampling", {"method": "samples"}, "use bootstrap"),
        ("sampling", {"term": "x9"}, "no slope for x9"),
        ("sampling", {"method": "shuffle", "sample_size": 9}, "keeps every row"),
        ("controlling", {}, "the column to hold fixed"),
        ("controlling", {"control": "x0"}, "nothing of it is left"),
        ("controlling", {"control": "y"}, "is y itself"),
        ("controlling", {"control": "z"}, "control"),
        ("gradient_step", {"training": {"optimizer": "adam"}}, "batch steps"),
        ("gradient_step", {"training": {"learning_rate": 1e90}}, "overflow"),
    ],
)
def test_a_mistake_names_its_cause(scene, settings, cause):
    assert cause in refusal(scene, *sample(1), make=on, **settings)


@pytest.mark.parametrize("kind", ["number", "groups"])
@pytest.mark.parametrize("seed", range(3))
def test_what_is_left_has_the_multiple_regressions_slope(seed, kind):
    x, y = sample(seed, 60, 2)
    z = x[:, 1] if kind == "number" else pd.qcut(x[:, 1], 4, list("abcd")).astype(str)
    table = pd.DataFrame({"x": x[:, 0], "z": z, "y": y})
    lesson = load({"scene": "controlling", "data": {"table": table}, "control": "z"})
    slope = smf.ols("y ~ x + z", table).fit().params["x"]
    assert lesson.facts["slope_after"] == approx(slope)
    for beat in ("remove_x", "result"):
        frame = Frame(lesson, beat)
        roles = ("sky", "rose", "umber", "accent")
        dots = np.hstack([each for role in roles for each in frame.dots(0, role)])
        assert np.polyfit(*dots, 1)[0] == approx(slope)
        assert np.polyfit(*frame.lines(0, "model")[0], 1)[0] == approx(slope)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_cloud_has_the_correlation_that_is_printed(sign):
    x, y = sample(3)
    lesson = on("correlation", x, sign * y)
    assert lesson.facts["r"] == approx(np.corrcoef(x[:, 0], sign * y)[0, 1])
    for beat in ("slope", "tighter", "looser", "opposite", "result"):
        frame = Frame(lesson, beat)
        [dots], printed = frame.dots(1, "data"), value(frame.readouts("r")[0])
        assert dots.std(axis=1, ddof=1) == approx([1, 1])
        assert np.corrcoef(dots)[0, 1] == approx(printed, abs=0.005)


@pytest.mark.parametrize("loss", ["mse", "half_mse"])
@pytest.mark.parametrize("seed", range(5))
def test_steps_by_hand_are_the_engines_and_a_calculator_follows_them(seed, loss):
    x, y = sample(seed, 8)
    lesson = on("gradient_step", x, y, steps=3, training={"loss": loss})
    pair, design = np.zeros(2), sm.add_constant(x)
    for step in lesson.facts["steps"]:
        gradient = (2 if loss == "mse" else 1) * design.T @ (design @ pair - y) / 8
        pair = pair - lesson.facts["learning_rate"] * gradient
        assert [step["intercept"], step["slope"]] == approx(pair)
    sums = [text for text, _ in Frame(lesson, "update3").texts if text.count("=") == 2]
    for text, exact in zip(sums, pair, strict=True):
        old, rate, gradient, new = (value(t.strip("()")) for t in re.split(" [=−×] ", text)[1:])
        assert new == approx(old - rate * gradient, rel=5.1e-4)
        assert new == approx(exact, rel=2e-3)
    assert text_faults(lesson) == []


@pytest.mark.parametrize("seed", range(3))
def test_cross_validation_agrees_with_scikit_learn(seed):
    x, y = sample(seed, 33, 3)
    lesson = on("cross_validation", x, y, folds=4)
    folds = [(np.delete(np.arange(33), fold), fold) for fold in lesson.scene.turns.folds]
    one_out = on("cross_validation", x, y, validation="leave_one_out")
    for ours, splits in ((lesson, folds), (one_out, LeaveOneOut())):
        errors = y - cross_val_predict(LinearRegression(), x, y, cv=splits)
        assert ours.facts["validation_mse"] == approx(np.mean(errors**2))
    [(_, tops)] = Frame(lesson, "result").shapes(1, "error")
    assert tops.max(axis=1) == approx([fold["mse"] for fold in lesson.facts["folds"]])


@pytest.mark.parametrize("validation", ["k_fold", "holdout", "leave_one_out"])
def test_cross_validation_gives_the_sweeps_score(validation):
    x, y = sample(4)
    sweep = on("degree_sweep", x, y, degrees=[1, 2], validation=validation).facts["fits"][0]
    facts = on("cross_validation", x, y, validation=validation).facts
    assert facts["validation_mse"] == approx(sweep["validation_mse"])
    assert facts["train_mse"] == approx(sweep["train_mse"])


@pytest.mark.parametrize("validation", ["k_fold", "leave_one_out"])
def test_a_term_that_rests_on_one_row_cannot_be_validated(validation):
    x, y = sample(0, 30, 2)
    x[:, 1] = np.arange(30) == 7
    with pytest.raises(LessonError, match=r"never varies|row 8"):
        on("cross_validation", x, y, validation=validation)


@pytest.mark.parametrize(("rare", "is_warned"), [("a", True), ("b", True), (None, False)])
def test_a_rare_group_is_drawn_whole_and_its_bootstrap_is_doubted(rare, is_warned):
    random = np.random.default_rng(0)
    groups = random.choice(sorted({"a", "b", "c"} - {rare}), 900)
    groups[[100, 400, 700]] = rare or "a"
    table = {"g": groups, "y": random.normal(size=900)}
    config = {"scene": "sampling", "data": {"table": table}, "model": "y ~ g", "term": "g[b]"}
    lesson = load(config | {"samples": 100})
    assert ("about 3 of the rows" in lesson.facts["beats"][-1]["caption"]) == is_warned
    assert {100, 400, 700} <= {*lesson.scene.drawn} or not is_warned


@pytest.mark.parametrize(("levels", "zero"), [("ab", "0: a"), ("abc", "0")])
def test_the_axis_of_a_coded_group_names_it(levels, zero):
    table = {"g": [*levels] * 20, "y": np.random.default_rng(0).normal(size=20 * len(levels))}
    lesson = load({"scene": "sampling", "data": {"table": table}, "model": "y ~ g", "samples": 20})
    assert lesson.film.stage.panels[0].x.marks == ((0, zero), (1, "1: b"))


@pytest.mark.parametrize("scene", ["intervals", "parameter_sensitivity", "outliers"])
@pytest.mark.parametrize("limits", [["auto", "auto"], [-1, 3]])
def test_long_names_of_groups_fit_their_axis_and_still_differ(scene, limits):
    arms = [f"Treatment with the first of the two drugs, dosed {dose}" for dose in ("up", "down")]
    table = {"g": arms * 20, "y": np.random.default_rng(0).normal(size=40)}
    config = {"scene": scene, "data": {"table": table}, "model": "y ~ g"}
    lesson = load(config, {"axes.fit.x.limits": limits})
    ticks = [text for text in texts_at(lesson) if text.startswith(("0: ", "1: "))]
    assert [text.split()[-1][-2:] for text in ticks] == ["wn", "up"] and text_faults(lesson) == []


def test_the_rows_that_a_slope_rests_on_are_drawn():
    random = np.random.default_rng(0)
    x = np.append(random.uniform(200, 400, 8), random.uniform(0, 10, 5000))
    lesson = on("sampling", x, x + random.normal(size=len(x)), samples=20)
    assert {*range(8)} <= {*lesson.scene.drawn}


@pytest.mark.parametrize("scene", ["least_squares", "gradient_descent"])
@pytest.mark.parametrize(("gap", "words"), [(4, "4.00 higher"), (-4, "4.00 lower")])
def test_a_groups_slope_is_read_as_a_gap(scene, gap, words):
    table = {"g": [*"ab"] * 20, "y": np.tile([0, gap, 1, 1 + gap], 10)}
    lesson = load({"scene": scene, "data": {"table": table}, "model": "y ~ g"})
    assert lesson.facts["beats"][-1]["caption"] == (
        f"On average, y is {words} where g[b] is 1, not 0."
    )


def test_a_groups_interval_is_marked_at_the_group():
    x, y = np.arange(40) % 2, np.random.default_rng(0).normal(size=40)
    [marked] = on("intervals", x, y).facts["predictions"]
    assert (marked["x"], marked["fit"]) == (1, approx(y[x == 1].mean()))
