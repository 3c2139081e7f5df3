"""What every database engine gives back, on success and on failure."""

from typing import Any

from grounding_kit.errors import ConfigError, LimitExceeded, QueryError, Refused
from grounding_kit.secrets import redact
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import Rows


def fetch(cursor: Any, max_rows: int | None) -> Rows:
    """One row more than the cap is read, which tells a cut result from a complete one."""
    if cursor.description is None:
        raise Refused("Only a statement that returns rows may run.")
    rows = cursor.fetchall() if max_rows is None else cursor.fetchmany(max_rows + 1)
    kept = [tuple(row) for row in rows[:max_rows]]
    return Rows([column[0] for column in cursor.description], kept, truncated=len(kept) < len(rows))


def timed_out(label: str, seconds: float) -> LimitExceeded:
    return LimitExceeded(
        f"{label} stopped the query at its limit of {seconds:g} s. Narrow the query, or raise the option `timeout`.",
        reason="timeout",
    )


def not_a_read(label: str) -> Refused:
    return Refused(f"{label} is opened read-only: only one SELECT statement may run.")


def rejected(label: str, error: BaseException) -> QueryError:
    return QueryError(f"{label} could not run the query: {first_line(error)}", reason="sql_error")


def no_such_table(label: str, table: str, tables: list[str]) -> ConfigError:
    return ConfigError(f"{label} has no table or view {table!r}. {did_you_mean(table, tables)}")


def first_line(error: BaseException) -> str:
    return redact(str(error)).strip().partition("\n")[0][:400]
