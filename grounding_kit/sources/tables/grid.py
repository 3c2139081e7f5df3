"""A table of text cells in DuckDB, on its way to being typed."""

import glob
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import duckdb

from grounding_kit.errors import DataError, LimitExceeded
from grounding_kit.sources.cache import Workshop
from grounding_kit.sources.names import literal
from grounding_kit.sources.tables.cells import Kind, usual_kind
from grounding_kit.sources.tables.labels import TOTAL_WORDS

MAX_COLUMNS = 4_000
SPACE = literal(" \t\r\n\u00a0\u202f\u200b\ufeff")
_REMARKABLE = rf"^[\s=\\]|\s$|[\x{{a0}}\x{{200b}}\x{{feff}}]|^NULL$|e0$|(?i:(?:^|[^a-z])(?:{TOTAL_WORDS})(?:[^a-z]|$))"
_SAMPLE = 200
_LONG = 200_000
_ROWS_NAMED = 5
_BUFFERS = f"buffer_size={16 << 20}, max_line_size=2000000"
"""Half the usual size, so that a file of some tens of megabytes keeps every core at work to its end."""
_serial = count()


def scratch_name() -> str:
    return f"memory.scratch_{next(_serial)}"


def trimmed(cell: str, blank: str = "''") -> str:
    """SQL. Most cells start and end with a visible ASCII character, which is far cheaper to see than to trim."""
    ends = " OR ".join(f"suffix({cell}, {literal(space)})" for space in " \t\r\n\u00a0\u200b")
    cut = f"coalesce(nullif(trim({cell}, {SPACE}), ''), {blank})"
    return f"CASE WHEN {cell} < '!' OR {cell} > '~' OR {ends} THEN {cut} ELSE {cell} END"


def is_filled(cell: str) -> str:
    return f"coalesce({trimmed(cell)} <> '', false)"


def check_width(width: int, origin: str) -> None:
    if width > MAX_COLUMNS:
        raise LimitExceeded(f"{origin} has {width:,} columns; the limit is {MAX_COLUMNS:,}. Export fewer.")


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@dataclass
class Grid:
    workshop: Workshop
    table: str
    """Its `rowid` orders the rows, and stays with a row when others are deleted."""
    columns: dict[str, str]
    """The SQL for each column's cell, by name. A cell is NULL where a row stops short, and else text."""
    origin: str
    locate: Callable[[int, str | None], str]
    """Where a row, or its cell in a column of the table, is for a person: `line 7`, `cell C7`."""
    is_sheet: bool = False
    delimiter: str | None = None
    serial_epoch: date = date(1899, 12, 30)
    titles: list[str] = field(default_factory=list)
    """The text above the table."""
    labels: set[str] = field(default_factory=set)
    """Columns that are text whatever they hold, as their cells repeat and must not be added up."""
    notes: list[str] = field(default_factory=list)
    """For every payload."""
    findings: list[str] = field(default_factory=list)
    """For the person who runs `new`."""
    ruled_out: list[str] | None = field(default_factory=list)
    """The conditions for unusual rows that were searched for in vain. None once there was such a row."""
    _kinds: dict[str, Kind] = field(default_factory=dict, init=False)
    _ordinary: dict[str, bool] = field(default_factory=dict, init=False)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self.workshop.execute(sql)

    def one(self, sql: str) -> Any:
        return self.query(sql)[0][0]

    def count(self, where: str = "true") -> int:
        return int(self.one(f"SELECT count(*) FROM {self.table} WHERE {where}"))

    @cached_property
    def is_long(self) -> bool:
        """So long that a look at some rows, to choose the quickest way, costs less than it saves."""
        return self.count() > _LONG

    def rows(self, where: str = "true", rest: str = "ORDER BY rowid") -> list[tuple[int, dict[str, str]]]:
        found = self.query(f"SELECT rowid, {', '.join(self.columns.values())} FROM {self.table} WHERE {where} {rest}")
        return [
            (row[0], {name: (cell or "").strip() for name, cell in zip(self.columns, row[1:], strict=True)})
            for row in found
        ]

    def rare_rows(self, where: str, limit: int) -> list[tuple[int, dict[str, str]]]:
        """Mostly there are none, which a count shows on all cores and without reading whole rows."""
        return self.rows(where, f"LIMIT {limit}") if self._searched(where, self.count(where)) else []

    def _searched(self, where: str, found: int) -> int:
        self.ruled_out = None if found or self.ruled_out is None else [*self.ruled_out, where]
        return found

    def sample(self) -> list[dict[str, str]]:
        """Rows from all over the table. They only suggest what to check every cell against."""
        stride = self.count() // (_SAMPLE if len(self.columns) < 100 else _SAMPLE // 4) + 1
        return [cells for _, cells in self.rows(f"hash(rowid) % {stride} = 0", "")]

    def kinds(self) -> dict[str, Kind]:
        if self._kinds.keys() != self.columns.keys():
            sample = self.sample()
            self._kinds = {name: self._kind(name, [row[name] for row in sample]) for name in self.columns}
        return self._kinds

    def _kind(self, name: str, sampled: list[str]) -> Kind:
        if (kind := usual_kind(sampled)) != "blank":
            return kind
        rare = self.query(f"SELECT DISTINCT {self.columns[name]} AS cell FROM {self.table} WHERE cell <> '' LIMIT 999")
        return usual_kind(cell for (cell,) in rare)

    def is_ordinary(self, name: str) -> bool:
        """No cell needs tidying or names a total. One search settles both, which spares most columns all other work."""
        cell = self.columns[name]
        if cell not in self._ordinary:
            once = "DISTINCT" if self.is_long and self.repeats_values(name) else ""
            cells = f"SELECT {once} {cell} AS cell FROM {self.table}"
            search = f"SELECT bool_or(regexp_matches(cell, {literal(_REMARKABLE)})) FROM ({cells})"
            self._ordinary[cell] = not self.one(search)
        return self._ordinary[cell]

    def repeats_values(self, name: str) -> bool:
        """Going by the first rows, the column has no more than some ten thousand different values."""
        first = f"SELECT {self.columns[name]} AS cell FROM {self.table} LIMIT 4000"
        return bool(self.one(f"SELECT count(DISTINCT cell) < 0.85 * count(*) FROM ({first})"))

    def of_kind(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds().items() if kind in kinds]

    def delete(self, where: str) -> int:
        deleted = self._searched(where, int(self.one(f"DELETE FROM {self.table} WHERE {where}")))
        if deleted:
            self._kinds = {}
        return deleted

    def delete_rows(self, rowids: Sequence[int]) -> None:
        if rowids:
            self.delete(f"rowid IN (SELECT unnest({literal(json.dumps(rowids))}::BIGINT[]))")

    def rebuild(self, select: str) -> None:
        """Replace the table by a query that gives `rowid` and the cells."""
        previous, self.table, self._kinds, self.ruled_out = self.table, scratch_name(), {}, None
        self.query(f"CREATE TABLE {self.table} AS SELECT * FROM ({select}) ORDER BY rowid; DROP TABLE {previous}")

    def name_rows(self, rowids: Iterable[int]) -> str:
        ordered = sorted(rowids)
        named = ", ".join(self.locate(rowid, None) for rowid in ordered[:_ROWS_NAMED])
        return named + (f" and {len(ordered) - _ROWS_NAMED:,} more" if len(ordered) > _ROWS_NAMED else "")

    def place(self, rowid: int, column: str | None = None) -> str:
        return f"{self.origin}, {self.locate(rowid, self.columns[column] if column else None)}"

    def error(self, rowid: int, problem: str, column: str | None = None) -> DataError:
        return DataError(f"{self.place(rowid, column)}: {problem}")


def csv_rows(path: Path, width: int, delimiter: str, *, padding: bool, parallel: bool = True, skip: int = 0) -> str:
    """SQL for a file's rows, with the columns c0, c1, … Nothing is sniffed, and no faulty row is passed over."""
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return f"""read_csv({literal(glob.escape(str(path)))}, columns={{{columns}}}, skip={skip}, {_BUFFERS},
        delim={literal(delimiter)}, quote='"', escape='"', header=false, auto_detect=false, strict_mode=true,
        null_padding={padding}, nullstr=chr(1), compression='none', hive_partitioning=false, parallel={parallel})"""


def staged(workshop: Workshop, rows: str) -> str:
    """A new table of those rows, in their order."""
    table = scratch_name()
    workshop.execute_long(f"CREATE TABLE {table} AS FROM {rows}", "Reading")
    return table


def read_own_csv(workshop: Workshop, path: Path, width: int) -> str:
    """Only for a file that we wrote: this reader silently loses all that follows an unclosed quote."""
    try:
        # With a single column, DuckDB would take an empty line for a row.
        return staged(workshop, csv_rows(path, max(width, 2), ",", padding=True, parallel=False))
    except duckdb.InvalidInputException as error:
        raise LimitExceeded(f"{workshop.label} has a row over 1 MB long. Shorten it.") from error


def positional(width: int) -> dict[str, str]:
    return {f"c{index}": f"c{index}" for index in range(width)}
