"""Tables from the field: codes, totals, several tables, other formats, and odd frames."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
import yaml
from making import refusal

from linreg_viz import load


def read(content, **data):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load({"scene": "least_squares", "data": {"file": "t.csv", **data}})


def table(ys):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(ys))


def of_frame(frame, **data):
    return load({"scene": "least_squares", "data": {"table": frame, **data}})


@pytest.mark.parametrize(
    ("code", "rest"),
    [
        ("-9999", [12, 9, 5, 1, 0]),
        ("-99.9", [-3.5, 8, 14.2, 21, 6]),
        ("999", [23, 45, 31, 67, 52]),
        ("-200", [647, 1200, 2040, 900, 950, 1010, 990, 700, 720, 680, -200]),
        ("-32768", [120, 340, -5, 800]),
    ],
)
def test_a_missing_value_code_stops_until_it_is_settled(code, rest):
    content = table([rest[0], code, *rest[1:]])
    message = refusal(content, make=read)
    assert "t.csv:3" in message and f"data.missing: [{code}]" in message
    assert "data.missing" in refusal(content, columns={"z": "2 * y"}, x="x", y="z", make=read)
    assert read(content, missing=[]).facts["rows"] == len(rest) + 1
    for settled in ({"missing": float(code)}, {"where": f"y != {code}"}):
        assert read(content, **settled).scene.data.y.tolist() == [
            y for y in rest if y != float(code)
        ]


@pytest.mark.parametrize(
    "ys",
    [[499, 999, 799, 1299, 650], [45, 99, 78, 62, 81], [-80, -80, 4, 4, 20, 20, 30, 30, 37, 37]],
)
def test_ordinary_values_are_no_codes(ys):
    assert read(table(ys)).scene.data.y.tolist() == ys


def test_a_code_may_be_text():
    assert read(table([1, "ND", 3, 7]), missing=["ND"]).facts["rows_dropped"] == 1


def test_dates_without_separators():
    content = "day,y\n20251230,1\n20251231,3\n20260101,5\n20260102,7\n"
    assert read(content).facts["slope"] == pytest.approx(2)
    assert read(content, where="day > 20251230").facts["rows"] == 3
    assert read(content, dates="none").scene.data.x[0] == 20251230
    derived = {"columns": {"z": "day - min(day)"}, "x": "z", "y": "y"}
    assert "data.dates" in refusal(content, make=read, **derived)
    assert read(content, dates="year_first", **derived).scene.data.x.tolist() == [0, 1, 2, 3]
    assert "time" not in read("people,y\n20251290,1\n19000101,3\n20260101,5\n").facts


def test_dots_beside_decimal_commas_are_in_doubt():
    content = "x;y\n21,5;12.345\n24,1;14.872\n26,3;16.9\n"
    assert "(y)" in refusal(content, make=read)
    assert read(content.replace(",", ".")).scene.data.y.tolist() == [12.345, 14.872, 16.9]


def test_a_table_on_its_side():
    bare = "1 2 3 4 5 6\n2 4 7 8 9 13\n"
    assert "data.transpose" in refusal(bare, x=1, y=2, make=read)
    assert read(bare, transpose=True).scene.data.y.tolist() == [2, 4, 7, 8, 9, 13]
    assert read(bare, transpose=False, x=1, y=2).facts["rows"] == 2
    named = "pupil,A,B,C\nhours,1,2,4\nmark,50,55,70\n"
    assert read(named, x="hours", y="mark").scene.data.y.tolist() == [50, 55, 70]
    assert "data.transpose" in refusal("year,2019,2020,2021,2022\nsold,1,3,4,9\n", make=read)


def test_a_mark_is_dropped_with_the_encoding_given():
    assert read("x,y\n1,2\n2,5\n".encode("utf-8-sig"), encoding="utf-8").scene.data.names == ["x"]


def test_a_row_that_is_only_called_a_total_stays():
    content = "name,x,y\nAlpha,20,39\nFuel Total,30,55\nBeta,41,80\nGamma,52,95\nTotal,60,118\n"
    assert read(content).facts["rows"] == 5 and "kept line 6" in read(content).notes[0]
    world = "".join(f'c{i},"Population, total",{i * i},{9 - i}\n' for i in range(9))
    assert read("country,series,x,y\n" + world).facts["rows"] == 9
    assert read("k,x,y\nA,1,2\nB,2,4\nC,3,6\nD,4,8\nE,5,10\n").facts["rows"] == 5


@pytest.mark.parametrize("rows", [5, 40, 5000])
def test_a_total_goes_beside_a_rate_and_despite_rounding(rows):
    a, b = np.random.RandomState(rows).uniform(100, 900, (2, rows))
    lines = [
        f"r{i},{u:.0f},{v:.0f},{v / u:.2f}\n" for i, (u, v) in enumerate(zip(a, b, strict=True))
    ]
    total = f"合計,{a.sum():.0f},{b.sum():.0f},{b.sum() / a.sum():.2f}\n"
    assert read("k,a,b,rate\n" + "".join(lines) + total, x="a", y="b").facts["rows"] == rows


@pytest.mark.parametrize("largest", [5, 20, 1000])
def test_ordinary_rows_are_hardly_ever_taken_for_totals(largest):
    random, lost = np.random.RandomState(largest), 0
    for _ in range(300):
        values = random.randint(1, largest + 1, (random.randint(4, 15), 2))
        values[:2, 0] = 1, 2
        content = "k,x,y\n" + "".join(f"r{i},{x},{y}\n" for i, (x, y) in enumerate(values))
        lost += read(content).facts["rows"] < len(values)
    assert lost <= 1


def test_tables_one_below_another():
    content = "a,b\n1,2\n2,4\n3,7\n\nYearly\na,b\n10,35\n20,71\n"
    assert "data.header to one of the lines 1, 7" in refusal(content, make=read)
    assert [read(content, header=line).facts["rows"] for line in (1, 7)] == [3, 2]
    other = content.replace("Yearly\na,b", "Yearly\nc,d")
    assert read(other, x="c", y="d").scene.data.x.tolist() == [10, 20]


def test_either_of_two_header_rows_names_the_columns():
    content = "id,V1,V2\nname,People,Shops\nA,100,3\nB,220,7\nC,310,9\n"
    for x, y in (("V1", "V2"), ("People", "Shops")):
        assert read(content, x=x, y=y).scene.data.x.tolist() == [100, 220, 310]


def test_merged_cells_and_hidden_sheets():
    book = openpyxl.Workbook()
    for row in [["Trial"], ["dose", "growth"], [1, 11], [None, 12], [2, 14], [None, 15]]:
        book.active.append(row)
    book.copy_worksheet(book.active).sheet_state = "hidden"
    for cells in ("A1:B1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save("b.xlsx")
    assert load("r_squared", {"data.file": "b.xlsx"}).scene.data.x.tolist() == [1, 1, 2, 2]


FRAME = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 3, 5]})


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("t.dta", "Stata"),
        ("t.SAV", "SPSS"),
        ("t.parquet", "Parquet"),
        ("t.json", "JSON"),
        ("t.zip", "archive"),
        ("t.csv.gz", "archive"),
    ],
)
def test_unsupported_formats_are_named_by_extension(write, name, expected):
    message = refusal("r_squared", {"data.file": write(name, "x,y\n1,2\n2,5\n")})
    assert expected in message and "as CSV" in message


def test_binary_content_under_a_text_extension_is_rejected():
    FRAME.to_stata("t.dat", version=118)
    assert "as text" in refusal("r_squared", {"data.file": "t.dat"})


@pytest.mark.parametrize("unit", ["ns", "s"])
def test_durations_get_a_unit(unit):
    waits = pd.to_timedelta([1, 2, 6, None], "h").as_unit(unit)
    for column in (waits, [*waits.to_pytimedelta()[:3], None]):
        data = of_frame({"wait": column, "y": [1, 2, 4, 8]}).scene.data
        assert (data.x.tolist(), data.features[0].label) == ([1, 2, 6], "wait (hours)")


def test_a_frames_index_flags_and_odd_columns():
    frame = FRAME.set_axis(pd.Index([2001, 2002, 2004], name="year"))
    assert of_frame(frame).scene.data.names == ["x"]
    assert of_frame(frame, x="year", y="y").scene.data.x[2] == 2004
    assert of_frame(frame[["y"]], y="y").scene.data.names == ["year"]
    odd = frame.assign(flag=pd.array([True, None, False]), pairs=[(1, 2)] * 3, z=[1j] * 3)
    assert of_frame(odd, x="flag", y="y").scene.data.x.tolist() == [1, 0]
    nested = pl.DataFrame(
        {"x": [1, 2], "y": [3, 5], "s": [{"a": 1, "b": 2}] * 2, "l": [[1], [1, 2]]}
    )
    assert of_frame(nested, x="x", y="y").facts["slope"] == pytest.approx(2)


@pytest.mark.parametrize("thing", ["t.csv", [1, 2], np.ones((3, 2)), FRAME["x"], pl.LazyFrame()])
def test_what_is_not_a_frame(thing):
    assert "DataFrame, or a dict of columns" in refusal(thing, make=of_frame)


def test_new_chooses_two_measurements(cli):
    random = np.random.RandomState(0)
    flipper = random.normal(200, 14, 60).round()
    pd.DataFrame(
        {
            "rowid": range(1, 61),
            "zip": random.randint(10_000, 99_999, 60),
            "island": random.randint(3, size=60),
            "bill": random.normal(44, 5, 60).round(1),
            "flipper": flipper,
            "mass": (50 * flipper + random.normal(0, 400, 60)).round(),
            "year": random.randint(2007, 2010, 60),
        }
    ).to_csv("p.csv", index=False)

    def chosen(name, *options):
        assert cli("new", name, "--data", "p.csv", *options).status == 0
        return yaml.safe_load(Path(f"{name}.yaml").read_bytes())

    assert chosen("a")["data"] == {"file": "p.csv", "x": "flipper", "y": "mass"}
    wished = chosen("b", "--set=data.y=bill", "--set=data.missing=[]", "--set=training.epochs=5")
    assert (wished["data"]["y"], wished["data"]["missing"]) == ("bill", [])
    assert wished["training"]["epochs"] == 5
    assert cli("new", "c", "--set", "style.theme=dark").status == 0
    assert load("c.yaml").settings.style.theme == "dark"


def test_new_takes_the_key_that_a_file_needs_and_another_drive(cli, write, monkeypatch):
    def other_drive(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    write("t.csv", "рост;масса\n150;48\n160;57\n170;66\n".encode("cp1251"))
    assert "data.encoding" in cli("new", "a", "--data", "t.csv").err
    monkeypatch.setattr("os.path.relpath", other_drive)
    assert cli("new", "a", "--data", "t.csv", "--set", "data.encoding=cp1251").status == 0
    assert load("a.yaml").scene.data.names == ["рост"]


@pytest.mark.parametrize("transform", [np.square, np.log, lambda values: 2.54 * values])
@pytest.mark.parametrize("source", ["age", "wage"])
def test_new_does_not_pair_a_column_with_its_transformation(cli, source, transform):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"age": random.uniform(20, 60, 80).round(1)})
    frame["wage"] = (5 + 0.3 * frame["age"] + random.normal(0, 2, 80)).round(2)
    frame.assign(derived=transform(frame[source]).round(3)).to_csv("t.csv", index=False)
    assert cli("new", "a", "--data", "t.csv").status == 0
    data = load("a.yaml").settings.data
    assert data.y == "wage" and data.x in (["age"], ["derived"] if source == "age" else ["age"])
