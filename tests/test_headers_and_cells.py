"""Headers of several rows, status flags, and the ways in which dates and times are written."""

from pathlib import Path

import numpy as np
import pytest
from making import refusal

from linreg_viz import load
from linreg_viz.tables.dates import read_date

STOCK_ROWS = "".join(f"2025-03-0{day},{50 + day % 3},{49 + day}\n" for day in range(3, 8))
SURVEY = (
    'Id,Q1,Q2\nResponse,Hours?,Mark?\n"{""Id"":""id""}","{""Id"":""Q1""}","{""Id"":""Q2""}"\n'
    "R1,2,55\nR2,5,68\nR3,3,61\nR4,8,84\n"
)


def load_csv(content, model=(), **options):
    Path("t.csv").write_text(content, encoding="utf-8")
    return load({"scene": "fit", "data": {"file": "t.csv", **options}, "model": model})


def load_column(cells, **options):
    lines = [f"{cell};{index**2}" for index, cell in enumerate(cells)]
    return load_csv("\n".join(["x;y", *lines]), **options).scene.data.features[0]


@pytest.mark.parametrize(
    ("header", "model"),
    [
        ("Price,Close,Open\nTicker,ZZZZ,ZZZZ\nDate,,\n", "Close ~ Open"),
        ("Price,Close,Open\nTicker,ZZZZ,ZZZZ\nDate,,\n", "Close ~ Date"),
    ],
)
def test_stock_export_has_three_header_rows(header, model):
    lesson = load_csv(header + STOCK_ROWS, model)
    assert (lesson.scene.data.y.tolist(), lesson.facts["rows_dropped"]) == ([50, 51, 52, 50, 51], 0)


def test_repeated_names_are_joined_with_the_row_below():
    header = "Price,Close,Close,Open,Open\nTicker,Y,Z,Y,Z\nDate,,,,\n"
    rows = "".join(f"2025-03-0{day},{day},{day**2},{day % 3},1\n" for day in range(3, 8))
    assert load_csv(header + rows, "Close Z ~ Open Y").scene.data.y.tolist() == [9, 16, 25, 36, 49]


@pytest.mark.parametrize(
    ("model", "name"), [("Q2 ~ Q1", "Q1"), ("`Mark?` ~ `Hours?`", "Hours?"), ((), "Hours?")]
)
def test_survey_export_has_three_header_rows(model, name):
    data = load_csv(SURVEY, model).scene.data
    assert (data.names, data.x.tolist()) == ([name], [2, 5, 3, 8])


@pytest.mark.parametrize(
    "content",
    [
        "x,y,\n1,2,\n1,4,\n,,3\n2,5,\n2,7,\n,,6\n",
        "x,y\n1,2\n1,4\n,,3\n2,5\n2,7\n,,6\n",
        "x,y,\n1,2,\n1,4,3\n2,5,\n2,7,\n",
    ],
)
def test_averages_beside_the_table_are_ignored(content):
    lesson = load_csv(content)
    assert (lesson.scene.data.y.tolist(), lesson.facts["rows_dropped"]) == ([2, 4, 5, 7], 0)


def test_letters_after_some_numbers_need_evidence_or_a_key():
    cells = ["80 p", "95 p", "1.10", "1.25"]
    message = refusal(cells, make=load_column)
    assert '"80 p"' in message and "data.flags" in message
    assert load_column(cells, flags="drop").values.tolist() == [80, 95, 1.1, 1.25]
    assert load_column([*cells, ":"]).values.tolist() == [80, 95, 1.1, 1.25]
    assert load_column(["80 p", "95 p", "99 p"]).values.tolist() == [80, 95, 99]


@pytest.mark.parametrize(
    "cells",
    [
        ["13.042020", "14.042020", "13.052020"],
        ["13.04202", "14.04202", "13.05202"],
        ["13042020", "14042020", "13052020"],
        ["13.04.2020", "14.042020", "13.05.2020"],
        ["2020年4月13日", "2020年4月14日", "2020年5月13日"],
    ],
)
def test_dates_that_resemble_numbers_are_dates(cells):
    assert load_column(cells).values.tolist() == [0, 1, 30]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2000", "2.2000", "3.2000"],
        ["1.2001", "1.2010", "1.1999"],
        ["10012001", "10012002", "10012003"],
        ["13.042020", "14.042020", "13.552020"],
    ],
)
def test_numbers_that_resemble_dates_are_numbers(cells):
    assert load_column(cells).values.tolist() == [float(cell) for cell in cells]


def test_month_and_year_are_a_date_unless_dates_are_off():
    cells = ["11.2020", "12.2020", "01.2021"]
    assert load_column(cells).values.tolist() == [0, 30, 61]
    assert load_column(cells, dates="none").values[0] == 11.202


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-21 14:05:00+00",
        "2026-03-21T15:05:00+0100",
        "2026-03-21 09:05-05",
        "2026/03/21 3:05:00 PM GMT+1",
        "3/21/2026, 2:05\u202fPM",
        "21.03.2026 19:35 UTC+05:30",
        "Sat Mar 21 2026 15:05:00 GMT+0100 (Central European Time)",
        "2026/03/21 9:05:00 a.m. EST",
    ],
)
def test_timestamp_is_converted_to_utc(text):
    assert set(map(np.datetime64, read_date(text).values())) == {np.datetime64("2026-03-21T14:05")}


def test_years_may_have_a_suffix():
    assert load_column(["2025年", "2024年", "2022年"]).values.tolist() == [2025, 2024, 2022]


def test_times_in_a_text_file():
    times = load_column(["9:30 AM", "12:00 PM", "5:15 PM"])
    assert (times.values.tolist(), times.unit) == ([9.5, 12, 17.25], "hours")
    laps = load_column(["4:30", "5:15", "6:00"])
    assert (laps.values.tolist(), laps.unit) == ([4.5, 5.25, 6], "")
    assert "h:mm:ss" in refusal(["58:30", "1:02:10", "1:05:00"], make=load_column)


def test_header_that_is_one_name_short():
    averages = "Name,a,b\nAnn,50,80,65\nBob,60,70,65\nCy,70,64,67\n"
    assert load_csv(averages, x="a", y="b").scene.data.x.tolist() == [50, 60, 70]
    ambiguous = averages.replace("67", "12")
    assert "data.row_names" in refusal(ambiguous, x="a", y="b", make=load_csv)
    for row_names, expected in ((True, [80, 70, 64]), (False, [50, 60, 70])):
        assert (
            load_csv(ambiguous, x="a", y="b", row_names=row_names).scene.data.x.tolist() == expected
        )


def test_censored_first_row_is_not_a_header():
    assert '"<0.1" is not a number' in refusal("x,y\n<0.1,<LOD\n1,2\n2,5\n3,5\n", make=load_csv)


def test_year_dot_month_is_a_date():
    cells = ["2023.10", "2023.11", "2023.12", "2024.01"]
    assert load_column(cells).values.tolist() == [0, 31, 61, 92]
    assert load_column(["2023.04", "2023.54", "2024.04"]).clock is None


def test_durations_are_counted_in_the_unit_of_their_label():
    rows = "1:23.4,1\n1:24.4,3\n1:26.4,7\n"
    assert load_csv("Lap (s),y\n" + rows).scene.data.x == pytest.approx([83.4, 84.4, 86.4])
    assert "h:mm or m:ss" in refusal("Study (min),y\n1:00,1\n1:30,3\n2:00,4\n", make=load_csv)
    hours = ["1:00:00", "2:00:00", "4:00:00"]
    assert "counted in hours" in refusal(hours, units={"x": "minutes"}, make=load_column)


def test_times_within_one_night_run_past_midnight():
    cells = ["10:00 PM", "11:30 PM", "12:30 AM", "2:00 AM"]
    assert load_column(cells).values.tolist() == [22, 23.5, 24.5, 26]
    assert load_column(cells, dates="none").values.tolist() == [22, 23.5, 0.5, 2]
    assert load_column(["6:00", "7:00", "19:00"]).values.tolist() == [6, 7, 19]


def test_r_table_may_end_in_a_total():
    content = '"a" "b" "total"\n"1" 30 41 71\n"2" 22 35 57\n"3" 38 52 90\n'
    for text in (content, content.replace('"', ""), "\ufeff" + content.replace(" ", ",")):
        assert load_csv(text, x="a", y="b").scene.data.x.tolist() == [30, 22, 38]


def test_tab_separated_years_are_not_taken_for_row_names():
    content = "Year\ta\tb\n2020\t5\t9\t1\n2021\t4\t10\t3\n2022\t3\t13\t1\n"
    assert "data.row_names" in refusal(content, x="a", y="b", make=load_csv)


def test_one_long_duration_does_not_make_a_night():
    assert load_column(["0:45", "1:15", "2:30", "3:00", "19:30"]).values[0] == 0.75


def test_column_name_settles_year_dot_month():
    rows = "".join(f"2024.{month:02},{month**2}\n" for month in range(1, 13))
    assert "time" not in load_csv("Week,y\n" + rows).facts
    assert "time" in load_csv("Month,y\n" + rows, where="row < 5").facts


def test_race_times_are_minutes_and_seconds():
    data = load_csv("Time (min),y\n21:30,1\n22:15,3\n25:00,4\n").scene.data
    assert data.x.tolist() == [21.5, 22.25, 25]
