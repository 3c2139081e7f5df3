"""A SQLite file as an engine. Its authorizer allows reading and nothing else."""

import re
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

from grounding_kit.errors import DataError, GroundingError, SourceUnreachable
from grounding_kit.sources.adapter import ForeignKey, Rows, Version
from grounding_kit.sources.names import identifier
from grounding_kit.sources.spec import ColumnType
from grounding_kit.sources.sql.files import version_with_log
from grounding_kit.sources.sql.results import fetch, no_such_table, not_a_read, rejected, timed_out
from grounding_kit.sources.sql.sqlite_functions import add_functions

TYPING_ROWS = 2_000
MAX_VALUE_BYTES = 100_000_000
_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_BATCH_ROWS = 10_000
_STEPS_BETWEEN_CLOCK_CHECKS = 20_000
_QUOTED = re.compile(r"""'[^']*'|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|"((?:[^"]|"")*)\"""", re.DOTALL)
_DATE, _TIME = r"\d{4}-\d\d-\d\d", r"(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)"
_ISO_TYPES: dict[ColumnType, re.Pattern[str]] = {
    "date": re.compile(_DATE),
    "timestamp": re.compile(f"{_DATE}{_TIME}?"),
    "instant": re.compile(rf"{_DATE}{_TIME}(?:Z|[-+]\d\d:\d\d)"),
}
_DECLARED_TYPES: dict[str, ColumnType] = {
    "BOOL": "boolean",
    "INT": "integer",
    "REAL|FLOA|DOUB|NUM|DEC|MONEY": "decimal",
    "DATETIME|TIMESTAMP": "timestamp",
    "DATE": "date",
}


class SqliteEngine:
    """Each query has a connection of its own, so a replaced file is seen at once and no lock outlives a call."""

    dialect = "sqlite"

    def __init__(self, path: Path, *, label: str, timeout: float) -> None:
        self.path = path
        self.label = label
        self.timeout = timeout
        self._columns: dict[str, tuple[str, dict[str, ColumnType]]] = {}

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        with self._connect() as connection:
            connection.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _READS else sqlite3.SQLITE_DENY)
            return fetch(connection.execute(_strictly_quoted(sql), list(map(_stored, parameters))), max_rows)

    @contextmanager
    def scan(self, table: str) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
        """A whole table's columns and batches of rows. It takes as long as its reader does, so it has no time limit."""
        with self._connect() as connection:
            connection.set_progress_handler(None, 0)
            cursor = connection.execute(f"SELECT * FROM {identifier(table)}")
            yield [column[0] for column in cursor.description], iter(lambda: cursor.fetchmany(_BATCH_ROWS), [])

    def tables(self) -> list[str]:
        listed = self.run("SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name")
        return [name for (name,) in listed.rows if not name.startswith("sqlite_")]

    def columns(self, table: str) -> dict[str, ColumnType]:
        token = self.version().token
        if self._columns.get(table, ("",))[0] != token:
            declared = self._declared(table)
            types = {name: _column_type(declared[name], values) for name, values in self.sample(table).items()}
            self._columns[table] = token, types
        return self._columns[table][1]

    def sample(self, table: str) -> dict[str, list[Any]]:
        """Each column's first non-empty values. SQLite does not hold a column to its declared type."""
        with self._connect() as connection:
            return {name: _first_values(connection, table, name) for name in self._declared(table)}

    def foreign_keys(self, table: str) -> list[ForeignKey]:
        links = self._catalog(
            'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq', table
        )
        tables = {name.lower(): name for name in self.tables()}
        keys = []
        for (_, target), group in groupby(links, lambda link: (link[0], tables.get(link[1].lower()))):
            *_, columns, references = zip(*group, strict=True)
            if target:
                keys.append(ForeignKey(columns, target, references if all(references) else self._primary_key(target)))
        return keys

    def version(self) -> Version:
        return version_with_log(self.path, "-wal")

    def _declared(self, table: str) -> dict[str, str]:
        if declared := dict(self._catalog("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden != 1", table)):
            return declared
        raise no_such_table(self.label, table, self.tables())

    def _primary_key(self, table: str) -> tuple[str, ...]:
        return tuple(
            name for (name,) in self._catalog("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table)
        )

    def _catalog(self, sql: str, table: str) -> list[Any]:
        with self._connect() as connection:
            return connection.execute(sql, [table]).fetchall()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        complaints: list[str] = []
        uri = f"{self.path.resolve().as_uri()}?mode=ro"
        try:
            with closing(sqlite3.connect(uri, uri=True, timeout=self.timeout, isolation_level=None)) as connection:
                connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
                connection.set_progress_handler(_is_past(self.timeout), _STEPS_BETWEEN_CLOCK_CHECKS)
                add_functions(connection, complaints.append)
                yield connection
        except sqlite3.Error as error:
            if complaints:
                raise DataError(f"{self.label}: {complaints[0]}.") from error
            raise self._explain(error) from error

    def _explain(self, error: sqlite3.Error) -> GroundingError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_INTERRUPT:
            return timed_out(self.label, self.timeout)
        if code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY) or re.match(
            "not authorized|You can only", str(error)
        ):
            return not_a_read(self.label)
        if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            return DataError(f"{self.path} is damaged or not a SQLite database. For DuckDB, write duckdb:///PATH.")
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR):
            return SourceUnreachable(f"Cannot read {self.path}: {error}.")
        return rejected(self.label, error)


def _strictly_quoted(sql: str) -> str:
    """SQLite reads a misspelt "column" as a string, and sums it as zero. A misspelt `column` is an error."""

    def requote(match: re.Match[str]) -> str:
        return match[0] if match[1] is None else "`" + match[1].replace('""', '"').replace("`", "``") + "`"

    return _QUOTED.sub(requote, sql)


def _first_values(connection: sqlite3.Connection, table: str, column: str) -> list[Any]:
    head = f"SELECT {identifier(column)} AS value FROM {identifier(table)} LIMIT {50 * TYPING_ROWS}"
    return [
        value for (value,) in connection.execute(f"SELECT value FROM ({head}) WHERE value != '' LIMIT {TYPING_ROWS}")
    ]


def _is_past(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def _column_type(declared: str, values: list[Any]) -> ColumnType:
    claimed = next((kind for words, kind in _DECLARED_TYPES.items() if re.search(words, declared.upper())), None)
    kinds = {type(value) for value in values}
    if not values:
        return claimed or "text"
    if kinds == {int}:
        return claimed if claimed in ("boolean", "decimal") else "integer"
    if kinds & {int, float} and (kinds <= {int, float} or claimed in ("integer", "decimal")):
        return "decimal"
    matching = (kind for kind, form in _ISO_TYPES.items() if all(form.fullmatch(str(value)) for value in values))
    return next(matching, "text")


def _stored(value: Any) -> Any:
    match value:
        case datetime():
            return value.isoformat(" ")
        case date():
            return value.isoformat()
        case Decimal():
            return int(value) if value == value.to_integral_value() and abs(value) < 2**63 else float(value)
    return value
