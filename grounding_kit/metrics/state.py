"""What is remembered about one version of a source, so that a warm query is a single statement."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from math import prod
from typing import Any

from grounding_kit.errors import QueryError, Refused
from grounding_kit.metrics.calendars import WEEKDAYS, Months
from grounding_kit.metrics.catalog import Catalog, find_name
from grounding_kit.metrics.coverage import Coverage, Dates, infer_grain, read_days
from grounding_kit.metrics.definitions import Dataset, Definitions
from grounding_kit.metrics.layouts import Rollup, SourceRows
from grounding_kit.metrics.parts import ROWS
from grounding_kit.metrics.query import Scope
from grounding_kit.metrics.statements import Edges, Filter, Selection, Statement, compile_selection
from grounding_kit.metrics.tables import Table
from grounding_kit.metrics.values import Values
from grounding_kit.sources.adapter import Snapshot

FACTS_TABLE = "_grounding_facts"
_FEW_GROUPS = 100
_FEW_GROUPS_ON_A_SERVER = 1000
SERVER_MEMORY_SECONDS = 300
"""How long the values and days of a database server are remembered, unless a query shows them to have changed."""


class Outdated(Exception):
    """What was remembered or assumed about the source turned out not to hold."""


def scoped_dimensions(dataset: Dataset, scope: Scope) -> dict[str, list[str]]:
    allowed: dict[str, list[str]] = {}
    for word, values in scope.items():
        if (name := find_name(word, dataset.dimensions)) is None:
            raise Refused(f"This caller is limited by {word}, which this source has no dimension for.")
        allowed[name] = [value for value in values if value in allowed.get(name, values)]
    return allowed


class SourceState:
    def __init__(self, name: str, definitions: Definitions, catalog: Catalog, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.dataset = definitions.sources[name]
        self.calendar = definitions.calendar
        self.months = Months.of(self.calendar)
        self.week_start = WEEKDAYS.index(self.calendar.week_start)
        self.table = Table(name, self.dataset, snapshot)
        self.rows = SourceRows(self.table, catalog, self.calendar.zone)
        self.created = time.monotonic()
        self._values: dict[tuple[str, str], Values] = {}
        self._coverage: tuple[date, Coverage] | None = None

    @property
    def is_live(self) -> bool:
        """Whether the data can change with no sign of it, as on a database server."""
        return self.snapshot.version is None

    def describes(self, snapshot: Snapshot) -> bool:
        if snapshot.engine is not self.snapshot.engine or snapshot.version != self.snapshot.version:
            return False
        return not self.is_live or time.monotonic() - self.created < SERVER_MEMORY_SECONDS

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What was worked out when a cached table was loaded."""
        if self.table.dialect.name != "duckdb":
            return {}
        try:
            return dict(json.loads(self.table.run(f"SELECT facts FROM {FACTS_TABLE}")[0][0]))
        except QueryError:
            return {}

    @cached_property
    def dates(self) -> Dates | None:
        """None where there is no time column, or no row has a date."""
        if not self.dataset.time:
            return None
        if kept := self.facts.get("dates"):
            written, undated, has_clock, grain = kept
            days = list(map(date.fromisoformat, written))
        else:
            days, undated = read_days(self.rows)
            has_clock, grain = self.rows.timeline.has_clock, self.rows.timeline.grain
        grain = self.dataset.grain or grain or infer_grain(days)
        return Dates(days, grain, self.week_start, undated, has_clock) if days else None

    def coverage(self, today: date) -> Coverage:
        if (remembered := self._coverage) is None or remembered[0] != today:
            remembered = self._coverage = today, self._cover(today)
        return remembered[1]

    def notes(self, today: date) -> list[str]:
        """What every payload from this source must disclose."""
        notes = list(self.snapshot.notes)
        if (dates := self.dates) is None:
            notes.append(f"The rows have no dates, so as_of is {self._own_date(today)[1]}.")
        elif dates.days[-1] > (self.coverage(today).last or today):
            notes.append(f"Some rows are dated in the future, up to {dates.days[-1]}. They do not move as_of.")
        return notes

    def is_empty(self) -> bool:
        return not self.table.run(f"SELECT 1 FROM {self.table.rows([])} LIMIT 1")

    def compile(self, selection: Selection) -> Statement:
        """For the smallest rollup that can answer, or else for the source's own rows."""
        rollup = next((rollup for rollup in self._rollups if rollup.answers(selection)), None)
        return compile_selection(selection, rollup or self.rows)

    def rows_if_unchanged(self, selection: Selection, today: date) -> list[tuple[Any, ...]]:
        """Raises Outdated if the same scan shows the first or the latest day to differ from the one remembered."""
        if (dates := self.dates) is None or not self.table.dialect.native:
            raise Outdated
        first, latest, last = dates.days[0], dates.latest_by(today), dates.days[-1]
        statement = self.compile(replace(selection, edges=Edges(first, latest or last, today, last > today)))
        rows = self.table.run(statement.sql, statement.parameters)
        seen = [[self.rows.timeline.day(row[at]) for row in rows if row[at] is not None] for at in (-3, -2, -1)]
        edges = min(seen[0], default=None), max(seen[1], default=None), max(seen[2], default=None)
        if edges != (first, latest, last) or len(rows) == selection.limit:
            raise Outdated
        return [row[:-4] for row in rows if row[-4]]

    def confirm(self, today: date) -> None:
        if self.dataset.time:
            first = self.dates.days[0] if self.dates else today
            self.rows_if_unchanged(Selection([ROWS], [(first, first)]), today)

    def _own_date(self, today: date) -> tuple[date, str]:
        """The date of a table whose rows have none, and where it comes from."""
        version = self.snapshot.version
        if self.snapshot.stated_date:
            return self.snapshot.stated_date, "the date that the source states"
        if version and version.modified:
            return version.modified.astimezone(self.calendar.zone).date(), "the source's modification time"
        return today, "the day it was read"

    def values(self, dimension: str, scope: Sequence[Filter] = ()) -> Values:
        key = dimension, repr(scope) if scope else ""
        if key not in self._values:
            kept = None if scope else self.facts.get("values", {}).get(dimension)
            self._values[key] = Values(self.rows, dimension, scope, kept)
        return self._values[key]

    def has_few_groups(self, dimensions: Sequence[str], *, may_look: bool) -> bool:
        """Known to be so few that ranking them is quicker here than in the engine."""
        kept = self.facts.get("values", {})
        if not (may_look or all(isinstance(kept.get(name), list) for name in dimensions)):
            return False
        most = _FEW_GROUPS_ON_A_SERVER if self.is_live else _FEW_GROUPS  # There, ranking costs a second scan.
        return prod(len(self.values(name).listed) for name in dimensions) <= most

    def scope_filters(self, scope: Scope) -> list[Filter]:
        """A scope is a permission, so it matches letter for letter."""
        filters = []
        for name, labels in scoped_dimensions(self.dataset, scope).items():
            is_text = self.table.dimension(name).type == "text"
            stored = dict(zip(labels, labels, strict=True)) if is_text else self.values(name).listed
            filters.append(Filter(name, [stored[label] for label in labels if label in stored]))
        return filters

    @cached_property
    def _rollups(self) -> list[Rollup]:
        return sorted((Rollup(**kept) for kept in self.facts.get("rollups", [])), key=lambda rollup: rollup.size)

    def _cover(self, today: date) -> Coverage:
        if (dates := self.dates) is None:
            return Coverage(None, None, None, self._own_date(today)[0].isoformat(), self.snapshot.label)
        last = dates.reach(dates.last_regular(today), today)
        return Coverage(dates.covered_by(dates.days[0])[0], last, dates.grain, last.isoformat(), self.snapshot.label)
