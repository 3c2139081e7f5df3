"""How each kind of database server is kept read-only and on time."""

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from grounding_kit.sources.adapter import Rows
from grounding_kit.sources.sql.results import fetch
from grounding_kit.sources.sql.statements import in_driver_style, parse_query
from grounding_kit.sources.sql.urls import dialect_of

CONNECT_SECONDS = 10


class Backend:
    """Any SQLAlchemy dialect: each statement must parse as one SELECT, and is never committed."""

    driver: str | None = None
    """SQLAlchemy's name for the one driver that this class is written for."""
    timeout_codes: tuple[object, ...] = ()
    refusal_codes: tuple[object, ...] = ()
    privilege_query: str | None = None
    """Gives a row when the login can reach the server's files."""

    def __init__(self, name: str, timeout: float) -> None:
        self.timeout = timeout
        self.dialect = dialect_of(f"{name}://")
        self.requirement = _REQUIREMENTS.get(name)

    def connect_arguments(self) -> dict[str, Any]:
        return {}

    def prepare(self, connection: Any) -> None:
        """Called once for each new connection."""

    def execute(self, connection: Any, sql: str, parameters: Sequence[Any], style: str, max_rows: int | None) -> Rows:
        parse_query(sql, self.dialect)
        try:
            return self._fetch(connection, sql, parameters, style, max_rows)
        finally:
            self._end(connection)

    def code(self, error: BaseException) -> object:
        return None

    def _fetch(self, connection: Any, sql: str, parameters: Sequence[Any], style: str, max_rows: int | None) -> Rows:
        with closing(connection.cursor()) as cursor:
            cursor.execute(*self._bound(sql, parameters, style))
            return fetch(cursor, max_rows)

    def _bound(self, sql: str, parameters: Sequence[Any], style: str) -> tuple[Any, ...]:
        return (in_driver_style(sql, self.dialect, style), tuple(parameters)) if parameters else (sql,)

    def _end(self, connection: Any) -> None:
        connection.rollback()


class Postgres(Backend):
    """Limits are set inside a transaction, so a pooler such as PgBouncer cannot pass them on to another client."""

    driver = "postgresql+psycopg"
    timeout_codes = ("57014",)
    refusal_codes = ("25006", "25001")
    privilege_query = """
        SELECT 1 FROM pg_roles WHERE pg_has_role(oid, 'member')
        AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))"""

    def connect_arguments(self) -> dict[str, Any]:
        return {
            "autocommit": True,
            "prepare_threshold": None,
            "connect_timeout": CONNECT_SECONDS,
            "keepalives_idle": 30,
            "client_encoding": "utf8",
            "fallback_application_name": "grounding-kit",
        }

    def execute(self, connection: Any, sql: str, parameters: Sequence[Any], style: str, max_rows: int | None) -> Rows:
        """A pipeline sends all four statements in one round trip, and takes no batch in place of one."""
        limits = (
            f"SELECT set_config('statement_timeout', '{max(1, round(self.timeout * 1000))}', true),"
            " set_config('TimeZone', 'UTC', true), set_config('standard_conforming_strings', 'on', true),"
            # Once one statement has loaded the compiler, each parallel worker of every later one loads it too.
            " CASE WHEN current_setting('jit', true) = 'on' THEN set_config('jit', 'off', true) END"
        )
        try:
            with connection.pipeline():
                connection.execute("BEGIN READ ONLY")
                connection.execute(limits)
                cursor = connection.execute(*self._bound(sql, parameters, style))
                connection.execute("ROLLBACK")
        finally:
            if not connection.closed:
                connection.rollback()
        return fetch(cursor, max_rows)

    def code(self, error: BaseException) -> object:
        return "25006" if "multiple commands" in str(error) else getattr(error, "sqlstate", None)


class MySql(Backend):
    """Also MariaDB. A read-only session can still write a file, so each statement is parsed too."""

    driver = "mysql+pymysql"
    timeout_codes = (1969, 3024)
    refusal_codes = (1792,)
    privilege_query = """
        SELECT 1 FROM information_schema.user_privileges
        WHERE privilege_type IN ('FILE', 'SUPER') AND REPLACE(grantee, '''', '') = CURRENT_USER()"""

    def connect_arguments(self) -> dict[str, Any]:
        return {"autocommit": True, "connect_timeout": CONNECT_SECONDS, "read_timeout": self.timeout + CONNECT_SECONDS}

    def prepare(self, connection: Any) -> None:
        mariadb = "mariadb" in connection.get_server_info().lower()
        limit = f"max_statement_time = {self.timeout}" if mariadb else f"max_execution_time = {self.timeout * 1000:.0f}"
        with connection.cursor() as cursor:
            # An empty sql_mode makes the server read quotes and backslashes as the parser does.
            cursor.execute(f"SET SESSION {limit}, time_zone = '+00:00', sql_mode = '', div_precision_increment = 12")
            cursor.execute("SET SESSION TRANSACTION READ ONLY")

    def code(self, error: BaseException) -> object:
        return next(iter(error.args), None)

    def _bound(self, sql: str, parameters: Sequence[Any], style: str) -> tuple[Any, ...]:
        """The driver drops a time's zone, and the session is in UTC."""
        values = [item.astimezone(UTC) if isinstance(item, datetime) and item.tzinfo else item for item in parameters]
        return super()._bound(sql, values, style)

    def _end(self, connection: Any) -> None:
        """Each statement is its own transaction."""


class Trino(Backend):
    timeout_codes = ("EXCEEDED_TIME_LIMIT",)

    def connect_arguments(self) -> dict[str, Any]:
        return {"timezone": "UTC", "session_properties": {"query_max_run_time": f"{self.timeout * 1000:.0f}ms"}}

    def code(self, error: BaseException) -> object:
        return getattr(error, "error_name", None)

    def _end(self, connection: Any) -> None:
        """Each statement is its own transaction."""


_BACKENDS = {"postgresql": Postgres, "postgres": Postgres, "mysql": MySql, "mariadb": MySql, "trino": Trino}
_REQUIREMENTS = {
    "postgresql": "'grounding-kit[postgres]'",
    "postgres": "'grounding-kit[postgres]'",
    "mysql": "'grounding-kit[mysql]'",
    "mariadb": "'grounding-kit[mysql]'",
    "trino": "'grounding-kit[trino]'",
    "mssql": "pyodbc",
    "oracle": "oracledb",
    "snowflake": "snowflake-sqlalchemy",
    "bigquery": "sqlalchemy-bigquery",
    "redshift": "sqlalchemy-redshift",
    "databricks": "databricks-sqlalchemy",
    "clickhouse": "clickhouse-sqlalchemy",
    "awsathena": "pyathena",
}


def backend_for(name: str, timeout: float) -> Backend:
    return _BACKENDS.get(name, Backend)(name, timeout)
