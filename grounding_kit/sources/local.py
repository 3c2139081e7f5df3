"""Read-only SQL on a DuckDB file: the cache, or a team's own database."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from grounding_kit.errors import ConfigError, LimitExceeded, QueryError, Refused, SourceUnreachable
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import ForeignKey, Rows, Version
from grounding_kit.sources.files import version_of
from grounding_kit.sources.spec import ColumnType

TIME_LIMIT_SECONDS = 60
MEMORY_LIMIT = "4GB"
NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
PRIVATE_SCHEMA = "grounding_kit"
"""Holds what the cache knows about itself. Its tables are not listed."""

_LOCK_DOWN = """SET temp_directory=''; SET GLOBAL TimeZone='UTC'; SET GLOBAL python_enable_replacements=false;
                SET enable_external_access=false; SET lock_configuration=true"""
_SIZE = "SELECT max(block_size * total_blocks) FROM pragma_database_size()"
_ONE_THREAD_BYTES = 8_000_000
"""In a smaller file, waking a second thread takes longer than the work it would share."""
_NAME = "CASE schema_name WHEN 'main' THEN table_name ELSE schema_name || '.' || table_name END"
_LISTED = f"database_name = current_database() AND schema_name <> '{PRIVATE_SCHEMA}'"
_connecting = threading.Lock()


def column_type(declared: str) -> ColumnType:
    """The kit's name for one of DuckDB's types."""
    base = declared.split("(")[0]
    if declared.endswith("]"):
        return "text"
    if base.endswith("INT") or base.endswith("INTEGER"):
        return "integer"
    if base.startswith("TIMESTAMP"):
        return "instant" if "ZONE" in base or "TZ" in base else "timestamp"
    named: dict[str, ColumnType] = {"BOOLEAN": "boolean", "DATE": "date"}
    return "decimal" if base in ("DECIMAL", "DOUBLE", "FLOAT") else named.get(base, "text")


class DuckDbCatalog:
    """The Engine methods that any DuckDB connection answers alike."""

    dialect = "duckdb"
    label: str

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        raise NotImplementedError

    def tables(self) -> list[str]:
        listed = self.run(f"SELECT DISTINCT {_NAME} FROM duckdb_columns() WHERE {_LISTED} AND NOT internal ORDER BY 1")
        return [name for (name,) in listed.rows]

    def columns(self, table: str) -> dict[str, ColumnType]:
        described = self.run(
            f"SELECT column_name, data_type FROM duckdb_columns() WHERE {_LISTED} AND lower({_NAME}) = lower(?) "
            "ORDER BY column_index",
            [table],
        )
        if not described.rows:
            raise ConfigError(f"{self.label} has no table {table!r}. {did_you_mean(table, self.tables())}")
        return {name: column_type(declared) for name, declared in described.rows}

    def foreign_keys(self, table: str) -> list[ForeignKey]:
        keys = self.run(
            "SELECT constraint_column_names, schema_name, referenced_table, referenced_column_names "
            f"FROM duckdb_constraints() WHERE {_LISTED} AND constraint_type = 'FOREIGN KEY' AND {_NAME} = ?",
            [table],
        )
        return [
            ForeignKey(tuple(columns), target if schema == "main" else f"{schema}.{target}", tuple(references))
            for columns, schema, target, references in keys.rows
        ]

    def version(self) -> Version | None:
        return None


def fetch(cursor: duckdb.DuckDBPyConnection, max_rows: int | None) -> Rows:
    columns = [column[0] for column in cursor.description]
    if max_rows is None:
        return Rows(columns, cursor.fetchall())
    rows = cursor.fetchmany(max_rows + 1)
    return Rows(columns, rows[:max_rows], truncated=len(rows) > max_rows)


class DuckDbEngine(DuckDbCatalog):
    """Runs one SELECT at a time, within a time limit, and can reach no other file. Connects on first use."""

    def __init__(
        self, path: Path, label: str | None = None, *, timeout: float = TIME_LIMIT_SECONDS, threads: int | None = None
    ) -> None:
        self.path = Path(path)
        self.label = label or self.path.name
        self.timeout = timeout
        self._threads = threads
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._idle: list[duckdb.DuckDBPyConnection] = []
        self._seen: Version | None = None

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        try:
            with self._cursor() as cursor:
                statements = cursor.extract_statements(sql)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise Refused(f"{self.label} is read-only: send one SELECT statement.")
                return fetch(cursor.execute(statements[0], parameters), max_rows)
        except duckdb.InterruptException as error:
            raise LimitExceeded(
                f"The query on {self.label} was stopped after {self.timeout:g} s. Narrow it.", reason="timeout"
            ) from error
        except duckdb.OutOfMemoryException as error:
            raise LimitExceeded(f"The query on {self.label} needs over {MEMORY_LIMIT} of memory. Narrow it.") from error
        except duckdb.PermissionException as error:
            raise Refused(f"A query on {self.label} may read its tables only, and no file.") from error
        except duckdb.Error as error:
            raise QueryError(f"{self.label} could not run the query: {error}") from error

    def version(self) -> Version:
        current = version_of([self.path])
        if self._seen not in (None, current):
            self.close()
        self._seen = current
        return current

    def close(self) -> None:
        """Queries under way finish first: the file is released with the last cursor."""
        with _connecting:
            self._connection, self._idle = None, []

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Cursors are kept for the next query, as making one costs as much as a small query does."""
        with _connecting:
            connection = self._connection = self._connection or self._connect()
            idle = self._idle
            cursor = idle.pop() if idle else connection.cursor()
        yield cursor
        idle.append(cursor)

    def _connect(self) -> duckdb.DuckDBPyConnection:
        limits: dict[str, Any] = {"memory_limit": MEMORY_LIMIT, "max_execution_time": round(self.timeout * 1000)}
        try:
            connection = duckdb.connect(self.path, read_only=True, config=NO_EXTENSIONS | limits)
        except duckdb.Error as error:
            raise SourceUnreachable(f"Cannot open {self.label}: {error}") from error
        # A process has one database instance for each file, which another engine may have locked already.
        if connection.execute("SELECT current_setting('lock_configuration')").fetchone() == (False,):
            is_small = connection.execute(_SIZE).fetchall()[0][0] < _ONE_THREAD_BYTES
            threads = f"SET threads={self._threads or 1};" if is_small or self._threads else ""
            connection.execute(threads + _LOCK_DOWN)
        return connection
