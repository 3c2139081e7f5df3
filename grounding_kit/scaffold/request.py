"""What the user asked of `new` or `add`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.definitions import Aggregate
from grounding_kit.secrets import redact
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.spec import DateOrder, DecimalMark, Hints

AGGREGATES = ("sum", "avg", "min", "max", "median", "count", "count_distinct", "last")
_METRIC = re.compile(r"\s*([^=]+?)\s*=\s*(\w+)\s*\((.*)\)\s*", re.DOTALL)


@dataclass(frozen=True)
class NamedMetric:
    name: str
    agg: Aggregate
    column: str | None
    """As the user wrote it. None counts rows."""

    @classmethod
    def parse(cls, flag: str) -> Self:
        if not (match := _METRIC.fullmatch(flag)):
            raise ConfigError(f"--metric {flag!r} is not NAME=AGG(COLUMN). Write it as 'revenue=sum(Amount)'.")
        name, agg, column = match[1], match[2].lower(), match[3].strip()
        if agg not in AGGREGATES:
            raise ConfigError(f"--metric {flag!r}: there is no aggregate {agg!r}. {did_you_mean(agg, AGGREGATES)}")
        if column in ("", "*") and agg != "count":
            raise ConfigError(f"--metric {flag!r} names no column. Only count() needs none.")
        return cls(name, cast(Aggregate, agg), None if column in ("", "*") else column)


@dataclass(frozen=True)
class Request:
    """A source, and the flags that overrule what would be inferred from it."""

    source: str
    adapter: str | None = None
    table: str | None = None
    time: str | None = None
    """`none` leaves the table undated."""
    metrics: Sequence[str] = ()
    dimensions: Sequence[str] = ()
    without: Sequence[str] = ()
    """Proposed metrics and dimensions to leave out."""
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    encoding: str | None = None
    options: Sequence[str] = ()

    @property
    def named_metrics(self) -> list[NamedMetric]:
        return [NamedMetric.parse(flag) for flag in self.metrics]

    @property
    def undated(self) -> bool:
        return self.time == "none"

    def hints(self) -> Hints:
        measures = [metric.column for metric in self.named_metrics if not metric.agg.startswith("count")]
        return Hints(
            table=self.table,
            time=None if self.undated else self.time,
            date_order=self.date_order,
            decimal=self.decimal,
            encoding=self.encoding,
            options=_nested(self.options),
            measures=tuple(filter(None, measures)),
        )

    def settled(self, flag: str, answer: str) -> Self:
        """As if `flag` had been given with this value."""
        if flag == "--option":
            return replace(self, options=(*self.options, answer))
        change: dict[str, Any] = {flag.removeprefix("--").replace("-", "_"): answer}
        return replace(self, **change)


def _nested(options: Sequence[str]) -> dict[str, Any]:
    """`auth.type=bearer` becomes `{"auth": {"type": "bearer"}}`."""
    tree: dict[str, Any] = {}
    for option in options:
        key, equals, text = option.partition("=")
        if not (key and equals):
            raise ConfigError(f"--option {redact(option)!r} is not KEY=VALUE. Write it as 'header_row=3'.")
        *parents, leaf = key.strip().split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
            if not isinstance(branch, dict):
                raise ConfigError(f"--option {key} clashes with --option {parent}. Give only one of them.")
        branch[leaf] = _value(text)
    return tree


def _value(text: str) -> Any:
    """JSON where it is JSON, except for numbers that would not be written the same again, such as `1.10`."""
    try:
        value = json.loads(text)
    except ValueError:
        return text
    return text if isinstance(value, float) and str(value) != text else value
