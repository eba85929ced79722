"""What each view draws, against values that are computed here without the engine."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from drawn import Frame, value
from looking import texts_at
from making import on, sample
from numpy.polynomial import Polynomial
from pytest import approx
from scipy import stats
from sklearn.linear_model import Lasso, LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from linreg_viz import limits, load

RANDOM = np.random.RandomState(5)
X = RANDOM.uniform(0, 6, 40)
Y = 9 - 1.5 * X + RANDOM.normal(0, 1.2, 40)
OTHER = RANDOM.uniform(0, 4, 40)
BOTH = np.column_stack([X, OTHER])
OLS = sm.OLS(Y, sm.add_constant(X)).fit()
BEST = Polynomial(OLS.params)
RAW = {
    "scaling": "none",
    "learning_rate": 0.02,
    "epochs": 12,
    "start": {"intercept": 2, "slope": 1},
}


def steps(design, count=12):
    """The parameters after each step of RAW, and the loss."""
    path = [np.array([2.0, *[1] * (design.shape[1] - 1)])]
    for _ in range(count):
        path.append(path[-1] - 0.02 * 2 * design.T @ (design @ path[-1] - Y) / len(Y))
    return np.array(path), np.mean((np.array(path) @ design.T - Y) ** 2, axis=1)


PATH, LOSS = steps(OLS.model.exog)


def lies_on(line, function):
    return line[1] == approx(function(line[0]))


def same_rows(dots, *columns):
    drawn, wanted = (np.array(each)[:, np.lexsort(each[::-1])] for each in (dots, columns))
    return drawn == approx(wanted)


def test_descent_in_the_data_and_on_its_loss():
    frame = Frame(on("gradient_descent", X, Y, training=RAW), "learning", epoch=5)
    now = Polynomial(PATH[5])
    assert lies_on(frame.lines(0, "model")[-1], now)
    assert same_rows(frame.dots(0, "data")[0], X, Y)
    assert same_rows(frame.lines(0, "error")[0], np.r_[X, X], np.r_[Y, now(X)])
    assert frame.lines(1, "error")[0][:, :6] == approx(np.array([np.arange(6), LOSS[:6]]))
    assert frame.dots(1, "error")[0].ravel() == approx([5, LOSS[5]])
    assert not frame.lines(1, "optimum")
    ending = Frame(on("gradient_descent", X, Y, training=RAW))
    assert ending.lines(1, "optimum")[0][1] == approx(OLS.ssr / 40)


def test_descent_on_its_bowl():
    frame = Frame(on("gradient_descent", X, Y, training=RAW, panels=["contour", "valley"]))
    assert frame.dots(0, "model")[1] == approx(PATH.T)
    assert frame.dots(0, "optimum")[0].ravel() == approx(OLS.params)
    for ring in frame.shapes(0, "background")[0].swapaxes(0, 1):
        losses = np.mean((ring.T @ OLS.model.exog.T - Y) ** 2, axis=1)
        assert losses == approx(losses[0])
    distance, height = frame.dots(1, "model")[1]
    assert height == approx(LOSS) and distance**2 == approx(LOSS - OLS.ssr / 40)


def is_a_projection(drawn, *coordinates):
    """Whether the screen is one linear map of the three, with the last one upwards."""
    design = np.column_stack([np.ones(drawn.shape[1]), *coordinates])
    weights = np.linalg.lstsq(design, drawn.T)[0]
    return design @ weights == approx(drawn.T) and weights[-1, 1] > 1e-3 > abs(weights[-1, 0])


def test_descent_in_three_dimensions():
    frame = Frame(on("gradient_descent", X, Y, training=RAW, panels=["surface"]))
    assert is_a_projection(frame.lines(0, "model")[-1][:, :13], *PATH.T, LOSS)

    frame = Frame(on("gradient_descent", BOTH, Y, training=RAW, panels=["plane", "fit"]))
    predicted = sm.add_constant(BOTH) @ steps(sm.add_constant(BOTH))[0][-1]
    assert same_rows(frame.dots(1, "data")[0], predicted, Y)
    below = np.argsort(predicted <= Y, kind="stable")
    ends = np.hstack(frame.lines(0, "error"))
    columns = [np.repeat(column[below], 2) for column in BOTH.T]
    assert is_a_projection(ends, *columns, np.column_stack([predicted, Y])[below].ravel())


def test_least_squares_draws_signed_products_and_then_squares():
    lesson, products = on("least_squares", X, Y), (X - X.mean()) * (Y - Y.mean())
    for beat, role, side in (
        ("positive", "model", products > 0),
        ("negative", "accent", products < 0),
    ):
        frame = Frame(lesson, beat)
        [x], [y] = frame.shapes(0, role)[0]
        area = (x[1] - x[0]) * (y[2] - y[1])
        assert np.isclose(area, products[side]).any()
        [sum_text] = [text for text, _ in frame.texts if " × " in text]
        assert value(sum_text.split("= ")[1]) == approx(area, rel=0.02)
        assert same_rows(Frame(lesson, "products").dots(0, role)[0], X[side], Y[side])
    frame = Frame(lesson, "squares")
    assert np.ptp(frame.shapes(0, "error")[0][1], axis=1) == approx(np.abs(OLS.resid))
    assert lies_on(frame.lines(0, "model")[0], BEST)


def test_r_squared_splits_the_total_sum_of_squares():
    frame = Frame(on("r_squared", X, Y))
    assert lies_on(frame.lines(0, "model")[-1], BEST)
    assert frame.shapes(1, "model")[0][1, 0, 1:3] == approx([OLS.ssr, OLS.centered_tss])
    assert frame.shapes(1, "error")[0][1, 0, 1:3] == approx([0, OLS.ssr])


@pytest.mark.parametrize(("dial", "turn", "panel"), [("intercept", 1, 1), ("slope", 1.3, 2)])
def test_a_dial_sits_at_the_loss_of_the_drawn_line(dial, turn, panel):
    frame = Frame(on("parameter_sensitivity", X, Y), dial, **{dial: turn})
    line = Polynomial.fit(*frame.lines(0, "model")[0], 1).convert()
    wanted = [line.coef[panel - 1], np.mean((Y - line(X)) ** 2)]
    assert frame.dots(panel, "error")[0].ravel() == approx(wanted)


def test_each_band_is_its_own_interval():
    frame = Frame(on("intervals", X, Y, at=[2]))
    for role, is_new_point in (("model", False), ("accent", True)):
        x, y = frame.shapes(0, role)[0][:, 0]
        low, high = OLS.get_prediction(sm.add_constant(x[:40])).conf_int(obs=is_new_point).T
        assert y == approx(np.r_[low, high[::-1]])
        ends = OLS.get_prediction([1, 2]).conf_int(obs=is_new_point)[0]
        assert frame.lines(0, role)[-2][1] == approx(ends)
        assert frame.dots(1, role)[0].ravel() == approx([40, np.ptp(ends) / 2])
    assert lies_on(frame.lines(0, "model")[1], BEST)


def test_diagnostic_plots():
    z, found = OLS.resid / OLS.resid.std(ddof=1), OLS.get_influence()
    wanted = {
        "actual_vs_predicted": (OLS.fittedvalues, Y),
        "residuals_vs_fitted": (OLS.fittedvalues, OLS.resid),
        "residuals_by_feature": (X, OLS.resid),
        "residuals_in_order": (np.arange(1, 41), OLS.resid),
        "scale_location": (OLS.fittedvalues, np.abs(z) ** 0.5),
        "leverage": (found.hat_matrix_diag, found.resid_studentized_internal),
        "qq": (stats.norm.ppf((np.arange(1, 41) - 0.375) / 40.25), np.sort(z)),
    }
    for panel, columns in wanted.items():
        frame = Frame(on("diagnostics", X, Y, panels=[panel]))
        assert same_rows(frame.dots(0, "data")[0], *columns), panel


def test_both_lines_fit_the_dragged_points():
    frame = Frame(on("outliers", X, Y), "slide", slide=0.6)
    x, y = np.hstack([frame.dots(0, "data")[0], frame.dots(0, "error")[0]])
    robust = QuantileRegressor(alpha=0).fit(x[:, None], y)
    assert len(x) == 40 and lies_on(frame.lines(0, "model")[0], Polynomial.fit(x, y, 1))
    assert lies_on(frame.lines(0, "accent")[0], lambda x: robust.predict(x[:, None]))
    assert value(frame.readouts("Least squares: slope")[0]) == approx(
        Polynomial.fit(x, y, 1).convert().coef[1], abs=0.006
    )


@pytest.mark.parametrize("moment", [1, 1.4])
def test_anscombes_line_and_residuals_belong_to_the_dots(moment):
    frame = Frame(load("anscombe"), "set2", set=moment)
    x, y = frame.dots(0, "data")[0]
    assert lies_on(frame.lines(0, "model")[0], line := Polynomial.fit(x, y, 1))
    assert frame.dots(1, "data")[0] == approx(np.array([x, y - line(x)]))
    assert value(frame.readouts("R²")[0]) == approx(np.corrcoef(x, y)[0, 1] ** 2, abs=0.005)


def test_useless_features_are_drawn_fitted_and_held_out():
    frame = Frame(on("adjusted_r2", X, Y, useless=5))
    wide = np.column_stack([X, np.random.RandomState([42, 1]).normal(size=(5, 40)).T])
    fit = sm.OLS(Y, sm.add_constant(wide)).fit()
    held_out = cross_val_predict(LinearRegression(), wide, Y, cv=LeaveOneOut())
    assert same_rows(frame.dots(0, "model")[0], fit.fittedvalues, Y)
    assert same_rows(frame.dots(0, "error")[0], held_out, Y)
    heads = [frame.dots(1, role)[0][1, 0] for role in ("model", "accent", "error")]
    assert heads == approx(
        [fit.rsquared, fit.rsquared_adj, 1 - np.mean((Y - held_out) ** 2) / Y.var()]
    )


def test_inflation_and_refits():
    twins = np.column_stack([X, X + 0.2 * OTHER])
    lesson, vif = on("multicollinearity", twins, Y), 1 / (1 - np.corrcoef(twins.T)[0, 1] ** 2)
    assert same_rows(Frame(lesson, "pair").dots(0, "data")[0], *twins.T)
    assert texts_at(lesson, "inflation").count(f"{vif:.0f}") == 2
    frame = Frame(lesson, "resampling", refit=0)
    rows = np.random.RandomState([42, 1]).randint(40, size=40)
    refit = LinearRegression().fit(twins[rows], Y[rows])
    heads = [dots[0, 0] for dots in frame.dots(3, "error")[1::2]]
    assert heads == approx(refit.coef_ * twins.std(axis=0))
    assert same_rows(frame.dots(1, "data")[0], refit.predict(twins), Y)


def test_each_polynomial_fits_its_training_dots():
    frame = Frame(on("polynomial_extremes", X, Y, degrees=[1]), "growing", step=4)
    seen, unseen = frame.dots(0, "data")[0], frame.dots(0, "muted")[0]
    assert same_rows(np.hstack([seen, unseen]), X, Y) and seen.shape[1] == 19
    assert lies_on(frame.lines(0, "model")[0], Polynomial.fit(*seen, 1))


def test_the_sweep_draws_its_curve_and_both_errors():
    frame = Frame(on("degree_sweep", X, Y, degrees=[1, 2, 3], validation="holdout"), step=2)
    seen, unseen = frame.dots(0, "data")[0], frame.dots(0, "error")[0]
    assert lies_on(frame.lines(0, "model")[-1], curve := Polynomial.fit(*seen, 3))
    for role, (x, y) in (("data", seen), ("error", unseen)):
        assert frame.dots(1, role)[0].ravel() == approx([3, np.mean((y - curve(x)) ** 2)])


def test_bias_and_variance_describe_the_pile():
    x = np.linspace(0, 1, 96)  # The drawn curves' own x.
    lesson = on("bias_variance", x, 9 * x**2 + RANDOM.normal(size=96), degrees=[1, 4])
    for slot, (degree, facts) in enumerate(zip([1, 4], lesson.facts["models"], strict=True)):
        sample = Frame(lesson, f"pile{slot + 1}").dots(slot, "data")[0]
        frame = Frame(lesson)
        (pile, average), truth = frame.lines(slot, "model")[:2], frame.lines(slot, "optimum")[0][1]
        pile = pile[1].reshape(30, -1)
        assert pile[-1] == approx(Polynomial.fit(*sample, degree)(x))
        assert average[1] == approx(pile.mean(axis=0))
        assert facts["bias_squared"] + facts["variance"] == approx(np.mean((pile - truth) ** 2))
        assert facts["variance"] == approx(pile.var(axis=0, ddof=1).mean(), rel=0.04)
        lengths = [np.ptp(frame.bars(slot, role)) for role in ("error", "accent", "pale")]
        parts = [facts[name] for name in ("bias_squared", "variance", "noise")]
        assert np.divide(lengths, sum(lengths)) == approx(np.divide(parts, sum(parts)))


def test_a_bar_that_leaves_its_axis_is_marked():
    frame = Frame(load("bias_variance", {"data.columns.power": "(hour - 12) ** 2 + normal(0, 1)"}))
    assert [len(frame.lines(panel, "background")) for panel in range(3)] == [1, 0, 0]


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_paths_and_geometry_sit_at_the_penalised_fit(penalty):
    panels = ["geometry", "paths", "error"]
    frame = Frame(on("regularization", BOTH, Y, penalty=penalty, panels=panels), step=60.3)
    seen, unseen, known, actual = train_test_split(BOTH, Y, test_size=0.3, random_state=42)
    strength, error = frame.dots(2, "error")[0].ravel()
    model = Ridge(28 * strength) if penalty == "ridge" else Lasso(strength, tol=1e-12)
    scaler = StandardScaler().fit(seen)
    model.fit(scaler.transform(seen), known)
    assert error == approx(np.mean((actual - model.predict(scaler.transform(unseen))) ** 2))
    assert [frame.dots(1, role)[0][1, 0] for role in ("model", "rose")] == approx(model.coef_)
    assert frame.dots(0, "ink")[0].ravel() == approx(model.coef_)
    norm = 2 if penalty == "ridge" else 1
    edge = np.linalg.norm(frame.lines(0, "model")[0], norm, axis=0)
    assert edge == approx(np.linalg.norm(model.coef_, norm))


def test_rivals_scores_and_responses():
    frame = Frame(on("model_comparison", X, Y, models=["line", "tree"]))
    seen, unseen, known, actual = train_test_split(X[:, None], Y, test_size=0.2, random_state=42)
    texts = [text for text, _ in frame.texts]
    rivals = {
        "Line": ("model", LinearRegression()),
        "Tree": ("umber", DecisionTreeRegressor(max_depth=5)),
    }
    for name, (role, model) in rivals.items():
        errors = actual - model.fit(seen, known).predict(unseen)
        scores = [*map(value, texts[len(texts) - texts[::-1].index(name) :][:2])]
        assert scores == approx([np.mean(errors**2) ** 0.5, model.score(unseen, actual)], abs=0.006)
        assert lies_on(frame.lines(0, role)[0], lambda x, model=model: model.predict(x[:, None]))
    assert same_rows(frame.dots(0, "data")[0], unseen[:, 0], actual)


@pytest.mark.parametrize("seed", range(24))
def test_the_printed_equation_gives_the_drawn_line_to_a_pixel(seed):
    x, y = sample(seed, rows=3 + 5 * seed, noise=10.0 ** (seed % 4 - 2))
    x = x + (-10.0) ** (seed % 9) * x.std()
    y = (y + 10.0 ** (seed % 5) * y.std()) * 10.0 ** (4 * (seed % 7) - 12)
    scene = ("r_squared", "gradient_descent", "parameter_sensitivity")[seed % 3]
    lesson = on(scene, x, y, output={"size": "slide"})
    for moment in {frame.moment for frame in lesson.scene.script.frames[::-9]}:
        values = moment._asdict() | ({"drawn": 1} if scene == "gradient_descent" else {})
        frame = Frame(lesson, **values)
        ends, heights = frame.lines(0, "model")[-1]
        assert frame.equation(ends) == approx(heights, abs=frame.pixel(0), rel=0)


@pytest.mark.parametrize("rate", [0.05, 0.9, 1.05])
def test_the_loss_readout_is_that_of_the_drawn_line_between_steps_too(rate):
    lesson = on("gradient_descent", X, Y, training={"learning_rate": rate, "epochs": 8})
    for moment in (0.3, 1, 2.5):
        frame = Frame(lesson, "learning", epoch=moment)
        loss = np.mean((Y - Polynomial.fit(*frame.lines(0, "model")[-1], 1)(X)) ** 2)
        assert value(frame.readouts("Mean squared error (log scale)")[0]) == approx(loss, abs=0.006)
        assert frame.dots(1, "error")[0].ravel() == approx([moment, loss])
        assert f"epoch {np.ceil(moment):.0f}" in dict(frame.texts)


def test_a_morphing_curve_is_never_given_one_degrees_numbers():
    assert "2 → 3" in texts_at(load("degree_sweep"), "improving", step=1.4, reached=1.4)


@pytest.mark.parametrize(
    ("scene", "panel", "fits_all"),
    [
        ("gradient_descent", 0, True),
        ("diagnostics", 1, True),
        ("intervals", 0, True),
        ("outliers", 0, True),
        ("polynomial_extremes", 0, False),
        ("regularization", 0, False),
    ],
)
def test_the_small_print_counts_the_dots_and_the_extremes_are_among_them(scene, panel, fits_all):
    x, y = sample(0, rows=4 * limits.POINTS_DRAWN)
    y[77] += 40 * y.std()
    lesson = on(scene, x, y, animation={} if scene == "diagnostics" else {"frames": 3})
    frame = Frame(lesson, {"outliers": "data", "polynomial_extremes": "test"}.get(scene))
    dots = np.hstack([d for role in ("data", "muted", "error") for d in frame.dots(panel, role)])
    [small_print] = [text for text, _ in frame.texts if text.startswith("Showing")]
    assert re.match(f"Showing {dots.shape[1]:,} of 12,000 rows", small_print)
    assert ("use all" in small_print) == fits_all
    assert stats.zscore(dots[1]).max() > 15


def test_a_map_whose_rings_are_cut_is_tinted_to_its_corners():
    frame = Frame(load("optimizers"))
    panel, [(x, y)] = frame.film.stage.panels[0], frame.shapes(0, "error")
    assert [x.min(), x.max(), y.min(), y.max()] == approx([*panel.x.limits, *panel.y.limits])
