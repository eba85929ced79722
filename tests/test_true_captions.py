"""Captions and marks stay true on data and settings other than a lesson's own."""

import re

import numpy as np
import pytest
from drawn import Dots, Frame
from looking import all_texts, text_faults, texts_at
from making import on, refusal
from pytest import approx

from linreg_viz import load
from linreg_viz.engine.diagnosis import diagnose
from linreg_viz.engine.linear import least_squares
from linreg_viz.page.pens import Stroke

NOISE = "normal(0, 1)"


def load_sampling(columns, model="y ~ x", where=None, **settings):
    data = {"columns": columns} | ({"where": where} if where else {})
    return load({"scene": "sampling", "data": data, "model": model, "samples": 200, **settings})


@pytest.mark.parametrize(
    ("columns", "where", "truth"),
    [
        ({"a": NOISE, "x": f"a + {NOISE}", "y": f"0.5 * x + 2 * a + {NOISE}"}, None, 0.5),
        ({"t": NOISE, "x": f"t + {NOISE}", "y": f"3 * t + {NOISE}"}, None, 3),
        ({"a": NOISE, "x": f"2 * a + {NOISE}", "y": f"3 * a + {NOISE}"}, None, 0),
        ({"t": NOISE, "e1": NOISE, "x": "round(t + e1, 1)", "y": f"3 * t + {NOISE}"}, None, 3),
        ({"a": NOISE, "x": "where(a > 0, 1, 0)", "y": f"2 * x + a + {NOISE}"}, None, 2),
        ({"x": "linspace(0, 5)", "y": f"x + {NOISE}"}, "y > 2", 1),
    ],
)
def test_biased_estimate_is_compared_with_the_formulas_coefficient(columns, where, truth):
    facts = load_sampling(columns, where=where, panels=["fit", "intervals"]).facts
    assert facts["biased"] and facts["truth"] == approx(truth, abs=1e-9)
    assert facts["coverage"] < 0.3 and "biased" in facts["beats"][-1]["caption"]


@pytest.mark.parametrize(
    ("columns", "model", "truth"),
    [
        ({"a": NOISE, "x": f"a + {NOISE}", "y": f"0.5 * x + 2 * a + {NOISE}"}, "y ~ x + a", 0.5),
        ({"a": NOISE, "x": NOISE, "y": f"0.5 * x + 2 * a + {NOISE}"}, "y ~ x", 0.5),
        ({"x": NOISE, "m": f"x + {NOISE}", "y": f"x + 2 * m + {NOISE}"}, "y ~ x", 3),
        ({"age": "uniform(20, 60)", "x": "age - 40", "y": f"2 * age + {NOISE}"}, "y ~ x", 2),
        (
            {"age": "uniform(20, 60)", "x": "age - 40", "y": f"2 * age + 0.1 * x^2 + {NOISE}"},
            "y ~ x + x^2",
            2,
        ),
        ({"m": NOISE, "x": f"100 * m + {NOISE}", "y": f"50 * m + {NOISE}"}, "y ~ x", 0.5),
        ({"x": "uniform(0, 10)", "y": f"2 * (x - mean(x)) + {NOISE}"}, "y ~ x", 2),
        ({"x": "row", "y": f"2 * row + {NOISE}"}, "y ~ x", 2),
        ({"z": NOISE, "w": NOISE, "x": "10 * z", "y": "6 * z + 8 * w"}, "y ~ x", 0.6),
        ({"x": NOISE, "y": NOISE}, "y ~ x", 0),
        ({"x": "uniform(0, 2)", "y": f"x ** 2 + {NOISE}"}, "y ~ x", 2),
        ({"x": "lognormal(0, 1)", "y": "2 * x + normal(0, x)"}, "y ~ x", 2),
        ({"x": "uniform(0, 1)", "y": f"exp(2 * x + {NOISE})"}, "log(y) ~ x", 2),
        ({"x": 'where(uniform(0, 1) < 0.5, "a", "b")', "y": f'(x == "b") + {NOISE}'}, "y ~ x", 1),
    ],
)
def test_unbiased_estimate_is_not_called_biased(columns, model, truth):
    facts = load_sampling(columns, model).facts
    assert facts["biased"] is False and facts["truth"] == approx(truth, abs=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_comparison_caption_agrees_with_its_scores(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, 25)
    y = x + 2 * np.sin(x) + random.normal(0, 0.5, 25)
    facts = on("model_comparison", x, y, models=["line", "tree", "forest"], trees=10).facts
    assert max(model["r2"] for model in facts["models"]) > 0.3
    assert not re.search("beats guessing|Forest is the simplest|Forest.*simpler", facts["summary"])


def load_fit(model, **settings):
    random = np.random.default_rng(1)
    a, b, idle = random.uniform(0, 10, (3, 60))
    table = {"a": a, "b": b, "idle": idle, "g": np.resize(["p", "q"], 60), "w": 1 + a}
    table["y"] = 2 * a + 3 * b + random.normal(0, 1, 60)
    return load({"scene": "fit", "data": {"table": table}, "model": model, **settings})


def test_filtered_model_names_its_rows():
    lesson = load_fit([{"formula": "y ~ a", "where": "row <= 20"}, "y ~ a + g"])
    assert "ignores the hollow ones" in lesson.facts["summary"]
    assert "on 60 rows" in lesson.facts["summary"] and "all together" not in all_texts(lesson)


def test_prediction_lies_on_a_drawn_line():
    lesson = load_fit("y ~ a + b", panels="fit", at={"a": 4, "b": 9})
    [prediction] = lesson.facts["models"][0]["predictions"]
    x, y = Frame(lesson, "at1").lines(0, "ink")[0]
    assert np.interp(4, x, y) == approx(prediction["fit"])
    assert "With b held at 9" in texts_at(lesson, "at1") and text_faults(lesson) == []


def test_weights_set_marker_areas_and_are_stated_for_a_prediction():
    lesson = load_fit({"formula": "y ~ a", "weights": "w"}, at={"a": 4, "w": 2})
    marks = Frame(lesson).marks(0, Dots, "data")
    sizes, x = np.array([(m.style.size, v[0]) for m in marks for v in m.path.vertices]).T
    assert len(sizes) == 60 and np.corrcoef(sizes**2, 1 + x)[0, 1] > 0.98
    assert lesson.facts["models"][0]["predictions"][0]["weight"] == 2
    assert any("for a row of weight 2" in text for text in texts_at(lesson))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("y ~ idle + a + b", "clearest term is b"),
        ("y ~ b + g", "Each extra"),
        ("y ~ idle * g + b", "clearest term is b"),
    ],
)
def test_closing_caption_prefers_a_significant_term(model, expected):
    assert expected in load_fit(model).facts["beats"][-1]["caption"]


@pytest.mark.parametrize("axes", [{"x": {"limits": [6.3, 8]}}, {"y": {"limits": [26, 31]}}])
def test_slope_triangle_lies_within_the_limits(axes):
    lesson = load_fit("y ~ a", axes={"fit": axes})
    panel, (x, y) = lesson.film.stage.panels[0], Frame(lesson, "result").lines(0, "ink")[-1]
    assert len(x) == 3 and panel.x.low <= x.min() < x.max() <= panel.x.high
    assert panel.y.low <= y.min() < y.max() <= panel.y.high


@pytest.mark.parametrize(
    ("lesson", "overrides", "word"),
    [
        ("lasso", {"penalty": "ridge"}, "Lasso"),
        ("bootstrap", {"method": "shuffle"}, "bootstrap"),
        ("coverage", {"level": 0.8}, "95%"),
        ("learning_rates", {"scene": "r_squared"}, "learning rate"),
    ],
)
def test_bundled_title_goes_with_its_method(lesson, overrides, word):
    assert word in load(lesson).facts["summary"]
    assert word not in load(lesson, overrides).facts["summary"]


def test_title_stays_if_its_method_is_only_repeated():
    assert load("lasso", {"penalty": "lasso"}).scene.title == load("lasso").scene.title


@pytest.mark.parametrize("lesson", ["parameter_sensitivity", "gradient_step", "degree_sweep"])
def test_exact_fit_prints_no_rounding_noise(lesson):
    x = np.arange(1, 4 if lesson == "gradient_step" else 13)
    texts = all_texts(load(lesson, {"data": {"table": {"x": x, "y": x}}}))
    assert [text for text in texts if "×10" in text] == []


def test_five_rows_get_no_smoother():
    lesson = on("diagnostics", [1, 2, 3, 4, 5], [2, 5, 5, 9, 9], panels="residuals_vs_fitted")
    assert Frame(lesson).marks(0, Stroke, "model") == []


def test_row_order_does_not_conceal_a_funnel():
    random = np.random.default_rng(0)
    x = random.uniform(1, 10, 300)
    y = 2 * x + x * (np.linspace(-1, 1, 300) + random.normal(0, 0.5, 300))
    diagnosis = diagnose(least_squares(x, y), x, y)
    assert diagnosis.fault == "uneven_spread" and diagnosis.checks["independence"].passed is False


@pytest.mark.parametrize(
    ("lesson", "overrides"),
    [
        ("heteroscedasticity", {"title": "Quiz"}),
        ("heavy_tails", {"title": "Quiz", "panels": ["qq", "leverage", "scale_location"]}),
        ("heteroscedasticity", {"scene": "intervals", "panels": None}),
        ("heteroscedasticity", {"scene": "fit", "panels": ["fit", "residuals"]}),
        ("model_comparison", {"trees": 5}),
        ("log_transform", {"beats": None}),
        ("anscombe", {}),
    ],
)
def test_hidden_checks_reveal_no_verdict(lesson, overrides):
    verdict = re.compile(r"[✓✗]|spread|bend|bell curve|Do not trust|Take care|outlier|Test of")

    def get_text(**more):
        loaded = load(lesson, overrides | more)
        return " ".join([*all_texts(loaded), loaded.facts["summary"]]), loaded

    (shown, _), (hidden, loaded) = get_text(), get_text(hide=["checks"])
    assert verdict.search(shown) and not verdict.search(hidden)
    if loaded.facts["scene"] == "diagnostics":
        frame, indices = Frame(loaded), range(len(loaded.facts["panels"]))
        marks = [m for i in indices for m in frame.dots(i, "error") + frame.shapes(i, "error")]
        assert sum(mark.size for mark in marks) == 0


@pytest.mark.parametrize(
    "lesson",
    "bias_variance polynomial_extremes degree_sweep ridge diagnostics model_comparison".split(),
)
def test_lesson_defaults_adapt_to_five_rows(lesson):
    table = {"area": [38, 52, 61, 75, 94], "rent": [690, 840, 1010, 1090, 1420]}
    assert text_faults(load(lesson, {"data": {"table": table}}), samples=1) == []


def test_authors_degrees_are_not_adapted():
    assert "highest degree" in refusal("bias_variance", {"data.n": 5, "degrees": [1, 9]})


def test_half_mse_keeps_each_outcome_of_learning_rates():
    runs = load("learning_rates", {"training.loss": "half_mse"}).facts["runs"]
    assert [run["outcome"] for run in runs] == ["unfinished", "converged", "converged", "diverged"]
