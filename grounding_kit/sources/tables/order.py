"""Day or month first: what else in the table proves it, when the dates themselves do not."""

import re
from collections.abc import Mapping
from itertools import pairwise

from grounding_kit.sources.spec import DateOrder
from grounding_kit.sources.tables.cells import names_month
from grounding_kit.sources.tables.dates import DateColumn
from grounding_kit.sources.tables.days import month_number, parse_moment
from grounding_kit.sources.tables.grid import Grid


def prove_order(grid: Grid, name: str, columns: Mapping[str, DateColumn]) -> tuple[DateOrder, str] | None:
    """The one order that the evidence leaves, and that evidence in words."""
    column = columns[name]
    orders = column.orders()
    proofs = {
        "as its header says": lambda order: _header_says(name, order),
        "as the month column shows": lambda order: _agrees_with_months(grid, name, order),
        "as in the other date columns": lambda order: _siblings_use(column, columns, order),
        "which makes it a run of months": lambda order: _is_monthly(name, column, order),
        "as dates with dots are": lambda order: order == "dmy" and column.separators == {"."} and "ymd" not in orders,
    }
    for reason, holds in proofs.items():
        if len(left := [order for order in orders if holds(order)]) == 1:  # type: ignore[no-untyped-call]
            return left[0], reason
    return None


def _header_says(name: str, order: DateOrder) -> bool:
    return bool(re.search(r"\W?".join(f"{part}{{2,4}}" for part in order), name, re.IGNORECASE))


def _agrees_with_months(grid: Grid, name: str, order: DateOrder) -> bool:
    for other in filter(names_month, grid.columns.keys() - {name}):
        pairs = grid.query(f"SELECT DISTINCT {grid.columns[name]}, {grid.columns[other]} FROM {grid.table} LIMIT 5000")
        read = [(parse_moment((cell or "").strip()), _month(month or "")) for cell, month in pairs]
        checks = [order in day.dates and day.dates[order].month == month for day, month in read if day and month]
        if len(checks) > 1 and all(checks):
            return True
    return False


def _month(cell: str) -> int | None:
    if cell.strip().isdecimal():
        return int(cell)
    day = parse_moment(cell.strip())
    return day.certain.month if day and day.certain else month_number(cell)


def _siblings_use(column: DateColumn, columns: Mapping[str, DateColumn], order: DateOrder) -> bool:
    alike = [other for other in columns.values() if other.separators == column.separators]
    return {other.orders()[0] for other in alike if len(other.orders()) == 1} == {order}


def _is_monthly(name: str, column: DateColumn, order: DateOrder) -> bool:
    """Evenly spaced firsts of the month. Within one year they could as well be the first days of January."""
    dates = sorted(set(column.dates(order)))
    steps = {(later.year - earlier.year) * 12 + later.month - earlier.month for earlier, later in pairwise(dates)}
    is_proof = dates[0].year != dates[-1].year or names_month(name)
    return all(day.day == 1 for day in dates) and len(dates) > 2 and steps in ({1}, {3}) and is_proof
