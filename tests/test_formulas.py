import numpy as np
import pytest
from making import refusal
from pytest import approx

from linreg_viz import load

A = np.array([1.0, 2, 4, 8])


def make(formula, **data):
    columns = {"a": A, "b c": [3, 1, "NA", 2], "kind": ["p", "q", "p", "p"], "y": formula}
    return load(
        {"scene": "least_squares", "data": {"columns": columns, "x": "a", "y": "y", **data}}
    ).scene.data


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2 * a ^ 2", 1 + 2 * A**2),
        ("-A ** 2 / 4 % 3", -(A**2) / 4 % 3),
        ("log2(a) + row", np.log2(A) + np.arange(1, 5)),
        ("max(a, 3) - min(a) + mean(a)", np.maximum(A, 3) - 1 + A.mean()),
        ("where(1 < a <= 4 and not a == 2, pi, 0)", [0, 0, np.pi, 0]),
        ('(kind == "p") + (a > 1)', [1, 1, 2, 2]),
        ("round(linspace(0, 1), 1)", [0, 0.3, 0.7, 1]),
        ("2 * `b c`", [6, 2, 4]),
    ],
)
def test_values(formula, expected):
    assert make(formula).y == approx(expected)


def test_draws_come_in_order_from_one_stream():
    columns = {"x": "uniform(20, 48)", "y": "normal(x, x / 10) + poisson(3)"}
    data = load(
        {"scene": "least_squares", "seed": 5, "data": {"n": 9, "columns": columns}}
    ).scene.data
    random = np.random.RandomState(5)
    x = random.uniform(20, 48, 9)
    assert (data.x.tolist(), data.y.tolist()) == (
        x.tolist(),
        (random.normal(x, x / 10) + random.poisson(3, 9)).tolist(),
    )


def test_a_chained_comparison_draws_once():
    columns = {"x": "row", "y": "0.2 < uniform(0, 1) < 0.4"}
    lesson = load({"scene": "least_squares", "data": {"n": 5000, "columns": columns}})
    assert lesson.facts["y_mean"] == approx(0.2, abs=0.02)


def test_filters():
    assert make("log(a - 1)", where="a > 1").x.tolist() == [2, 4, 8]
    data = make("a * a", where="`b c` > 1")
    assert (data.x.tolist(), data.dropped) == ([1, 8], 1)
    assert "write a comparison" in refusal("a * a", where="a", make=make)
    assert 'no row has "P" in kind' in refusal("a * a", where='kind == "P"', make=make)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("a.__class__", "no column a.__class__"),
        ("(a).__class__", "holds only numbers"),
        ("__import__('os')", "is not a function"),
        ("(lambda: 1)()", "is not a function"),
        ("a[0]", "holds only numbers"),
        ("np.log(a)", "log(x)"),
        ("a == 1 or 2", "in full"),
        ("a in [1, 2]", "in full"),
        ("2a", "write * to multiply"),
        ("a = 2", "write =="),
        ("1,5 * a", "without commas"),
        ("b c + 1", "backticks"),
        ("normal(1)", "normal(mean, sd)"),
        ("nromal(0, 1)", "did you mean normal"),
        ("normal(0, -1)", "cannot compute"),
        ("z + 1", "there is no column z"),
        ("kind + 1", "is text"),
        ("log(a - 2)", "undefined"),
        ("a + 9 ** 9 ** 9", "too large"),
        ("-" * 1900 + "a", "cannot"),
        ("a+" * 1001 + "a", "at most"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes(formula, advice):
    assert advice in refusal(formula, make=make)
