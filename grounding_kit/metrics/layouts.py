"""The two places a selection can be answered from: the source's own rows, or a rollup of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property

from grounding_kit.metrics.catalog import Catalog
from grounding_kit.metrics.dialects import DUCKDB
from grounding_kit.metrics.parts import MERGED_BY, ROWS, Aggregate, Measure, Part
from grounding_kit.metrics.statements import Selection, marks
from grounding_kit.metrics.tables import Column, Table
from grounding_kit.metrics.timelines import Timeline, dates_in, timeline_of

MOMENTS = Part("moments")
"""How many different timestamps there are."""


class SourceRows:
    def __init__(self, table: Table, catalog: Catalog, zone: tzinfo) -> None:
        self.table = table
        self.zone = zone
        self._catalog = catalog
        self._measures: dict[str, Measure] = {}

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.table, self.table.dataset.time or "", self.zone)

    def rows(self, joins: frozenset[str]) -> str:
        return self.table.rows(joins)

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


@dataclass(frozen=True)
class Rollup:
    """One row for each day and combination of its dimensions, holding parts that can be merged."""

    name: str
    dimensions: Sequence[str]
    parts: Sequence[str]
    size: int

    @cached_property
    def timeline(self) -> Timeline:
        return dates_in("day", DUCKDB)

    def answers(self, selection: Selection) -> bool:
        return (
            not selection.moments
            and all(name in self.dimensions for name in selection.dimensions)
            and all(each.dimension in self.dimensions for each in selection.filters)
            and all(part.name in self.parts for part in selection.parts)
        )

    def rows(self, joins: frozenset[str]) -> str:
        return self.name

    def group(self, dimension: str) -> Column:
        return Column(DUCKDB.quote(f"by:{dimension}"), "text")

    def matches(self, dimension: str, count: int) -> tuple[str, int]:
        return f"{self.group(dimension).sql} IN ({marks(count)})", 1

    def aggregate(self, part: Part) -> Aggregate:
        return Aggregate(MERGED_BY[part.kind] + "({0})", DUCKDB.quote(part.name))
