"""Costly methods on many rows."""

import numpy as np
import pytest
import statsmodels.api as sm
from making import on, sample

from linreg_viz import limits, load
from linreg_viz.engine.dragging import Drag, Glide
from linreg_viz.engine.linear import least_squares


@pytest.mark.parametrize("scene", ["adjusted_r2", "model_comparison"])
def test_a_part_of_the_rows_is_used_and_named(monkeypatch, scene):
    monkeypatch.setattr(limits, "ROWS_RESAMPLED", 200)
    monkeypatch.setattr(limits, "ROWS_FOR_TREES", 200)
    x, y = sample(1, 3000)
    lesson = on(
        scene,
        np.c_[x, np.arange(3000) % 500 == 7],
        y,
        annotations=[{"text": "Top", "row": "y == max(y)"}],
    )
    data, used = lesson.scene.data, lesson.facts["rows_used"]
    assert lesson.facts["rows"] == 3000 and 200 <= used <= 230 and np.ptp(data.matrix[:, 1]) == 1
    assert f"Computed on {used} of 3,000 rows" in lesson.scene.credit()
    assert [data.y[rows].tolist() for rows in data.picked.values()] == [[y.max()]]
    assert set(zip(data.x, data.y, strict=True)) <= set(zip(x[:, 0], y, strict=True))


def test_a_sample_size_that_the_author_sets_is_kept(monkeypatch):
    monkeypatch.setattr(limits, "ROWS_RESAMPLED", 20)
    for name in ("standard_error", "bias_variance"):
        cut = load(name, {"data.n": 90})
        assert cut.facts["sample_size"] == 20 and "cut to 20 rows" in cut.scene.credit()
        assert load(name, {"data.n": 90, "sample_size": 90}).facts["sample_size"] == 90


@pytest.mark.parametrize("method", ["bootstrap", "shuffle"])
def test_a_pile_from_a_part_speaks_of_all_the_rows(monkeypatch, method):
    random = np.random.RandomState(3)
    x, group = random.normal(size=40_000), np.r_[[0] * 3, random.randint(1, 3, 39_997)]
    x, y = np.c_[x, group == 1, group == 2], 0.012 * x + random.normal(size=40_000)
    monkeypatch.setattr(limits, "ROWS_RESAMPLED", 4000)
    lesson = on("sampling", x, y, method=method, samples=1000)
    reference, facts = sm.OLS(y, sm.add_constant(x)).fit(), lesson.facts
    assert facts["estimate"] == pytest.approx(reference.params[1])
    assert facts["standard_error"] == pytest.approx(reference.bse[1], 0.12)
    assert "scaled from draws on 4,000" in lesson.scene.credit()
    if method == "shuffle":
        assert facts["p_value"] == pytest.approx(reference.pvalues[1], abs=0.03)
    else:
        assert facts["interval"] == pytest.approx(reference.conf_int()[1], abs=0.002)


@pytest.mark.parametrize("seed", range(3))
def test_gliding_lines_rest_exactly_and_stay_within_a_pixel_or_two_between(seed):
    x, y = sample(seed, 40_000)
    drag = Drag(least_squares(x, y), x[:, 0], y, 1300)
    glide, ends = Glide(drag, np.arange(limits.ROWS_IN_MOTION)), [x.min(), x.max()]
    for way, pixels in [((1, 0), 1e-6), ((1, 1), 1e-6), ((0.5, 0), 2), ((1, 0.4), 2)]:
        for index in (0, 1):
            gap = glide.line(index, *way)(ends) - drag.line(index, *way)(ends)
            assert np.abs(gap).max() < pixels * 2 * np.ptp(y) / 500


def test_a_part_removed_line_is_least_squares():
    x, y = sample(2, 50, 2)
    scene = on("controlling", x, y).scene
    u, v = scene.raw - [[0.3], [0.8]] * scene.taken
    line = scene.removal.line(0.3, 0.8)
    assert [line.intercept, line.slope] == pytest.approx(sm.OLS(v, sm.add_constant(u)).fit().params)


@pytest.mark.parametrize("scene", ["sampling", "cross_validation", "diagnostics"])
@pytest.mark.parametrize("model", ["y ~ x + g", "y ~ x + C(code)", "y ~ x + flag"])
def test_a_rare_group_is_drawn_whole_in_any_scene(scene, model):
    random, is_rare = np.random.default_rng(0), np.arange(5000) % 1000 == 3
    code = np.where(is_rare, 0.5, random.choice([2, 7], 5000))  # It is the baseline.
    table = {"x": random.normal(size=5000), "y": random.normal(size=5000), "code": code}
    table |= {"g": [f"g{each}" for each in code], "flag": is_rare * 1.0}
    lesson = load({"scene": scene, "data": {"table": table}, "model": model})
    assert {*np.flatnonzero(is_rare)} <= {*lesson.scene.drawn} and len(lesson.scene.drawn) < 3100


@pytest.mark.parametrize("size", [20, 21, 101, 200])
def test_a_small_group_keeps_enough_dots_to_show_its_spread(size):
    y = np.random.default_rng(0).normal(size=10_000)
    table = {"g": ["rare"] * size + ["usual"] * (len(y) - size), "y": y}
    lesson = load({"scene": "sampling", "data": {"table": table}, "model": "y ~ g", "samples": 20})
    assert 20 <= (lesson.scene.drawn < size).sum() < 30


def test_several_rare_groups_are_all_drawn_whole():
    y = np.random.default_rng(0).normal(size=10_000)
    groups = [*np.repeat([*"bcde"], 15), *["a"] * (len(y) - 60)]
    data = {"table": {"g": groups, "y": y}}
    lesson = load({"scene": "sampling", "data": data, "model": "y ~ g", "samples": 20})
    assert {*range(60)} <= {*lesson.scene.data.thinned(240)}
