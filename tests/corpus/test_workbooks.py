"""Every cell of a workbook is read, and comes back as the user saw it."""

import csv
import re
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter

from boxwood.corpus import excel, open_corpus, write_batches
from boxwood.errors import BoxwoodError

ANSWERS = [
    ["id", "comment"],
    *([number, "my parcel came far too late" + "!" * number] for number in range(12)),
]


@pytest.fixture(params=["calamine", "openpyxl"])
def either_reader(request, monkeypatch):
    monkeypatch.setattr(excel, "_has_sparse_sheet", lambda _: request.param == "openpyxl")


@pytest.fixture
def comes_back(save, tmp_path):
    def cells(values, number_format=None, output="out.csv"):
        formats = {f"A{row + 2}": number_format for row in range(len(values)) if number_format}
        file = save("cells.xlsx", [["value", "text"], *([value, "late"] for value in values)], formats)
        write_batches(open_corpus(file), lambda batch: batch.rows, tmp_path / output, "")
        if output.endswith("xlsx"):
            return [cell.value for cell in openpyxl.load_workbook(tmp_path / output).active["A"][1:]]
        return [row["value"] for row in csv.DictReader((tmp_path / output).read_text("utf-8").splitlines())]

    return cells


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        (["hello", "#NAME?", "#N/A", "#DIV/0!", "NULL"], "hello|#NAME?|#N/A|#DIV/0!|NULL"),
        ([1, 2.5, None, 123456789012345], "1|2.5||123456789012345"),
        ([123456789012345000, 1.23456789012345e19], "123456789012345000|12345678901234500000"),
        ([0.1234567890123, 1e-12, 7, True, "n/a"], "0.1234567890123|1e-12|7|TRUE|n/a"),
        ([time(9, 30), time(0), time(14, 0, 5)], "09:30:00|00:00:00|14:00:05"),
        ([timedelta(hours=36, seconds=1), timedelta(minutes=5)], "36:00:01|0:05:00"),
        ([date(2024, 5, 1), datetime(2024, 5, 2)], "2024-05-01|2024-05-02"),
        ([date(2024, 5, 1), datetime(2024, 5, 2, 8)], "2024-05-01 00:00:00|2024-05-02 08:00:00"),
        ([date(2024, 5, 1), datetime(2024, 5, 2, 8), "soon"], "2024-05-01|2024-05-02 08:00:00|soon"),
    ],
)
def test_each_type_of_cell(either_reader, comes_back, values, shown):
    assert comes_back(values) == shown.split("|")


@pytest.mark.parametrize(
    ("number_format", "values", "shown"),
    [
        ("00000", [7, 2134, 1234567, 1.5, "x"], "00007|02134|1234567|00001.5|x"),
        (r"00000\-0000", [21341234], "02134-1234"),
        ('"ID-"000', [7], "ID-007"),
        ("0%", [0.25, 0.07, 0.12345, 1], "25%|7%|12.345%|100%"),
        ("0.00", [0.12345], "0.12345"),
        ('#,##0.00 "%"', [1234.5], "1234.5"),
    ],
)
def test_a_format_adds_its_zeros_and_hides_no_digit(either_reader, comes_back, number_format, values, shown):
    assert comes_back(values, number_format) == shown.split("|")


def test_a_format_reaches_only_its_own_cells(either_reader, read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "formats.xlsx") as book:
        padded, percent = book.add_format({"num_format": "000"}), book.add_format({"num_format": 9})
        for title, style in ("A & B", None), ("C", padded), ("D", percent):
            sheet = book.add_worksheet(title)
            sheet.write_row("AA3", ["text", "value"])
            sheet.write_row("AA5", ["my parcel came far too late", 1], style)
            sheet.write_row("AA6", ["my parcel never came at all", 2])
            sheet.write_blank("AC9", None, padded)
    assert read(tmp_path / "formats.xlsx")["value"].to_list() == ["1", "2", "001", "2", "100%", "2"]


def test_a_format_reaches_a_cell_that_states_no_address(either_reader, save, read, tmp_path):
    full = save("full.xlsx", [["text", "zip"], ["late", 7], ["lost", 8]], {"B3": "000"})
    with zipfile.ZipFile(full) as parts, zipfile.ZipFile(tmp_path / "bare.xlsx", "w") as bare:
        for name in parts.namelist():
            bare.writestr(name, re.sub(rb' r="\w+"', b"", parts.read(name)))
    assert read(tmp_path / "bare.xlsx")["zip"].to_list() == ["7", "008"]


def test_a_mixed_column_keeps_its_numbers_in_a_workbook(comes_back):
    values = [1, 0.1234567890123, "n/a", "5", True]
    assert comes_back(values, output="out.xlsx") == values


def test_excels_own_escapes_and_the_results_of_formulas(either_reader, read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "saved.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "one\r\ntwo", None, " three "])
        sheet.write_formula(4, 0, "=-slow", value="#NAME?")
    assert read(tmp_path / "saved.xlsx")["text"].to_list() == ["one\r\ntwo", None, " three ", "#NAME?"]


def test_sheets_with_the_same_columns_are_all_read(either_reader, save, read):
    sheets = {
        "About": [["Our survey"]],
        "Jan": ANSWERS,
        "Feb": [["Comment", "ID"], ["broke", "a7"]],
        "Mar": [],
    }
    file = save("months.xlsx", sheets)
    assert read(file).columns == ["id", "comment", "sheet"]
    assert read(file).rows()[-2:] == [("11", ANSWERS[-1][1], "Jan"), ("a7", "broke", "Feb")]
    assert read(file, sheet="feb").rows() == [("broke", "a7")]
    with pytest.raises(BoxwoodError, match="Its sheets are: About, Jan, Feb, Mar"):
        open_corpus(file, sheet="April")


def test_the_sheet_with_the_texts_is_taken_or_asked_for(save, read):
    codes = [["code", "branch"], *([number, f"North {'abc' * number}"] for number in range(50))]
    assert read(save("codes.xlsx", {"Codes": codes, "Answers": ANSWERS})).columns == ANSWERS[0]
    file = save("two.xlsx", {"Staff": [["nr", "said"], *ANSWERS[1:9]], "Patients": ANSWERS})
    with pytest.raises(BoxwoodError, match=r"'Staff' or 'Patients'.*--sheet"):
        open_corpus(file)
    assert read(file, text_column="said").height == 8


def test_a_cell_in_the_far_corner_is_one_more_cell(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "corner.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ANSWERS):
            sheet.write_row(number, 0, row)
        sheet.write("XFD90000", "stray")
    table = read(tmp_path / "corner.xlsx")
    assert (table.shape, table["column_16384"][-1]) == ((13, 3), "stray")
