"""Model formulas span the same columns as in R. Each expectation is built by hand in numpy."""

import numpy as np
import pytest
import statsmodels.api as sm
from looking import text_faults
from pytest import approx

from linreg_viz import load

RANDOM = np.random.default_rng(0)
A, B = RANDOM.uniform(1, 5, (2, 90))
G, H = RANDOM.integers(3, size=90), RANDOM.integers(2, size=90)
Y = 9 + A * B + G * A + RANDOM.normal(size=90)
ONE, G0, G1, G2, H0, H1 = np.ones(90), G == 0, G == 1, G == 2, H == 0, H == 1
TABLE = {
    "a": A,
    "b": B,
    "b.c": B,
    "k": G,
    "y": Y,
    "g": np.array([*"pqr"])[G],
    "h": np.array([*"uv"])[H],
}


def fit_model(formula, table=TABLE, **settings):
    return load({"scene": "fit", "data": {"table": table}, "model": formula, **settings})


@pytest.mark.parametrize(
    ("terms", "columns"),
    [
        ("(0 + a)", [A]),
        ("a + (b - 1)", [A, B]),
        ("0 + a - (b - 1)", [ONE, A]),
        ("(poly(a, 2) + b)^2", [ONE, A, A**2, B, A * B, A**2 * B]),
        ("poly(a, 2):a", [ONE, A**2, A**3]),
        ("a:I(b > 3)", [ONE, A * (B <= 3), A * (B > 3)]),
        ("0 + I(b > 3)", [B <= 3, B > 3]),
        ("a * factor(b > 3)", [ONE, A, B > 3, A * (B > 3)]),
        ("a:g + a:h", [ONE, A * G0, A * G1, A * G2, A * H1]),
        ("g / a", [ONE, G1, G2, A * G0, A * G1, A * G2]),
        ("g + a %in% g", [ONE, G1, G2, A * G0, A * G1, A * G2]),
        ("(a + b) / h", [ONE, A, B, A * B * H0, A * B * H1]),
        ("g:h", [ONE, G0 * H0, G0 * H1, G1 * H0, G1 * H1, G2 * H0]),
        ("as.factor(k)", [ONE, G1, G2]),
        ("log(b.c + 1) + I(b.c * a)", [ONE, np.log(B + 1), A * B]),
    ],
)
def test_coefficients_match_the_explicit_design(terms, columns):
    [model] = fit_model(f"y ~ {terms}").facts["models"]
    expected = sm.OLS(Y, np.column_stack(columns).astype(float)).fit()
    assert [term["estimate"] for term in model["terms"].values()] == approx(expected.params)


def test_orthogonal_polynomials_match_a_qr_decomposition():
    q, r = np.linalg.qr(np.vander(A, 4, increasing=True))
    basis = (q * np.sign(np.diag(r)))[:, 1:]
    [model] = fit_model("y ~ poly(a, 3, raw=FALSE)", at=A[0]).facts["models"]
    expected = sm.OLS(Y, sm.add_constant(basis)).fit()
    assert [term["estimate"] for term in model["terms"].values()] == approx(expected.params)
    assert model["predictions"][0]["fit"] == approx(expected.fittedvalues[0])


@pytest.mark.parametrize(
    ("response", "values"),
    [("I((y - mean(y)) / std(y))", (Y - Y.mean()) / Y.std()), ("log(b.c)", np.log(B))],
)
def test_transformed_response(response, values):
    [model] = fit_model(f"{response} ~ a").facts["models"]
    assert model["terms"]["a"]["estimate"] == approx(np.polyfit(A, values, 1)[0])


@pytest.mark.parametrize(
    ("formula", "row_count"), [("y ~ a + g", 90), ("y ~ g", 90), ("y ~ a * g", 89)]
)
def test_group_of_one_row_is_drawn(formula, row_count):
    lesson = fit_model(formula, TABLE | {"g": ["alone", *TABLE["g"][1:]]})
    assert lesson.facts["models"][0]["rows"] == row_count
    assert any("alone" in note for note in lesson.notes) == (row_count < 90)
    assert text_faults(lesson, samples=1) == []


@pytest.mark.parametrize("scene", ["cross_validation", "adjusted_r2", "anscombe"])
def test_group_of_one_row_is_left_out_where_it_cannot_be_scored(scene):
    table = TABLE | {"g": ["alone", *TABLE["g"][1:]]}
    settings = {"model": "y ~ a", "group": "g"} if scene == "anscombe" else {"model": "y ~ a + g"}
    [note] = load({"scene": scene, "data": {"table": table}, **settings}).notes
    assert "alone" in note
