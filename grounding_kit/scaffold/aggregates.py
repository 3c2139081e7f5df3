"""How a measure is combined: flows are added, prices and readings averaged, and levels read at their latest date."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from statistics import median

from grounding_kit.metrics.definitions import Aggregate
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.roles import Role, is_earned
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.units import unit_of

_FEWEST_STEPS = 23


def aggregate_of(column: Column, table: Table) -> Aggregate | None:
    """None for a ledger's running balance, of which no aggregate is right."""
    if _is_averaged(column, table):
        return "avg"
    if words.MOVEMENT.within(column.slug):
        return "sum"
    if not (words.LEVEL.within(column.slug) or _is_counted_stock(column, table)):
        return "last" if _behaves_as_level(column, table) else "sum"
    if table.has_one_row_a_day:
        return "last"
    if table.is_running_total(column):
        return None
    return "last" if table.holds_snapshots else "sum"


def aggregate_by_name(name: str) -> Aggregate:
    if any(terms.within(name) for terms in (words.PER_ITEM, words.SHARE, words.READING)):
        return "avg"
    return "last" if words.LEVEL.within(name) and not words.MOVEMENT.within(name) else "sum"


def judgements(table: Table) -> Iterator[str]:
    """The choices that rest on the values alone, which a person should look over."""
    aggregates = {column: aggregate_of(column, table) for column in table.having(Role.MEASURE)}
    for column in [column for column, agg in aggregates.items() if agg is None]:
        yield f"{column.header!r} is a running balance, which cannot be added up, so it has no metric."
    levels = [column for column, agg in aggregates.items() if agg == "last" and not words.LEVEL.within(column.slug)]
    if levels:
        more = f" and {len(levels) - 1} more" if len(levels) > 1 else ""
        yield f"Taken as a level, never added up over time: {levels[0].header!r}{more}. Overrule it with --metric."
    if units := [each for each in table.columns if words.UNIT_OF_MEASURE.ends(each.slug) and len(each.counts) > 1]:
        yield f"Quantities are in several units, which {units[0].header!r} names. Filter or group them by it."
    if table.splitter:
        yield f"Each value of {table.splitter.header!r} has a metric of its own, so that they are never added together."


def _is_averaged(column: Column, table: Table) -> bool:
    name, unit = column.slug, unit_of(column)
    if unit == "%" or words.SHARE.within(name) or table.holds_exchange_rates:
        return True
    if words.PER_ITEM.within(name):
        return not _is_line_total(name)
    if words.SHARE_IF_SMALL.ends(name):
        return column.lies_within(-1, 1) and not column.unit
    if words.QUOTE.covers(name):
        return sum(words.QUOTE.covers(other.slug) for other in table.columns) > 2 or "close" in name
    counted = words.TOTAL.starts(name) or words.QUANTITY.within(name) or words.COUNT_OF.within(name)
    earned = words.COST.within(name) or words.REVENUE.within(name) or str(unit).endswith("Wh")
    return words.READING.within(name) and not (counted or earned)


def _is_line_total(name: str) -> bool:
    totalled = name.startswith(("total", "extended", "line_", "gesamt")) or name.endswith("_total")
    return totalled and ("price" in name or "preis" in name) and "per" not in name.split("_")


def _is_counted_stock(column: Column, table: Table) -> bool:
    """A plain `quantity` or `value` in a table of stock counts or balances."""
    return table.lists_levels and words.HELD.covers(column.slug) and column.lies_within(0, inf)


def _behaves_as_level(column: Column, table: Table) -> bool:
    """A level barely moves from one date to the next, and a count to date never falls from day to day."""
    name = column.slug
    if unit_of(column) or is_earned(column) or not column.lies_within(0, inf):
        return False
    steps = [step for series in table.series_of(column) for step in pairwise(series)]
    # Values that rise by a fixed step are a formula's, and say nothing either way.
    if len(steps) < _FEWEST_STEPS or len({round(after - before, 6) for before, after in steps}) < 5:
        return False
    rises, falls = sum(after > before for before, after in steps), sum(after < before for before, after in steps)
    if table.is_daily and rises >= _FEWEST_STEPS and falls <= 0.03 * rises:
        return True
    # Beside amounts of money, a steady column is more likely a steady bill.
    if table.measures_money_or_units:
        return False
    drift = median(abs(after - before) / before if before else inf for before, after in steps)
    return 0 < drift < 0.01 and not (words.FLOW.within(name) or words.QUANTITY.within(name))
