"""The plug-in seam. An adapter hands over a table, or is a SQL engine; it knows nothing of metrics."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any, Protocol

from grounding_kit.sources.spec import ColumnType, Hints, SourceContext, SourceSpec
lazy from grounding_kit.sources.annex import Annex


@dataclass(frozen=True)
class Records:
    """Rows in batches. A cell is text, a number, a date, a datetime, a boolean or None; the kit does the typing."""

    columns: Sequence[str]
    """Empty where the header is somewhere among the rows, as on a sheet. The kit then finds it."""
    batches: Iterable[Sequence[Sequence[Any]]]
    notes: Sequence[str] = ()
    """Disclosed in every payload."""
    sheet: str | None = None
    """Where the rows are a sheet's from cell A1 on, its name for messages, such as `book.xlsx, sheet Sales`."""
    serial_epoch: date = date(1899, 12, 30)
    """Day 0 of dates that are stored as bare numbers."""


@dataclass(frozen=True)
class Stacked:
    """One table in several parts, such as a sheet for each month."""

    parts: Iterable[Records]


@dataclass(frozen=True)
class DelimitedFiles:
    """Delimited text as people save it, gzipped or not. The kit finds the table in it."""

    paths: Sequence[Path]


@dataclass(frozen=True)
class ParquetFiles:
    paths: Sequence[Path]


Table = Records | Stacked | DelimitedFiles | ParquetFiles


@dataclass(frozen=True)
class Version:
    token: str
    """Changes whenever the data may have changed."""
    modified: datetime | None = None
    """Dates a table that has no time column."""


class TableSource(Protocol):
    label: str

    def version(self) -> Version:
        """Called before every query, so it must be cheap."""

    def read(self) -> AbstractContextManager[Table]:
        """Called only when the cache holds no copy of this version."""


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...]


class Engine(Protocol):
    """Read-only, time-limited SQL. Safe to call from several threads."""

    label: str
    dialect: str
    """As sqlglot names it: `duckdb`, `sqlite`, `postgres`, `mysql`, `trino`, …"""

    def run(self, sql: str, parameters: Sequence[Any] = (), *, max_rows: int | None = None) -> Rows:
        """Each `?` outside quotes is a bound parameter. Nothing else in the text is special."""

    def tables(self) -> list[str]: ...
    def columns(self, table: str) -> dict[str, ColumnType]: ...
    def foreign_keys(self, table: str) -> list[ForeignKey]: ...

    def version(self) -> Version | None:
        """None where a change cannot be seen cheaply, as on a database server."""


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool = False


class Adapter(Protocol):
    """Register a class with no constructor arguments under the entry point group `grounding_kit.adapters`."""

    def recognizes(self, location: str) -> bool: ...

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        """Once, for `new`: fill in `table` and `options`, or raise `AmbiguousData`."""

    def open(self, spec: SourceSpec, context: SourceContext) -> TableSource | Engine:
        """Must not touch the source yet."""


@dataclass(frozen=True)
class Derived:
    """Extra tables, such as rollups, that a higher layer wants kept beside a cached table."""

    key: str
    """Changes whenever `build` would build something else."""
    build: Callable[[Callable[[str], list[tuple[Any, ...]]], Snapshot], None]
    """Given a function that runs SQL with write access, and the freshly loaded data."""


type _AnnexOrNone = Annex | None  # Named in a field itself, it would be imported at once, and DuckDB with it.


@dataclass(frozen=True)
class Snapshot:
    """One consistent state of a source and its lookup tables, ready for SQL."""

    engine: Engine
    label: str
    tables: Mapping[str, str]
    """The engine's name for each table, by the name it was opened under. Quote each dot-separated part."""
    version: Version | None
    notes: Sequence[str] = ()
    """What a reader must know: excluded total rows, hidden rows, skipped rows."""
    stated_date: date | None = None
    """A date that the file gives for itself, as in a title "Stock at 31 March 2026"."""
    units: Mapping[str, str] = field(default_factory=dict)
    """By column of the main table."""
    annex: _AnnexOrNone = None
    """Only where the engine is the kit's own cache."""
