"""Summary rows are left out on strong evidence only, and ordinary rows are kept."""

from pathlib import Path

import numpy as np
import pytest

from linreg_viz.config.settings import Data
from linreg_viz.tables.finding import find_table

SCORES = "Name,Hours,Score\nA,38,197\nB,28,165\nC,73,340\nD,97,438\nE,40,213\nF,37,198\n"


def read_table(content, **options):
    Path("t.csv").write_text(content, encoding="utf-8")
    return find_table(Path("t.csv"), Data(**options))


def format_rows(labels, values):
    lines = [
        ",".join([label, *(f"{v:g}" for v in row)])
        for label, row in zip(labels, values, strict=True)
    ]
    return ",".join(["name", *(f"c{i}" for i in range(len(values[0])))]) + "\n" + "\n".join(lines)


@pytest.mark.parametrize(
    ("label", "cells"),
    [("Median", "39,205.5"), ("Max", "97,438"), ("Minimum", "28,165"), ("Class average", "52,259")],
)
def test_statistic_is_dropped_only_with_its_label(label, cells):
    assert read_table(f"{SCORES}{label},{cells}\n").rows == 6
    assert read_table(f"{SCORES}G,{cells}\n").rows == 7


@pytest.mark.parametrize("row", ["Max,39,205", "Max Weber,97,438", "Median,97,438"])
def test_label_must_name_the_matching_statistic(row):
    assert read_table(f"{SCORES}{row}\n").rows == 7


def test_precise_mean_and_deviation_are_dropped_in_any_language():
    footer = "Keskiarvo,52.17,258.5\nHajonta,26.86,106.9\nSuurin,97,438\n"
    assert read_table(SCORES + footer).rows == 6


def test_top_student_above_a_summary_is_kept():
    assert read_table(SCORES + "G,97,438\nAverage,59,284\n").rows == 7


def test_keep_disables_the_search():
    content = SCORES + "Total,313,1551\n"
    assert "data.summary_rows: keep" in read_table(content).notes[0]
    assert read_table(content, summary_rows="keep").rows == 7


@pytest.mark.parametrize(
    "rows",
    [
        "    Points Possible,,100,100,(read only)\n",
        ",,Manual Posting,Manual Posting,\n    Points Possible,,100,100,(read only)\n",
        ",,,Muted,\nMax points,,100,100,\n",
    ],
)
def test_maximum_points_row_is_dropped(rows):
    students = "".join(f"S{i},{7000 + 3 * i},{50 + i * i},{60 + i},{i}\n" for i in range(6))
    table = read_table(f"Student,ID,Midterm,Final,Current\n{rows}{students}")
    assert table.values(table.find("Final")).tolist() == [60, 61, 62, 63, 64, 65]
    assert "maximum points" in table.notes[-1]


def simulate_grade_book(random, row_count):
    marks = random.choice([0, 5, 7, 8, 9, 10, 10], (row_count, random.integers(2, 15)))
    marks[-1] = 10
    return marks


def simulate_weather(random, row_count):
    is_wet = random.random((row_count, 2)) < 0.2
    return np.column_stack(
        [
            np.full(row_count, 2024),
            np.arange(1, row_count + 1),
            (is_wet * random.exponential(4, is_wet.shape)).round(1),
            np.zeros((row_count, 3)),
            random.normal(0, 3, row_count).round(1),
        ]
    )


def simulate_dummies(random, row_count):
    return random.random((row_count, 12)) < 0.15


@pytest.mark.parametrize("simulate", [simulate_grade_book, simulate_weather, simulate_dummies])
def test_ordinary_rows_are_never_dropped(simulate):
    random = np.random.default_rng(0)
    for _ in range(100):
        values = simulate(random, random.integers(8, 32)).astype(float)
        content = format_rows([f"r{index}" for index in range(len(values))], values)
        assert read_table(content, transpose=False).rows == len(values), content


@pytest.mark.parametrize(
    "content",
    [
        SCORES + "Mean,52.2,258.5\nRange,69,273\nQ1,37,197\n",
        SCORES + "Points Possible,100,500\nAverage,52,259\n",
        SCORES + "Overall,52,259\n",
        SCORES + ",52.17,258.5\n",
        SCORES.replace("Score\n", "Score\nTotal Points,100,500\n"),
        SCORES.replace("Score\n", "Score\nClass average,52,259\n"),
    ],
)
def test_grade_book_summaries_are_dropped(content):
    assert read_table(content).rows == 6


def test_proportional_columns_are_not_independent_evidence_of_a_total():
    content = "Tube,Dose,Signal\nA,0,0.002\nB,5,0.101\nC,10,0.198\nD,15,0.304\nE,30,0.605\n"
    assert read_table(content).rows == 5


@pytest.mark.parametrize(
    ("content", "row_count"),
    [
        ("Setting,a,b\nMinimum,1,20\nLow,2,31\nHigh,5,47\nMaximum,9,80\n", 4),
        ("Hours,Score,Comment\n2,50,\n4,61,\n5,77,\n9,100,Full marks\n", 4),
        ("Stat,a,b\nRebounds,40,38\nTotal points,102,95\nFouls,19,23\nSteals,7,9\n", 4),
        ("Name,a,b\nCol,1,1\nYan,2,4\nFlo,5,5\nMin,1,1\nLee,5,5\nTotal,14,16\n", 5),
    ],
)
def test_data_rows_with_a_summarys_label_are_kept(content, row_count):
    assert read_table(content).rows == row_count


def test_repeated_first_row_is_not_a_subtotal():
    values = np.array(
        [[2.31, 1.95], [2.31, 1.95], *([8.17 * i, 6.3 * i + i % 2] for i in range(1, 20))]
    )
    labels = [*(f"r{index}" for index in range(len(values))), "Total"]
    assert read_table(format_rows(labels, [*values, values.sum(axis=0)])).rows == len(values)
