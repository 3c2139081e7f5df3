"""What is built beside a cached table when it loads: daily rollups, its days, and its dimensions' values."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from decimal import Decimal
from math import prod
from typing import Any

import duckdb

from grounding_kit.errors import GroundingError
from grounding_kit.metrics.catalog import Catalog, Recipe
from grounding_kit.metrics.coverage import read_days
from grounding_kit.metrics.dialects import DUCKDB
from grounding_kit.metrics.layouts import Rollup, SourceRows
from grounding_kit.metrics.overlaps import enclosing_group
from grounding_kit.metrics.parts import MERGED_BY, ROWS, Part, parts_of
from grounding_kit.metrics.state import FACTS_TABLE
from grounding_kit.metrics.statements import Selection, compile_selection
from grounding_kit.metrics.values import COLUMN_KEY, FEW_VALUES, MAX_LISTED, VALUES_TABLE, read_values
from grounding_kit.sources.names import literal

MAX_ROLLUP_ROWS = 600_000
MAX_SCANS = 3
MIN_SHRINKAGE = 4
_SMALL_ENOUGH = 20_000
# What cannot be built is left out. The query that needs it then reads the source's rows, and reports the fault.
_FAULTS = (GroundingError, duckdb.Error)

Execute = Callable[[str], list[tuple[Any, ...]]]


class Builder:
    def __init__(self, execute: Execute, rows: SourceRows, catalog: Catalog) -> None:
        self._execute = execute
        self._rows = rows
        self._table = rows.table
        self._leaves = catalog.aggregates_of(rows.table.name)
        self._rollups: list[Rollup] = []
        self._facts: dict[str, Any] = {"values": {}, "spelled_one_way": []}

    def build(self) -> None:
        with suppress(*_FAULTS):
            row_count, sizes = self._count_values()
            self._facts["rows"] = row_count
            days = self._keep_days() if self._table.dataset.time else 1
            self._roll_up(sizes, min(row_count // MIN_SHRINKAGE, MAX_ROLLUP_ROWS) // max(days, 1))
            self._keep_values(sizes)
            self._facts["overlaps"] = list(self._overlaps(sizes, row_count))
        facts = self._facts | {"rollups": [asdict(rollup) for rollup in self._rollups]}
        self._execute(f"CREATE TABLE {FACTS_TABLE} AS SELECT {literal(json.dumps(facts))} AS facts")

    def _count_values(self) -> tuple[int, dict[str, int]]:
        """The number of rows, and roughly that of each dimension's values."""
        columns = {name: self._table.dimension(name) for name in self._table.dataset.dimensions}
        counts = ", ".join(["COUNT(*)", *(f"APPROX_COUNT_DISTINCT({column.sql})" for column in columns.values())])
        joins = frozenset[str]().union(*(column.joins for column in columns.values()))
        [(row_count, *sizes)] = self._execute(f"SELECT {counts} FROM {self._rows.rows(joins)}")
        return row_count, {name: max(size, 1) for name, size in zip(columns, sizes, strict=True)}

    def _keep_days(self) -> int:
        days, undated = read_days(self._rows)
        timeline = self._rows.timeline
        self._facts["dates"] = [[day.isoformat() for day in days], undated, timeline.has_clock, timeline.grain]
        return len(days)

    def _roll_up(self, sizes: dict[str, int], budget: int) -> None:
        """As many small dimensions together as `budget` combinations allow; then each alone, which is quicker still."""
        if not budget or self._rows.day is None:
            return
        parts = [ROWS, *(part for leaf in self._leaves for part in self._mergeable(leaf))]
        for dimensions in _packs(sizes, budget)[:MAX_SCANS]:
            wide = self._create(self._rows, dimensions, parts)
            if wide.size > _SMALL_ENOUGH and len(dimensions) > 1:
                for name in dimensions:
                    self._create(wide, [name], parts)

    def _mergeable(self, leaf: Recipe) -> list[Part]:
        parts = parts_of(leaf, DUCKDB)
        if leaf.is_level and self._table.dataset.time:
            parts.append(Part("snapshot", leaf.name))
        if all(part.kind in MERGED_BY for part in parts):
            with suppress(*_FAULTS):
                self._execute(compile_selection(Selection(parts), self._rows).sql + " LIMIT 0")
                return parts
        return []

    def _create(self, source: SourceRows | Rollup, dimensions: list[str], parts: list[Part]) -> Rollup:
        rollup = Rollup(f"_grounding_rollup_{len(self._rollups)}", dimensions, [part.name for part in parts], 0)
        groups, aggregates = list(map(source.group, dimensions)), list(map(source.aggregate, parts))
        columns = [f"{source.day} AS day"]
        columns += [f"{group.sql} AS {rollup.group(name).sql}" for name, group in zip(dimensions, groups, strict=True)]
        for part, aggregate in zip(parts, aggregates, strict=True):
            value = aggregate.template.format(aggregate.argument)
            is_count = MERGED_BY[part.kind] == "SUM" and part.kind != "sum"
            columns.append(f"{f'CAST({value} AS BIGINT)' if is_count else value} AS {DUCKDB.quote(part.name)}")
        rows = source.rows(source.joins_for([*groups, *aggregates]))
        keys = ", ".join(str(position + 1) for position in range(len(groups) + 1))
        select = f"SELECT {', '.join(columns)} FROM {rows} GROUP BY {keys} ORDER BY 1"
        [(size,)] = self._execute(f"CREATE TABLE {rollup.name} AS {select}")
        self._rollups.append(replace(rollup, size=size))
        return self._rollups[-1]

    def _keep_values(self, sizes: dict[str, int]) -> None:
        self._execute(f"CREATE TABLE {VALUES_TABLE} (dimension VARCHAR, key UBIGINT, label VARCHAR, uses BIGINT)")
        for name, size in sizes.items():
            column = self._rows.group(name)
            if size <= FEW_VALUES and column.type in ("text", "integer", "boolean"):
                self._facts["values"][name] = self._few_values(name)
            elif size > MAX_LISTED and column.type in ("text", "integer"):
                self._facts["values"][name] = "countless"
            elif column.type == "text":
                self._facts["values"][name] = "indexed"
                self._facts["spelled_one_way"] += [name] * self._index_values(name)

    def _few_values(self, name: str) -> list[Any]:
        selection = Selection([ROWS], dimensions=[name], order="{0}")
        rollups = [rollup for rollup in self._rollups if rollup.answers(selection)]
        if not rollups or self._rows.group(name).joins:
            return read_values(self._rows, name)
        counted = self._execute(compile_selection(selection, rollups[-1]).sql)
        return [value for value, _ in counted if value is not None]

    def _overlaps(self, sizes: dict[str, int], row_count: int) -> Iterator[tuple[str, str, str]]:
        """Each metric and dimension in which one group holds the others, with that group."""
        parts = [Part("sum", leaf.name) for leaf in self._leaves if leaf.definition.agg in ("sum", "last")]
        for name in [name for name, size in sizes.items() if parts and 2 < size <= FEW_VALUES]:
            selection = Selection(parts, dimensions=[name])
            rollups = [rollup for rollup in self._rollups if rollup.answers(selection)]
            if self._rows.group(name).type == "text" and (rollups or row_count <= MAX_ROLLUP_ROWS):
                groups = self._execute(compile_selection(selection, rollups[-1] if rollups else self._rows).sql)
                for place, part in enumerate(parts, 1):
                    sums = {row[0]: Decimal(str(row[place])) for row in groups if row[0] and row[place] is not None}
                    if group := enclosing_group(sums):
                        yield part.metric, name, group

    def _index_values(self, name: str) -> bool:
        """True if no two of them are spellings of one value."""
        column = self._rows.group(name)
        counted = [compile_selection(Selection([ROWS], dimensions=[name]), self._rows).sql]
        counted += [f"SELECT {column.sql}, 0 FROM {self._table.lookup(join)}" for join in column.joins]
        self._execute(
            f"INSERT INTO {VALUES_TABLE} SELECT {literal(name)}, hash({COLUMN_KEY.format('value')}), value, SUM(uses) "
            f"FROM ({' UNION ALL '.join(counted)}) AS counted(value, uses) WHERE value IS NOT NULL "
            "GROUP BY value"
        )
        is_unique = f"SELECT COUNT(*) = COUNT(DISTINCT key) FROM {VALUES_TABLE} WHERE dimension = {literal(name)}"
        return bool(self._execute(is_unique)[0][0])


def _packs(sizes: dict[str, int], budget: int) -> Sequence[list[str]]:
    packs: list[list[str]] = [[]]
    for name in sorted((name for name in sizes if sizes[name] <= budget), key=sizes.__getitem__):
        if prod(sizes[other] for other in packs[-1]) * sizes[name] > budget:
            packs.append([])
        packs[-1].append(name)
    return packs
