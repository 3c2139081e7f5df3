"""A small extract, held in SQLite's memory. DuckDB takes longer to plan a statement than SQLite takes to run it."""

import sqlite3
import threading
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from grounding_kit.metrics.dialects import dialect_named
from grounding_kit.metrics.layouts import Extract
from grounding_kit.metrics.statements import Found, Selection, Statement, marks
from grounding_kit.metrics.timelines import dates_in

_LARGEST = 2**53
"""Up to here a whole number is exact as a float too, as a percentile needs."""


class Inexact(Exception):
    """SQLite could not give the very same figures."""


class PocketLayout(Extract):
    name = "_grounding_pocket"
    dialect = dialect_named("sqlite")
    timeline = dates_in("day", dialect)


class Pocket:
    """A decimal is held as a whole number of its smallest unit, so sums are exact."""

    def __init__(self, layout: PocketLayout, rows: Found, indexed: Sequence[str]) -> None:
        """`rows` are those of the layout's `select`. `indexed` names the dimensions that are filtered on."""
        days, *others = zip(*rows, strict=True)
        cells = dict(zip(list(layout.columns)[1:], others, strict=True))
        self._scales = {name: _scale(cells[name]) for name in layout.values.values()}
        stored = [_stored(column, self._scales.get(name, 0)) for name, column in cells.items()]
        self._layout, self._lock = layout, threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False, autocommit=True)
        self._database.create_aggregate("QUANTILE_CONT", 2, _Percentile)  # type: ignore[arg-type]
        self._database.execute(f"CREATE TABLE {layout.name} ({', '.join(layout.columns)})")
        dated = zip((day and day.isoformat() for day in days), *stored, strict=True)
        self._database.executemany(f"INSERT INTO {layout.name} VALUES ({marks(len(layout.columns))})", dated)
        order = dict.fromkeys([*(layout.group(name).sql for name in indexed), *layout.columns])
        self._database.execute(f"CREATE INDEX covering ON {layout.name} ({', '.join(order)})")

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()

    def read(self, statement: Statement, selection: Selection) -> Found:
        with self._lock:
            found = self._database.execute(statement.sql, statement.parameters).fetchall()
        aggregates = [self._layout.aggregate(part) for part in selection.parts]
        scales = [0] * (bool(selection.buckets) + len(selection.dimensions))
        scales += [0 if each.template.startswith("COUNT") else self._scales[each.argument] for each in aggregates]
        return [tuple(map(_restored, row, scales, strict=True)) for row in found]


def _scale(column: Sequence[Any]) -> int:
    """DuckDB gives every decimal of a column the same one."""
    return next((-int(cell.as_tuple().exponent) for cell in column if isinstance(cell, Decimal)), 0)


def _stored(column: Sequence[Any], scale: int) -> Sequence[Any]:
    if scale:
        column = [cell if cell is None else int(cell.scaleb(scale)) for cell in column]
    kinds = {type(cell) for cell in column if cell is not None}
    if not (kinds == {str} or (kinds == {int} and sum(abs(cell or 0) for cell in column) < _LARGEST)):
        raise Inexact
    return column


def _restored(value: Any, scale: int) -> Any:
    if value is None or not scale:
        return value
    return value / 10**scale if isinstance(value, float) else Decimal(value).scaleb(-scale)


class _Percentile:
    def __init__(self) -> None:
        self._values: list[float] = []
        self._fraction = 0.0

    def step(self, value: float | None, fraction: float) -> None:
        self._fraction = fraction
        if value is not None:
            self._values.append(value)

    def finalize(self) -> float | None:
        if not (values := sorted(self._values)):
            return None
        below, beyond = divmod((len(values) - 1) * self._fraction, 1)
        return values[int(below)] * (1 - beyond) + values[int(below) + (beyond > 0)] * beyond
