"""The questions, each as the kit, as SQL and as Sidemantic is asked it. No two calls have the same arguments."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from orders import FIRST_DAY, MONTHS, REGIONS, Orders

Draw = dict[str, str]
"""The arguments of one call."""
Figures = dict[str, float]
"""A result, by each row's label."""

_IN_MONTH = "date >= '{start}' AND date < '{end}'"
_IN_YEAR = "date >= '{year_start}' AND date < '{end}'"
_IN_REGION = "region = '{region}'"
_MONTH, _MEDIAN = "date__month", "median(amount)"
_MEDIANS = {
    "duckdb": "SELECT median(amount) {rows}",
    "postgres": "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) {rows}",
    "sqlite": "SELECT avg(amount) FROM (SELECT amount {rows} ORDER BY amount "
    "LIMIT 2 - (SELECT count(*) {rows}) % 2 OFFSET (SELECT (count(*) - 1) / 2 {rows}))",
}


@dataclass(frozen=True)
class Workload:
    name: str
    speedup: float
    """The target at 10 million rows, over the fastest peer."""
    arguments: dict[str, Any]
    """Of `query_metric`. Here and below, braces hold names from a draw."""
    conditions: list[str]
    aggregate: str = "sum(amount)"
    group: str | None = None
    top: int = 0

    def call(self, draw: Draw) -> dict[str, Any]:
        return {"metric": "revenue"} | {name: _filled(value, draw) for name, value in self.arguments.items()}

    def sql(self, draw: Draw, dialect: str = "duckdb") -> str:
        rows = f"FROM orders WHERE {' AND '.join(self.conditions)}".format(**draw)
        if self.aggregate == _MEDIAN:
            return _MEDIANS[dialect].format(rows=rows)
        if not self.group:
            return f"SELECT {self.aggregate} AS value {rows}"
        month = "substr(date, 1, 7)" if dialect == "sqlite" else "date_trunc('month', date)"
        label, ranking = month if self.group == _MONTH else self.group, f" ORDER BY 2 DESC LIMIT {self.top}"
        return f"SELECT {label} AS label, {self.aggregate} AS value {rows} GROUP BY 1{ranking if self.top else ''}"

    def semantic_query(self, draw: Draw) -> dict[str, Any]:
        metric = f"orders.{self.call(draw)['metric']}"
        where = " AND ".join(f"orders.{part}" for each in self.conditions for part in each.split(" AND "))
        dimensions = [f"orders.{self.group}"] if self.group else []
        ranking = {"order_by": [f"{metric} desc"], "limit": self.top} if self.top else {}
        return {"metrics": [metric], "dimensions": dimensions, "where": where.format(**draw), **ranking}

    def figures(self, rows: Iterable[Sequence[Any]]) -> Figures:
        """From rows of a label, if there are groups, and a value. A sum of no rows is zero."""
        width = len("2024-01") if self.group == _MONTH else None
        return {str(row[0])[:width] if self.group else "": float(row[-1] or 0) for row in rows}


_REGION, _YEAR = {"region": ["{region}"]}, "{year_start}..{last_day}"
HEADLINE = Workload(
    "One region's revenue in one month", 4, {"period": "{month}", "where": _REGION}, [_IN_REGION, _IN_MONTH]
)
WORKLOADS = [
    HEADLINE,
    Workload("Breakdown: a month by region", 2, {"period": "{month}", "by": ["region"]}, [_IN_MONTH], group="region"),
    Workload(
        "Breakdown: top 10 of 200 products",
        2,
        {"period": "{month}", "by": ["product"], "top": 10},
        [_IN_MONTH],
        group="product",
        top=10,
    ),
    Workload(
        "Comparison with the month before",
        2,
        {"period": "{month}", "where": _REGION, "compare": "previous"},
        [_IN_REGION, "date >= '{previous}' AND date < '{end}'"],
        group=_MONTH,
    ),
    Workload(
        "Series of 12 months",
        2,
        {"period": _YEAR, "where": _REGION, "by": ["month"]},
        [_IN_REGION, _IN_YEAR],
        group=_MONTH,
    ),
    Workload(
        "Distinct customers",
        1,
        {"metric": "customers", "period": "{month}", "where": _REGION},
        [_IN_REGION, _IN_MONTH],
        "count(DISTINCT customer)",
    ),
    Workload(
        "Median order",
        1,
        {"metric": "median_order", "period": "{month}", "where": _REGION},
        [_IN_REGION, _IN_MONTH],
        _MEDIAN,
    ),
    Workload(
        "One customer's year",
        1,
        {"period": _YEAR, "where": {"customer": ["{customer}"]}},
        ["customer = '{customer}'", _IN_YEAR],
    ),
    Workload("One order", 1, {"where": {"order_id": ["{order}"]}}, ["order_id = '{order}'"]),
]


def draws(workload: Workload, orders: Orders, most: int) -> list[Draw]:
    """Up to `most`, which differ in what the workload uses."""
    chance = random.Random(0)
    earliest = 11 if _IN_YEAR in workload.conditions else 1
    every = (_draw(chance, orders, chance.randrange(earliest, MONTHS)) for _ in range(most * 20))
    return list({workload.sql(draw): draw for draw in every}.values())[:most]


def _draw(chance: random.Random, orders: Orders, month: int) -> Draw:
    def start(offset: int) -> date:
        years, number = divmod(month + offset, 12)
        return date(FIRST_DAY.year + years, number + 1, 1)

    days = {"start": start(0), "end": start(1), "previous": start(-1), "year_start": start(-11)}
    days["last_day"] = date.fromordinal(start(1).toordinal() - 1)
    return {name: day.isoformat() for name, day in days.items()} | {
        "month": f"{start(0):%Y-%m}",
        "region": chance.choice(REGIONS),
        "customer": f"C{chance.randrange(orders.customers):06}",
        "order": f"O{chance.randrange(orders.rows):09}",
    }


def _filled(value: Any, draw: Draw) -> Any:
    if isinstance(value, dict):
        return {name: _filled(item, draw) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, draw) for item in value]
    return value.format(**draw) if isinstance(value, str) else value


def payload_rows(payload: dict[str, Any]) -> list[Sequence[Any]]:
    """What a payload of the kit says, as the SQL gives it."""
    if not (payload["status"] == "ok" and payload["as_of"] and payload["data_source"]):
        raise SystemExit(f"The kit gave no figure: {payload}")
    if "comparison" in payload:
        return [(each["period"]["start"], each["value"]) for each in (payload, payload["comparison"])]
    return [(row[payload["by"][0]], row["value"]) for row in payload.get("rows", [])] or [(payload["value"],)]


def require_same(who: str, question: object, given: Figures, truth: Figures) -> None:
    """To under a cent: SQLite adds in floating point, and DuckDB's own median drops a half cent."""
    if given.keys() != truth.keys() or any(abs(given[label] - truth[label]) > 0.006 for label in truth):
        raise SystemExit(f"{who} answered {question} with {given}, but the answer is {truth}.")
