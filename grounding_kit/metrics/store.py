"""A project's metrics, ready to be asked."""

import hashlib
import threading
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any

from grounding_kit.errors import ConfigError, GroundingError, QueryError
from grounding_kit.metrics.catalog import ROW_CURRENCY, Catalog, match_name
from grounding_kit.metrics.coverage import Coverage
from grounding_kit.metrics.definitions import Definitions, Misdefined
from grounding_kit.metrics.freshness import Age, age_of
from grounding_kit.metrics.inquiry import Inquiry, Shortcuts
from grounding_kit.metrics.layouts import SourceRows
from grounding_kit.metrics.query import MetricQuery, NoFigure, Scope
from grounding_kit.metrics.reconcile import Reconciliation, query_for
from grounding_kit.metrics.state import SourceState, scoped_dimensions
from grounding_kit.metrics.tables import Table
from grounding_kit.metrics.vigil import Outdated
from grounding_kit.payload import Payload
from grounding_kit.settings import did_you_mean, locate
from grounding_kit.sources.adapter import Derived, Snapshot
from grounding_kit.sources.source import Source
from grounding_kit.sources.spec import SourceContext
lazy from grounding_kit.metrics.description import describe
lazy from grounding_kit.metrics.rollups import Builder

__all__ = ["Coverage", "MetricStore"]

_DERIVED_FORMAT = 4
_EVERYTHING: Scope = {}


class MetricStore:
    """Safe to share between threads. No source is touched until something is asked of it."""

    def __init__(self, definitions: Definitions, context: SourceContext) -> None:
        self.definitions = definitions
        self.context = context
        self._catalog = Catalog(definitions)
        self._sources: dict[str, Source] = {}
        self._states: dict[str, SourceState] = {}
        self._lock = threading.Lock()

    def today(self) -> date:
        return datetime.now(self.definitions.calendar.zone).date()

    def query(
        self, query: MetricQuery, *, today: date | None = None, scope: Scope = _EVERYTHING, explain: bool = False
    ) -> Payload:
        """A failure is a payload too."""
        today, source = today or self.today(), next(iter(self.definitions.sources), None)
        try:
            source = self._catalog.find(query.metric).source
            return self._answer(query, today, scope, explain)
        except NoFigure as problem:
            stamp = self._stamp(source, today, read=True)
            return Payload.not_found(problem.reason, str(problem), suggestions=problem.suggestions, **stamp)
        except OverflowError:
            return Payload.from_error(QueryError("That period runs off the calendar."), **self._stamp(source, today))
        except Exception as error:
            readable = isinstance(error, QueryError | ConfigError) and source in self._states
            return Payload.from_error(self._located(error), **self._stamp(source, today, read=readable))

    def describe(self, scope: Scope = _EVERYTHING, *, today: date | None = None) -> Payload:
        try:
            return describe(self, scope, today or self.today())
        except Exception as error:
            source = next(iter(self.definitions.sources), None)
            return Payload.from_error(self._located(error), **self._stamp(source, self.today()))

    def coverage(self, source: str, *, today: date | None = None) -> Coverage:
        today = today or self.today()
        return self._confirmed(source, today).coverage(today)

    def freshness(self, source: str, *, today: date | None = None) -> Age | None:
        """None where the source has no `freshness` setting."""
        today = today or self.today()
        return age_of(self._confirmed(source, today), today)

    def values(
        self,
        source: str,
        dimension: str,
        *,
        search: str | None = None,
        limit: int | None = None,
        scope: Scope = _EVERYTHING,
    ) -> list[str]:
        """The most frequent first."""
        state = self.state(source)
        values = state.values(match_name(dimension, state.dataset.dimensions, "dimension"), state.scope_filters(scope))
        return values.search(search, limit) if search else values.commonest(limit)

    def snapshot(self, source: str) -> Snapshot:
        return self._source(source).snapshot()

    def fingerprint(self) -> str:
        """Changes with the data. A server has no version, so its coverage and each metric's total stand for one."""
        marks: list[Any] = []
        for source in self.definitions.sources:
            if version := self.snapshot(source).version:
                marks.append(version.token)
                continue
            totals = [self.query(MetricQuery(metric=leaf.name)) for leaf in self._catalog.aggregates_of(source)]
            marks += [(total.period, total.value) for total in totals]
        return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]

    def unit(self, metric: str) -> str | None:
        """None also for an amount whose currency is in each row: its payloads give that."""
        unit = self._catalog.find(metric).unit
        return None if unit == ROW_CURRENCY else unit

    def is_level(self, metric: str) -> bool:
        return self._catalog.find(metric).is_level

    def reconcile(self, *, today: date | None = None) -> list[Reconciliation]:
        known_values = self.definitions.known_values
        return [Reconciliation(known, self.query(query_for(known), today=today)) for known in known_values]

    def close(self) -> None:
        with self._lock:
            sources, self._sources, self._states = self._sources, {}, {}
        for source in sources.values():
            source.close()

    def state(self, source: str, *, fresh: bool = False) -> SourceState:
        """With `fresh`, nothing that was remembered of a database server is used."""
        snapshot, state = self.snapshot(source), self._states.get(source)
        if state is None or not state.describes(snapshot) or (fresh and state.is_live):
            state = self._states[source] = SourceState(source, self.definitions, self._catalog, snapshot)
        return state

    def _answer(self, query: MetricQuery, today: date, scope: Scope, explain: bool) -> Payload:
        recipe = self._catalog.find(query.metric)
        scoped_dimensions(self.definitions.sources[recipe.source], scope)
        earlier, state = self._states.get(recipe.source), self.state(recipe.source)
        with suppress(Outdated):
            shortcuts = Shortcuts(remembered=state.is_live and state is earlier, exact_values=True)
            return Inquiry(query, recipe, state, today).answer(scope, shortcuts, explain)
        return Inquiry(query, recipe, self.state(recipe.source, fresh=True), today).answer(scope, Shortcuts(), explain)

    def _confirmed(self, source: str, today: date) -> SourceState:
        earlier, state = self._states.get(source), self.state(source)
        try:
            if state.is_live and state is earlier:
                state.confirm(today)
        except Outdated:
            return self.state(source, fresh=True)
        return state

    def _located(self, error: Exception) -> Exception:
        """With its line, but not the folder, which is no business of a remote caller."""
        if not isinstance(error, Misdefined):
            return error
        path = self.context.root / "grounding.yaml"
        return ConfigError(f"{locate(path, error.place).replace(str(path), path.name)}: {error}", reason=error.reason)

    def _stamp(self, source: str | None, today: date, *, read: bool = False) -> dict[str, Any]:
        """As much of `as_of` and `data_source` as a failed query can give."""
        stamp: dict[str, Any] = {}
        with suppress(GroundingError):
            if source:
                stamp["data_source"] = self._source(source).label
                stamp["as_of"] = self.coverage(source, today=today).as_of if read else None
        return stamp

    def _source(self, name: str) -> Source:
        with self._lock:
            if name not in self._sources:
                self._sources[name] = self._open(name)
            return self._sources[name]

    def _open(self, name: str) -> Source:
        sources = self.definitions.sources
        if name not in sources:
            raise ConfigError(f"There is no source {name!r}. {did_you_mean(name, sources)}")
        joined = {join.source for join in sources[name].joins.values()}
        lookups = {other: spec for other, spec in sources.items() if other in joined and other != name}
        derived = Derived(self._derived_key(name), partial(self._build_derived, name))
        return Source(name, sources[name], self.context, lookups=lookups, derived=derived)

    def _derived_key(self, source: str) -> str:
        """Labels and descriptions are left out, so that rewording one rebuilds nothing."""
        dataset = self.definitions.sources[source]
        columns = {name: dimension.column for name, dimension in dataset.dimensions.items()}
        metrics = [
            (leaf.name, leaf.unit == ROW_CURRENCY, metric.agg, metric.column, metric.expr, metric.filter)
            for leaf in self._catalog.aggregates_of(source)
            for metric in [leaf.definition]
        ]
        zone = self.definitions.calendar.time_zone
        return repr((_DERIVED_FORMAT, dataset.time, dataset.currency, dataset.joins, columns, metrics, zone))

    def _build_derived(self, source: str, execute: Any, snapshot: Snapshot) -> None:
        table = Table(source, self.definitions.sources[source], snapshot)
        Builder(execute, SourceRows(table, self._catalog, self.definitions.calendar.zone), self._catalog).build()
