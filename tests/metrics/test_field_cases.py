"""Faults that users met in similar products, on every engine."""

import time
from decimal import Decimal

import pytest

from tests.metrics.shops import SALES, ask, daily, days, rows, value

TRIES = {"day": "date", "team": "text", "wins": "integer", "tries": "integer"}
RATES = {
    "wins": {"agg": "sum", "column": "wins"},
    "tries": {"agg": "sum", "column": "tries"},
    "rate": {"numerator": "wins", "denominator": "tries", "unit": "%"},
    "ratio": {"numerator": "wins", "denominator": "tries"},
    "by_row": {"agg": "avg", "expr": "wins / tries"},
}


def test_a_join_never_multiplies_the_coarser_table(shop):
    shop.create(
        "invoices",
        {"day": "date", "id": "integer", "amount": "decimal"},
        [("2025-01-05", 1, 60), ("2025-01-06", 2, 40)],
    )
    shop.create("lines", {"invoice": "integer", "item": "text"}, [(1, "a"), (1, "b"), (1, "c"), (1, "d"), (2, "a")])
    project = shop.open(joins={"lines": {"key": "id", "references": "invoice"}}, dimensions={"item": "lines.item"})
    assert value(project) == 100
    refused = ask(project, by="item")
    assert (refused.status, refused.reason, refused.value) == ("error", "join_not_unique", None)
    assert "invoice is not unique" in refused.error


def test_a_lookup_tables_amount_is_not_added_once_for_each_line(shop):
    shop.create("lines", {"day": "date", "invoice": "integer"}, [("2025-01-05", 1)] * 4 + [("2025-01-06", 2)])
    shop.create("invoices", {"id": "integer", "amount": "decimal"}, [(1, 60), (2, 40)])
    metrics = {
        "revenue": {"agg": "sum", "column": "invoices.amount"},
        "largest": {"agg": "max", "column": "invoices.amount"},
    }
    project = shop.open(metrics, joins={"invoices": {"key": "invoice", "references": "id"}})
    assert "repeats its key invoice" in ask(project).error
    assert value(project, "largest") == 60


@pytest.mark.parametrize("host_zone", ["Pacific/Auckland", "America/Los_Angeles"])
def test_dates_stay_put_and_instants_follow_the_projects_zone(shop, host_zone, monkeypatch, request):
    if hasattr(time, "tzset"):
        request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
        monkeypatch.setenv("TZ", host_zone)
        time.tzset()
    columns = {"day": "date", "at": "instant", "wall": "timestamp", "amount": "decimal"}
    shop.create("sales", columns, [("2025-04-01", "2025-04-01T02:30:00+00:00", "2025-04-01 02:30:00", 5)])
    for column, day in {"day": "2025-04-01", "at": "2025-03-31", "wall": "2025-04-01"}.items():
        project = shop.open(time=column, calendar={"time_zone": "America/Chicago"})
        assert rows(project, by="month") == [(day[:7], 5)]
        assert (value(project, period=day), ask(project).as_of) == (5, day)


def test_the_total_of_a_rate_is_a_ratio_of_sums(shop):
    project = shop.selling([("2025-01-05", "a", 1, 10), ("2025-01-05", "b", 90, 100)], RATES, TRIES)
    assert rows(project, "rate", by="team") == [("b", 90), ("a", 10)]
    assert round(value(project, "rate", by="team"), 4) == Decimal("82.7273")


def test_half_a_month_is_compared_with_half_a_month(shop):
    project = shop.selling(daily("2025-05-01", "2025-06-10", "North", 5))
    payload = ask(project, period="this month", compare="previous", today="2025-06-11")
    assert (payload.value, payload.period.partial) == (50, True)
    assert days(payload.comparison.period) == ("2025-05-01", "2025-05-10")
    assert (payload.comparison.value, payload.comparison.change_percent) == (50, 0)


def test_a_filter_matches_any_case_and_nothing_else(shop):
    project = shop.selling([("2025-01-05", "Harbour", 70), ("2025-01-09", "Hill", 5)])
    matched = ask(project, where={"region": "HARBOUR"})
    assert (matched.value, matched.where) == (70, {"region": ["Harbour"]})
    assert "'HARBOUR' was matched to the stored 'Harbour'" in matched.notes[0]
    unknown = ask(project, where={"region": "Harbor"})
    assert (unknown.reason, unknown.value, unknown.suggestions) == ("unknown_value", None, ["Harbour"])
    outside = ask(project, period="2025-03")
    assert (outside.reason, outside.value, outside.as_of) == ("outside_data", None, "2025-01-09")


@pytest.mark.parametrize(("week_start", "first"), [("monday", "2025-03-03"), ("sunday", "2025-03-02")])
def test_filter_and_grouping_share_one_week(shop, week_start, first):
    project = shop.selling(daily("2025-02-20", "2025-03-12", "North", 1), calendar={"week_start": week_start})
    assert rows(project, period="last week", by="week", today="2025-03-12") == [(first, 7)]


def test_quarters_belong_to_the_right_fiscal_year(shop):
    project = shop.selling([("2025-03-31", "North", 1), ("2025-04-01", "North", 2)], calendar={"fiscal_year_start": 4})
    assert rows(project, by="quarter") == [("FY2025-Q4", 1), ("FY2026-Q1", 2)]
    payload = ask(project, period="Q1 FY2026")
    assert (payload.value, days(payload.period)) == (2, ("2025-04-01", "2025-06-30"))


def test_snapshots_are_never_added_up(shop):
    stock = [("2025-01-10", "North", 30), ("2025-01-31", "North", 20), ("2025-02-28", "North", 25)]
    project = shop.selling([*stock, ("2025-01-10", "South", 9)], {"stock": {"agg": "last", "column": "amount"}})
    assert rows(project, "stock", by="month") == [("2025-01", 20), ("2025-02", 25)]
    both = ask(project, "stock", period="2025-01..2025-02", by="month")
    assert (both.value, str(both.snapshot_date)) == (25, "2025-02-28")
    assert value(project, "stock", period="2025-01", where={"region": "South"}) == 0


def test_distinct_counts_are_recounted_for_the_total(shop):
    visits = [("2025-01-05", "a", 1), ("2025-01-06", "b", 1), ("2025-02-05", "b", 1), ("2025-02-06", "c", 1)]
    project = shop.selling(visits, {"users": {"agg": "count_distinct", "column": "region"}})
    assert rows(project, "users", by="month") == [("2025-01", 2), ("2025-02", 2)]
    assert value(project, "users", by="month") == 3


def test_division_by_zero_is_undefined_and_whole_numbers_are_not_truncated(shop):
    project = shop.selling([("2025-01-05", "a", 8, 0), ("2025-01-05", "b", 3, 8)], RATES, TRIES)
    for metric in ("ratio", "by_row"):
        undefined = ask(project, metric, where={"team": "a"})
        assert (undefined.status, undefined.reason, undefined.value) == ("not_found", "undefined", None)
        assert "zero" in undefined.error
        assert value(project, metric, where={"team": "b"}) == Decimal("0.375")


def test_a_parent_with_no_children_counts_zero(shop):
    orders = [("2025-01-05", "A", 1), ("2025-01-06", "A", 2), ("2025-01-06", "B", None)]
    project = shop.selling(orders, {"orders": {"agg": "count", "column": "amount"}})
    assert rows(project, "orders", by="region") == [("A", 2), ("B", 0)]


def test_a_lookup_value_that_no_row_uses_counts_zero(shop):
    shop.create("orders", {"day": "date", "shop": "integer"}, [("2025-01-05", 1), ("2025-01-06", 1)])
    shop.create("shops", {"id": "integer", "name": "text"}, [(1, "A"), (2, "B")])
    joins = {"shops": {"key": "shop", "references": "id"}}
    project = shop.open({"orders": {"agg": "count"}}, joins=joins, dimensions={"shop": "shops.name"})
    assert rows(project, "orders", by="shop", where={"shop": ["A", "B"]}) == [("A", 2), ("B", 0)]


def test_either_keeps_its_brackets_and_a_count_keeps_its_filter(shop):
    sales = [
        ("2025-01-05", "North", 10, "unpaid"),
        ("2025-01-05", "North", 20, "paid"),
        ("2025-01-05", "South", 40, "paid"),
    ]
    metrics = {
        "paid": {"agg": "sum", "column": "amount", "filter": "status = 'paid'"},
        "paid_orders": {"agg": "count", "filter": "status = 'paid'"},
        "either": {"agg": "sum", "column": "amount", "filter": "region = 'North' OR region = 'South'"},
    }
    project = shop.selling(sales, metrics, SALES | {"status": "text"})
    assert value(project, "paid", where={"region": ["North", "South"]}) == 60
    assert value(project, "paid_orders", where={"region": ["North", "South"]}) == 2
    assert value(project, "either", where={"status": "paid"}) == 60


def test_decimals_are_exact(shop):
    sales = [("2025-01-05", "a", "0.10"), ("2025-01-05", "a", "0.20"), ("2025-01-05", "b", "-0.30")]
    project = shop.selling(sales)
    assert (rows(project, by="region"), value(project)) == ([("a", Decimal("0.3")), ("b", Decimal("-0.3"))], 0)


@pytest.mark.parametrize(("whole", "adds_up_from"), [("World", 0), ("Zone 9", 0), ("All zones", 14), ("Zone 9", 14)])
def test_a_group_that_holds_the_others_is_noted_for_a_wide_tables_last_metric(files, whole, adds_up_from):
    amounts = {"Zone 1": 1231, "Zone 2": 2342, "Zone 3": 3453}
    cells = [("2025-01-05", zone, *[amount] * 15) for zone, amount in amounts.items()]
    cells.append(("2025-01-05", whole, *[5] * adds_up_from, *[sum(amounts.values())] * (15 - adds_up_from)))
    metrics = {f"m{number}": {"agg": "sum", "column": f"m{number}"} for number in range(15)}
    project = files.selling(cells, metrics, {"day": "date", "zone": "text"} | dict.fromkeys(metrics, "decimal"))
    assert f"{whole!r} appears to include the others" in " ".join(ask(project, "m14").notes)
