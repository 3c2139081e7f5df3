from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding_kit.errors import AmbiguousData, DataError
from grounding_kit.sources.tables.days import parse_day


def table(*cells, header="date"):
    return f"{header},amount\n" + "".join(f'"{cell}",1\n' for cell in cells)


def test_one_day_in_many_spellings(load):
    cells = "2025-03-24|2025/3/24|24.03.2025|24/3/25|24-Mar-25|24MAR2025|Monday, March 24th, 2025|24. März 2025"
    cells += "|24 de marzo de 2025|2025年3月24日|20250324|45740| 2025-03-24 "
    assert set(load(table(*cells.split("|"))).column("date")) == {date(2025, 3, 24)}


@settings(max_examples=300, derandomize=True)
@given(
    st.dates(date(1980, 1, 1), date(2040, 12, 31)),
    st.sampled_from(
        [("%d/%m/%Y", "dmy"), ("%m-%d-%y", "mdy"), ("%y.%m.%d", "ymd"), ("%d %B %Y", "mdy"), ("%b %d, %y", "dmy")]
    ),
)
def test_any_day_reads_back(day, style):
    assert parse_day(day.strftime(style[0])).dates[style[1]] == day


@given(st.text(max_size=20) | st.text("0123456789-/. QWMar²", max_size=12))
@settings(max_examples=300, derandomize=True)
def test_no_text_breaks_the_reader(text):
    day = parse_day(text)
    assert day is None or day.dates


@pytest.mark.parametrize("cells", [("2024-04", "Apr-24", "April 2024", "2024M04", "04/2024"), ("2024-Q2", "Q2 2024")])
def test_a_period_is_its_first_day(load, cells):
    assert set(load(table(*cells)).column("date")) == {date(2024, 4, 1)}


def test_times_of_day(load):
    cells = ["3/24/2025 1:05 PM", "3/24/2025 12:00:01 am", "2025-03-24T23:59:59.5", "3/24/2025", "45740.75"]
    assert load(table(*cells)).column("date") == [
        datetime(2025, 3, 24, *clock) for clock in [(13, 5), (0, 0, 1), (23, 59, 59, 500_000), (), (18,)]
    ]


def test_zones_and_epochs_give_instants(load):
    cells = ["2025-04-01T02:30:00Z", "2025-03-31 21:30:00 -0500", "2025-04-01 02:30 UTC", "1743474600", "1743474600000"]
    loaded = load(table(*cells, header="created_at"))
    assert loaded.specs["created_at"].type == "instant"
    assert set(loaded.column("created_at")) == {datetime(2025, 4, 1, 2, 30, tzinfo=UTC)}


def test_day_or_month_first_is_asked_then_proposed_then_enforced(load):
    with pytest.raises(AmbiguousData, match=r"line 2: '04/05/2025'.*--date-order"):
        load(table("04/05/2025", "06/07/2025"))
    assert load(date_order="mdy").column("date")[0] == date(2025, 4, 5)
    loaded = load(table("04/05/2025", "06/07/2025", "23/05/2025"))
    assert loaded.column("date")[0] == date(2025, 5, 4)
    loaded.path.write_text(table("04/05/2025", "06/07/2025", "23/05/2025", "05/23/2025"))
    for read in (loaded.rows, load):
        with pytest.raises(DataError, match="line 5: '05/23/2025'"):
            read()


@pytest.mark.parametrize(
    "text",
    [
        "date,Month,amount\n01/02/2025,February,1\n01/03/2025,March,1\n",
        "date,shipped,amount\n01/02/2025,13/02/2025,1\n",
        table("01/02/2025", "01/01/2025", "01/12/2024"),
        table("01/02/2025", header="date (dd/mm/yyyy)"),
        table("01/02/25", "25/04/25"),
    ],
)
def test_other_evidence_proves_the_order(load, text):
    assert load(text).rows()[0][0] == date(2025, 2, 1)


@pytest.mark.parametrize("cells", [("01/01/2025", "01/02/2025", "01/03/2025"), ("24-01-15", "24-01-16", "24-01-17")])
def test_evidence_that_fits_two_orders_proves_neither(load, cells):
    with pytest.raises(AmbiguousData):
        load(table(*cells))


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Sales to date", ["45000", "45100"], "integer"),
        ("order id", ["20240101", "20240102"], "integer"),
        ("date", ["2015", "2015.5"], "decimal"),
        ("period", ["2010-11", "2011-12"], "text"),
        ("Sort code", ["11-04-58", "11-04-58"], "text"),
    ],
)
def test_what_only_looks_like_a_date(load, header, cells, kind):
    assert load(table(*cells, header=header)).specs[header].type == kind


@pytest.mark.parametrize("cell", ["2025-02-30", "2025-01-01 25:00:00", "soon", "2025-Q1"])
def test_a_date_that_does_not_fit_names_its_line(load, cell):
    with pytest.raises(DataError, match="line 3"):
        load(table("2025-01-01", cell, "2025-01-03"))
    assert load(options={"invalid_rows": "skip"}).total() == 2
