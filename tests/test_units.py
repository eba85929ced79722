"""Only a known unit, or one from `data.units`, is used in captions."""

import pytest
from looking import texts_at

from linreg_viz import load
from linreg_viz.data.units import get_singular, infer_unit
from linreg_viz.markup import literal


@pytest.mark.parametrize(
    "unit",
    "m;kg;°C;%;$;US$;€;EUR;m²;W/m²;km/h;mg/dL;kg m-2;years;$1000s;thousands;million USD;"
    "sq ft;miles per hour;% of GDP;deg C;Mio. €".split(";"),
)
def test_known_unit_is_recognised(unit):
    for label in (f"Value ({unit})", f"Value({unit})", f"Value [{unit}]", f"Value (in {unit})"):
        assert infer_unit(literal(label), [], {}) == literal(unit)


@pytest.mark.parametrize(
    "label",
    "Height (father);Score (2019);Midterm (4821);Mark (out of 100);Exam (100);Budget (TV);"
    "Height (M);Rent (month);Sales (1990s);Score (t1);log(m);"
    "x(t);Price ();Hour(s);Temp (min)".split(";"),
)
def test_other_brackets_hold_no_unit(label):
    assert infer_unit(label, [], {}) == ""


def test_sibling_column_shows_that_brackets_are_a_qualifier():
    assert infer_unit("Temp (min)", ["Temp (min)", "Temp (max)"], {}) == ""
    assert infer_unit("Time (min)", ["Time (min)", "Time (s)"], {}) == "min"


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("years", "year"), ("inches", "inch"), ("miles per hour", "mile per hour"), ("ms", "ms")],
)
def test_singular(unit, expected):
    assert get_singular(unit, {}) == expected


def load_fit(x_name, y_name, **options):
    table = {x_name: [1, 2, 3, 4, 5], y_name: [2.1, 3.9, 6.1, 7.9, 10]}
    return load({"scene": "fit", "data": {"table": table, **options}})


def test_caption_uses_the_whole_name_without_a_unit():
    summary = load_fit("Height (father)", "Height (son)").facts["summary"]
    assert "Each extra unit of Height (father) goes with 1.98 higher Height (son)" in summary


def test_configured_unit_reaches_the_caption_and_the_axis():
    lesson = load_fit("Flock", "Wool (kg)", units={"x": "lambs", "Wool (kg)": False})
    assert "Each extra lamb goes with 1.98 higher Wool (kg)" in lesson.facts["summary"]
    assert {"Flock (lambs)", "+1 lamb"} <= set(texts_at(lesson))


def test_step_of_one_year_is_singular():
    assert "+1 year" in texts_at(load_fit("Age (years)", "Height (cm)"))
    table = {"day": [f"{2020 + i}-03-01" for i in range(5)], "y": [2.1, 3.9, 6.1, 7.9, 10]}
    assert "+1 year" in texts_at(load({"scene": "fit", "data": {"table": table}}))
