"""The metrics that an analyst would define on a table, the main one first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from statistics import fmean

from grounding_kit.metrics.definitions import Aggregate, Metric
from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.aggregates import aggregate_by_name, aggregate_of
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.roles import Role
from grounding_kit.scaffold.table import Table
from grounding_kit.scaffold.units import currency_column, is_currency, is_in_cents, unit_of
from grounding_kit.scaffold.words import bare, identifier, label_of, plural, singular, slug, unused
from grounding_kit.sources.names import identifier as quoted
from grounding_kit.sources.names import literal

_PHRASES: dict[Aggregate, str] = {
    "sum": "Sum of {}.",
    "avg": "Average of {} over the rows.",
    "min": "Lowest value of {}.",
    "max": "Highest value of {}.",
    "median": "Median of {} over the rows.",
    "count": "Number of rows in which {} is filled in.",
    "count_distinct": "Number of different values of {}.",
    "last": "{} at the latest date in the period. A level, never added up over time.",
}


@dataclass(frozen=True)
class Measure:
    column: Column
    agg: Aggregate


def measured(column: Column, agg: Aggregate, label: str | None = None) -> Metric:
    unit = None if agg.startswith("count") else unit_of(column)
    if is_currency(unit) and is_quantity(column):
        unit = "units"  # A currency format spilt over a column of counts.
    description = _PHRASES[agg].format(column.header)
    return Metric(label=label, description=description, agg=agg, column=column.header, unit=unit)


def propose_metrics(table: Table) -> dict[str, Metric]:
    measures = [Measure(column, agg) for column in table.having(Role.MEASURE) if (agg := aggregate_of(column, table))]
    measures.sort(key=_rank)
    either = [each for each in measures if words.ADDED_OR_AVERAGED.ends(each.column.slug) and _is_plain(each.column)]
    measures += [Measure(each.column, "avg" if each.agg == "sum" else "sum") for each in either if each.agg != "last"]
    metrics = dict(_revenue_from_price(measures, table))
    for measure in measures:
        name, label = _name(measure, table, first=not metrics)
        free = unused(metrics, name, identifier(measure.column.header, "total"))
        metrics[free] = measured(measure.column, measure.agg, label if free == name else measure.column.header)
        if table.holds_exchange_rates:
            metrics[free].unit = None
        _as_booked(metrics[free], measure.column, table)
    if table.splitter:
        return _one_for_each(table.splitter, metrics)
    for name, count in _counts(table, metrics):
        metrics.setdefault(name, count)
    return metrics | dict(_order_value(metrics))


def _as_booked(metric: Metric, column: Column, table: Table) -> None:
    """Cents are not dollars, and a credit is not added to a debit."""
    amount, said = quoted(column.header), str(metric.description).rstrip(".")
    if is_in_cents(column) and (metric.unit or currency_column(table.columns)):
        amount, said = f"{amount} * 0.01", f"{said}, divided by 100"
        metric.label = label_of(column.slug.removesuffix("_cents"))
    elif is_in_cents(column):
        metric.unit = "cents"
    is_unsigned = column.lies_within(0, inf) and not re.search("debit|credit", column.slug)
    if (side := table.side) and metric.agg == "sum" and is_unsigned and not is_not_money(column):
        credits = ", ".join(literal(value) for value in sorted(side.counts) if words.CREDIT.covers(slug(value)))
        amount = f"{amount} * CASE WHEN {quoted(side.header)} IN ({credits}) THEN -1 ELSE 1 END"
        said = f"{said}, as debits less credits by {side.header}"
    if amount != quoted(column.header):
        metric.column, metric.expr, metric.description = None, amount, f"{said}."


def _is_plain(column: Column) -> bool:
    return not (words.PER_ITEM.within(column.slug) or words.TOTAL.within(column.slug))


def _one_for_each(splitter: Column, metrics: dict[str, Metric]) -> dict[str, Metric]:
    """Actuals and budget, or several indicators, share a column here. Their sum would mean nothing."""
    split: dict[str, Metric] = {}
    for value in sorted(splitter.counts, key=lambda value: not value.lower().startswith("actual")):
        for name, metric in metrics.items():
            label = value if name in ("value", "amount") else f"{value} {name.replace('_', ' ')}"
            changes = {"label": label_of(label), "filter": f"{quoted(splitter.header)} = {literal(value)}"}
            changes["description"] = f"{str(metric.description).rstrip('.')}, where {splitter.header} is {value}."
            if name == "value" and (agg := aggregate_by_name(slug(value))) != "sum":
                changes |= {"agg": agg, "description": _PHRASES[agg].format(value)}
            split[unused(split, identifier(bare(label), "total"))] = metric.model_copy(update=changes)
    return split


def is_quantity(column: Column) -> bool:
    money = (words.AMOUNT, words.COST, words.PER_ITEM, words.REVENUE, words.PROFIT)
    name = column.slug.removeprefix("total_")
    is_counted = words.QUANTITY.within(name) and name != "volume" and not any(terms.within(name) for terms in money)
    return is_counted or words.METERED.ends(name)


def _rank(measure: Measure) -> tuple[bool, int, bool]:
    """Lowest first: revenue, totals, other amounts, profit, quantities, then side amounts such as tax, and averages."""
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
    name, label = identifier(bare(column.header), "total"), _label(column, table)
    if measure.agg == "avg" and not name.startswith(("avg", "average", "mean")):
        return identifier(f"average {name}", "average"), f"Average {label if label[1:2].isupper() else label.lower()}"
    plain = "_".join(word for word in name.split("_") if not is_currency(word))
    if first and measure.agg == "sum" and words.AMOUNT_QUALIFIER.covers(plain):
        if table.indicator and len(table.indicator.counts) == 1:
            return identifier(bare(table.indicator.filled[0]), "total"), table.indicator.filled[0]
        if table.trade and plain != "value" and not any(words.REVENUE.covers(other.slug) for other in table.columns):
            return table.trade, label_of(table.trade)
        if table.row_noun and plain in ("amount", "total"):
            return f"{table.row_noun}_{name}", label_of(f"{table.row_noun}_{name}")
    return name, label


def _label(column: Column, table: Table) -> str:
    """`Cost` for `cost_usd`, since each figure shows its unit. Beside `cost_eur` it is `Cost USD`."""
    label = label_of(bare(column.header))
    head, _, last = label.rpartition(" ")
    unit = "cents" if is_in_cents(column) else unit_of(column)
    if not (head and unit) or last.lower() != unit.lower() or table.holds_exchange_rates:
        return label
    stem = column.slug.rpartition("_")[0]
    rivals = [other for other in table.columns if stem in (other.slug, other.slug.rpartition("_")[0])]
    return f"{head} {unit}" if len(rivals) > 1 else re.sub(" in$", "", head)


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
    name, description = table.trade, f"Sum of {prices[0].header} times {quantities[0].header}"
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
        head = column.slug.removesuffix("_id").removesuffix("_name").removesuffix("_number")
        if words.CUSTOMER.covers(head) and head.isalpha() and len(column.counts) > 5:
            counts.append((plural(head), measured(column, "count_distinct", label_of(plural(head)))))
    return [_told_from_amounts(noun, count, metrics) for noun, count in counts]


def _told_from_amounts(noun: str, count: Metric, metrics: dict[str, Metric]) -> tuple[str, Metric]:
    """Beside an amount called `refund`, the name `refunds` could mean either."""
    if {noun, singular(noun), f"{singular(noun)}_amount"}.isdisjoint(metrics):
        return noun, count
    return f"{singular(noun)}_count", count.model_copy(update={"label": f"Number of {noun}"})


def _counted_noun(column: Column) -> str | None:
    """`orders` for `Order ID`. `Order line ID` numbers the lines, not the orders."""
    noun, _, rest = column.slug.partition("_")
    is_whole = not rest or words.CODE.covers(rest)
    complete = len(column.filled) > 0.9 * len(column.values) and len(column.counts) > len(column.values) / 200
    return plural(noun) if words.DOCUMENT.covers(noun) and is_whole and complete else None


def _order_value(metrics: dict[str, Metric]) -> Iterator[tuple[str, Metric]]:
    main = next(iter(metrics), "")
    orders = next((name for name in ("orders", "invoices") if name in metrics), None)
    name = f"average_{singular(orders or '')}_value"
    if orders and name not in metrics and words.REVENUE.covers(main) and metrics[main].agg == "sum":
        description, unit = f"{label_of(main)} divided by the number of {orders}.", metrics[main].unit
        yield name, Metric(label=label_of(name), description=description, numerator=main, denominator=orders, unit=unit)


def is_not_money(column: Column) -> bool:
    """In doubt a column counts as money, so that it is never added across currencies."""
    name = column.slug
    fraction = words.SHARE.within(name) or (words.SHARE_IF_SMALL.ends(name) and column.lies_within(-1, 1))
    counted = is_quantity(column) or words.COUNT_OF.within(name) or words.THINGS.ends(name)
    return fraction or counted or words.READING.ends(name)


def counts_of_things(table: Table) -> set[str]:
    """`sales` is a number of sales where it is whole and another column holds far more."""
    sizes = {column: fmean(column.numbers) for column in table.having(Role.MEASURE) if column.numbers}
    largest = max(sizes.values(), default=0)
    return {each.header for each, size in sizes.items() if each.is_whole and not unit_of(each) and largest > 50 * size}
