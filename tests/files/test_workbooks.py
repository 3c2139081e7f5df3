import re
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from grounding_kit.errors import AmbiguousData, ConfigError, DataError

ROWS = [["date", "shop", "amount"], [date(2025, 3, 1), "A", 10], [date(2025, 3, 2), "B", 20]]


def workbook(rows=ROWS, **more):
    book = openpyxl.Workbook()
    book.active.title = "Sales"
    for name, content in {"Sales": rows, **more}.items():
        sheet = book[name] if name in book else book.create_sheet(name)
        for row in content:
            sheet.append(row)
    return book


@pytest.fixture
def read(load, tmp_path):
    def read(book, edit=None, **hints):
        book.save(tmp_path / "book.xlsx")
        if edit:
            with zipfile.ZipFile(tmp_path / "book.xlsx") as package:
                parts = {name: package.read(name) for name in package.namelist()}
            with zipfile.ZipFile(tmp_path / "book.xlsx", "w") as package:
                for name, content in parts.items():
                    package.writestr(name, edit(content.decode()) if "worksheets/" in name else content)
        return load(name="book.xlsx", **hints)

    return read


@pytest.mark.parametrize("edit", [None, lambda xml: re.sub(r"<v ?/>|<v></v>", "<v>0</v>", xml)], ids=["none", "zero"])
def test_a_formula_with_no_result_names_its_cell(read, edit):
    with pytest.raises(DataError, match="sheet Sales, cell C4: the formula has never been calculated"):
        read(workbook([*ROWS, [date(2025, 3, 3), "C", "=C2*3"]]), edit)


def test_a_calculated_formula_is_its_result(read):
    book = workbook([*ROWS, [date(2025, 3, 3), "C", "=C2*3"], ["Total", None, "=SUM(C2:C4)"]])
    assert read(book, lambda xml: re.sub(r"<v ?/>|<v></v>", "<v>30</v>", xml, count=1)).total() == 60


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A"])
def test_an_error_cell_is_not_taken_for_empty(read, error):
    with pytest.raises(DataError, match=f"cell C4: '{error}'"):
        read(workbook([*ROWS, [date(2025, 3, 3), "C", error]]))


def test_bare_serial_dates_count_from_the_workbooks_epoch(read):
    book = workbook([["date", "amount"], [44255, 1]])
    assert read(book).column("date") == [date(2021, 2, 28)]
    book.epoch = CALENDAR_MAC_1904
    assert read(book).column("date") == [date(2025, 3, 1)]


def test_hidden_rows_are_disclosed_under_either_policy(read):
    book = workbook([*ROWS, [date(2025, 3, 3), "C", 70]])
    book.active.row_dimensions[4].hidden = book.active.column_dimensions["B"].hidden = True
    for options, total in [({}, 100), ({"hidden_rows": "exclude"}, 30)]:
        loaded = read(book, options=options)
        assert loaded.total() == total
        assert "1 hidden row" in loaded.notes
        assert "1 hidden column" in loaded.notes


@pytest.mark.parametrize("edit", [None, lambda xml: re.sub(r' r="\w+"', "", xml)], ids=["usual", "no references"])
def test_number_formats_give_units_and_codes(read, edit):
    book = workbook(
        [["margin", "store", "price", "amount", "at"], [0.35, 7, 7.125, 0.1 + 0.2, datetime(2025, 3, 1, 9)]]
    )
    for cell, code in zip(book.active[2], ["0%", "00000", "#,##0.00\\ [$€-407];[Red]-0"], strict=False):
        cell.number_format = code
    loaded = read(book, edit)
    assert loaded.rows() == [(35, "00007", Decimal("7.125"), Decimal("0.3"), datetime(2025, 3, 1, 9))]
    assert loaded.source.snapshot().units == {"margin": "%", "price": "EUR"}


def test_typed_numbers_and_numbers_as_text_share_a_column(read):
    assert read(workbook([["shop", "amount"], ["A", 7.125], ["B", "1.000,50"]])).total() == Decimal("1007.625")


def test_a_merged_label_belongs_to_each_row_and_a_merged_amount_counts_once(read):
    book = workbook([*ROWS, [date(2025, 3, 3)]])
    book.active.merge_cells("B3:B4")
    book.active.merge_cells("C3:C4")
    loaded = read(book)
    assert (loaded.column("shop"), loaded.total()) == (["A", "B", "B"], 30)


def test_the_sheet_with_the_data_is_chosen(read):
    assert read(workbook([["Read me"]], Data=ROWS)).inspection.spec.table == "Data"
    with pytest.raises(ConfigError, match="Did you mean 'Data'"):
        read(workbook(Data=ROWS), table="Dta")


def test_one_table_on_several_sheets_is_asked_about(read):
    book = workbook([ROWS[0], *ROWS[1:] * 20], April=ROWS)
    with pytest.raises(AmbiguousData, match=r"--table 'April' or --table '\*'"):
        read(book)
    assert read(book, table="april").total() == 30
    assert read(book, table="*").rows("SELECT sheet, sum(amount) FROM t GROUP BY 1 ORDER BY 1") == [
        ("April", 30),
        ("Sales", 600),
    ]


def test_dates_that_a_spreadsheet_half_converted_are_refused(read):
    days = [date(2025, day, 3) if day <= 12 else f"{day}/03/2025" for day in range(1, 29)]
    with pytest.raises(DataError, match="day and month swapped"):
        read(workbook([["date", "amount"], *([day, 1] for day in days)]))


def test_a_half_written_workbook(read):
    loaded = read(workbook())
    loaded.path.write_bytes(loaded.path.read_bytes()[:900])
    with pytest.raises(DataError, match="half-written"):
        loaded.total()


def test_xls(load, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Rates")
    for row, (shop, rate) in enumerate([("shop", "rate"), ("A", 0.35), ("B", 0.07)]):
        sheet.write(row, 0, shop)
        sheet.write(row, 1, rate, xlwt.easyxf(num_format_str="0%"))
    sheet.row(2).hidden = True
    book.save(tmp_path / "old.xls")
    loaded = load(name="old.xls")
    assert loaded.rows() == [("A", 35), ("B", 7)]
    assert "1 hidden row" in loaded.notes


def test_ods(load, tmp_path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="Rates")
    for shop, rate in [("shop", "rate"), ("A", 0.35), ("B", 0.07)]:
        row = TableRow(visibility="collapse" if shop == "B" else "visible")
        for value in (shop, rate):
            cell = (
                TableCell(valuetype="string")
                if isinstance(value, str)
                else TableCell(valuetype="percentage", value=value)
            )
            cell.addElement(P(text=str(value)))
            row.addElement(cell)
        sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "open.ods"))
    loaded = load(name="open.ods")
    assert loaded.rows() == [("A", 35), ("B", 7)]
    assert "1 hidden row" in loaded.notes


@pytest.mark.parametrize(
    ("codes", "values"),
    [(['""0.00" Dr"', '""0.00" Cr"'], [10, -20]), (['0.00" Cr"'] * 2, [10, 20]), (['0 "Dr";0 "Cr"'] * 2, [10, 20])],
)
def test_a_format_that_alone_marks_a_credit_gives_the_sign(read, codes, values):
    book = workbook()
    book.active["C2"].number_format, book.active["C3"].number_format = codes
    assert read(book).column("amount") == values
