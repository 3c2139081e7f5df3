"""How a source is described in `grounding.yaml`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from grounding_kit.secrets import Environment
from grounding_kit.settings import Settings

ColumnType = Literal["text", "integer", "decimal", "boolean", "date", "timestamp", "instant"]
"""A `timestamp` is wall-clock time and is never converted. An `instant` has a zone, and is dated in the project's."""
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]


class ColumnSpec(Settings):
    """How one column's cells are written. From `new` onward, a cell that does not fit is an error."""

    type: ColumnType = "text"
    unit: str | None = None
    """What the cells show: a currency code such as `USD`, or `%` (values are then in points)."""
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None


class TableOptions(Settings):
    """The `options` that the kit itself takes, for any source that hands over a table. Its adapter never sees them."""

    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    """Counted from 1, where the header is not found by itself. 0 means that there is none."""
    final_newline: bool = False
    """The export ends its last row with a line break, so a file without one may be half-written."""
    null_values: list[str] | str = []
    """Further ways in which a cell says "no value"."""
    invalid_rows: Literal["fail", "skip"] = "fail"
    """With `skip`, a row with a cell that does not fit is left out, and every payload says so."""
    total_rows: Literal["check", "exclude", "keep"] = "check"
    """`check` leaves out the total rows that add up and asks about the others; `exclude` leaves out those too."""
    year: int | None = None
    """The year of the first column, where the columns are months with no year."""
    section: str | None = None
    """Which block to read, where several that list the same items are stacked."""


class SourceSpec(Settings):
    adapter: str
    """An installed adapter: `csv`, `parquet`, `spreadsheet`, `sql`, `http`, `mcp` or a third party's."""
    location: str
    """A path or glob (relative to the project), a URL, or `mcp:…`. May hold `${VAR}` references."""
    table: str | None = None
    """The table, view or sheet."""
    label: str | None = None
    """What payloads give as `data_source`. By default it is made from the location, without secrets."""
    options: dict[str, Any] = {}
    """The adapter's own settings."""
    columns: dict[str, ColumnSpec] = {}
    """By header. Databases have types of their own and need none."""


@dataclass(frozen=True)
class Hints:
    """What the user said on the command line. Each overrules what would be inferred."""

    table: str | None = None
    time: str | None = None
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    options: dict[str, Any] | None = None
    """From `--option KEY=VALUE`: the adapter's own settings."""
    measures: tuple[str, ...] = ()
    """The columns that `--metric` adds up or averages. They must be numbers; a doubtful other one is left as text."""


@dataclass(frozen=True)
class SourceContext:
    root: Path
    """Relative locations start here."""
    cache: Path
    environment: Environment
