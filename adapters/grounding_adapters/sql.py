"""A database, read in place: SQLite and DuckDB files, and any server that SQLAlchemy has a dialect for."""

from contextlib import closing, nullcontext
from typing import Any

from pydantic import PositiveFloat

from grounding_kit.errors import AmbiguousData, ConfigError
from grounding_kit.settings import Settings, validate_settings
from grounding_kit.sources.adapter import Engine, TableSource
from grounding_kit.sources.credentials import expand_location
from grounding_kit.sources.names import find_column
from grounding_kit.sources.spec import ColumnSpec, Hints, SourceContext, SourceSpec
from grounding_kit.sources.sql.copied import CopiedTable, needs_copy
from grounding_kit.sources.sql.files import locate
from grounding_kit.sources.sql.results import no_such_table
from grounding_kit.sources.sql.sqlite import SqliteEngine
from grounding_kit.sources.sql.urls import database_file, database_label, is_server_url
lazy from grounding_kit.sources.sql.duckdb import SharedDuckDb
lazy from grounding_kit.sources.sql.server import ServerEngine


class SqlOptions(Settings):
    timeout: PositiveFloat = 30
    """Seconds after which the database stops a query."""
    as_text: bool = False
    """SQLite only: copy the table and type it as a file, for dates or amounts that are stored as people write them."""


class SqlAdapter:
    def recognizes(self, location: str) -> bool:
        return database_file(location) is not None or is_server_url(location)

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        engine: Any = _engine(spec.model_copy(update={"table": None}), context)
        with closing(engine) if hasattr(engine, "close") else nullcontext():
            table = _choose_table(engine, spec.table)
            as_text = isinstance(engine, SqliteEngine) and needs_copy(engine, table, hints.measures)
            # Written down so that run_sql can describe the table without asking the server.
            types = engine.columns(table) if engine.version() is None else {}
        options = ({"as_text": True} if as_text else {}) | spec.options
        columns = {name: ColumnSpec(type=kind) for name, kind in types.items()}
        return spec.model_copy(update={"table": table, "options": options, "columns": columns})

    def open(self, spec: SourceSpec, context: SourceContext) -> Engine | TableSource:
        engine = _engine(spec, context)
        if not _options(spec).as_text:
            return engine
        if not isinstance(engine, SqliteEngine) or not spec.table:
            raise ConfigError(f"{engine.label}: `as_text` is for one table of a SQLite file. Remove it.")
        return CopiedTable(engine, spec.table)


def _options(spec: SourceSpec) -> SqlOptions:
    return validate_settings(SqlOptions, spec.options, f"The options of {database_label(spec.location)}")


def _engine(spec: SourceSpec, context: SourceContext) -> Engine:
    location, timeout = expand_location(spec.location, context.environment), _options(spec).timeout
    label = database_label(location) + (f", table {spec.table}" if spec.table else "")
    if is_server_url(location) and not database_file(location):
        return ServerEngine(location, label=label, timeout=timeout)
    kind, path = database_file(location) or ("sqlite", location)
    if kind == "sqlite":
        return SqliteEngine(locate(path, context), label=label, timeout=timeout)

    return SharedDuckDb(locate(path, context), label, timeout=timeout)


def _choose_table(engine: Engine, wanted: str | None) -> str:
    tables = engine.tables()
    if wanted is None:
        if not tables:
            raise ConfigError(f"{engine.label} has no table that this login can see.")
        if len(tables) == 1:
            return tables[0]
        shown = ", ".join(tables[:40]) + (", …" if len(tables) > 40 else "")
        raise AmbiguousData(f"{engine.label} has {len(tables)} tables: {shown}.", flag="--table", choices=tables)
    in_other_schemas = [table for table in tables if table.lower().endswith(f".{wanted.lower()}")]
    if found := find_column(wanted, tables) or (len(in_other_schemas) == 1 and in_other_schemas[0]):
        return found
    if "." in wanted and engine.columns(wanted):
        return wanted
    raise no_such_table(engine.label, wanted, tables)
