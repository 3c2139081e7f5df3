"""`run_sql`: one model-written SELECT over the listed tables."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from pydantic import Field
lazy from sqlglot import exp

from grounding_kit.errors import ConfigError, GroundingError, QueryError, Refused
from grounding_kit.metrics.definitions import Dataset
from grounding_kit.payload import Payload
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import Rows, Snapshot
from grounding_kit.sources.names import identifier
from grounding_kit.sources.sql.urls import is_database, source_dialect
from grounding_kit.tools.contract import Arguments, Caller, Tool
from grounding_kit.tools.provenance import without_support
from grounding_kit.tools.rows import as_rows, is_number, rows_payload, standing_of
from grounding_kit.tools.specs import RunSqlSpec
lazy from grounding_kit.metrics.store import MetricStore
lazy from grounding_kit.sources.sql.statements import parse_query
lazy from grounding_kit.tools.sql_constants import Constants
lazy from grounding_kit.tools.sql_guard import as_sql, confine, tables_named

_MOST_COLUMNS_TOLD = 60


class SqlArguments(Arguments):
    sql: Annotated[str, Field(max_length=20_000)]


def run_sql_tool(spec: RunSqlSpec, store: MetricStore, max_rows: int) -> Tool:
    runner = _Runner(spec, store, max_rows)
    return Tool("run_sql", runner.describe(), SqlArguments, runner.run)


class _Runner:
    def __init__(self, spec: RunSqlSpec, store: MetricStore, max_rows: int) -> None:
        self._spec, self._store, self._max_rows = spec, store, max_rows
        self._sources = store.definitions.sources
        self._listed = _listed_tables(spec, self._sources)

    def describe(self) -> str:
        """No server is asked: the columns come from `grounding.yaml`, or from a database that is a local file."""
        tables = {name: source for source, names in self._listed.items() for name in names}
        lines = [self._describe_table(source, name) for name, source in tables.items()]
        dialects = " or ".join(dict.fromkeys(self._dialect(source) or "standard" for source in self._listed))
        together = any(len(set(names)) == len(tables) for names in self._listed.values())
        apart = "" if together else " Tables of different sources cannot be joined."
        task = f"Runs one read-only SELECT in {dialects} SQL. Compute every figure in it, and quote names as shown."
        return "\n".join([task + apart, *lines])

    def run(self, arguments: SqlArguments, caller: Caller) -> Payload:
        source = self._source_for(arguments.sql)
        snapshot, standing = self._store.snapshot(source), standing_of(self._store, source, caller.today)
        if standing.status != "ok":
            return standing
        dialect = snapshot.engine.dialect
        stamp = {"as_of": standing.as_of, "data_source": standing.data_source, "model_written_code": arguments.sql}
        tables = self._real_names(source, snapshot)
        try:
            query = parse_query(arguments.sql, dialect)
            sql = as_sql(confine(query, tables, self._spec.functions, dialect), dialect, self._max_rows)
            found = snapshot.engine.run(sql, max_rows=self._max_rows)
        except QueryError as error:
            return Payload.from_error(error, reason="sql_error", notes=_schema(snapshot, tables), **stamp)
        except GroundingError as error:
            return Payload.from_error(error, **stamp)
        kept, typed_in = _constants_as_text(query, found)
        payload = rows_payload(as_rows(kept), truncated=found.truncated, notes=standing.notes, **stamp)
        if not tables.keys() & tables_named(query):
            return without_support(payload, "the query reads no table")
        if typed_in and not any(is_number(cell) for row in kept.rows for cell in row):
            return without_support(payload, "its numbers are constants written in the query")
        return payload

    def _source_for(self, sql: str) -> str:
        """The source that has the most of the statement's tables."""

        def matches(source: str) -> tuple[int, bool]:
            with suppress(Refused):
                named = tables_named(parse_query(sql, self._dialect(source)))
                return len({name.lower() for name in self._listed[source]}.intersection(named)), source.lower() in named
            return 0, False

        return max(self._listed, key=matches) if len(self._listed) > 1 else next(iter(self._listed))

    def _real_names(self, source: str, snapshot: Snapshot) -> dict[str, str]:
        known = {table.lower(): table for table in snapshot.engine.tables()}
        real = {
            name.lower(): snapshot.tables.get(name) or known.get(name.lower(), name) for name in self._listed[source]
        }
        return real | {name.rpartition(".")[2].lower(): name for name in real.values() if "." in name} | real

    def _dialect(self, source: str) -> str:
        return source_dialect(self._sources[source], self._store.context)

    def _describe_table(self, source: str, name: str) -> str:
        dataset = self._sources[source]
        if is_database(dataset) and self._dialect(source) in ("sqlite", "duckdb"):
            with suppress(GroundingError):
                return _signature(name, self._store.snapshot(source).engine.columns(name))
        described = dataset if name == dataset.table else self._sources.get(name)
        if described is None or not described.columns:
            return f"{_quoted(name)}: SELECT * with LIMIT 1 shows its columns."
        return _signature(name, {column: spec.type for column, spec in described.columns.items()})


def _listed_tables(spec: RunSqlSpec, sources: Mapping[str, Dataset]) -> dict[str, list[str]]:
    """By source, the tables that may be read in it."""
    if spec.source and spec.source not in sources:
        raise ConfigError(f"run_sql.source: there is no source {spec.source!r}. {did_you_mean(spec.source, sources)}")
    listed = {name: _tables_of(name, dataset) for name, dataset in sources.items() if spec.source in (None, name)}
    if spec.tables is not None:
        wanted = [
            (sources[name].table or name) if name in sources and is_database(sources[name]) else name
            for name in spec.tables
        ]
        others = [table for table in wanted if not any(table in tables for tables in listed.values())]
        listed = {name: [table for table in tables if table in wanted] for name, tables in listed.items()}
        database = next((name for name in listed if is_database(sources[name])), None)
        if others and database is None:
            raise ConfigError(f"run_sql.tables: there is no table {others[0]!r}. {did_you_mean(others[0], sources)}")
        if database:
            listed[database] += others
    if not any(listed.values()):
        raise ConfigError("run_sql.tables: list at least one table.")
    return {name: tables for name, tables in listed.items() if tables}


def _tables_of(name: str, dataset: Dataset) -> list[str]:
    if not is_database(dataset):
        return [name, *(join.source for join in dataset.joins.values() if join.source)]
    return [dataset.table or name, *(join.table or join_name for join_name, join in dataset.joins.items())]


def _schema(snapshot: Snapshot, tables: Mapping[str, str]) -> list[str]:
    return [_signature(table, snapshot.engine.columns(table)) for table in dict.fromkeys(tables.values())]


def _signature(table: str, columns: Mapping[str, str]) -> str:
    told = [f"{_quoted(name)} {kind}" for name, kind in columns.items()]
    return f"{_quoted(table)}({', '.join(told[:_MOST_COLUMNS_TOLD])}{', …' * (len(told) > _MOST_COLUMNS_TOLD)})"


def _quoted(name: str) -> str:
    return name if name.replace(".", "_").isidentifier() and name.islower() else identifier(name)


def _constants_as_text(query: exp.Query, found: Rows) -> tuple[Rows, bool]:
    """Text supports no figure, so `2026 AS year` can stand beside a real sum without becoming evidence."""
    constants = Constants(query, found.columns)
    rows = [
        tuple(
            str(cell) if is_number(cell) and constants.include(index, cell) else cell for index, cell in enumerate(row)
        )
        for row in found.rows
    ]
    return Rows(found.columns, rows, found.truncated), rows != found.rows
