"""The metrics that an analyst would define on a table, the main one first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import fmean, median

from grounding_kit.metrics.definitions import Aggregate, Metric
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.roles import Role
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.units import is_currency, unit_of
from grounding_kit.scaffold.words import bare, identifier, label_of, plural, singular, slug, unused
from grounding_kit.sources.names import identifier as quoted
from grounding_kit.sources.names import literal

_PHRASES: dict[Aggregate, str] = {
    "sum": "Total of {}",
    "avg": "Average of {}",
    "min": "Lowest {}",
    "max": "Highest {}",
    "median": "Median of {}",
    "count": "Number of rows with a {}",
    "count_distinct": "Number of distinct {} values",
    "last": "Latest {} in the period; a level, never added up over time",
}


@dataclass(frozen=True)
class Measure:
    column: Column
    agg: Aggregate


def measured(column: Column, agg: Aggregate, label: str | None = None) -> Metric:
    unit = None if agg.startswith("count") else unit_of(column)
    if is_currency(unit) and is_quantity(column):
        unit = "units"  # A currency format spilt over a column of counts.
    description = _PHRASES[agg].format(column.header) + "."
    return Metric(label=label, description=description, agg=agg, column=column.header, unit=unit)


def propose_metrics(table: Table) -> dict[str, Metric]:
    measures = [Measure(column, agg) for column in table.having(Role.MEASURE) if (agg := _aggregate(column, table))]
    measures.sort(key=_rank)
    metrics = dict(_revenue_from_price(measures, table))
    for measure in measures:
        name, label = _name(measure, table, first=not metrics)
        free = unused(metrics, name, identifier(measure.column.header, "total"))
        metrics[free] = measured(measure.column, measure.agg, label if free == name else measure.column.header)
    if table.splitter:
        return _one_for_each(table.splitter, metrics)
    for name, count in _counts(table, metrics):
        metrics.setdefault(name, count)
    return metrics | dict(_order_value(metrics))


def judgements(table: Table) -> Iterator[str]:
    """The choices that rest on the values alone, which a person should look over."""
    aggregates = {column: _aggregate(column, table) for column in table.having(Role.MEASURE)}
    for column in [column for column, agg in aggregates.items() if agg is None]:
        yield f"{column.header!r} is a running balance, which cannot be added up, so it has no metric."
    if levels := [column.header for column, agg in aggregates.items() if agg == "last" and _drifts(column, table)]:
        more = f" and {len(levels) - 1} more" if len(levels) > 1 else ""
        yield f"Taken as a level (`last`), since it barely moves between dates: {levels[0]!r}{more}."
    if table.splitter:
        yield f"Each value of {table.splitter.header!r} has a metric of its own, so that they are never added together."


def _one_for_each(splitter: Column, metrics: dict[str, Metric]) -> dict[str, Metric]:
    """Actuals and budget, or several indicators, share a column here. Their sum would mean nothing."""
    split: dict[str, Metric] = {}
    for value in sorted(splitter.counts, key=lambda value: not value.lower().startswith("actual")):
        for name, metric in metrics.items():
            label = value if name in ("value", "amount") else f"{value} {name.replace('_', ' ')}"
            changes = {"label": label_of(label), "filter": f"{quoted(splitter.header)} = {literal(value)}"}
            changes["description"] = f"{str(metric.description).rstrip('.')}, where {splitter.header} is {value}."
            if name == "value":
                changes |= _as_if_headed(value, metric)
            split[unused(split, identifier(bare(label), "total"))] = metric.model_copy(update=changes)
    return split


def _as_if_headed(indicator: str, metric: Metric) -> dict[str, str]:
    """An indicator's name says how to aggregate it, as a header would."""
    name = slug(indicator)
    if any(terms.within(name) for terms in (words.PER_ITEM, words.SHARE, words.READING)):
        agg: Aggregate = "avg"
    elif words.LEVEL.within(name) and not words.MOVEMENT.within(name):
        agg = "last"
    else:
        return {}
    return {"agg": agg, "description": _PHRASES[agg].format(indicator) + "."}


def _aggregate(column: Column, table: Table) -> Aggregate | None:
    """None for a ledger's running balance, of which no aggregate is right."""
    if _is_averaged(column, table):
        return "avg"
    if words.MOVEMENT.within(column.slug) or not (words.LEVEL.within(column.slug) or _drifts(column, table)):
        return "sum"
    if table.has_one_row_a_date:
        return "last"
    if table.is_running_total(column):
        return None
    return "last" if table.holds_snapshots else "sum"


def _drifts(column: Column, table: Table) -> bool:
    """Whether a series barely moves from one date to the next, as a level does and an amount earned does not."""
    named = (words.LEVEL, words.REVENUE, words.COST, words.PROFIT, words.QUANTITY, words.SIDE_AMOUNT, words.FLOW)
    if unit_of(column) or any(terms.within(column.slug) for terms in named) or not table.is_daily_or_coarser_series:
        return False
    steps = [abs(after / before - 1) for before, after in pairwise(column.numbers) if before]
    return len(steps) >= 23 and column.lies_within(0, inf) and 0 < median(steps) < 0.01


def _is_averaged(column: Column, table: Table) -> bool:
    name = column.slug
    if unit_of(column) == "%" or words.SHARE.within(name):
        return True
    if words.PER_ITEM.within(name):
        return not _is_line_total(column)
    if words.SHARE_IF_SMALL.ends(name):
        return column.lies_within(-1, 1) and not column.unit
    if words.QUOTE.covers(name):
        return sum(words.QUOTE.covers(other.slug) for other in table.columns) > 2 or "close" in name
    counted = words.TOTAL.starts(name) or words.QUANTITY.within(name) or words.COUNT_OF.within(name)
    return words.READING.within(name) and not (
        counted or words.COST.within(name) or str(unit_of(column)).endswith("Wh")
    )


def _is_line_total(column: Column) -> bool:
    if "price" not in column.slug or "per" in column.slug.split("_"):
        return False
    return column.slug.startswith(("total", "extended", "line_")) or column.slug.endswith("_total")


def is_quantity(column: Column) -> bool:
    money = (words.AMOUNT, words.COST, words.PER_ITEM, words.REVENUE, words.PROFIT)
    name = column.slug.removeprefix("total_")
    return words.QUANTITY.within(name) and name != "volume" and not any(terms.within(name) for terms in money)


def _rank(measure: Measure) -> tuple[bool, int, bool]:
    name = measure.column.slug
    if words.SIDE_AMOUNT.within(name):
        tier = 5
    elif is_quantity(measure.column):
        tier = 4
    elif words.PROFIT.within(name):
        tier = 3
    elif words.REVENUE.within(name) and not words.COST.within(name):
        tier = 0
    elif words.TOTAL.within(name):
        tier = 1
    elif words.AMOUNT.within(name) or words.COST.within(name) or measure.agg == "last":
        tier = 2
    else:
        tier = 4
    return measure.agg == "avg", tier, not (words.REVENUE.covers(name) or words.QUANTITY.covers(name) or tier > 1)


def _name(measure: Measure, table: Table, *, first: bool) -> tuple[str, str]:
    column = measure.column
    name, label = identifier(bare(column.header), "total"), label_of(bare(column.header))
    if measure.agg == "avg" and not name.startswith(("avg", "average", "mean")):
        return identifier(f"average {name}", "average"), f"Average {label if label[1:2].isupper() else label.lower()}"
    plain = "_".join(word for word in name.split("_") if not is_currency(word))
    if first and measure.agg == "sum" and words.AMOUNT_QUALIFIER.covers(plain):
        if table.indicator and len(table.indicator.counts) == 1:
            return identifier(bare(table.indicator.filled[0]), "total"), table.indicator.filled[0]
        if table.trade and plain != "value" and not any(words.REVENUE.covers(other.slug) for other in table.columns):
            return table.trade, label_of(table.trade)
    return name, label


def _revenue_from_price(measures: list[Measure], table: Table) -> Iterator[tuple[str, Metric]]:
    """Order lines often hold a price and a quantity, and no total."""
    summed = [measure.column for measure in measures if measure.agg == "sum"]
    averaged = [measure.column for measure in measures if measure.agg == "avg"]
    quantities = [column for column in summed if words.SOLD_QUANTITY.covers(column.slug)]
    prices = [column for column in averaged if words.UNIT_PRICE.covers(column.slug)]
    others = [column for column in summed if column not in quantities and not words.SIDE_AMOUNT.within(column.slug)]
    if len(quantities) != 1 or len(prices) != 1 or others or not table.trade or not table.time:
        return
    factors = [quoted(prices[0].header), quoted(quantities[0].header)]
    name, description = table.trade, f"Total of {prices[0].header} times {quantities[0].header}"
    if discount := next((column for column in table.columns if "discount" in column.slug), None):
        if discount in averaged and discount.lies_within(0, 1) and not discount.unit:
            factors.append(f"(1 - coalesce({quoted(discount.header)}, 0))")
            description += f", less {discount.header}"
        else:
            name, description = f"gross_{name}", f"{description}, before {discount.header}"
    expr, unit = " * ".join(factors), unit_of(prices[0])
    yield name, Metric(label=label_of(name), description=f"{description}.", agg="sum", expr=expr, unit=unit)


def _counts(table: Table, metrics: dict[str, Metric]) -> list[tuple[str, Metric]]:
    codes = table.having(Role.CODE)
    document = next((column for column in codes if _counted_noun(column)), None)
    counts = []
    if document and (noun := _counted_noun(document)):
        counts.append((noun, measured(document, "count_distinct", label_of(noun))))
    elif not metrics or table.holds_records:
        noun = plural(table.row_noun or ("transaction" if table.trade and table.time else "record"))
        counts.append((noun, Metric(label=label_of(noun), description=f"Number of {noun} (rows).", agg="count")))
    for column in [*codes, *table.having(Role.GROUP)]:
        head = column.slug.removesuffix("_id").removesuffix("_name").removesuffix("_number").removesuffix("id")
        if words.CUSTOMER.covers(head) and head.isalpha() and len(column.counts) > 5:
            counts.append((plural(head), measured(column, "count_distinct", label_of(plural(head)))))
    return counts


def _counted_noun(column: Column) -> str | None:
    """`orders` for `Order ID`. `Order line ID` numbers the lines, not the orders."""
    noun, _, rest = column.slug.partition("_")
    if not rest:
        noun = noun.removesuffix("number").removesuffix("no").removesuffix("id")
    is_whole = not rest or words.CODE.covers(rest)
    complete = len(column.filled) > 0.9 * len(column.values) and len(column.counts) > len(column.values) / 200
    return plural(noun) if words.DOCUMENT.covers(noun) and is_whole and complete else None


def _order_value(metrics: dict[str, Metric]) -> Iterator[tuple[str, Metric]]:
    main = next(iter(metrics), "")
    orders = next((name for name in ("orders", "invoices") if name in metrics), None)
    if orders and words.REVENUE.covers(main) and metrics[main].agg == "sum":
        name = f"average_{singular(orders)}_value"
        description = f"{label_of(main)} divided by the number of {orders}."
        unit = metrics[main].unit
        if name not in metrics:
            yield (
                name,
                Metric(label=label_of(name), description=description, numerator=main, denominator=orders, unit=unit),
            )


def is_not_money(column: Column) -> bool:
    """In doubt a column counts as money, so that it is never added across currencies."""
    name = column.slug
    fraction = words.SHARE.within(name) or (words.SHARE_IF_SMALL.ends(name) and column.lies_within(-1, 1))
    return fraction or is_quantity(column) or words.COUNT_OF.within(name) or words.READING.ends(name)


def counts_things(column: Column, table: Table) -> bool:
    """Whether `sales` is a number of sales: it is whole, and another column holds far more."""
    if not column.is_whole or unit_of(column) or not column.numbers:
        return False
    sizes = [fmean(other.numbers) for other in table.having(Role.MEASURE) if other.numbers]
    return max(sizes, default=0) > 50 * fmean(column.numbers)
