"""Training, against a textbook loop over the rows and against scikit-learn."""

import re

import numpy as np
import pytest
from drawn import Dots, marks_on
from looking import frame_of, text_faults, texts_at
from making import on, refusal, sample
from pytest import approx
from sklearn.linear_model import SGDRegressor

from linreg_viz import load

OPTIMIZERS = ["batch", "stochastic", "mini_batch", "momentum", "adam"]
ZERO = {"intercept": 0, "slope": 0}


def run(x, y, **training):
    return on("gradient_descent", x, y, training=training).facts["runs"][0]


def textbook(x, y, optimizer, rate, epochs, batch_size=32):
    design, random = np.column_stack([np.ones(len(y)), x]), np.random.RandomState(42)
    theta = velocity = square = np.zeros(design.shape[1])
    size = {"stochastic": 1, "mini_batch": batch_size}.get(optimizer, len(y))
    for epoch in range(1, epochs + 1):
        for rows in np.split(random.permutation(len(y)), range(size, len(y), size)):
            step = 2 * design[rows].T @ (design[rows] @ theta - y[rows]) / len(rows)
            if optimizer == "momentum":
                step = velocity = 0.9 * velocity + step
            if optimizer == "adam":
                velocity, square = 0.9 * velocity + 0.1 * step, 0.999 * square + 0.001 * step**2
                step = velocity / (1 - 0.9**epoch) / (np.sqrt(square / (1 - 0.999**epoch)) + 1e-8)
            theta = theta - rate * step
    return theta, np.mean((design @ theta - y) ** 2)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_updates_match_the_textbook(optimizer):
    x = np.random.RandomState(0).uniform(0, 3, (70, 2))
    y = x @ [2, -1] + np.random.RandomState(1).normal(4, 1, 70)
    found = run(
        x, y, optimizer=optimizer, scaling="none", learning_rate=0.01, epochs=15, start=ZERO
    )
    theta, loss = textbook(x, y, optimizer, 0.01, 15)
    assert [found["intercept"], *found["coefficients"].values(), found["loss"]] == approx(
        [*theta, loss]
    )


@pytest.mark.parametrize("seed", range(20))
def test_small_batches_worked_together_take_the_textbooks_steps(seed):
    random = np.random.default_rng(seed)
    rows, size = int(random.integers(15, 200)), int(random.integers(1, 15))
    x = random.uniform(0, 3, (rows, 1 + seed % 3))
    y, rate = (
        x.sum(axis=1) + random.normal(4, 1, rows),
        [0.02, 0.4][seed % 2],
    )  # The second blows up.
    training = {"scaling": "none", "learning_rate": rate, "epochs": 2, "start": ZERO}
    found = run(x, y, optimizer="mini_batch", batch_size=size, **training)
    theta, _ = textbook(x, y, "mini_batch", rate, 2, size)
    assert [found["intercept"], *found["coefficients"].values()] == approx(theta, rel=1e-7)


def test_a_stochastic_epoch_matches_scikit_learn():
    x, y = np.random.RandomState(0).uniform(0, 3, (2, 40))
    found = run(
        x,
        y,
        optimizer="stochastic",
        scaling="none",
        loss="half_mse",
        learning_rate=0.02,
        epochs=1,
        start=ZERO,
    )
    order = np.random.RandomState(42).permutation(40)
    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.02, shuffle=False)
    model.partial_fit(x[order, None], y[order])
    assert [found["intercept"], found["coefficients"]["x0"]] == approx(
        [*model.intercept_, *model.coef_]
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_automatic_settings_reach_the_bottom_in_any_units(optimizer, seed):
    x, y = sample(seed, features=1 + seed % 3)
    facts = on("gradient_descent", x, y, training={"optimizer": optimizer}).facts
    [found] = facts["runs"]
    assert found["loss"] < 1.1 * facts["least_squares"]["loss"] < found["loss_start"]
    if optimizer not in ("stochastic", "mini_batch"):
        assert 10 < found["converged_epoch"] < found["epochs"]


@pytest.mark.parametrize("scaling", ["standardize", "center", "none"])
def test_the_stable_limit_is_where_runs_start_to_diverge(scaling):
    x, y = sample(3)
    seen = {"none": x, "center": x - x.mean(), "standardize": (x - x.mean()) / x.std()}[scaling]
    design = np.column_stack([np.ones(len(y)), seen])
    below, above = (
        run(x, y, scaling=scaling, learning_rate=r, epochs=600) for r in ("99%", "101%")
    )
    assert below["max_stable_learning_rate"] == approx(
        len(y) / np.linalg.eigvalsh(design.T @ design)[-1]
    )
    assert below["loss"] < below["loss_start"] < above["loss"]
    assert below["outcome"] != above["outcome"] == "diverged"


def test_convergence_is_the_first_epoch_within_a_thousandth():
    facts = load("gradient_descent").facts
    epoch, goal = facts["runs"][0]["converged_epoch"], 1.001 * facts["least_squares"]["loss"]
    before, at = (
        load("gradient_descent", {"training.epochs": n}).facts["runs"][0]
        for n in (epoch - 1, epoch)
    )
    assert before["loss"] > goal >= at["loss"]
    assert (before["outcome"], at["outcome"]) == ("unfinished", "converged")


@pytest.mark.parametrize(
    ("training", "ending"),
    [
        ({}, "Converged at epoch 49"),
        ({"epochs": 5}, "Unfinished at epoch 5"),
        ({"learning_rate": 1.1}, "the rate 1.1 is above the stable limit of 1"),
        ({"learning_rate": 1.0001}, "the rate 1.0001 is above the stable limit of 1"),
        ({"learning_rate": 1e9}, "overflow after epoch"),
        ({"learning_rate": 1e300}, "overflow after epoch 0"),
        ({"optimizer": "mini_batch", "learning_rate": 1.02, "epochs": 10}, "Unfinished"),
        ({"optimizer": "stochastic"}, "Hovering"),
        ({"optimizer": "stochastic", "learning_rate": 3}, "Diverged"),
    ],
)
def test_every_ending_is_drawn_and_called_what_it_is(training, ending):
    lesson = load("gradient_descent", {"training": training, "panels": ["fit", "contour", "loss"]})
    assert any(ending in text for text in texts_at(lesson))
    assert bool(lesson.notes) == bool(training)
    assert text_faults(lesson) == []


@pytest.mark.parametrize(
    "training",
    [{"learning_rate": "100%"}, {"optimizer": "adam", "learning_rate": 500, "epochs": 20}],
)
def test_a_run_that_thrashes_is_told_so(training):
    assert (
        "steps are too large" in load("gradient_descent", {"training": training}).facts["summary"]
    )


def test_a_stalled_run_is_not_overshooting():
    training = {"scaling": "none", "learning_rate": "80%", "epochs": 300}
    summary = load("gradient_descent", {"training": training}).facts["summary"]
    assert "a crawl" in summary and "overshoots" not in summary


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "training",
    [
        {"epochs": 1, "learning_rate": 0.1},
        {"epochs": 45},
        {"learning_rate": "100%"},
        {"learning_rate": "130%", "epochs": 9},
        {"learning_rate": 1e-7},
        {"scaling": "none", "epochs": 50},
        {"optimizer": "stochastic", "learning_rate": 0.05, "epochs": 3},
        {"optimizer": "momentum", "epochs": 6},
        {"optimizer": "adam", "learning_rate": 1e5, "epochs": 20},
    ],
    ids=str,
)
def test_advice_helps_when_followed(training, seed):
    x, y = sample(seed, features=1 + seed % 2)
    [advice] = on("gradient_descent", x, y, training=training).notes
    changes = dict(re.findall(r"(\w+): (\w+)", advice.rpartition("set ")[2]))
    followed = on("gradient_descent", x, y, training=training | changes)
    assert followed.notes == [] and followed.facts["runs"][0]["ends_on_least_squares"]


def equations(lesson):
    return [text for text in texts_at(lesson) if text.startswith("ŷ")]


@pytest.mark.parametrize("seed", range(9))
def test_automatic_epochs_end_on_the_equation_of_least_squares(seed):
    x, y = sample(seed, noise=10.0 ** (seed % 3 - 1))
    training = {"optimizer": ["batch", "momentum", "adam"][seed // 3]}
    assert equations(on("gradient_descent", x, y, training=training)) == equations(
        on("r_squared", x, y)
    )


def test_automatic_epochs_settle_near_twins():
    x, y = sample(0, rows=200, features=2)
    x[:, 1] = x[:, 0] + 0.05 * x[:, 0].std() * np.random.RandomState(1).normal(size=200)
    facts = on("gradient_descent", x, y).facts
    best = facts["least_squares"]["coefficients"]
    assert facts["runs"][0]["coefficients"] == approx(best, rel=1e-3)


def test_a_run_that_stops_short_gives_both_equations():
    lesson = load("gradient_descent", {"training.epochs": 62})
    own, best = equations(lesson)
    assert own != best == "ŷ = 17.7 + 1.72 x"
    assert lesson.facts["runs"][0]["outcome"] == "converged"
    assert "short of the best" in lesson.facts["summary"]


def test_a_broken_promise_is_an_error():
    message = refusal("learning_rates", {"training.scaling": "center"})
    assert "runs.1.expect" in message and "is unfinished" in message


def test_runs_keep_in_step():
    runs = [{"label": "a", "learning_rate": 0.02}, {"label": "b", "learning_rate": 0.3}]
    slow, fast = on("gradient_descent", *sample(0), runs=runs).facts["runs"]
    assert fast["epochs"] == slow["epochs"] > slow["converged_epoch"] > fast["converged_epoch"]


@pytest.mark.parametrize("features", [1, 2, 4])
@pytest.mark.parametrize("runs", [[], [{"label": "a"}, {"label": "b", "scaling": "center"}]])
def test_panels_combine(features, runs):
    panels = ["plane" if features == 2 else "fit", "contour" if runs else "surface", "loss"]
    x, y = sample(1, features=features)
    lesson = on("gradient_descent", x / x.std(axis=0) * 2, y, panels=panels, runs=runs)
    assert text_faults(lesson) == []


def test_points_behind_the_plane_are_drawn_before_it():
    lesson = load("multivariable_plane")
    lesson.film.show(end := frame_of(lesson))
    axes, data = lesson.film.figure.axes[0], lesson.scene.data
    behind, in_front = marks_on(axes, Dots)
    assert behind.zorder < axes.collections[-1].zorder < in_front.zorder
    above = np.sum(data.y > lesson.scene.runners[0].line(end.moment)(data.matrix))
    assert (len(in_front.path), len(behind.path)) == (above, data.rows - above)


def test_a_course_keeps_to_half_the_mse(write):
    write("course.yaml", "extends: gradient_descent\ntraining: {loss: half_mse}")
    descent = load("course.yaml")
    dials = load(write("c.yaml", "extends: course.yaml\nscene: parameter_sensitivity"))
    assert f"{descent.facts['least_squares']['loss']:.1f}" in dials.facts["beats"][-1]["caption"]
    assert any("halved" in text for text in texts_at(descent, "guess"))


def test_a_runs_name_waits_for_its_curve_and_the_winners_epoch_is_marked():
    lesson = load("optimizers")
    assert texts_at(lesson, "run2", epoch=0).count("Stochastic") == 1  # In the footer.
    assert texts_at(lesson, "run2").count("Stochastic") == 3
    epoch = lesson.facts["runs"][3]["converged_epoch"]
    assert f"Converged at epoch {epoch}" in " ".join(texts_at(lesson)).replace("\n", " ")
