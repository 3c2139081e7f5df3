"""A database server as an engine, through SQLAlchemy's pool and reflection."""

import threading
import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import sqlalchemy
from sqlalchemy import exc, types

from grounding_kit.errors import ConfigError, GroundingError, SourceUnreachable
from grounding_kit.sources.adapter import ForeignKey, Rows
from grounding_kit.sources.spec import ColumnType
from grounding_kit.sources.sql.backends import backend_for
from grounding_kit.sources.sql.results import first_line, no_such_table, not_a_read, rejected, timed_out

MAX_CONNECTIONS = 8
_SYSTEM_SCHEMAS = {"information_schema", "pg_catalog", "mysql", "performance_schema", "sys"}


class _Dropped(SourceUnreachable):
    pass


class ServerEngine:
    def __init__(self, url: str, *, label: str, timeout: float) -> None:
        self.label = label
        self.timeout = timeout
        try:
            self._url = sqlalchemy.make_url(url)
        except (exc.ArgumentError, ValueError) as error:
            raise ConfigError(f"{label}: write the URL as dialect://user:password@host:port/database.") from error
        self._backend = backend_for(self._url.get_backend_name(), timeout)
        self.dialect = self._backend.dialect
        self._pool: sqlalchemy.Engine | None = None
        self._lock = threading.Lock()
        self._reflected: dict[tuple[str, str], Any] = {}

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        def execute(connection: sqlalchemy.Connection) -> Rows:
            driver, style = connection.connection.driver_connection, connection.dialect.paramstyle
            started = time.monotonic()
            rows = self._backend.execute(driver, sql, parameters, style, max_rows)
            # Some of MySQL's functions give a value, not an error, when they are cut short.
            if time.monotonic() - started >= self.timeout:
                raise timed_out(self.label, self.timeout)
            return rows

        return self._using_connection(execute)

    def tables(self) -> list[str]:
        return self._reflect("tables", "", _list_tables)

    def columns(self, table: str) -> dict[str, ColumnType]:
        def read(inspector: sqlalchemy.Inspector) -> dict[str, ColumnType]:
            columns = inspector.get_columns(*_name_and_schema(table))
            return {column["name"]: _column_type(column["type"], self.dialect) for column in columns}

        return self._reflect("columns", table, read)

    def foreign_keys(self, table: str) -> list[ForeignKey]:
        def read(inspector: sqlalchemy.Inspector) -> list[ForeignKey]:
            return [
                ForeignKey(
                    tuple(key["constrained_columns"]),
                    _full_name(inspector, key["referred_schema"], key["referred_table"]),
                    tuple(key["referred_columns"]),
                )
                for key in inspector.get_foreign_keys(*_name_and_schema(table))
            ]

        return self._reflect("foreign_keys", table, read)

    def version(self) -> None:
        return None

    def cautions(self) -> list[str]:
        query = self._backend.privilege_query
        if not query or not self.run(query).rows:
            return []
        return [
            f"The login to {self.label} is a superuser or can reach the server's files. "
            "Use one that has only SELECT on the tables it needs."
        ]

    def close(self) -> None:
        if self._pool:
            self._pool.dispose()

    def _reflect[T](self, kind: str, table: str, read: Callable[[sqlalchemy.Inspector], T]) -> T:
        known: T | None = self._reflected.get((kind, table))
        if known is None:
            try:
                with warnings.catch_warnings(action="ignore", category=exc.SAWarning):  # Unknown types are text.
                    known = self._using_connection(lambda connection: read(sqlalchemy.inspect(connection)))
            except exc.NoSuchTableError as error:
                raise no_such_table(self.label, table, self.tables()) from error
            self._reflected[kind, table] = known
        return known

    def _using_connection[T](self, work: Callable[[sqlalchemy.Connection], T]) -> T:
        """A pooled connection is not pinged first. If it turns out to be dead, the read is repeated on a new one."""
        try:
            return self._attempt(work)
        except _Dropped:
            return self._attempt(work)

    def _attempt[T](self, work: Callable[[sqlalchemy.Connection], T]) -> T:
        with self._connect() as connection:
            try:
                return work(connection)
            except GroundingError, exc.NoSuchTableError:
                raise
            except Exception as error:  # Drivers share no base class.
                raise self._explain(getattr(error, "orig", None) or error, connection) from error

    def _explain(self, error: Any, connection: sqlalchemy.Connection) -> GroundingError:
        code = self._backend.code(error)
        if code in self._backend.timeout_codes:
            return timed_out(self.label, self.timeout)
        if code in self._backend.refusal_codes:
            return not_a_read(self.label)
        if _is_dropped(error, connection):
            connection.invalidate()
            self.close()
            return _Dropped(f"The connection to {self.label} was lost: {first_line(error)}")
        self._reflected.clear()  # The schema may have changed.
        return rejected(self.label, error)

    def _connect(self) -> sqlalchemy.Connection:
        with self._lock:
            self._pool = self._pool or self._create_pool()
        try:
            return self._pool.connect()
        except Exception as error:
            cause = first_line(getattr(error, "orig", None) or error)
            raise SourceUnreachable(f"Cannot connect to {self.label}: {cause}") from error

    def _create_pool(self) -> sqlalchemy.Engine:
        backend = self._backend
        url = self._url.set(drivername=backend.driver or self._url.drivername)
        arguments = {name: value for name, value in backend.connect_arguments().items() if name not in url.query}
        try:
            pool = sqlalchemy.create_engine(
                url, connect_args=arguments, pool_size=MAX_CONNECTIONS, max_overflow=0, pool_reset_on_return=None
            )
        except (ImportError, exc.NoSuchModuleError) as error:
            package = (None if "+" in url.drivername and not backend.driver else backend.requirement) or _module(error)
            fix = f"pip install {package}" if package else "pip install, naming its SQLAlchemy dialect package"
            raise ConfigError(
                f"No driver for {self._url.drivername}:// is installed. Install it with: {fix}"
            ) from error
        except (exc.ArgumentError, ValueError) as error:
            raise ConfigError(f"{self.label}: the URL is not valid: {first_line(error)}") from error
        sqlalchemy.event.listen(pool, "connect", lambda connection, _: backend.prepare(connection), insert=True)
        return pool


def _module(error: Exception) -> str | None:
    return error.name if isinstance(error, ImportError) else None


def _is_dropped(error: Any, connection: sqlalchemy.Connection) -> bool:
    if connection.invalidated or "ConnectionError" in type(error).__name__:
        return True
    return connection.dialect.is_disconnect(error, connection.connection.dbapi_connection, None)


def _list_tables(inspector: sqlalchemy.Inspector) -> list[str]:
    """A PostgreSQL URL names no schema, and other URLs may leave it out: then every schema is listed."""
    postgres = inspector.dialect.name == "postgresql"
    default = inspector.default_schema_name
    schemas = [default] if default and not postgres else sorted(set(inspector.get_schema_names()) - _SYSTEM_SCHEMAS)
    listers = [inspector.get_table_names, inspector.get_view_names]
    listers += [inspector.get_materialized_view_names] if postgres else []
    return sorted(
        {_full_name(inspector, schema, name) for schema in schemas for lister in listers for name in lister(schema)}
    )


def _full_name(inspector: sqlalchemy.Inspector, schema: str | None, table: str) -> str:
    return table if schema in (None, inspector.default_schema_name) else f"{schema}.{table}"


def _name_and_schema(table: str) -> tuple[str, str | None]:
    schema, _, name = table.rpartition(".")
    return name, schema or None


def _column_type(declared: Any, dialect: str) -> ColumnType:
    match getattr(declared, "data_type", declared):  # A PostgreSQL domain wraps its type.
        case types.Boolean():
            return "boolean"
        case types.Integer():
            return "boolean" if getattr(declared, "display_width", None) == 1 else "integer"
        case types.Numeric() | types.Float():
            return "decimal"
        case types.TIMESTAMP() if dialect == "mysql":
            return "instant"
        case types.DateTime(timezone=zoned):
            return "instant" if zoned else "timestamp"
        case types.Date():
            return "date"
    return "text"
