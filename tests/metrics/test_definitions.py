"""A mistake in `grounding.yaml` names its line and the nearest valid word."""

from decimal import Decimal

import pytest

from grounding_kit.errors import ConfigError
from grounding_kit.project.project import Project
from tests.metrics.shops import REVENUE, SALES, ask, value

CONFIG = """\
version: 1
name: shop
calendar: {time_zone: Europe/Berlin, fiscal_year_start: April}
sources:
  sales:
    adapter: csv
    location: sales.csv
    time: day
    currency: region
    freshness: {warn_after: 2 days}
    dimensions: {region: {column: region}}
    columns: {day: {type: date}, region: {type: text}, amount: {type: decimal}}
metrics:
  revenue:
    agg: sum
    column: amount
  orders: {agg: count, filter: amount > 0}
  average:
    numerator: revenue
    denominator: orders
  double:
    expr: average * 2
known_values:
  - {metric: orders, value: "1,405"}
"""


def opened(files, old, new):
    assert CONFIG.count(old) == 1
    files.create("sales", SALES, [("2025-01-05", "EUR", 5)])
    (files.folder / "grounding.yaml").write_text(CONFIG.replace(old, new))
    files.projects.append(Project.open(files.folder))
    return files.projects[-1]


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("Berlin", "Berln", 3, "'Europe/Berlin'"),
        ("April", "Aprl", 3, "'April'"),
        ("currency: region", "currency: regio", 9, "'region'"),
        ("2 days", "soon", 10, "`2 days`"),
        ("agg: sum", "agg: summ", 15, "'sum'"),
        ("column: amount", "colum: amount", 16, "'column'"),
        ("    column: amount\n", "", 14, "needs `column`"),
        ("agg: sum", "agg: percentile\n    percentile: 0.95", 16, "95"),
        ("denominator: orders", "denominator: order", 20, "'orders'"),
        ("denominator: orders", "denominator: orders\n    filter: x", 21, "takes no `filter`"),
        ("denominator: orders", "denominator: double", 18, "through itself"),
        ("average * 2", "__import__('os')", 22, "not arithmetic"),
        ("  double:", "  Revenue:", 21, "'revenue'"),
        ("metric: orders", "metric: ordrs", 24, "'orders'"),
    ],
)
def test_mistakes_found_on_reading(files, old, new, line, advice):
    with pytest.raises(ConfigError) as caught:
        opened(files, old, new)
    assert f"line {line}:" in str(caught.value)
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("column: amount", "column: amont", 16, "'amount'"),
        ("column: amount", "column: region", 16, "needs numbers"),
        ("time: day", "time: dya", 8, "'day'"),
        ("amount > 0", "amout > 0", 17, "'amount'"),
        ("amount > 0", "amount >", 17, "not valid SQL"),
        ("amount > 0", "amount > (SELECT 1)", 17, "no aggregate or subquery"),
        ("amount > 0", "true; DROP TABLE sales", 17, "over one row"),
    ],
)
def test_mistakes_found_against_the_source(files, old, new, line, advice):
    payload = ask(opened(files, old, new), "double")
    assert (payload.exit_code, payload.value) == (2, None)
    assert f"grounding.yaml, line {line}:" in payload.error
    assert advice in payload.error


def test_one_broken_metric_leaves_the_others_working(files):
    metrics = REVENUE | {
        "broken": {"agg": "sum", "expr": "CAST(region AS INTEGER)"},
        "odd": {"agg": "sum", "expr": "f(1)"},
    }
    project = files.selling([("2025-01-05", "North", 1)] * 20, metrics)
    assert (value(project), ask(project, "broken").exit_code, ask(project, "odd").exit_code) == (20, 2, 2)


def test_units_follow_from_the_inputs_and_currencies_do_not_mix(files):
    amounts = {name: {"agg": "sum", "column": "amount", "unit": name} for name in ("EUR", "USD")}
    derived = {"rest": "EUR - EUR", "each": "EUR / orders", "rate": "EUR / USD", "both": "EUR + USD"}
    metrics = amounts | {"orders": {"agg": "count"}} | {name: {"expr": expr} for name, expr in derived.items()}
    project = files.selling([("2025-01-05", "North", 1)], metrics)
    assert [ask(project, name).unit for name in ("rest", "each", "rate")] == ["EUR", "EUR", None]
    assert "adds amounts in EUR and USD" in ask(project, "both").error


def test_large_products_and_guarded_divisions(shop):
    metrics = {
        "revenue": {"agg": "sum", "expr": "amount * amount * (1 - 0.5)"},
        "guarded": {"agg": "sum", "expr": "CASE WHEN amount = 0 THEN 1 ELSE 4000000 / amount END"},
    }
    project = shop.selling([("2025-01-05", "N", 2000000), ("2025-01-05", "N", 0)], metrics)
    assert (value(project), value(project, "guarded")) == (2 * 10**12, 3)


def test_known_values_are_reconciled_at_the_precision_written(files):
    known = [{"value": "1,405"}, {"value": "1405.45"}, {"value": "1405.5"}, {"value": 1400, "tolerance": 10}]
    known += [{"value": 0, "period": "2020"}, {"value": "1405.00", "where": {"region": "north"}}]
    project = files.selling(
        [("2025-01-05", "North", Decimal("1405.445"))], known_values=[{"metric": "revenue"} | each for each in known]
    )
    results = project.metrics.reconcile()
    assert [result.ok for result in results] == [True, True, False, True, False, False]
    assert "expected 1,405.00, but the definition gives 1,405.445 (+0.445)" in results[-1].message
