"""The one compiler: a selection of rows and aggregates becomes SQL, on the source's own rows or on a rollup."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

from grounding_kit.metrics.calendars import DAY, ORDINARY
from grounding_kit.metrics.dialects import Dialect
from grounding_kit.metrics.parts import Aggregate, Part
from grounding_kit.metrics.tables import Column
from grounding_kit.metrics.timelines import Timeline

Days = tuple[date, date]
"""The first and the last."""
Found = list[tuple[Any, ...]]


class Layout(Protocol):
    """Where the rows are, and how to speak of them."""

    @property
    def timeline(self) -> Timeline: ...

    @property
    def dialect(self) -> Dialect: ...

    def rows(self, joins: frozenset[str]) -> str: ...

    def group(self, dimension: str) -> Column:
        """Null for a blank."""

    def matches(self, dimension: str, count: int) -> tuple[str, int]:
        """A condition that the dimension is one of `count` parameters, and how often it takes them."""

    def aggregate(self, part: Part) -> Aggregate: ...


@dataclass(frozen=True)
class Filter:
    dimension: str
    values: Sequence[Any]
    """As stored. None is the blank."""
    exclude: bool = False


class Edges(NamedTuple):
    """The days that a source is remembered to begin and end with."""

    first: date
    latest: date
    today: date
    has_future: bool


@dataclass(frozen=True)
class Selection:
    """Each result row is: the bucket's position, the dimensions, the parts, then whatever extras are asked for."""

    parts: Sequence[Part]
    spans: Sequence[Days] = ()
    """In order. With none, and no moments, every row is selected."""
    buckets: Sequence[date] = ()
    """The first day of each."""
    dimensions: Sequence[str] = ()
    filters: Sequence[Filter] = ()
    moments: Sequence[Any] = ()
    """Values of the timeline's key, whose rows are selected as well."""
    order: str | None = None
    """A template over the parts, as `{0}`, `{1}`, … The largest come first."""
    limit: int | None = None
    counted: bool = False
    """Extra: the number of groups, whatever the limit."""
    edges: Edges | None = None
    """Extras: whether these rows were selected, then their first time, their latest by today, and their last."""
    mark: str | None = None
    """Extra: the value of this SQL."""


@dataclass(frozen=True)
class Statement:
    sql: str
    parameters: list[Any]


def compile_selection(selection: Selection, layout: Layout) -> Statement:
    aggregates = [layout.aggregate(part) for part in selection.parts]
    keys = [layout.group(name).sql for name in selection.dimensions]
    if selection.buckets:
        keys.insert(0, _bucket(layout.timeline, selection.buckets, is_dated=bool(selection.spans)))
    rows = layout.rows(_joins(selection, layout, aggregates))
    condition, parameters = condition_of(selection, layout)
    values = [aggregate.template.format(aggregate.argument, "", "") for aggregate in aggregates]
    extras = ["COUNT(*) OVER ()"] * selection.counted
    grouped = [str(place + 1) for place in range(len(keys))] if layout.dialect.native else keys
    if selection.edges:
        extras, condition = _with_edges(selection.edges, layout.timeline, condition or "1 = 1")
        grouped, parameters = [*grouped, str(len(keys) + len(values) + 1)], parameters * 2
    extras += [selection.mark] if selection.mark else []
    source = f"FROM {rows}" + (f"\nWHERE {condition}" if condition else "")
    if any(aggregate.ranked for aggregate in aggregates):
        source, keys, values = _ranked(source, keys, aggregates)
        grouped = keys
    lines = [f"SELECT {', '.join([*keys, *values, *extras])}", source]
    if grouped:
        lines.append(f"GROUP BY {', '.join(grouped)}")
    if selection.order:
        size = selection.order.format(*values)
        lines.append(f"ORDER BY CASE WHEN {size} IS NULL THEN 1 ELSE 0 END, {size} DESC, {', '.join(keys)}")
    if selection.limit:
        lines.append(f"LIMIT {selection.limit}")
    return Statement("\n".join(lines), parameters)


def marks(count: int) -> str:
    return ", ".join("?" * count)


def _joins(selection: Selection, layout: Layout, aggregates: list[Aggregate]) -> frozenset[str]:
    names = [*selection.dimensions, *(each.dimension for each in selection.filters)]
    joins = frozenset[str]().union(*(each.joins for each in aggregates), *(layout.group(name).joins for name in names))
    is_timed = selection.spans or selection.moments or selection.buckets or selection.edges
    return joins | layout.timeline.joins if is_timed else joins


def condition_of(selection: Selection, layout: Layout) -> tuple[str, list[Any]]:
    times, parameters = [_within(layout.timeline, span) for span in _merged(selection.spans)], [*selection.moments]
    if selection.moments:
        times.append(f"{layout.timeline.key} IN ({marks(len(parameters))})")
    conditions = [_either(times)] if times else []
    for each in selection.filters:
        values = [value for value in each.values if value is not None]
        among, repeats = layout.matches(each.dimension, len(values)) if values else ("1 = 0", 0)
        is_blank = f"{layout.group(each.dimension).sql} IS NULL"
        matched = f"({among} OR {is_blank})" if None in each.values else among
        conditions.append(f"CASE WHEN {matched} THEN 1 ELSE 0 END = 0" if each.exclude else matched)
        parameters += values * repeats
    return " AND ".join(conditions), parameters


def _merged(spans: Sequence[Days]) -> list[Days]:
    merged = list(spans[:1])
    for start, end in spans[1:]:
        if (start - merged[-1][1]).days <= 1:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _within(timeline: Timeline, span: Days) -> str:
    after = f"{timeline.key} >= {timeline.bound(span[0])}"
    return after if span[1] == date.max else f"{after} AND {timeline.key} < {timeline.bound(span[1] + DAY)}"


def _either(conditions: list[str]) -> str:
    """Nested by halves, because engines limit the depth of an expression."""
    middle = len(conditions) // 2
    return f"({_either(conditions[:middle])} OR {_either(conditions[middle:])})" if middle else conditions[0]


def _bucket(timeline: Timeline, starts: Sequence[date], *, is_dated: bool) -> str:
    """A binary search over the boundaries, so that fiscal calendars and zones need nothing of the engine."""

    def search(low: int, high: int) -> str:
        if high - low == 1:
            return str(low)
        middle = (low + high) // 2
        is_earlier = f"{timeline.key} < {timeline.bound(starts[middle])}"
        return f"CASE WHEN {is_earlier} THEN {search(low, middle)} ELSE {search(middle, high)} END"

    position = _counted_steps(timeline, starts) or search(0, len(starts))
    return position if is_dated and starts[1:] else f"CASE WHEN {timeline.key} IS NOT NULL THEN {position} END"


def _counted_steps(timeline: Timeline, starts: Sequence[date]) -> str | None:
    """Evenly spaced boundaries need only a division, which an engine plans far more quickly than a long search."""
    if timeline.steps is None or len(starts) < 4:
        return None
    by_month = all(start.day == 1 for start in starts[1:])
    numbers = [ORDINARY.number(start) if by_month else start.toordinal() for start in starts[1:]]
    if len(sizes := {later - earlier for earlier, later in pairwise(numbers)}) > 1:
        return None
    size = sizes.pop()
    origin = ORDINARY.start(numbers[0] - size) if by_month else date.fromordinal(numbers[0] - size)
    return f"LEAST(GREATEST({timeline.steps('month' if by_month else 'day', origin, size)}, 0), {len(starts) - 1})"


def _ranked(source: str, keys: list[str], aggregates: list[Aggregate]) -> tuple[str, list[str], list[str]]:
    partition = f"PARTITION BY {', '.join(keys)}" if keys else ""
    inner, values = [f"{key} AS key_{n}" for n, key in enumerate(keys)], []
    for n, aggregate in enumerate(aggregates):
        argument = "1" if aggregate.argument == "*" else aggregate.argument
        inner.append(f"{argument} AS value_{n}")
        if aggregate.ranked:
            nulls_last = f"ORDER BY CASE WHEN {argument} IS NULL THEN 1 ELSE 0 END, {argument}"
            inner.append(f"ROW_NUMBER() OVER ({partition} {nulls_last}) AS place_{n}")
            inner.append(f"COUNT({argument}) OVER ({partition}) AS size_{n}")
        values.append(aggregate.template.format(f"value_{n}", f"place_{n}", f"size_{n}"))
    return f"FROM (SELECT {', '.join(inner)}\n{source}) AS ranked", [f"key_{n}" for n in range(len(keys))], values


def _with_edges(edges: Edges, timeline: Timeline, condition: str) -> tuple[list[str], str]:
    """The first and latest rows ride along in the same scan, to show whether the remembered coverage still holds."""
    key = timeline.key
    past = f"CASE WHEN {key} < {timeline.bound(edges.today + DAY)} THEN {key} END" if edges.has_future else key
    extras = [f"CASE WHEN {condition} THEN 1 ELSE 0 END", f"MIN({key})", f"MAX({past})", f"MAX({key})"]
    second_day, latest = timeline.bound(edges.first + DAY), timeline.bound(edges.latest)
    return extras, f"({condition}) OR {key} < {second_day} OR {key} >= {latest}"
