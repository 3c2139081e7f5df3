"""What a period gives, set against what the data covers."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from tests.metrics.shops import REVENUE, ask, daily, days, rows, value

STOCK = {"stock": {"agg": "last", "column": "amount"}}
MONTHLY = [(f"2025-{month:02}-01", "North", month) for month in range(1, 7)]


def test_zero_no_rows_and_outside_the_data_differ(files):
    project = files.selling([("2025-01-05", "North", 5), ("2025-01-06", "South", 7), ("2025-03-09", "North", 2)])
    assert value(project, period="2025-03", where={"region": "South"}) == 0
    assert ask(project, period="2025-02").reason == "no_rows"
    outside = ask(project, period="2024")
    assert (outside.reason, outside.exit_code) == ("outside_data", 1)
    assert "2025-01-05 to 2025-03-09" in outside.error


def test_empty_cells_are_not_a_zero_and_an_average_of_nothing_has_no_value(files):
    metrics = REVENUE | {"mean": {"agg": "avg", "column": "amount"}}
    project = files.selling([("2025-01-05", "North", 5), ("2025-02-06", "South", None)], metrics)
    assert ask(project, period="2025-02").reason == "no_rows"
    assert ask(project, "mean", period="2025-01", where={"region": "South"}).reason == "no_rows"


def test_a_period_past_the_data_is_partial_and_one_before_it_has_a_note(files):
    project = files.selling(daily("2025-01-10", "2025-02-14", "North", 1))
    early, late = ask(project, period="2025-01"), ask(project, period="2025-02")
    assert (early.value, early.period.partial) == (22, None)
    assert early.notes == ["January 2025 starts before the data, which begins on 2025-01-10."]
    assert (late.value, late.period.partial, late.as_of) == (14, True, "2025-02-14")


@pytest.mark.parametrize(
    "stamps", [MONTHLY, [(f"2025-0{m}-{d}", "N", m) for m, d in enumerate([31, 28, 31, 30, 31, 30], 1)]]
)
def test_a_monthly_row_covers_its_month(files, stamps):
    project = files.selling(stamps)
    whole = ask(project, period="H1 2025")
    assert (whole.value, whole.period.partial, whole.as_of, whole.notes) == (21, None, "2025-06-30", [])
    cut = ask(project, period="2025-01-15..2025-03-15")
    assert cut.value == (5 if stamps is MONTHLY else 3)
    assert "monthly" in cut.notes[0]
    for finer in ({"period": "2025-06-10"}, {"period": "2025-03-01..2025-03-07"}, {"by": "week"}):
        assert ask(project, **finer).reason == "finer_than_grain"


def test_the_row_of_a_month_under_way_is_partial_and_is_not_compared(files):
    payload = ask(files.selling(MONTHLY), period="this month", compare="previous", today="2025-06-10")
    assert (payload.value, payload.period.partial, payload.comparison.change) == (6, True, None)


def test_today_is_partial_in_timestamped_rows(files):
    sales = [("2025-06-09 09:00:00", 1), ("2025-06-09 17:00:00", 1), ("2025-06-10 09:00:00", 1)]
    project = files.selling(sales, REVENUE, {"at": "timestamp", "amount": "decimal"})
    payload = ask(project, period="today", compare="previous", today="2025-06-10")
    assert (payload.value, payload.period.partial, payload.comparison.change) == (1, True, None)


def test_time_can_be_made_of_parts(shop):
    columns = {
        "year": "integer",
        "month": "integer",
        "name": "text",
        "qtr": "text",
        "key": "integer",
        "amount": "decimal",
    }
    shop.create("sales", columns, [(2024, 12, "Dec", "Q4", 20241231, 1), (2025, 1, "janvier", "Q1", 20250101, 2)])
    for time in ("year+month", "year+name", "key"):
        assert rows(shop.open(time=time), by="month") == [("2024-12", 1), ("2025-01", 2)]
    assert rows(shop.open(time="year+qtr"), by="quarter") == [("2024-Q4", 1), ("2025-Q1", 2)]
    yearly = shop.open(time="year")
    assert (value(yearly, period="2025"), ask(yearly).as_of) == (2, "2025-12-31")
    assert ask(yearly, period="2025-01").reason == "finer_than_grain"


def test_a_series_shows_gaps_apart_from_zeros(files):
    project = files.selling([("2025-01-05", "North", 5), ("2025-03-06", "South", 7), ("2025-04-09", "North", 2)])
    payload = ask(project, by="month", where={"region": "North"})
    assert [(row["month"], row["value"]) for row in payload.rows] == [
        ("2025-01", 5), ("2025-02", None), ("2025-03", 0), ("2025-04", 2),
    ]  # fmt: skip
    assert [row["period"].partial for row in payload.rows] == [None, None, None, True]


def test_retail_months_group_by_whole_weeks(files):
    project = files.selling(daily("2025-12-29", "2026-03-29", "North", 1), calendar={"retail": "4-4-5"})
    assert rows(project, by="month") == [("FY2026-P01", 28), ("FY2026-P02", 28), ("FY2026-P03", 35)]


def test_rows_with_no_date_are_disclosed(files):
    project = files.selling([("2025-01-05", "North", 5), (None, "North", 7)])
    assert (value(project), value(project, period="2025")) == (12, 5)
    assert rows(project, by="year") == [("2025", 5), (None, 7)]
    assert "no date" in ask(project).notes[0]


def test_an_undated_table_says_where_its_date_comes_from(files):
    project = files.selling([("2025-01-05", "North", 5)], REVENUE | STOCK, time=None)
    os.utime(files.folder / "sales.csv", (1_750_000_000, 1_750_000_000))
    payload = ask(project, "stock", period="now")
    assert (payload.value, payload.as_of, payload.period) == (5, "2025-06-15", None)
    assert "modification time" in payload.notes[0]
    assert ask(project, period="last month").reason == ask(project, by="month").reason == "undated"


def test_an_empty_table_has_no_figure(shop):
    assert ask(shop.selling([])).reason == "no_rows"


def test_a_level_now_is_the_latest_snapshot_and_ignores_a_stray(files):
    stock = [("2025-01-31", "North", 20), ("2025-02-27", "North", 25), ("2025-02-28", "North", None)]
    project = files.selling([*stock, ("9999-12-31", "North", 1)], STOCK)
    for period in ("now", "today", "end of February", "as of 2025-03-05", None):
        payload = ask(project, "stock", period=period, today="2025-03-10")
        assert (payload.value, str(payload.snapshot_date)) == (25, "2025-02-27")
    assert rows(project, "stock", by="month", today="2025-03-10")[:2] == [("2025-01", 20), ("2025-02", 25)]


def test_a_days_snapshots_are_told_from_one_snapshot_stamped_over_seconds(shop):
    staggered = [("2025-01-01 06:00:01", "North", 1), ("2025-01-01 06:00:02", "South", 2)]
    twice = [(f"2025-01-02 {hour}:00:00", region, hour) for hour in (10, 20) for region in ("North", "South")]
    project = shop.selling([*staggered, *twice], STOCK, {"at": "timestamp", "region": "text", "amount": "decimal"})
    assert rows(project, "stock", by="day") == [("2025-01-01", 3), ("2025-01-02", 40)]


def test_stale_data_warns_then_withholds_whatever_lies_in_the_future(files):
    sales = [*daily("2025-01-01", "2025-01-10", "North", 1), ("2025-01-20", "North", 1), ("2099-01-01", "North", 1)]
    project = files.selling(sales, freshness={"warn_after": "2 days", "error_after": "1 week"})
    fresh, warned, withheld = (ask(project, period="2025-01-05", today=f"2025-01-{day}") for day in (12, 13, 18))
    assert not any("stale" in note for note in fresh.notes)
    assert (warned.value, warned.as_of) == (1, "2025-01-10")
    assert "stale: its data ends on 2025-01-10" in warned.notes[0]
    assert (withheld.reason, withheld.value) == ("stale_data", None)
    assert "stale" in ask(project, where={"region": "Nowhere"}, today="2025-01-13").notes[0]


def test_freshness_can_be_counted_in_hours(files):
    files.create("sales", {"at": "instant", "amount": "decimal"}, [(datetime.now(UTC) - timedelta(hours=3), 1)])
    ages = [files.open(freshness={"warn_after": after}).metrics.freshness("sales") for after in ("2 hours", "4 hours")]
    assert [age.status for age in ages] == ["warn", "fresh"]


def test_a_forecast_runs_past_today(files):
    payload = ask(files.selling(MONTHLY), period="Q2 2025", today="2025-02-10")
    assert (payload.value, payload.as_of, days(payload.period)) == (15, "2025-06-30", ("2025-04-01", "2025-06-30"))


@pytest.mark.parametrize(
    ("amounts", "whole"),
    [
        ({"World": 900, "Europe": 300, "France": 50, "Asia": 500}, "World"),
        ({"All sites": 301, "Leeds": 100, "Lyon": 200}, "All sites"),
        ({"Benelux": 7531, "Belgium": 3010, "Netherlands": 4400, "Luxembourg": 121}, "Benelux"),
        ({"North": 60, "South": 30, "East": 20, "West": 10}, None),
        ({"Global": 500, "us-east": 100, "eu-west": 120}, None),
    ],
)
def test_a_total_over_a_group_that_holds_the_others_says_so(files, amounts, whole):
    project = files.selling([("2025-01-05", *each) for each in amounts.items()])
    first, second = list(amounts)[:2]

    def warns(**query):
        return any("counts twice" in note for note in ask(project, **query).notes)

    assert warns() == warns(by=["region"]) == warns(where={"region": [first, second]}) == bool(whole)
    assert not (warns(where={"region": first}) or warns(where_not={"region": first}))


def test_a_fiscal_quarter_goes_by_its_fiscal_name(files):
    project = files.selling(daily("2025-09-01", "2025-12-15", "North", 1), calendar={"fiscal_year_start": "April"})
    third = ask(project, period="Q3", today="2026-01-02")
    assert (third.value, third.period.label) == (76, "Q3 FY2026")
    assert third.notes == ["Q3 FY2026 is incomplete: the data ends on 2025-12-15."]


def test_a_fiscal_year_that_was_never_set_is_disclosed(files):
    project = files.selling(daily("2025-01-01", "2025-12-31", "North", 1))
    assert "taken to start in January" in ask(project, period="FY2025").notes[0]
    assert ask(project, period="2025").notes == []
