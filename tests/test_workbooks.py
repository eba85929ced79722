"""Each workbook format gives the values that its cells display."""

import zipfile
from datetime import time, timedelta

import openpyxl
import pytest
import xlwt
from making import refusal

from linreg_viz import load
from linreg_viz.tables import workbook

PERCENT_ROWS = [["Years", "Rate (%)"], [1, 0.07], [2, 0.092], [3, 0.108], [4, 0.131]]
ODS_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def write_xlsx(rows, number_format=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["B"][1:] if number_format else ():
        cell.number_format = number_format
    book.save("t.xlsx")
    return "t.xlsx"


def write_xls(rows, number_format):
    book = xlwt.Workbook()
    sheet, style = book.add_sheet("Data"), xlwt.easyxf(num_format_str=number_format)
    for index, (x, y) in enumerate(rows):
        sheet.write(index, 0, x)
        sheet.write(index, 1, y, style)
    book.save("t.xls")
    return "t.xls"


def format_ods_cell(value, value_type="float", attributes=""):
    if isinstance(value, str) and value_type == "float":
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    name = "time-value" if value_type == "time" else "value"
    return (
        f'<table:table-cell office:value-type="{value_type}" office:{name}="{value}" {attributes}/>'
    )


def write_ods_cells(rows):
    blank = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile("t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {ODS_NAMESPACES}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{blank}{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "t.ods"


def write_ods(rows, number_format):
    header, *body = rows
    value_type = "percentage" if number_format.endswith("%") else "float"
    cells = [[format_ods_cell(x), format_ods_cell(y, value_type)] for x, y in body]
    return write_ods_cells([map(format_ods_cell, header), *cells])


def load_data(file, **options):
    return load({"scene": "fit", "data": {"file": file, **options}}).scene.data


@pytest.mark.parametrize("write_workbook", [write_xlsx, write_xls, write_ods])
@pytest.mark.parametrize(
    ("number_format", "expected"),
    [("0.0%", [7, 9.2, 10.8, 13.1]), ('0.000"%"', [0.07, 0.092, 0.108, 0.131])],
)
def test_percent_format_scales_the_value(write_workbook, number_format, expected):
    assert load_data(write_workbook(PERCENT_ROWS, number_format)).y.tolist() == expected


def test_percent_format_extends_below_the_sampled_rows(monkeypatch):
    monkeypatch.setattr(workbook, "FORMAT_SAMPLE_CELLS", 10)
    rows = [["x", "y"], *([index, index / 100] for index in range(1, 81))]
    assert load_data(write_xlsx(rows, "0%")).y.tolist() == list(range(1, 81))


def test_xlsb_fractions_under_a_percent_header_are_rejected(write, tmp_path):
    # python-calamine detects the format from the content, so only the extension is .xlsb.
    write("t.xlsb", (tmp_path / write_xlsx(PERCENT_ROWS)).read_bytes())
    assert "save the file as .xlsx" in refusal("t.xlsb", make=load_data)


def test_ods_merged_cells_fill_their_rows():
    merged = 'table:number-rows-spanned="2"'
    rows = [[format_ods_cell("dose"), format_ods_cell("growth")]]
    for dose in (1, 2):
        rows.append([format_ods_cell(dose, attributes=merged), format_ods_cell(10 * dose)])
        rows.append(["<table:covered-table-cell/>", format_ods_cell(11 * dose)])
    assert load_data(write_ods_cells(rows)).x.tolist() == [1, 1, 2, 2]


def test_ods_durations_may_exceed_a_day():
    durations = ["PT06H30M00S", "PT25H15M00S", "PT50H00M00S"]
    cells = [[format_ods_cell(i), format_ods_cell(d, "time")] for i, d in enumerate(durations)]
    data = load_data(write_ods_cells([map(format_ods_cell, "xy"), *cells]))
    assert (data.y.tolist(), data.target.unit) == ([6.5, 25.25, 50], "hours")


@pytest.mark.parametrize(
    ("name", "cells", "expected", "label"),
    [
        ("Time", [timedelta(seconds=s) for s in (90, 600, 4500)], [1.5, 10, 75], "Time (minutes)"),
        ("Time (s)", [timedelta(seconds=s) for s in (90, 600, 4500)], [90, 600, 4500], "Time (s)"),
        ("Start (h:mm)", [time(9, 30), time(12), time(17, 15)], [9.5, 12, 17.25], "Start (hours)"),
    ],
)
def test_durations_and_times_of_day_are_numbers(name, cells, expected, label):
    data = load_data(write_xlsx([["x", name], *enumerate(cells)]))
    assert (data.y.tolist(), data.target.label) == (expected, label)


def test_uncached_formula_is_an_error_only_where_it_is_used():
    rows = [[index, index**2, f"=A{index + 1}*2"] for index in range(1, 5)]
    file = write_xlsx([["x", "y", "z"], *rows, ["Total", "=SUM(B2:B5)"]])
    assert load_data(file, x="y", y="x", missing="Total").rows == 4
    message = refusal(file, x="y", y="z", make=load_data)
    assert 't.xlsx:2: column 3 (z): "=A2*2" is a formula with no saved result' in message


def test_table_of_uncached_formulas_names_the_cause():
    file = write_xlsx([["x", "y"], *([index, f"=A{index + 1}*2"] for index in range(1, 5))])
    assert "no saved result" in refusal(file, make=load_data)


def test_times_may_pass_24_hours():
    file = write_xlsx([["x", "y"], [1, 21 / 24], [2, 1], [3, 1.25]], "h:mm")
    assert load_data(file).y.tolist() == [21, 24, 30]


def test_ods_percentage_may_be_stored_as_a_float():
    def format_cell(value, text):
        attributes = f'office:value-type="float" office:value="{value}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    cells = [format_cell(0.07, "7.0%"), format_cell(-0.02, "(2.0%)"), format_cell(0, "-")]
    rows = [[format_ods_cell(index), cell] for index, cell in enumerate(cells)]
    assert load_data(write_ods_cells([map(format_ods_cell, "xy"), *rows])).y.tolist() == [7, -2, 0]
