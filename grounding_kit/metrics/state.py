"""What is remembered about one version of a source, so that a warm query is a single statement."""

import json
import time
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from math import prod
from typing import Any

from grounding_kit.errors import QueryError, Refused
from grounding_kit.metrics.calendars import WEEKDAYS, Months
from grounding_kit.metrics.catalog import Catalog, find_name
from grounding_kit.metrics.coverage import Coverage, Dates, infer_grain, read_days
from grounding_kit.metrics.definitions import Dataset, Definitions
from grounding_kit.metrics.layouts import SourceRows
from grounding_kit.metrics.query import Scope
from grounding_kit.metrics.routes import Router
from grounding_kit.metrics.statements import Filter
from grounding_kit.metrics.tables import Table
from grounding_kit.metrics.values import Values
from grounding_kit.metrics.vigil import Outdated, Vigil, write_mark
from grounding_kit.sources.adapter import Snapshot

FACTS_TABLE = "_grounding_facts"
_FEW_GROUPS = 1000
SERVER_MEMORY_SECONDS = 300
"""How long the values and days of a database server are remembered, unless a query shows them to have changed."""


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
        self._mark: str | None = None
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
            self._mark = write_mark(self.rows)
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

    @cached_property
    def router(self) -> Router:
        return Router(self.rows, self.facts, self.dates.days if self.dates else ())

    @cached_property
    def vigil(self) -> Vigil:
        """Raises Outdated where remembered days cannot be checked, so that they are read afresh."""
        if self.dates is None or not self.table.dialect.native:
            raise Outdated
        return Vigil(self.rows, self.dates, self._mark)

    def confirm(self, today: date) -> None:
        """Raises Outdated if a server's first or latest day is no longer the one remembered."""
        if self.dataset.time:
            self.vigil.confirm(today)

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
            is_plain = not scope and dimension in self.facts.get("spelled_one_way", ())
            self._values[key] = Values(self.rows, dimension, scope, kept, is_spelled_one_way=is_plain)
        return self._values[key]

    def has_few_groups(self, dimensions: Sequence[str], *, may_look: bool) -> bool:
        """Known to be so few that ranking them is quicker here than in the engine."""
        kept = self.facts.get("values", {})
        if not (may_look or all(isinstance(kept.get(name), list) for name in dimensions)):
            return False
        return prod(len(self.values(name).listed) for name in dimensions) <= _FEW_GROUPS

    def scope_filters(self, scope: Scope) -> list[Filter]:
        """A scope is a permission, so it matches letter for letter."""
        filters = []
        for name, labels in scoped_dimensions(self.dataset, scope).items():
            is_text = self.table.dimension(name).type == "text"
            stored = dict(zip(labels, labels, strict=True)) if is_text else self.values(name).listed
            filters.append(Filter(name, [stored[label] for label in labels if label in stored]))
        return filters

    def _cover(self, today: date) -> Coverage:
        if (dates := self.dates) is None:
            return Coverage(None, None, None, self._own_date(today)[0].isoformat(), self.snapshot.label)
        last = dates.reach(dates.last_regular(today), today)
        return Coverage(dates.covered_by(dates.days[0])[0], last, dates.grain, last.isoformat(), self.snapshot.label)
