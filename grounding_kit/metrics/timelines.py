"""How a source's rows are dated. Day boundaries are worked out here, so no engine needs zones or calendars."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from grounding_kit.errors import DataError
from grounding_kit.metrics.definitions import Grain, Misdefined
from grounding_kit.metrics.dialects import Dialect
from grounding_kit.metrics.tables import NUMERIC, Column, Table
from grounding_kit.metrics.words import fold

_MONTH_PREFIXES = (
    "jan ene gen", "feb fev", "mar mae mrz mrt maa", "apr avr abr", "may mai mei mag", "jun juin giu",
    "jul juil lug", "aug aou ago", "sep set", "oct okt ott out", "nov", "dec dez dic",
)  # fmt: skip
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Timeline:
    key: str
    """SQL that grows with time."""
    bound: Callable[[date], str]
    """The SQL value of `key` at which a day begins."""
    read: Callable[[Any], datetime]
    """A value of `key`, as local time."""
    per_day: str
    """SQL that is constant for at most 24 hours."""
    has_clock: bool = False
    grain: Grain | None = None
    joins: frozenset[str] = frozenset()
    steps: Callable[[str, date, int], str] | None = None
    """SQL for how many steps, each of so many days or months, a row lies past a date."""

    def day(self, value: Any) -> date:
        try:
            return self.read(value).date()
        except ValueError, OverflowError:
            raise DataError(
                f"The time column holds {value!r}, which is not a date such as 2026-03-31. "
                "Correct it, or name another column as the source's `time`."
            ) from None


def dates_in(sql: str, dialect: Dialect) -> Timeline:
    def steps(unit: str, origin: date, size: int) -> str:
        return (dialect.steps or "").format(sql, unit, dialect.date.format(origin), size)

    return Timeline(sql, dialect.date.format, _wall_clock, sql, steps=steps if dialect.steps else None)


def timeline_of(table: Table, written: str, zone: tzinfo) -> Timeline:
    setting = ["sources", table.name, "time"]
    names = [written] if table.has_column(written) else written.split("+")
    columns = [table.column(name.strip(), setting) for name in names]
    if len(columns) > 3 or (len(columns) > 1 and columns[0].type not in NUMERIC) or columns[0].type == "boolean":
        raise Misdefined(setting, "give a column of dates, or a column of years as in `year+month`.")
    timeline = _from_parts(table, columns, names[1]) if columns[1:] else _from_column(table, columns[0], zone)
    return replace(timeline, joins=frozenset().union(*(column.joins for column in columns)))


def _from_column(table: Table, column: Column, zone: tzinfo) -> Timeline:
    dialect, sql = table.dialect, column.sql
    if column.type in NUMERIC:
        return _from_number(table, column, zone)
    if column.type == "instant":
        key = dialect.instant.format(sql)
        return Timeline(
            key,
            lambda day: dialect.utc.format(f"{_midnight(day, zone).astimezone(UTC).replace(tzinfo=None)}"),
            lambda value: _local(value, zone),
            dialect.day.format(key),
            has_clock=True,
        )
    if column.type == "text":
        return Timeline(table.filled(column), "'{0}'".format, _wall_clock, f"SUBSTR({sql}, 1, 10)", has_clock=True)
    key = dialect.number.format(sql) if _has_empty_text(table, column) else sql
    if column.type == "date":
        return dates_in(key, dialect)
    by_day = dates_in(dialect.day.format(key), dialect)
    return replace(by_day, key=key, bound=lambda day: dialect.timestamp.format(f"{day} 00:00:00"), has_clock=True)


def _has_empty_text(table: Table, column: Column) -> bool:
    """Asked first, because wrapping the column would keep SQLite from using its index."""
    if table.dialect.checks_types:
        return False
    return bool(table.run(f"SELECT 1 FROM {table.rows(column.joins)} WHERE {column.sql} = '' LIMIT 1"))


def _from_number(table: Table, column: Column, zone: tzinfo) -> Timeline:
    """Years, 202603, 20260331, or seconds or milliseconds since 1970: the largest value tells which."""
    [(largest,)] = table.run(f"SELECT MAX({table.filled(column)}) FROM {table.rows(column.joins)}")
    sql, digits = table.filled(column), len(str(int(largest or 0)))
    if digits <= 4:
        return _from_digits(f"({sql} * 10000 + 101)", "year")
    if digits <= 8:
        return _from_digits(f"({sql} * 100 + 1)", "month") if digits == 6 else _from_digits(sql, None)
    ticks = 1000 if digits > 11 else 1
    return Timeline(
        sql,
        lambda day: str(int(_midnight(day, zone).timestamp()) * ticks),
        lambda value: _local(datetime(1970, 1, 1) + timedelta(seconds=float(value) / ticks), zone),
        f"{sql} - {sql} % {_SECONDS_A_DAY * ticks}",
        has_clock=True,
    )


def _from_parts(table: Table, columns: list[Column], second_name: str) -> Timeline:
    year, part, *day = columns
    number, in_quarters = table.filled(part), fold(second_name).startswith(("q", "trim"))
    if part.type == "text":
        number, named_quarters = _numbered(table, part)
        in_quarters = in_quarters or named_quarters
    month = f"({number} * 3 - 2)" if in_quarters else number
    key = f"({table.filled(year)} * 10000 + {month} * 100 + {table.filled(day[0]) if day else 1})"
    return _from_digits(key, None if day else "quarter" if in_quarters else "month")


def _numbered(table: Table, column: Column) -> tuple[str, bool]:
    """SQL for the number of each month or quarter that is written as text, and whether they are quarters."""
    text = table.filled(column)
    found = table.run(f"SELECT DISTINCT {text} FROM {table.rows(column.joins)} WHERE {text} IS NOT NULL LIMIT 200")
    words = sorted(str(word) for (word,) in found)
    cases = " ".join(f"WHEN '{word}' THEN {_part_number(word)}" for word in words)
    # A spelling that appears later gives month 99: an error, not an undated row.
    sql = f"CASE COALESCE({text}, '') WHEN '' THEN NULL {cases} ELSE 99 END"
    return sql, any(fold(word).startswith("q") for word in words)


def _part_number(word: str) -> int:
    plain = fold(word).rstrip(".")
    if plain.isalnum() and (digits := plain.lstrip("qmp")).isdecimal():
        return int(digits)
    for number, prefixes in enumerate(_MONTH_PREFIXES, 1):
        if plain.isalpha() and plain.startswith(tuple(prefixes.split())):
            return number
    raise DataError(f"The time columns hold {word!r}, which is not a month or a quarter. Correct that cell.")


def _from_digits(sql: str, grain: Grain | None) -> Timeline:
    def read(value: Any) -> datetime:
        if (number := int(value)) != value:
            raise ValueError(value)
        return datetime(number // 10000, number // 100 % 100, number % 100)

    return Timeline(sql, lambda day: str(day.year * 10000 + day.month * 100 + day.day), read, sql, grain=grain)


def _midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(min(max(day, date(1, 1, 3)), date(9999, 12, 29)), time(), zone)


def _wall_clock(value: Any) -> datetime:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    if str(value)[4:5] != "-":
        raise ValueError(value)
    return datetime.fromisoformat(value)


def _local(value: Any, zone: tzinfo) -> datetime:
    instant = _wall_clock(value)
    return instant.replace(tzinfo=instant.tzinfo or UTC).astimezone(zone).replace(tzinfo=None)
