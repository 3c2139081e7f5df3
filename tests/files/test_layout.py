import gzip
from datetime import date
from decimal import Decimal

import pytest

from grounding_kit.errors import AmbiguousData, DataError, LimitExceeded

HEADER = "date,shop,amount\n"
BODY = "2025-01-13,Zürich Süd,10.5\n2025-01-14,Café Genève,20\n"
CLEAN = HEADER + BODY
ROWS = [(date(2025, 1, 13), "Zürich Süd", Decimal("10.5")), (date(2025, 1, 14), "Café Genève", 20)]
SAVED = {
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "pipes and padding": CLEAN.replace(",", " | "),
    "trailing delimiter": HEADER + BODY.replace("\n", ",\n"),
    "no final newline": CLEAN.strip(),
    "titles": '"Sales\nreport",,\n\nAccount:,12345,\nPrinted,2025-02-01,\n,,\n' + CLEAN,
    "comments": "# made by, the till, v2, build 7\n" + CLEAN.replace("\n2025-01-14", "\n# checked\n2025-01-14"),
    "footer": CLEAN + "\n,,\nSource: tills, 2025\nRows:,2\n(2 rows affected)\n",
    "repeated header": CLEAN.replace("\n2025-01-14", f"\n\n{HEADER}2025-01-14"),
    "units row": HEADER + ",-,$\n" + BODY,
    "group row": ",Where,Money\n" + CLEAN,
    "padded header": '"date ", shop ,"amount\n"\n' + BODY,
    "offset": "".join(f",{line}\n" for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, way):
    loaded = load(SAVED[way])
    assert (loaded.names, loaded.rows()) == (["date", "shop", "amount"], ROWS)


def test_the_header_is_found_again_in_the_next_export(load):
    loaded = load(CLEAN)
    loaded.path.write_text("Sales\nBy,Ann,Lee,Ltd\nAMOUNT,date,note,shop\n5,2025-02-01,7.000,Bern\n")
    assert loaded.rows() == [(5, date(2025, 2, 1), "7.000", "Bern")]
    loaded.path.write_text("when,where,total\n2025-02-01,Bern,5\n")
    with pytest.raises(DataError, match="no longer has the columns"):
        loaded.rows()


def test_a_header_of_two_rows_is_joined_where_one_is_not_enough(load):
    loaded = load(",Budget,,Actual,\nteam,units,cost,units,cost\nA,1,2,3,4\n")
    assert loaded.names == ["team", "Budget units", "Budget cost", "Actual units", "Actual cost"]


def test_a_file_with_no_header_loses_no_row(load):
    assert load(BODY).rows() == ROWS
    with pytest.raises(AmbiguousData, match="header_row=1"):
        load("shop,1,2\nBern,5,6\n")
    assert load(options={"header_row": 1}).total("2") == 6


def test_short_rows_and_stray_quotes(load):
    loaded = load('amount,item,note\n1,5" nail\n2,"2" pipe",x\n4,bolt\n')
    assert loaded.total() == 7


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        (HEADER, "no rows of data"),
        (CLEAN + "2025-01-15,Bern,1,200.50\n", "line 4: the row has more cells"),
        (CLEAN + BODY * 200 + "2025-01-15,Bern,1,200.50\n", "line 404: the row has more cells"),
        ("amount,note\n5,\n1,200,\n", "line 3: the row has more cells"),
        (CLEAN + '2025-01-15,"Bern,5\n' + BODY, "line 4: a quote"),
        (HEADER + '\n2025-01-12,"two\nlines",1\n' + BODY + "2025-01-15,Bern,tbc\n", "line 7: 'tbc'"),
        (CLEAN + "2025-01-15,Be", "line 4: the file stops"),
        (b"PK\3\4", "is not text"),
        ("<!DOCTYPE html><p>Sign in</p>", "web page"),
        (gzip.compress(CLEAN.encode())[:-10], "half-written"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_gets_a_message_with_the_place(load, text, problem):
    with pytest.raises(DataError, match=problem):
        load(text)


def test_limits(load):
    with pytest.raises(LimitExceeded, match="4,000"):
        load(",".join(["a"] * 4001) + "\n")
    with pytest.raises(LimitExceeded, match="line 2"):
        load("note,amount\n" + "x" * 2_100_000 + ",1\n")


def test_short_utf8_text_is_not_taken_for_another_encoding(load):
    assert load("shop,amount\nZoë,€3\n").rows() == [("Zoë", 3)]


def test_the_encoding_can_be_named(load):
    assert load("shop,amount\nŁódź,1\n".encode("cp1250"), encoding="cp1250").column("shop") == ["Łódź"]
    with pytest.raises(DataError, match="--encoding"):
        load(encoding="utf-8")


def test_a_title_dates_and_scales_an_undated_table(load):
    snapshot = load("Stock at 31 March 2026\n(in thousands)\nitem,amount\nbolt,5\n").source.snapshot()
    assert snapshot.stated_date == date(2026, 3, 31)
    assert "in thousands" in snapshot.notes[0]


def test_labels_written_once_belong_to_the_rows_below(load):
    loaded = load("region,item,amount\nNorth,a,1\n,b,2\nSouth,a,4\n,b,8\n")
    assert loaded.column("region") == ["North", "North", "South", "South"]


def test_a_column_that_is_merely_optional_stays_blank(load):
    loaded = load("state,land,amount\nOhio,US,1\nUtah,US,2\n,Peru,4\n,Chad,8\n,Mali,16\n")
    assert loaded.column("state") == ["Ohio", "Utah", None, None, None]


def test_financial_years_as_columns_are_not_taken_for_months(load):
    assert load("land,2010-11,2011-12,2012-13\nA,1,2,3\n").column("period") == ["2010-11", "2011-12", "2012-13"]


def test_headings_between_rows_become_a_column(load):
    loaded = load(f"{HEADER}Online,,\n{BODY}Stores,,\n{BODY}")
    assert loaded.column("section") == ["Online", "Online", "Stores", "Stores"]


def test_a_glob_matches_columns_by_name(load, tmp_path):
    (tmp_path / "jan [1].csv").write_text(CLEAN + "Total,,30.5\n", "utf-8")
    (tmp_path / "feb.csv").write_text("February\nAmount;Date;Shop\n4;2025-02-01;Bern\n")
    loaded = load(name="*.csv")
    assert loaded.total(loaded.names[-1]) == Decimal("34.5")
    assert "jan [1].csv: Excluded 1 total row" in loaded.notes
    (tmp_path / "mar.csv").write_text("date,shop,amount\n2025-03-01,Bern,tbc\n")
    with pytest.raises(DataError, match=r"mar\.csv, line 2"):
        loaded.rows()
    (tmp_path / "mar.csv").write_text("date,shop,net\n2025-03-01,Bern,1\n")
    with pytest.raises(DataError, match="lacks"):
        loaded.rows()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("land,2023,2024,Total\nA,1,2,3\nB,,4,4\n", [("A", 2023, 1, 1), ("A", 2024, 1, 2), ("B", 2024, 1, 4)]),
        ("Plan 2024\nland,Jan,Feb,Mar,Q1\nA,1,2,..,3\n", [("A", 2024, 1, 1), ("A", 2024, 2, 2), ("A", 2024, 3, None)]),
        (",2023,2024\nland,Dec,Jan\nA,1,2\n", [("A", 2023, 12, 1), ("A", 2024, 1, 2)]),
        ("Year,Jan,Feb\n2023,1,2\n", [("2023", 2023, 1, 1), ("2023", 2023, 2, 2)]),
        ("land,1/1/20,2/1/20,3/1/20,12/1/19\nA,1,2,,\n", [("A", 2020, 1, 1), ("A", 2020, 2, 2)]),
    ],
)
def test_periods_as_columns(load, text, rows):
    loaded = load(text, date_order="mdy")
    assert loaded.names[1:] == ["period", "value"]
    assert loaded.rows("SELECT #1, year(period), month(period), value FROM t ORDER BY ALL") == rows


def test_months_with_no_year_and_stacked_blocks_are_asked_about(load):
    with pytest.raises(AmbiguousData, match="section=Budget"):
        load("team,Dec,Jan\nBudget,,\nA,1,2\nB,3,4\nActual,,\nA,5,6\nB,7,8\n")
    with pytest.raises(AmbiguousData, match="year="):
        load(options={"section": "Actual"})
    loaded = load(options={"section": "Actual", "year": 2024})
    assert loaded.rows("SELECT period, sum(value) FROM t GROUP BY 1 ORDER BY 1") == [
        (date(2024, 12, 1), 12),
        (date(2025, 1, 1), 14),
    ]
