"""The places a selection can be answered from: the source's own rows, a rollup, or an extract of either."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property

from grounding_kit.metrics.catalog import Catalog
from grounding_kit.metrics.dialects import DUCKDB
from grounding_kit.metrics.parts import MERGED_BY, ROWS, Aggregate, Measure, Part
from grounding_kit.metrics.statements import Selection, marks
from grounding_kit.metrics.tables import Column, Table
from grounding_kit.metrics.timelines import Timeline, dates_in, timeline_of
from grounding_kit.sources.names import literal

MOMENTS = Part("moments")
"""How many different timestamps there are."""
_HASH = "hash(CAST({0} AS VARCHAR))"


class SourceRows:
    def __init__(self, table: Table, catalog: Catalog, zone: tzinfo) -> None:
        self.table = table
        self.dialect = table.dialect
        self.zone = zone
        self._catalog = catalog
        self._measures: dict[str, Measure] = {}

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.table, self.table.dataset.time or "", self.zone)

    @cached_property
    def day(self) -> str | None:
        """DuckDB's SQL for a row's local date, where there is any."""
        if not (written := self.table.dataset.time):
            return "CAST(NULL AS DATE)"
        timeline = self.timeline
        kind = self.table.column(written, []).type if self.table.has_column(written) else "integer"
        if kind == "instant":
            in_utc = f"make_timestamp(epoch_us({timeline.key}))"
            local = in_utc if self.zone is UTC else f"timezone({literal(self.zone)}, {timeline.key})"
            return DUCKDB.day.format(local)
        if kind in ("date", "timestamp"):
            return timeline.per_day
        digits = f"CAST({timeline.key} AS BIGINT)"
        return None if timeline.has_clock else f"make_date({digits} // 10000, {digits} // 100 % 100, {digits} % 100)"

    def rows(self, joins: frozenset[str]) -> str:
        return self.table.rows(joins)

    def joins_for(self, used: Iterable[Column | Aggregate]) -> frozenset[str]:
        """With those that a row's day needs."""
        joins = frozenset(join for each in used for join in each.joins)
        return joins | self.timeline.joins if self.table.dataset.time else joins

    def group(self, dimension: str) -> Column:
        column = self.table.dimension(dimension)
        return Column(self.table.filled(column), column.type, column.joins)

    def matches(self, dimension: str, count: int) -> tuple[str, int]:
        column = self.table.dimension(dimension)
        exact = f"{self.table.exact(column)} IN ({marks(count)})"
        if column.type == "text" and self.table.dialect.name == "mysql":
            return f"{column.sql} IN ({marks(count)}) AND {exact}", 2  # The first test can use an index.
        return exact, 1

    def aggregate(self, part: Part) -> Aggregate:
        if part == ROWS:
            return Aggregate("COUNT({0})")
        if part == MOMENTS:
            return Aggregate("COUNT(DISTINCT {0})", self.timeline.key, self.timeline.joins)
        if part.metric not in self._measures:
            self._measures[part.metric] = Measure(self._catalog[part.metric], self.table)
        measure = self._measures[part.metric]
        if part.kind == "snapshot":
            moment = f"CASE WHEN {measure.cell.sql} IS NOT NULL THEN {self.timeline.key} END"
            return Aggregate("MAX({0})", moment, measure.cell.joins | self.timeline.joins)
        return measure.aggregate(part.kind)


class _ByDay:
    """A table in the cache with the column `day`, and a column for each of some dimensions."""

    name: str
    dialect = DUCKDB
    timeline = dates_in("day", DUCKDB)

    def rows(self, joins: frozenset[str]) -> str:
        return self.name

    def group(self, dimension: str) -> Column:
        return Column(DUCKDB.quote(f"by:{dimension}"), "text")

    def matches(self, dimension: str, count: int) -> tuple[str, int]:
        return f"{self.group(dimension).sql} IN ({marks(count)})", 1


@dataclass(frozen=True)
class Rollup(_ByDay):
    """One row for each day and combination of its dimensions, holding parts that can be merged."""

    name: str
    dimensions: Sequence[str]
    parts: Sequence[str]
    size: int
    day = "day"

    def joins_for(self, used: Iterable[Column | Aggregate]) -> frozenset[str]:
        return frozenset()

    def answers(self, selection: Selection) -> bool:
        return (
            not selection.moments
            and all(name in self.dimensions for name in selection.dimensions)
            and all(each.dimension in self.dimensions for each in selection.filters)
            and all(part.name in self.parts for part in selection.parts)
        )

    def aggregate(self, part: Part) -> Aggregate:
        return Aggregate(MERGED_BY[part.kind] + "({0})", DUCKDB.quote(part.name))


class Extract(_ByDay):
    """Every row of a table or a rollup, with only what one kind of selection reads."""

    def __init__(self, source: SourceRows | Rollup, selection: Selection) -> None:
        dimensions = sorted({*selection.dimensions, *(each.dimension for each in selection.filters)})
        groups = {self.group(name).sql: source.group(name) for name in dimensions}
        self._aggregates = {part: source.aggregate(part) for part in selection.parts}
        self._from = source.rows(source.joins_for([*groups.values(), *self._aggregates.values()]))
        arguments = sorted({each.argument for each in self._aggregates.values()} - {"*"})
        self.values = {argument: f"value_{place}" for place, argument in enumerate(arguments)}
        """The column that holds each aggregate's argument."""
        self.columns = {"day": source.day} | {name: group.sql for name, group in groups.items()}
        self.columns |= {name: argument for argument, name in self.values.items()}

    @property
    def select(self) -> str:
        return f"SELECT {', '.join(f'{sql} AS {name}' for name, sql in self.columns.items())} FROM {self._from}"

    def aggregate(self, part: Part) -> Aggregate:
        own = self._aggregates[part]
        return Aggregate(own.template, self.values.get(own.argument, "*"))


class SortedCopy(Extract):
    """In an order that lets the engine skip nearly all rows: by day, or by the dimension `key`."""

    name = "_grounding_sorted"

    def __init__(self, source: SourceRows, selection: Selection, key: str | None) -> None:
        super().__init__(source, selection)
        self._key = key
        if key:  # By its hash, as the engine skips by only the first few letters of a text.
            self.columns["key"] = _HASH.format(source.group(key).sql)

    @property
    def select(self) -> str:
        return f"{super().select} ORDER BY {list(self.columns).index('key' if self._key else 'day') + 1}"

    def matches(self, dimension: str, count: int) -> tuple[str, int]:
        exact, _ = super().matches(dimension, count)
        if dimension != self._key:
            return exact, 1
        return f"(key IN ({', '.join([_HASH.format('?')] * count)}) AND {exact})", 2
