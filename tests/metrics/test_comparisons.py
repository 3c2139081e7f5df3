"""Changes, shares, rankings and drivers."""

import random
from decimal import Decimal

import pytest

from tests.metrics.shops import REVENUE, ask, daily, days, rows

TWO_MONTHS = [
    *[
        ("2025-01-01", "North", 100),
        ("2025-01-20", "South", 50),
        ("2025-01-21", "Gone", 30),
        ("2025-01-22", "Loss", -5),
    ],
    *[
        ("2025-02-10", "North", 110),
        ("2025-02-11", "South", 10),
        ("2025-02-12", "New", 90),
        ("2025-02-28", "Loss", -10),
    ],
]


@pytest.fixture
def steady(files):
    return files.selling(daily("2023-01-01", "2025-05-14", "North", 5))


@pytest.mark.parametrize(
    ("period", "compare", "baseline", "change"),
    [
        ("this month", "previous", ("2025-04-01", "2025-04-14"), 0),
        ("this month", "last month", ("2025-04-01", "2025-04-14"), 0),
        ("this month", "last year", ("2024-05-01", "2024-05-14"), 0),
        ("mtd", "previous month", ("2025-04-01", "2025-04-14"), 0),
        ("this quarter", "previous", ("2025-01-01", "2025-02-13"), 0),
        ("ytd", "year ago", ("2024-01-01", "2024-05-14"), -5),
        ("2025", "2023", ("2023-01-01", "2023-05-14"), 0),
        ("this week", "previous", ("2025-05-05", "2025-05-07"), 0),
        ("last week", "yoy", ("2024-05-06", "2024-05-12"), 0),
        ("last 10 days", "previous", ("2025-04-25", "2025-05-04"), 0),
        ("February", "January", ("2025-01-01", "2025-01-31"), -15),
        ("February", "year ago", ("2024-02-01", "2024-02-29"), -5),
        ("2025-03-01..2025-04-30", "previous", ("2025-01-01", "2025-02-28"), 10),
        ("April", "May", ("2025-05-01", "2025-05-14"), 0),
    ],
)
def test_baselines(steady, period, compare, baseline, change):
    payload = ask(steady, period=period, compare=compare, today="2025-05-15")
    assert (days(payload.comparison.period), payload.comparison.change) == (baseline, change)
    assert payload.value - payload.comparison.value == change


def test_a_missing_baseline_gives_no_change(steady):
    payload = ask(steady, period="2023", compare="year ago", by="region")
    assert (payload.value, payload.comparison.value, payload.comparison.change) == (1825, None, None)
    assert "comparison" not in payload.rows[0]
    assert "2022 is outside the data" in payload.notes[0]


def test_each_month_of_a_series_has_its_own_baseline(steady):
    for compare, changes in {"previous": [-5, 0], "year ago": [0, 0], "Q1 2025": [-5, 0]}.items():
        payload = ask(steady, period="Q2 2025", by="month", compare=compare)
        assert [row["comparison"]["change"] for row in payload.rows] == changes


def test_rows_have_shares_and_changes_and_drivers_explain_the_total(files):
    payload = ask(files.selling(TWO_MONTHS), period="2025-02", compare="previous", by="region")
    found = {row["region"]: row for row in payload.rows}
    assert list(found) == ["North", "New", "South", "Gone", "Loss"]
    assert (found["North"]["share_percent"], found["North"]["comparison"]["change_percent"]) == (55, 10)
    assert found["Gone"]["comparison"] == {"value": 30, "change": -30, "change_percent": -100}
    assert found["New"]["comparison"] == {"value": 0, "change": 90}
    assert found["Loss"]["comparison"] == {"value": -5, "change": -5}
    assert [each["region"] for each in payload.comparison.drivers] == ["New", "South", "Gone", "North", "Loss"]
    assert sum(each["change"] for each in payload.comparison.drivers) == payload.comparison.change == 25
    assert payload.comparison.change_percent == Decimal("14.29")


def test_a_rate_changes_in_points_and_has_no_shares(files):
    metrics = {
        "orders": {"agg": "count"},
        "large": {"agg": "count", "filter": "amount >= 90"},
        "rate": {"expr": "large / orders", "unit": "%"},
        "by_hand": {"expr": "100 * large / orders", "unit": "%"},
    }
    project = files.selling(TWO_MONTHS, metrics)
    for name in ("rate", "by_hand"):
        payload = ask(project, name, period="2025-02", compare="previous", by="region")
        comparison = payload.to_dict()["comparison"]
        assert (payload.value, comparison["change"], comparison["change_unit"]) == (50, 25, "points")
        assert not {"change_percent", "drivers", "share_percent"} & {*comparison, *payload.rows[0]}


def test_a_ranking_keeps_the_whole_total_and_discloses_a_tie(shop):
    project = shop.selling([("2025-01-05", name, amount) for name, amount in zip("abcd", [4, 3, 3, -1], strict=True)])
    top = ask(project, by="region", top=2)
    assert (top.value, top.truncated, top.group_count, top.ranking) == (9, True, 4, "top")
    assert "tied" in top.notes[0]
    assert rows(project, by="region", bottom=1) == [("d", -1)]
    assert ask(project, by="region", top=4).truncated is None


def test_a_ranking_in_the_engine_mistakes_no_group_for_a_zero(shop):
    amounts = {"a": None, "b": None, "c": 1, "d": 2, "e": 3, "f": 4}
    project = shop.selling([("2025-01-05", *pair) for pair in amounts.items()])
    assert rows(project, by="region", bottom=1) == [("c", 1)]
    assert rows(shop.open(), by="region", bottom=1, where={"region": list("cdef")}) == [("c", 1)]


def test_a_level_now_is_compared_with_the_snapshot_before(files):
    stock = [("2024-03-09", "North", 8), ("2025-02-20", "North", 20), ("2025-03-10", "North", 25)]
    project = files.selling(stock, {"stock": {"agg": "last", "column": "amount"}})
    for compare, (day, change) in {"previous": ("2025-02-20", 5), "year ago": ("2024-03-09", 17)}.items():
        comparison = ask(project, "stock", period="now", compare=compare).comparison
        assert (days(comparison.period), comparison.change) == ((day, day), change)


@pytest.mark.parametrize(
    "query",
    [{"top": 3}, {"by": "region", "top": 0}, {"by": "region", "top": 1, "bottom": 1}, {"by": ["month", "year"]},
     {"compare": "soonish"}, {"period": "whenever"}],
)  # fmt: skip
def test_a_query_that_cannot_be_read_is_an_error_with_the_sources_stamp(files, query):
    payload = ask(files.selling(TWO_MONTHS, REVENUE), **query)
    assert (payload.exit_code, payload.as_of, payload.data_source) == (2, "2025-02-28", "sales.csv")


@pytest.mark.parametrize("calendar", [{}, {"fiscal_year_start": 2, "retail": "4-4-5", "week_start": "sunday"}])
@pytest.mark.parametrize("step", [1, 7, 0], ids=["daily", "weekly", "monthly"])
def test_any_period_and_comparison_gives_a_payload_whose_arithmetic_holds(files, calendar, step):
    stamps = [day for (day,) in daily("2024-01-01", "2025-05-14")]
    stamps = stamps[::step] if step else [day for day in stamps if day.day == 1]
    metrics = REVENUE | {"stock": {"agg": "last", "column": "amount"}, "cover": {"expr": "stock / revenue"}}
    sales = [(day, "North", 5) for day in [*stamps, None, "2031-12-31"]]
    project, chance = files.selling(sales, metrics, calendar=calendar), random.Random(step)
    periods = [None, "now", "ytd", "mtd", "this week", "last quarter", "since 2024-02-29", "before March", "2024"]
    periods += ["end of April", "2024-02-29", "2023..2025", "next month", "2024-12-15..2025-03-30", "after 2026"]
    for _ in range(60):
        query = {"period": chance.choice(periods), "compare": chance.choice(["previous", "year ago", *periods[1:]])}
        query |= {"by": chance.choice([[], "region", "month", ["week", "region"], "year"])}
        payload = ask(project, metric := chance.choice(list(metrics)), today="2025-05-15", **query)
        assert payload.status != "error", (metric, query, payload.error)
        if payload.comparison and payload.comparison.change is not None:
            assert payload.value - payload.comparison.value == payload.comparison.change
        if metric == "revenue" and payload.rows:
            assert sum(row["value"] or 0 for row in payload.rows) == payload.value, query
