"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from looking import text_faults, texts_at
from making import refusal
from pytest import approx

from linreg_viz import limits, load

X, Y = [1.5, 2, 3.25, 4, 5.5], [-1200.5, 980, 2310.25, 3000, 4100.75]
CLEAN = "Größe,Preis\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def rows(form, header="Größe,Preis\n"):
    return header + "".join(
        form(i, x, y) + "\n" for i, (x, y) in enumerate(zip(X, Y, strict=True), 1)
    )


def read(content, **data):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load({"scene": "least_squares", "data": {"file": "t.csv", **data}})


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without its mark": CLEAN.encode("utf-16-le"),
    "utf-16, big end first": CLEAN.encode("utf-16-be"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "aligned": rows(lambda i, x, y: f"{x:8} {y:10}", "   Größe      Preis\n"),
    "title and blanks": "Report, spring 2026\nYear,2026\n\n" + CLEAN.replace("980\n", "980\n,\n\n"),
    "comments": "# one, two; three\n# 1 2 3\n" + CLEAN + "# end\n",
    "numpy header": "# " + CLEAN.replace(",", " "),
    "excel separator hint": "sep=;\n" + GERMAN,
    "units row": CLEAN.replace("Preis\n", "Preis\n(m),[kg]\n"),
    "footnotes": CLEAN + "\nSource: survey, 2020\n* provisional\n",
    "totals": rows(lambda i, x, y: f"shop {i},{x},{y}", "Shop,Größe,Preis\n")
    + "Total,16.25,9190.5\n",
    "unlabelled sums": CLEAN + "16.25,9190.5\n",
    "subtotals and statistics": rows(
        lambda i, x, y: f"s{i},{x},{y}" + "\nNorth Total,3.5,-220.5" * (i == 2),
        "Shop,Größe,Preis\n",
    )
    + "\nMittel,3.25,1838.1\nStreuung,1.60,2041\n",
    "a total in another language, first": rows(
        lambda i, x, y: f"s{i};{x};{y}", "Ort;Größe;Preis\nИтого;16.25;9190.5\n"
    ).replace(".", ","),
    "subtotals that tile the table": "k,Größe,Preis\n"
    + "a,1.5,-1200.5\nb,2,980\nNord,3.5,-220.5\nc,3.25,2310.25\nd,4,3000\ne,5.5,4100.75\n"
    + "Sud,12.75,9411\nFrance,16.25,9190.5\n",
    "a total under the first column": rows(lambda i, x, y: f"{x},{y}") + "Yhteensä,9190.5\n",
    "aligned but for a tab": rows(
        lambda i, x, y: f'{x:6}   {y:9}\t"no {i} of 5"', "Größe  Preis\tNote\n"
    ),
    "flags": rows(lambda i, x, y: f"{x} {'p' * (i == 2)}\t{y} {'be' * (i == 4)}", "Größe\tPreis\n"),
    "a summary below": CLEAN + "\nBy year\nYear,Count,Share\n2020,3,0.6\n2021,2,0.4\n",
    "two header rows": "Size,Cost\n" + CLEAN,
    "joined files": CLEAN.replace("980\n", "980\nGröße,Preis\n"),
    "hashes": rows(lambda i, x, y: f"#ff0{i},{x},{y}", "Colour,Größe,Preis\n"),
    "lead-in": "Data: " + CLEAN.replace(",", " "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "R write.csv": rows(lambda i, x, y: f'"{i}",{x},{y}', '"","Größe","Preis"\n'),
    "R write.table": rows(lambda i, x, y: f'"{i}" {x} {y}', '"Größe" "Preis"\n'),
    "markdown": rows(lambda i, x, y: f"| {x} | {y} |", "| Größe | Preis |\n|---|---|\n"),
    "dollars": rows(lambda i, x, y: f'{x},"${y:,}"'),
    "accounting": rows(lambda i, x, y: f'{x},"' + (f"({-y:,})" if y < 0 else f"{y:,}") + '"'),
    "euros": rows(lambda i, x, y: f"{x};{y:_.2f} €", "Größe;Preis\n")
    .replace(".", ",")
    .replace("_", "."),
    "french": rows(lambda i, x, y: f"{x};{y:_}", "Größe;Preis\n")
    .replace(".", ",")
    .replace("_", "\u202f")
    .replace("-", "−"),
    "swiss": rows(lambda i, x, y: f"{x};{y:_}", "Größe;Preis\n").replace("_", "'"),
    "percent": rows(lambda i, x, y: f"{x}%,{y}"),
    "exponents": rows(lambda i, x, y: f"{x:E},{y:e}"),
}


@pytest.mark.parametrize("name", SAVED)
def test_any_way_of_saving_gives_the_same_numbers(name):
    data = read(SAVED[name]).scene.data
    assert (data.names, data.target.name) == (["Größe"], "Preis")
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, 0)


@pytest.mark.parametrize(
    "name",
    [
        "Area (m²)",
        "Température °C",
        "Price £",
        "Año",
        "Driver’s age",
        "Größe (µg/m³)",
        "Pää",
        "Ação €",
    ],
)
def test_windows_headers_survive(name):
    assert read(CLEAN.replace("Größe", name).encode("cp1252")).scene.data.names == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_short_tables_full_of_signs_keep_their_names(encoding):
    random = np.random.default_rng(0)
    names = ["Größe", "año", "été", "°C", "€", "µg/m³", "x²", "São Paulo", "Ø", "£", "œuvre", "y"]
    for _ in range(30):
        x, y = random.choice(names, 2, replace=False).tolist()
        body = "".join(f"{row};{random.integers(99)}\n" for row in range(random.integers(3, 12)))
        assert read(f"{x};{y}\n{body}".encode(encoding), x=x, y=y).scene.data.names == [x]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Площадь", "cp1251"), ("Długość", "cp1250"), ("面积", "gbk"), ("気温（℃）", "cp932")],
)
def test_other_code_pages_are_asked_for(name, encoding):
    content = CLEAN.replace("Größe", name).encode(encoding)
    assert "data.encoding" in refusal(content, x=name, make=read)
    assert "data.encoding" in refusal(content, make=read)
    assert read(content, encoding=encoding).scene.data.names == [name]
    assert read(content.decode(encoding)).scene.data.names == [name]


def test_the_header_can_be_named_by_its_line():
    years = "country,2019,2020\nA,1,50\nB,2,55\nC,3,$-\n"
    assert read(years, header=1).scene.data.y.tolist() == [50, 55, 0]
    assert read(years, header=0).facts["rows"] == 4


def test_dates_can_be_subtracted_and_compared():
    table = "a,b,y\n2020-01-01,2020-01-11,1\n2023-05-01,2023-05-31,2\n2024-01-01,2024-01-21,4\n"
    assert read(table, columns={"z": "b - a"}, x="z", y="y").scene.data.x.tolist() == [10, 30, 20]
    assert read(table, where='a > "2021-01-01"', x="a", y="y").facts["rows"] == 2
    assert "in quotes" in refusal(table, where="a < 2020-10-10", x="a", y="y", make=read)


def test_an_accent_far_down_a_file():
    content = "x,y,town\n" + "1,2,Oslo\n2,5,Bern\n" * 20_000 + "3,3,Zürich\n"
    assert [read(content.encode(e)).facts["rows"] for e in ("utf-8", "cp1252")] == [40_001] * 2
    assert len(content) > 200_000


def test_columns_by_name_or_position():
    assert read(CLEAN.replace("Größe,Preis", "y,x")).scene.data.x.tolist() == Y
    assert read(CLEAN, x=" preis ", y=1).scene.data.x.tolist() == Y
    assert read(CLEAN.partition("\n")[2], x=2, y=1).scene.data.x.tolist() == Y
    years = rows(lambda i, x, y: f"c{i},{x},{y}", "country,2019,2020\n")
    assert read(years, x=2019, y=2020).scene.data.y.tolist() == Y
    assert read(CLEAN.replace("Größe", "# of rooms"), x="# of rooms").scene.data.x.tolist() == X
    assert "did you mean Preis" in refusal(CLEAN, x=1, y="Pries", make=read)
    assert "from a, b, c" in refusal("a,b,c\n1,2,3\n2,3,5\n4,4,4\n", make=read)
    assert "2 columns are called a" in refusal("a,a,c\n1,2,3\n2,3,5\n", x="a", y="c", make=read)


@pytest.mark.parametrize(
    "mark", ["", "NA", "n/a", "NaN", "?", "***", "#N/A", "#DIV/0!", ":", ": c", "-"]
)
@pytest.mark.parametrize("row", [0, 2, 4])
def test_missing_values_drop_their_rows(mark, row):
    lesson = read(rows(lambda i, x, y: f"{x},{mark if i == row + 1 else y}"))
    assert (lesson.facts["rows"], lesson.facts["rows_dropped"]) == (4, 1)
    assert "dropped 1 of 5 rows" in lesson.notes[0]


@pytest.mark.parametrize("cell", ["6.O", "about 12", "inf", "1_000", "1.2.3", "12 kg"])
@pytest.mark.parametrize("row", [0, 2, 4])
def test_a_bad_cell_is_never_skipped(cell, row):
    message = refusal(
        "A title\n" + rows(lambda i, x, y: f"{x},{cell if i == row + 1 else y}"), make=read
    )
    assert f't.csv:{row + 3}: column 2 (Preis): "{cell}"' in message


def test_lines_are_counted_through_quoted_line_breaks():
    assert "t.csv:5:" in refusal(
        'n,x,y\n"a\nb",1,2\nc,2,3\nd,3,x\ne,4,4\n', x="x", y="y", make=read
    )


@pytest.mark.parametrize(
    ("content", "key", "choice", "first"),
    [
        ("x;y\n1.234;1,5\n2.345;2,5\n3.456;4,5\n", "decimal", "comma", 1234),
        ("x;y\n1,234;1\n2,345;2\n3,456;4\n", "decimal", "comma", 1.234),
        ("x;y\n1,234;1\n2,345;2\n3,456;4\n", "decimal", "point", 1234),
        ("x;y\n1.015 €;1\n690 €;2\n1.423 €;4\n", "decimal", "comma", 1015),
        ("x;y\n1.015;1\n690;2\n840;4\n", "decimal", "comma", 1015),
        ("x;y\n1.200;1\n950;2\n3.450;4\n", "decimal", "comma", 1200),
        ("x,y\n03/04/2020,1\n03/05/2020,2\n03/09/2020,4\n", "dates", "month_first", 0),
    ],
)
def test_a_doubt_names_the_key_that_settles_it(content, key, choice, first):
    message = refusal(content, make=read)
    assert "t.csv:2" in message and f"data.{key}" in message and choice in message
    assert read(content, **{key: choice}).scene.data.x[0] == first


def test_evidence_settles_what_one_cell_cannot():
    assert read("x,y\n1.234,1\n2.345,2\n3.456,4\n").scene.data.x[0] == 1.234
    assert read('x,y\n"1,200",1\n950,2\n"3,450",4\n').scene.data.x[0] == 1200
    assert read("x,y\n95,85\n115,113\n109,91\n").scene.data.y[0] == 85


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("x,y\n", "no table of numbers"),
        ("x,y\n1,2\n", "too few rows"),
        ("x,y\n1,2\n2,1,500\n3,4\n4,5\n", "t.csv:3: this row has 3 cells"),
        ("x,y\n1,$2\n2,€3\n3,$4\n", "one unit"),
        ("x,y\n1,20%\n2,0.3\n3,40%\n", "one unit"),
        ('x,y,n\n1,2,a\n2,3,"12 inch\n3,5,b\n4,4,c\n', "t.csv:3: a quote opens"),
        ("n,x,y\na,1,2\nb,tbd,tbd\nc,3,5\nd,4,9\n", 't.csv:3: column 2 (x): "tbd"'),
        ("n,x,y\na,1,2\nc,3,5\nd,4,9\ne,>5,<10\n", '">5"'),
        ("country,2019,2020\nA,1,50\nB,2,55\nC,3,65\n", "data.header"),
        ("Study hours  Exam mark\n1  50\n2  55\n3  65\n", "4 names"),
        ("x,y\n1,2\n2,10⁴\n3,5\n", "not a number"),
        ("d,y\n15/1/60,1\n15/1/65,2\n15/1/70,4\n", "four digits"),
        ("d,y\n2001-02,1\n2002-03,2\n2003-04,4\n", "span of two years"),
        ("x,y\na,2\nb,3\nc,4\n", "only y holds numbers"),
    ],
)
def test_unusable_files(content, cause):
    assert cause in refusal(content, make=read)


def test_files_past_a_limit_are_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "limit" in refusal("r_squared", {"data.file": "big.csv"})
    assert "limit" in refusal(("1," * limits.COLUMNS + "1\n") * 3, separator="comma", make=read)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        '"%B %d, %Y"',
        "%Y-%m-%dT%H:%M:%SZ",
    ],
)
def test_dates_give_a_slope_per_day(form):
    days = [datetime.date(2024, 2, 20) + datetime.timedelta(4 * i) for i in range(6)]
    lesson = read("sold,day\n" + "".join(f"{12 * i},{day:{form}}\n" for i, day in enumerate(days)))
    assert lesson.facts["time"] == {"day": {"unit": "day", "since": "2024-02-20"}}
    assert lesson.facts["slope"] == approx(3)


@pytest.mark.parametrize(
    ("step", "unit", "tick"),
    [("YS", "year", "2030"), ("h", "hour", "06:00"), ("W", "day", "2024-03")],
)
def test_the_unit_and_axis_suit_the_span(step, unit, tick):
    frame = pd.DataFrame(
        {"t": pd.date_range("2024-01-01", periods=20, freq=step), "y": np.arange(20) % 7}
    )
    lesson = load("r_squared", {"data": {"table": frame}})
    assert lesson.facts["time"]["t"]["unit"] == unit
    assert tick in texts_at(lesson)
    assert text_faults(lesson) == []


def test_workbooks():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in [
        ["Title"],
        [],
        [None, "x", "y"],
        [None, 1.234, 1],
        [None, 2.5, "2,5"],
        [None, 3, 4],
    ]:
        sheet.append(row)
    book.save("b.xlsx")
    data = load("r_squared", {"data.file": "b.xlsx"}).scene.data
    assert (data.x.tolist(), data.y.tolist()) == ([1.234, 2.5, 3], [1, 2.5, 4])
    book.copy_worksheet(sheet)["C5"] = "oops"
    book.save("b.xlsx")
    assert "add data.sheet" in refusal("r_squared", {"data.file": "b.xlsx"})
    assert "b.xlsx:5" in refusal("r_squared", {"data": {"file": "b.xlsx", "sheet": 3}})
    assert load("r_squared", {"data": {"file": "b.xlsx", "sheet": "data"}}).facts["rows"] == 3


@pytest.mark.parametrize(
    "frame", [dict, pd.DataFrame, lambda d: pd.DataFrame(d).convert_dtypes(), pl.DataFrame]
)
def test_frames_and_arrays(frame):
    table = frame({"a": [*X, None], "b": [*Y, 1.0], "name": list("pqrstu")})
    data = load("r_squared", {"data": {"table": table}}).scene.data
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, 1)


def test_a_large_table_is_fitted_whole_and_drawn_in_part():
    x = np.random.RandomState(0).normal(size=20_000)
    lesson = load({"scene": "r_squared", "data": {"columns": {"x": x, "y": x**3}}})
    assert lesson.facts["coefficients"]["x"] == approx(np.polyfit(x, x**3, 1)[0])
    assert "Showing 3,000 of 20,000 rows; fits use all" in texts_at(lesson)
