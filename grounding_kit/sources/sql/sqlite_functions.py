"""What SQLite lacks for metrics: exact sums, percentiles and time zones."""

import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any
from zoneinfo import ZoneInfo

Complain = Callable[[str], None]


def add_functions(connection: sqlite3.Connection, complain: Complain) -> None:
    """SQLite drops the message of an exception in a function, so `complain` is told it first."""
    aggregates: list[tuple[str, int, Any]] = [
        ("decimal_sum", 1, lambda: _DecimalSum(complain)),
        ("median", 1, lambda: _Percentile(complain)),
        ("percentile_cont", 2, lambda: _Percentile(complain)),
    ]
    for name, arguments, aggregate in aggregates:
        connection.create_aggregate(name, arguments, aggregate)
    connection.create_function("in_zone", 2, lambda text, zone: _in_zone(text, zone, complain), deterministic=True)


def _exact(value: Any, complain: Complain) -> Decimal:
    """A float is taken as the shortest decimal that gives it, which is what was typed in."""
    try:
        return Decimal(str(value))
    except InvalidOperation:
        complain(f"{value!r} is not a number")
        raise


class _DecimalSum:
    def __init__(self, complain: Complain) -> None:
        self.complain = complain
        self.total: Decimal | int | None = None

    def step(self, value: Any) -> None:
        if value is not None and value != "":
            self.total = (self.total or 0) + (value if type(value) is int else _exact(value, self.complain))

    def finalize(self) -> str | None:
        return None if self.total is None else str(self.total)


class _Percentile:
    def __init__(self, complain: Complain) -> None:
        self.complain = complain
        self.values: list[Decimal] = []
        self.fraction: Any = 0.5

    def step(self, value: Any, fraction: Any = 0.5) -> None:
        self.fraction = fraction
        if value is not None and value != "":
            self.values.append(_exact(value, self.complain))

    def finalize(self) -> float | None:
        if not self.values:
            return None
        fraction = _exact(self.fraction, self.complain)
        if not 0 <= fraction <= 1:
            self.complain(f"the percentile {fraction} is not between 0 and 1")
            raise ValueError(fraction)
        self.values.sort()
        index, weight = divmod(fraction * (len(self.values) - 1), 1)
        below, above = self.values[int(index)], self.values[int(index) + bool(weight)]
        return float(below + (above - below) * weight)


def _in_zone(text: Any, zone: str, complain: Complain) -> str | None:
    if text is None or text == "":
        return None
    try:
        instant = datetime.fromisoformat(str(text))
    except ValueError:
        complain(f"{text!r} is not an ISO 8601 time")
        raise
    return f"{instant.replace(tzinfo=instant.tzinfo or UTC).astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M:%S}"
