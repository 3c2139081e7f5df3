"""What a team declares: sources with their time and dimensions, metrics, and the calendar."""

import re
from collections.abc import Iterable
from datetime import UTC, timedelta, tzinfo
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, WithJsonSchema, field_validator, model_validator

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.formulas import Formula, Operation, names_in, parse_formula
from grounding_kit.metrics.words import MONTH_NAMES, name_key
from grounding_kit.settings import Misplaced, Place, Settings, did_you_mean
from grounding_kit.sources.spec import SourceSpec

Aggregate = Literal["sum", "avg", "min", "max", "median", "percentile", "count", "count_distinct", "last"]
Grain = Literal["day", "week", "month", "quarter", "year"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]

MAX_NESTING = 20
_HOURS = {"minute": 1 / 60, "hour": 1, "day": 24, "week": 7 * 24, "month": 31 * 24, "year": 366 * 24}


class Misdefined(ConfigError):
    """A mistake in the definitions that shows only once a metric is worked out."""

    def __init__(self, place: Place, problem: str, *, reason: str | None = None) -> None:
        super().__init__(f"{'.'.join(map(str, place))}: {problem}", reason=reason)
        self.place = place


def duration(text: str) -> timedelta:
    match = re.fullmatch(r"(\d{1,3}) ?(minute|hour|day|week|month|year)s?", text.strip().lower())
    if not match:
        raise ValueError(f"{text!r} is not a length of time. Write it like `12 hours`, `2 days` or `1 month`.")
    return timedelta(hours=int(match[1]) * _HOURS[match[2]])


def _month_number(month: Any) -> Any:
    if not isinstance(month, str) or month.isdigit():
        return month
    if month.title() not in MONTH_NAMES:
        raise ValueError(f"{month!r} is not a month. {did_you_mean(month.title(), MONTH_NAMES)}")
    return MONTH_NAMES.index(month.title()) + 1


def _one_of(name: str, known: Iterable[str], kind: str, place: Place) -> None:
    if name not in known:
        raise Misplaced(place, f"there is no {kind} {name!r}. {did_you_mean(name, known)}")


def _told_apart(names: Iterable[str], place: str) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(name_key(name), name)) != name:
            raise Misplaced([place, name], f"a question cannot tell this name from {other!r}. Rename one.")


class Described(Settings):
    label: str | None = None
    """The name that readers see."""
    description: str | None = None
    """What it means, for readers and for the model."""
    synonyms: list[str] = []
    """Other words that people use for it."""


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

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if self.table and self.source:
            raise Misplaced(["source"], "give `table` or `source`, not both.")
        return self


class Freshness(Settings):
    warn_after: str | None = None
    """Such as `2 days`: older data puts a note in every payload."""
    error_after: str | None = None
    """Older data gives no figure."""

    @field_validator("warn_after", "error_after")
    @classmethod
    def _is_a_duration(cls, text: str | None) -> str | None:
        if text is not None:
            duration(text)
        return text


class Dataset(SourceSpec):
    time: str | None = None
    """The business date: a column, `Join.Column`, or parts: `year+month`, `year+month+day`, `year+quarter`."""
    grain: Grain | None = None
    """What one row's date covers. By default it is worked out from the dates."""
    currency: str | None = None
    """The dimension that holds each row's currency. Metrics with no `unit` are then never added across currencies."""
    joins: dict[str, Join] = {}
    """Lookup tables, by the name that `Join.Column` uses."""
    dimensions: dict[str, Dimension] = {}
    """What questions may filter and group by. No other column is exposed."""
    freshness: Freshness | None = None
    """How old the data may be."""

    @model_validator(mode="after")
    def _dimensions_fit(self) -> Self:
        _told_apart(self.dimensions, "dimensions")
        if self.currency:
            _one_of(self.currency, self.dimensions, "dimension", ["currency"])
        if self.grain and not self.time:
            raise Misplaced(["grain"], f"a grain ({', '.join(get_args(Grain))}) needs a `time` column.")
        return self


class Metric(Described):
    """One of: `agg` over a `column` or `expr`; `numerator` and `denominator`; or `expr` over other metrics."""

    source: str | None = None
    """By default, the project's first source."""
    agg: Aggregate | None = None
    """How rows are combined. `last` is for levels such as stock: the sum over the latest snapshot."""
    column: str | None = None
    """`count` with no column counts rows."""
    expr: str | None = None
    """With `agg`, SQL over a row, such as `price * "Units Sold"`. Without, arithmetic over other metrics."""
    percentile: Annotated[Decimal, Field(ge=0, le=100, decimal_places=4)] | None = None
    """For `agg: percentile`, such as 95. Values between two rows are interpolated."""
    filter: str | None = None
    """A SQL condition that a row must meet to count, such as `status = 'paid'`."""
    numerator: str | None = None
    """A metric. A ratio is always of the two totals, never an average of the rows' ratios."""
    denominator: str | None = None
    """A metric."""
    unit: str | None = None
    """A currency code, `%` or any word. A ratio in `%` is given in points."""
    decimals: Annotated[int, Field(ge=0, le=12)] | None = None
    """How many decimals a reader is shown. Payloads keep the exact value."""

    @property
    def formula(self) -> Formula | None:
        """How it is derived from other metrics, if it is."""
        if self.numerator and self.denominator:
            return Operation("/", self.numerator, self.denominator)
        return parse_formula(self.expr) if self.expr and not self.agg else None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.numerator or self.denominator:
            self._needs("numerator", "denominator")
            self._takes_no("a ratio of two metrics", "agg", "column", "expr", "filter", "percentile")
        elif self.expr and not self.agg:
            self._takes_no("a metric with no `agg`", "column", "filter", "percentile")
            try:
                parse_formula(self.expr)
            except ValueError as error:
                raise Misplaced(["expr"], str(error)) from None
        else:
            self._check_aggregate()
        return self

    def _check_aggregate(self) -> None:
        self._needs("agg")
        if self.expr:
            self._takes_no("a metric with `expr`", "column")
        elif self.agg != "count":
            self._needs("column")
        if self.agg != "percentile":
            self._takes_no(f"`agg: {self.agg}`", "percentile")
        elif self.percentile is None:
            self._needs("percentile")
        elif 0 < self.percentile < 1:
            raise Misplaced(["percentile"], f"percentiles run from 0 to 100. Did you mean {self.percentile * 100:.4g}?")

    def _needs(self, *keys: str) -> None:
        for key in keys:
            if not getattr(self, key):
                raise Misplaced([], f"this metric needs `{key}`.")

    def _takes_no(self, kind: str, *keys: str) -> None:
        for key in keys:
            if getattr(self, key) is not None:
                raise Misplaced([key], f"{kind} takes no `{key}`. Remove it.")


class Calendar(Settings):
    time_zone: str = "UTC"
    """Such as `Europe/Berlin`. It dates today, and timestamps that have a zone. Plain dates never move."""
    week_start: Weekday = "monday"
    """The first day of a week."""
    fiscal_year_start: Annotated[
        int,
        Field(ge=1, le=12),
        BeforeValidator(_month_number),
        WithJsonSchema({"enum": [*range(1, 13), *MONTH_NAMES, *map(str.lower, MONTH_NAMES)]}),
    ] = 1
    """The month in which the fiscal year begins, by number or name."""
    fiscal_year_named_by: Literal["end", "start"] = "end"
    """With an April start and `end`, FY2026 runs from April 2025 to March 2026."""
    retail: Literal["4-4-5", "4-5-4", "5-4-4"] | None = None
    """The weeks in each month of a quarter, for a year of 52 or 53 whole weeks."""
    retail_year_end: Literal["nearest", "last"] = "nearest"
    """A retail year ends on the week's last day `nearest` to the month's end, or the `last` one in the month."""

    @property
    def zone(self) -> tzinfo:
        return UTC if self.time_zone == "UTC" else ZoneInfo(self.time_zone)

    @model_validator(mode="after")
    def _zone_exists(self) -> Self:
        try:
            self.zone.utcoffset(None)
        except KeyError, ValueError, OSError:
            advice = did_you_mean(self.time_zone, sorted(available_timezones()))
            raise Misplaced(["time_zone"], f"there is no time zone {self.time_zone!r}. {advice}") from None
        return self


class KnownValue(Settings):
    """A figure the team already trusts, which `check` reconciles against."""

    metric: str
    value: Decimal
    """It must equal the computed figure, rounded to as many decimals as are written here."""
    period: str | None = None
    """Such as `Q2 2026`. By default, all the data."""
    where: dict[str, list[str] | str] = {}
    """Values, by dimension."""
    tolerance: Annotated[Decimal, Field(ge=0)] | None = None
    """The largest difference that still agrees, for a figure that was rounded further."""

    @field_validator("value", mode="before")
    @classmethod
    def _without_thousands_commas(cls, value: Any) -> Any:
        grouped = isinstance(value, str) and re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", value)
        return value.replace(",", "") if grouped else value


class Definitions(Settings):
    calendar: Calendar = Field(default_factory=Calendar)
    """The time zone, the week and the fiscal year."""
    sources: dict[str, Dataset] = {}
    """Where the rows are, by name."""
    metrics: dict[str, Metric] = {}
    """The figures that can be asked for, by name."""
    known_values: list[KnownValue] = []
    """Figures the team already trusts, which `check` reconciles against."""

    def source_of(self, metric: str) -> str:
        definition = self.metrics[metric]
        if definition.source is None and (formula := definition.formula) is not None:
            return self.source_of(names_in(formula)[0])
        return definition.source or next(iter(self.sources))

    def dimensions_of(self, metric: str) -> dict[str, Dimension]:
        return self.sources[self.source_of(metric)].dimensions

    @model_validator(mode="after")
    def _names_resolve(self) -> Self:
        _told_apart(self.metrics, "metrics")
        if self.metrics and not self.sources:
            raise Misplaced(["metrics"], "metrics need a source. Add one under `sources`.")
        for source, dataset in self.sources.items():
            for name, join in dataset.joins.items():
                if join.source:
                    _one_of(join.source, self.sources, "source", ["sources", source, "joins", name, "source"])
        checked: set[str] = set()
        for name in self.metrics:
            self._check_metric(name, [], checked)
        for index, known in enumerate(self.known_values):
            _one_of(known.metric, self.metrics, "metric", ["known_values", index, "metric"])
        return self

    def _check_metric(self, name: str, path: list[str], checked: set[str]) -> None:
        metric = self.metrics[name]
        if name in path or len(path) > MAX_NESTING:
            problem = "is defined through itself" if name in path else f"is nested over {MAX_NESTING} deep"
            raise Misplaced(["metrics", name], f"this metric {problem}: {' > '.join([*path, name])}.")
        if metric.source:
            _one_of(metric.source, self.sources, "source", ["metrics", name, "source"])
        if name in checked or (formula := metric.formula) is None:
            return
        if not names_in(formula):
            raise Misplaced(["metrics", name, "expr"], "a formula must use another metric.")
        for other in names_in(formula):
            key = "expr" if metric.expr else "numerator" if other == metric.numerator else "denominator"
            _one_of(other, self.metrics, "metric", ["metrics", name, key])
            self._check_metric(other, [*path, name], checked)
        if len(sources := {self.source_of(other) for other in [name, *names_in(formula)]}) > 1:
            raise Misplaced(["metrics", name], f"it mixes the sources {sorted(sources)}. Use metrics of one source.")
        checked.add(name)
