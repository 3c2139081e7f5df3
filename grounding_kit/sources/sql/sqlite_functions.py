"""The percentiles that SQLite lacks."""

import sqlite3
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import Any

Complain = Callable[[str], None]


def add_functions(connection: sqlite3.Connection, complain: Complain) -> None:
    """SQLite drops the message of an exception in a function, so `complain` is told it first."""
    aggregate: Any = lambda: _Percentile(complain)  # noqa: E731
    connection.create_aggregate("median", 1, aggregate)
    connection.create_aggregate("percentile_cont", 2, aggregate)


class _Percentile:
    def __init__(self, complain: Complain) -> None:
        self.complain = complain
        self.values: list[Decimal] = []
        self.fraction: Any = 0.5

    def step(self, value: Any, fraction: Any = 0.5) -> None:
        self.fraction = fraction
        if value is not None and value != "":
            self.values.append(self._exact(value))

    def finalize(self) -> float | None:
        if not self.values:
            return None
        fraction = self._exact(self.fraction)
        if not 0 <= fraction <= 1:
            self.complain(f"the percentile {fraction} is not between 0 and 1")
            raise ValueError(fraction)
        self.values.sort()
        index, weight = divmod(fraction * (len(self.values) - 1), 1)
        below, above = self.values[int(index)], self.values[int(index) + bool(weight)]
        return float(below + (above - below) * weight)

    def _exact(self, value: Any) -> Decimal:
        try:
            return Decimal(str(value))
        except InvalidOperation:
            self.complain(f"{value!r} is not a number")
            raise
