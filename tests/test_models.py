"""Model formulas and the fit scene, against statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from drawn import Dots, Frame, value
from looking import all_texts, text_faults, texts_at
from making import refusal
from pytest import approx
from statsmodels.stats.anova import anova_lm

from linreg_viz import load
from linreg_viz.drawing.readings import group_contrast

#: Our spelling of a term, and patsy's.
TERMS = {
    "a": "a",
    "b": "b",
    "g": "g",
    "C(k)": "C(k)",
    "log(c)": "np.log(c)",
    "a^2": "I(a ** 2)",
    "sqrt(c)": "np.sqrt(c)",
    "a * g": "a * g",
    "a * b": "a * b",
    "g * C(k)": "g * C(k)",
    "I((b - mean(b)) ^ 2)": "I(center(b) ** 2)",
    "(a + b) * g": "(a + b) * g",
}


def table(seed=0, rows=120):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.uniform(1, 9, rows),
            "b": random.normal(50, 10, rows),
            "c": random.lognormal(1, 0.7, rows),
            "g": random.choice(["low", "high", "mid"], rows),
            "k": random.choice([2, 10], rows),
            "e": random.normal(size=rows),
        }
    )
    return frame.assign(y=30 + 2 * frame.a + 5 * (frame.g == "low") + frame.e)


def fit(model, frame=None, **keys):
    data = {"table": table() if frame is None else frame}
    return load({"scene": "fit", "data": data, "model": model, **keys})


def captions(lesson):
    return " ".join(beat["caption"] for beat in lesson.facts["beats"])


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_agree_with_statsmodels(seed):
    random, frame = np.random.default_rng(seed), table(seed)
    chosen = random.choice(list(TERMS), random.integers(1, 4), replace=False)
    origin, is_logged, is_weighted = "0 + " * (random.random() < 0.3), *(random.random(2) < 0.4)
    ours = f"{'log(y)' if is_logged else 'y'} ~ {origin}{' + '.join(chosen)}"
    theirs = f"{'np.log(y)' if is_logged else 'y'} ~ {origin}{' + '.join(map(TERMS.get, chosen))}"
    model = {"formula": ours, "where": "b > 35"} | ({"weights": "1 / a"} if is_weighted else {})
    kept = frame[frame.b > 35]
    wanted = smf.wls(theirs, kept, weights=1 / kept.a if is_weighted else 1.0).fit()
    new = kept.iloc[:1]
    inputs = [name for name in "abcgk" if re.search(rf"\b{name}\b", ours)]
    if is_weighted and "a" not in inputs:
        new = new.assign(a=kept.a.median())
    [got] = fit(model, frame, at=[{name: str(new[name].item()) for name in inputs}]).facts["models"]

    def ranked(key):
        return [term[key] for term in sorted(got["terms"].values(), key=lambda t: t["estimate"])]

    order = np.argsort(wanted.params.values)
    for key, values in {"estimate": "params", "se": "bse", "t": "tvalues", "p": "pvalues"}.items():
        assert ranked(key) == approx(getattr(wanted, values).values[order], rel=1e-6, abs=1e-12)
    assert np.array(ranked("interval")) == approx(wanted.conf_int().values[order])
    summary = [wanted.nobs, wanted.rsquared, wanted.rsquared_adj, wanted.scale**0.5, wanted.fvalue]
    assert [got[key] for key in ("rows", "r2", "adjusted_r2", "rse", "f")] == approx(summary)
    told = wanted.get_prediction(new, weights=1 / new.a if is_weighted else None).summary_frame()
    ends = told.iloc[0, [0, 2, 3, 4, 5]].values
    [point] = got["predictions"]
    assert [point["fit"], *point["confidence"], *point["prediction"]] == approx(
        np.exp(ends) if is_logged else ends
    )


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("y ~ a * g", "Intercept a g[low] g[mid] a:g[low] a:g[mid]"),
        ("y~poly(a,3)-1", "a a^2 a^3"),
        ("y ~ a:b + b:a + I(a^2) + a**2", "Intercept a^2 a:b"),
        ("y ~ (a + b + c)^2", "Intercept a b c a:b a:c b:c"),
        ("y ~ a * b - a:b", "Intercept a b"),
        ("y ~ 0 + factor(k) + log( c )", "k[2] k[10] log(c)"),
        ("Y ~ g + A:g", "Intercept g[low] g[mid] a:g[high] a:g[low] a:g[mid]"),
    ],
)
def test_terms_are_named_and_coded_as_in_r(formula, names):
    assert list(fit(formula).facts["models"][0]["terms"]) == names.split()


def test_names_with_spaces_and_signs():
    frame = table().rename(columns={"a": "Sepal.Length", "c": "Hours of sun", "y": "Price ($)"})
    lesson = fit("`Price ($)` ~ Sepal.Length + log(Hours of sun)", frame)
    assert list(lesson.facts["models"][0]["terms"])[1:] == ["Sepal.Length", "log(Hours of sun)"]
    assert text_faults(lesson) == []


def test_raw_powers_keep_their_digits():
    """NIST's Wampler1, whose coefficients are all exactly 1."""
    x = np.arange(21.0)
    [model] = fit("y ~ poly(x, 5)", {"x": x, "y": np.polyval(np.ones(6), x)}).facts["models"]
    assert [term["estimate"] for term in model["terms"].values()] == approx([1] * 6, rel=1e-8)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("y ~ print(a)", "print is not a function"),
        ("y ~ __import__('os').system('x')", "not a function"),
        ("y ~ a + wind", "no column wind"),
        ("y = a", "tilde"),
        ("y ~ a +", "ends too soon"),
        ("y ~ .", "list the columns"),
        ("y ~ a % b", "I(…)"),
        ("y ~ (a)^2", "I((a + b)^2)"),
        ("y ~ scale(a)", "mean(x)"),
        ("y ~ 1", "name a column"),
        ("y ~ y + a", "both sides"),
        ("g ~ a", "must be a number"),
        ("y ~ log(g)", "g is text"),
        ("y ~ log(k - 2)", "as where k = 2"),
        ("y ~ a + I(2 * a)", "follows exactly from a"),
        ("y ~ C(a)", "120 different values"),
        ("y ~ normal(a, 1)", "data.columns"),
        ("{formula: y ~ a + g, where: row < 4}", "too few rows"),
        ("{formula: y ~ a, weights: e}", "above zero"),
        ("{formula: y ~ a, where: a > 99}", "no row has"),
        ("y ~ " + "(" * 900 + "a" + ")" * 900, "nest too deeply"),
    ],
)
def test_a_bad_model_is_refused_at_its_line(write, model, words):
    table().to_csv("t.csv", index=False)
    message = refusal(write("c.yaml", f"scene: fit\ndata: {{file: t.csv}}\nmodel: {model}\n"))
    assert message.startswith("c.yaml:3: model") and words in message


def test_a_mistake_in_a_list_is_blamed_on_its_own_model(write):
    table().to_csv("t.csv", index=False)
    config = write("c.yaml", "scene: fit\ndata: {file: t.csv}\nmodel:\n- y ~ a\n- y ~ log(e)\n")
    assert refusal(config).startswith("c.yaml:5: ")


@pytest.mark.parametrize(
    "scene",
    [
        "diagnostics",
        "gradient_descent",
        "adjusted_r2",
        "multicollinearity",
        "regularization",
        "model_comparison",
    ],
)
def test_other_scenes_take_a_model_or_say_why_not(scene):
    config = {"scene": scene, "data": {"table": table()}}
    lesson = load(config | {"model": {"formula": "log(y) ~ a * g", "where": "b > 40"}})
    wanted = smf.ols("np.log(y) ~ a * g", table().query("b > 40")).fit()
    assert (lesson.facts["rows"], lesson.scene.fit().r2) == (wanted.nobs, approx(wanted.rsquared))
    assert text_faults(lesson, samples=1) == [] and "All else equal" not in captions(lesson)
    for model, cause in (("y ~ 0 + a + b", "intercept"), (["y ~ a + b"] * 2, "one model")):
        assert cause in refusal(config | {"model": model})


def test_formulas_make_text():
    columns = {
        "x": "row",
        "kind": 'where(x < 4, "a", where(x < 8, "b", "c"))',
        "y": 'x + (kind == "c")',
    }
    lesson = load({"scene": "fit", "data": {"n": 12, "columns": columns}, "model": "y ~ x + kind"})
    assert lesson.facts["models"][0]["terms"]["kind[c]"]["estimate"] == approx(1)
    assert "not both" in refusal(
        {"scene": "fit", "data": {"columns": {"y": 'where(row > 1, "a", 2)'}}}
    )


def test_each_group_has_its_own_marks_on_its_own_line():
    frame, wanted = table(), smf.ols("y ~ a * g", table()).fit()
    drawn = Frame(fit(["y ~ a", "y ~ a * g"]))
    for level, role in {"high": "model", "low": "accent", "mid": "optimum"}.items():
        x, y = drawn.lines(0, role)[0]
        assert y == approx(wanted.predict({"a": x, "g": [level] * len(x)}).values)
        assert drawn.dots(0, role)[0] == approx(frame[frame.g == level][["a", "y"]].values.T)
    markers = {mark.style.marker for mark in drawn.marks(0, Dots)}
    assert {"o", "^", "s"} <= markers and {"high", "low", "mid"} <= dict(drawn.texts).keys()


def test_groups_alone_are_strips_with_their_means():
    lesson = load({"scene": "fit", "data": {"table": table(), "x": "g", "y": "y"}})
    means, drawn = table().groupby("g").y.mean(), Frame(lesson)
    assert [drawn.lines(0, role)[0][1, 0] for role in ("model", "accent", "optimum")] == approx(
        means.values
    )
    assert np.abs(drawn.dots(0, "accent")[0][0] - 1).max() < 0.3


def test_other_columns_are_held_at_their_medians_and_the_figure_says_so():
    lesson, frame = fit("y ~ a + b + c"), table()
    x, y = Frame(lesson).lines(0, "model")[0]
    held = {"a": x, "b": frame.b.median() + 0 * x, "c": frame.c.median() + 0 * x}
    assert y == approx(smf.ols("y ~ a + b + c", frame).fit().predict(held).values)
    assert any(f"b held at {frame.b.median():.1f}" in text for text in texts_at(lesson))


def test_points_slide_from_one_panel_to_the_next():
    lesson = load("log_transform")
    old, new = lesson.film.stage.panels

    def shares(panel, index, model):
        x, y = Frame(lesson, "model2" if index else "model1", model=model).dots(index, "data")[0]
        return np.array([panel.x.share(x), panel.y.share(y)])

    assert shares(new, 1, 0) == approx(shares(old, 0, 0))
    assert shares(new, 1, 0.5) == approx((shares(old, 0, 0) + shares(new, 1, 1)) / 2)
    slope = lesson.facts["models"][1]["terms"]["log(mass)"]["estimate"]
    assert f"{2**slope:.3f} times" in captions(lesson)


def test_a_logged_response_is_read_as_a_percentage():
    frame = table().assign(y=lambda t: 1.25**t.a * np.exp(t.e / 1000))
    assert "goes with 25% higher y" in captions(fit("log10(y) ~ a", frame))


def test_a_prediction_is_walked_to_and_marked_beyond_the_data():
    lesson = fit("y ~ a", at=[5, 20])
    for beat, found in zip(("at1", "at2"), lesson.facts["models"][0]["predictions"], strict=True):
        drawn = Frame(lesson, beat)
        assert drawn.lines(0, "accent")[0][1] == approx(found["prediction"])
        assert drawn.lines(0, "ink")[0][:, 1] == approx([found["at"]["a"], found["fit"]])
        assert bool(drawn.shapes(0, "pale")) == found["extrapolates"] == (beat == "at2")


def test_beside_a_line_through_the_origin_another_shows_its_intercept():
    lesson = load("through_origin")
    x, y = Frame(lesson, "result1").lines(0, "model")[-1]
    intercept = lesson.facts["models"][0]["terms"]["Intercept"]["estimate"]
    assert (x[0], y[0]) == pytest.approx((0, intercept))


@pytest.mark.parametrize(
    ("models", "words"),
    [
        (["y ~ a", "y ~ 0 + a"], "origin forces the slope"),
        (["y ~ a", "y ~ 0 + a + b"], "origin forces this fit"),
        (["y ~ a", {"formula": "y ~ 0 + a", "where": "a < 5"}], "origin forces this fit"),
        (["y ~ 0 + a"], "origin forces this fit"),
        (["y ~ a + g", "y ~ 0 + a:g"], "origin forces this fit"),
    ],
)
def test_a_rejected_origins_slope_is_not_told_as_a_fact(models, words):
    assert words in fit(models).facts["beats"][-1]["caption"]


@pytest.mark.parametrize("panels", [["fit"], ["fit", "table"]])
def test_a_far_origin_leaves_the_data_their_panel(panels):
    data = {"columns": {"year": "uniform(1990, 2020)", "y": "2 * year - 3600 + normal(0, 3)"}}
    models = ["y ~ year", "y ~ 0 + year"]
    lesson = load({"scene": "fit", "data": data, "model": models, "panels": panels})
    assert lesson.film.stage.panels[0].x.low > 1980
    assert "Residual SE" in all_texts(lesson) and "Uncentred R²" not in all_texts(lesson)


def test_a_slope_that_reverses_as_a_term_leaves_is_not_called_overall():
    columns = {"z": "uniform(0, 10)", "x": "z + normal(0, 1)", "y": "3 * z - x + normal(0, 1)"}
    lesson = load({"scene": "fit", "data": {"columns": columns}, "model": ["y ~ x + z", "y ~ x"]})
    assert re.search(r"reverses: it goes from −[\d.]+ to \d", captions(lesson))


@pytest.mark.parametrize("models", [["y ~ x + w", "y ~ x + w + z"], ["u ~ 0 + x", "u ~ x"]])
def test_only_a_pooled_lines_slope_is_called_overall(models):
    columns = {"z": "uniform(0, 10)", "x": "z + normal(0, 1)", "w": "normal(0, 1)"}
    columns |= {"y": "3 * z - x + normal(0, 1)", "u": "50 - x + normal(0, 1)"}
    lesson = load({"scene": "fit", "data": {"columns": columns}, "model": models})
    assert "overall" not in captions(lesson)


def test_a_small_group_in_large_data_is_drawn_whole():
    random = np.random.default_rng(0)
    table = {"a": random.normal(size=20_000), "y": random.normal(size=20_000)}
    table["g"] = np.where(np.arange(20_000) % 4000, random.choice(["a", "z"], 20_000), "m")
    lesson = load({"scene": "fit", "data": {"table": table}, "model": "y ~ a + g"})
    assert {*range(0, 20_000, 4000)} <= {*lesson.scene.drawn}


def test_an_uncentred_r2_is_called_so_and_a_rejected_origin_is_told():
    lesson = fit("y ~ 0 + a")
    assert "Uncentred R²" in all_texts(lesson) and "do not head for the origin" in captions(lesson)
    assert "Uncentred R²" not in all_texts(fit("y ~ 0 + g"))


def share_saying(words, models, make, runs=60):
    return np.mean([words in captions(fit(models, make(table(seed, 60)))) for seed in range(runs)])


def test_a_reversal_is_told_only_when_there_is_one():
    def confounded(frame):
        low = frame.g == "low"
        return frame.assign(a=frame.a + 12 * low, y=30 * low - (frame.a + 12 * low) + frame.e)

    models = ["y ~ a", "y ~ a + g"]
    assert share_saying("reverses", models, confounded) > 0.95
    assert share_saying("reverses", models, lambda frame: frame.assign(y=frame.e)) < 0.04


def test_a_cure_and_a_useless_term_are_told_truly():
    models = ["y ~ a", "y ~ a + a^2"]

    def curved(frame):
        return frame.assign(y=frame.a**2 + frame.e)

    def straight(frame):
        return frame.assign(y=frame.a + frame.e)

    assert share_saying("bend is gone", models, curved) > 0.85
    assert share_saying("adds nothing", models, curved) == 0
    assert share_saying("adds nothing", models, straight) > 0.85
    assert share_saying("bend is gone", models, lambda t: t.assign(y=t.a**4 + t.e)) < 0.05


def test_a_row_that_drags_the_line_is_told_from_one_that_does_not():
    models = ["y ~ a", {"formula": "y ~ a", "where": "row > 1"}]

    def slipped(frame):
        return frame.assign(a=np.r_[60, frame.a[1:]], y=2 * frame.a + frame.e)

    assert share_saying("One row dragged", models, slipped) == 1
    assert share_saying("dragged", models, lambda frame: frame) == 0


@pytest.mark.parametrize(
    ("models", "words"),
    [("y ~ a + g", " than "), ("y ~ g", " than "), ("y ~ a * g", "slopes differ")],
)
def test_groups_that_do_not_differ_are_seldom_said_to(models, words):
    assert share_saying(words, models, lambda frame: frame.assign(y=frame.a + frame.e), 100) < 0.1


def test_right_weights_cure_a_fan_and_sound_weighted_fits_pass():
    def fanned(frame):
        return frame.assign(y=2 * frame.a + frame.a * frame.e)

    models = ["y ~ a", {"formula": "y ~ a", "weights": "1 / a^2"}]
    found = [fit(models, fanned(table(seed, 200))).facts["models"] for seed in range(60)]
    assert np.mean([plain["diagnosis"] == "uneven_spread" for plain, _ in found]) > 0.85
    assert np.mean([weighted["diagnosis"] == "none" for _, weighted in found]) > 0.85


@pytest.mark.parametrize("size", ["1280x720", "portrait"])
@pytest.mark.parametrize(
    ("model", "panels"),
    [
        (["y ~ a", "y ~ a + b", "y ~ a * b"], ["plane", "table"]),
        ("log(y) ~ log(c) + a", ["plane"]),
        (["y ~ g", "y ~ a + g", "sqrt(y) ~ a + g"], ["fit", "residuals", "table"]),
        ("y ~ g * C(k)", ["fit", "actual_vs_predicted"]),
        ("y ~ (a + b + c) * g * C(k)", ["table"]),
        ('y ~ I(g == "low")', ["fit"]),
    ],
)
def test_any_model_in_any_panels(model, panels, size):
    lesson = fit(model, panels=panels, output={"size": size})
    assert text_faults(lesson, samples=4) == []
    assert not [text for text in all_texts(lesson) if "nan" in text.split() or "{" in text]


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_judged_by_the_f_test(seed):
    frame = table(seed).assign(y=lambda t: t.a + t.e)
    fits = [smf.ols(formula, frame).fit() for formula in ("y ~ a", "y ~ a + g", "y ~ a * g")]
    for formula, pair in (("y ~ a + g", fits[:2]), ("y ~ a * g", fits[1:])):
        picture = fit(formula, frame).scene.pictures[0]
        contrast = group_contrast(picture, in_slope="*" in formula)
        assert contrast.p == approx(anova_lm(*pair)["Pr(>F)"][1])


@pytest.mark.parametrize("panels", [["table"], ["fit", "table"], ["fit", "table", "residuals"]])
def test_a_table_loses_no_number(panels):
    texts = texts_at(fit("y ~ a * g", panels=panels))
    start = texts.index("Intercept")
    width = 5 if panels == ["table"] else 4
    rows = np.reshape(texts[start : start + 6 * width], (6, width))
    wanted = smf.ols("y ~ a * g", table()).fit().params
    assert sorted(map(value, rows[:, 1])) == approx(sorted(wanted), rel=0.02, abs=0.005)


def test_a_prediction_beyond_its_own_group_extrapolates():
    frame = table().assign(a=lambda t: t.a + 10 * (t.g == "low"))
    lesson = fit("y ~ a + g", frame, at=[{"a": 15, "g": "low"}, {"a": 15, "g": "mid"}])
    assert [p["extrapolates"] for p in lesson.facts["models"][0]["predictions"]] == [False, True]


def test_an_exact_zero_is_not_significant():
    [model] = fit("y ~ x", {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]}).facts["models"]
    assert (model["terms"]["Intercept"]["p"], model["terms"]["x"]["p"]) == (None, 0)


def test_a_shifted_column_is_still_a_line():
    assert "goes with 2.0" in captions(
        fit("y ~ I(a - mean(a))", table().assign(y=lambda t: 2 * t.a + t.e / 99 + 0.01 * t.a))
    )


def test_a_gap_put_down_to_chance_names_its_grouping():
    columns = {
        "x": "uniform(0, 10)",
        "coin": 'where(row % 2 == 0, "Heads", "Tails")',
        "plan": 'where(row < 40, "Basic", "Full")',
        "y": 'x + where(plan == "Full", 30, 0) + normal(0, 1)',
    }
    config = {"scene": "fit", "data": {"n": 80, "columns": columns}, "model": "y ~ coin"}
    assert "difference by coin could be chance" in load(config).facts["beats"][-1]["caption"]
    both = load(config | {"model": "y ~ coin + plan"})
    assert "clearest term is plan[Full]" in both.facts["beats"][-1]["caption"]


def test_units_in_thousands_read_as_such_and_checks_can_be_hidden():
    x = np.linspace(1, 9, 60)
    data = {"table": {"a": x, "b": x**3}, "labels": {"x": "Budget ($1000s)"}}
    config = {"scene": "fit", "data": data, "at": [5]}
    summary = load(config).facts["summary"]
    assert "extra $1,000 of budget" in summary and "At $5,000" in summary and "care" in summary
    quiet = load(config | {"hide": "checks", "panels": ["fit", "residuals"]})
    assert not re.search("✗|care", " ".join(all_texts(quiet)))


def test_a_groups_name_waits_for_its_line():
    lesson = load("simpsons_paradox")
    assert "Mild" in texts_at(lesson, "model2") and "Mild" not in texts_at(
        lesson, "model2", model=0.5
    )


def test_a_table_alone_keeps_its_first_beat():
    lesson = load("coefficient_table", {"panels": ["table"], "beats.model1.seconds": 3})
    assert (lesson.facts["beats"][0]["name"], lesson.facts["beats"][0]["seconds"]) == ("model1", 3)
