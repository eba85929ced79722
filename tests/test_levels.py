"""Text columns: which cells are missing, which are the same group, and which is the baseline."""

import unicodedata
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from making import refusal

from linreg_viz import load


def load_groups(groups, last_y="9", quote="", **options):
    y_cells = [*(str(index**2 % 7) for index in range(2 * len(groups) - 1)), last_y]
    cells = [group if group == "NA" else f"{quote}{group}{quote}" for group in groups * 2]
    lines = [f"{group},{y}" for group, y in zip(cells, y_cells, strict=True)]
    Path("t.csv").write_text("\n".join([f"{quote}g{quote},y", *lines]), encoding="utf-8")
    return load({"scene": "fit", "data": {"file": "t.csv", **options}, "model": "y ~ g"})


def get_levels(lesson):
    return list(lesson.scene.data.features[0].levels)


@pytest.mark.parametrize("name", ["None", "none", "NA", "null", "-", "Nan"])
def test_plausible_group_name_is_kept(name):
    assert name in get_levels(load_groups([name, "EU", "AS"]))


def test_na_is_missing_where_the_file_shows_it():
    groups = ["NA", "EU", "AS"]
    assert get_levels(load_groups(groups, last_y="NA")) == ["AS", "EU"]
    assert get_levels(load_groups(groups, quote='"')) == ["AS", "EU"]
    assert get_levels(load_groups(groups, missing=["NA"])) == ["AS", "EU"]
    assert get_levels(load_groups(groups, last_y="NA", missing=[])) == ["AS", "EU", "NA"]
    assert "data.missing" in load_groups(groups).notes[0]


def test_none_is_a_group_even_if_a_number_is_missing_as_none():
    assert "None" in get_levels(load_groups(["None", "Drug", "Placebo"], last_y="None"))


@pytest.mark.parametrize("marker", ["", "N/A", "?", "#N/A", "NaN"])
def test_unambiguous_marker_is_missing(marker):
    assert load_groups([marker, "EU", "AS"]).facts["rows_dropped"] == 2


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (["Year 1", "year 1", "Year 1", "Year  2"], ["Year 1", "Year 2"]),
        (["Café", unicodedata.normalize("NFD", "Café"), "Tea"], ["Café", "Tea"]),
        (["Drug", "Drug.", "Ｄｒｕｇ", "Drug", "Tea\0"], ["Drug", "Tea"]),
        (["AA", "Aa", "aa"], ["aa", "Aa", "AA"]),
        (["AaBb", "AABB", "aabb"], ["aabb", "AaBb", "AABB"]),
        (["Zinc", "control", "Éther"], ["control", "Éther", "Zinc"]),
    ],
)
def test_levels_are_normalised_and_sorted(groups, expected):
    assert get_levels(load_groups(groups)) == expected


def test_ambiguous_case_names_the_key():
    groups = ["M", "m", "M", "F"]
    assert "data.letter_case" in refusal(groups, make=load_groups)
    assert get_levels(load_groups(groups, letter_case="ignore")) == ["F", "M"]
    assert get_levels(load_groups(groups, letter_case="keep")) == ["F", "m", "M"]


def test_filter_matches_every_spelling_of_a_level():
    lesson = load_groups(["North", "north", "North", "East", "West"], where='g != "north"')
    assert lesson.facts["rows"] == 4


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Categorical(["low", "high", None] * 3, ["low", "mid", "high"]), "g[high]"),
        (pd.Series(pd.Categorical([8, 4, None] * 3, [8, 4])), "g[4]"),
        (pl.Series(["low", "high", None] * 3, dtype=pl.Enum(["low", "high"])), "g[high]"),
        (pl.Series(["8", "4", None] * 3, dtype=pl.Categorical), "g[8]"),
        (["None", "Drug", None] * 3, "g[None]"),
    ],
)
def test_frame_column_keeps_its_levels_and_their_order(column, expected):
    table = {"g": column, "y": [1, 5, 2, 2, 7, 3, 1, 6, 4]}
    [model] = load({"scene": "fit", "data": {"table": table}, "model": "y ~ g"}).facts["models"]
    assert (list(model["terms"]), model["rows"]) == (["Intercept", expected], 6)


def test_numbers_with_a_unit_are_not_taken_for_groups():
    table = {"mass": [f"{value} kg" for value in (1, 2, 3, 4, 5, 5, 5, 6, 6)], "y": range(9)}
    message = refusal({"scene": "fit", "data": {"table": table}, "model": "y ~ mass"})
    assert "only one row (1 kg, 2 kg" in message
