"""What a team declares: sources with their time and dimensions, metrics, and the calendar."""

from decimal import Decimal
from typing import Literal

from grounding_kit.settings import Settings
from grounding_kit.sources.spec import SourceSpec

Aggregate = Literal["sum", "avg", "min", "max", "median", "percentile", "count", "count_distinct", "last"]
Grain = Literal["day", "week", "month", "quarter", "year"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


class Described(Settings):
    label: str | None = None
    description: str | None = None
    synonyms: list[str] = []


class Dimension(Described):
    column: str
    """A column of the source, or `Join.Column`."""
    aliases: dict[str, str] = {}
    """Other words for stored values, such as `Europe: EMEA`."""


class Join(Settings):
    """A many-to-one lookup. Rows with no match are kept."""

    key: str
    """The column on this side: one of the source's, or `Join.Column` for a further hop."""
    references: str
    """The lookup table's unique column."""
    table: str | None = None
    """A table in the same database. By default, the join's name."""
    source: str | None = None
    """Or another source of this project, where both are files."""


class Freshness(Settings):
    warn_after: str | None = None
    """Such as `2 days`: older data puts a note in every payload."""
    error_after: str | None = None
    """Older data gives no figure."""


class Dataset(SourceSpec):
    time: str | None = None
    """The business date: a column, `year+month`, or `Join.Column`."""
    grain: Grain | None = None
    """What one row's date covers. By default it is worked out from the dates."""
    currency: str | None = None
    """The dimension that holds each row's currency. Amounts in different ones are never added."""
    joins: dict[str, Join] = {}
    dimensions: dict[str, Dimension] = {}
    freshness: Freshness | None = None


class Metric(Described):
    """One of: `agg` over a `column` or `expr`; `numerator` and `denominator`; or `expr` over other metrics."""

    source: str | None = None
    """Needed only where the project has several."""
    agg: Aggregate | None = None
    column: str | None = None
    """`count` with no column counts rows."""
    expr: str | None = None
    percentile: Decimal | None = None
    filter: str | None = None
    numerator: str | None = None
    denominator: str | None = None
    unit: str | None = None
    decimals: int | None = None
    """How many decimals a reader is shown. Payloads keep the exact value."""


class Calendar(Settings):
    time_zone: str = "UTC"
    week_start: Weekday = "monday"
    fiscal_year_start: int = 1
    fiscal_year_named_by: Literal["end", "start"] = "end"
    retail: Literal["4-4-5", "4-5-4", "5-4-4"] | None = None
    retail_year_end: Literal["nearest", "last"] = "nearest"


class KnownValue(Settings):
    """A figure the team already trusts, which `check` reconciles against."""

    metric: str
    value: Decimal
    period: str | None = None
    where: dict[str, list[str] | str] = {}


class Definitions(Settings):
    calendar: Calendar = Calendar()
    sources: dict[str, Dataset] = {}
    metrics: dict[str, Metric] = {}
    known_values: list[KnownValue] = []

    def source_of(self, metric: str) -> str:
        return self.metrics[metric].source or next(iter(self.sources))

    def dimensions_of(self, metric: str) -> dict[str, Dimension]:
        return self.sources[self.source_of(metric)].dimensions
