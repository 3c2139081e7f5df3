"""A fact: one number of a payload, with what it measures, for whom and when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Context, Decimal
from typing import Literal

from grounding_kit.verify import words
from grounding_kit.verify.dates import Days

Role = Literal["value", "change", "share", "count", "input"]
Key = tuple[str, ...]
"""A label's words, in the form in which they are compared."""
MOVES = words.name_words("return drawdown")


@dataclass(frozen=True, slots=True)
class Scope:
    """What the numbers of one object are about."""

    payload: int
    path: str = ""
    as_of: date | None = None
    metric: str = ""
    unit: str | None = None
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    excluded: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    """What tells a row from the others of its list."""
    period: Days | None = None
    partial: bool = False
    snapshot: date | None = None
    fiscal: tuple[int, int | None] | None = None
    fiscal_names: Mapping[Days, tuple[int, int | None]] = field(default_factory=dict)
    """The fiscal year and quarter of each period that the payload names so."""
    in_series: bool = False
    """Whether the period is a row's own."""
    compared: Days | None = None
    """For a change, the period it is from. For an earlier value, the period it is set against."""
    baseline: tuple[Days, Days] | None = None
    """The payload's own period, and the one it is compared with."""
    prior: bool = False
    in_row: bool = False

    @property
    def covered(self) -> Days | None:
        """The days of the period that have data."""
        return self.period and Days(self.period.start, min(self.period.end, self.as_of or date.max))


@dataclass(frozen=True, eq=False, slots=True)
class Fact:
    value: Decimal
    unit: str | None
    role: Role
    names: frozenset[str]
    key: str
    scope: Scope

    @property
    def series(self) -> tuple[int, str, str]:
        """Shared by the same field of every row in a list."""
        return self.scope.payload, self.scope.path, self.key

    @property
    def is_move(self) -> bool:
        return self.role == "change" or bool(self.names & (MOVES | {"gain", "pnl"}))

    @property
    def subject(self) -> str:
        scope = self.scope
        name = " ".join(filter(None, (scope.metric, self.key if self.key != "value" else ""))) or "value"
        groups = [" + ".join(values) for values in scope.filters.values()] + list(scope.labels.values())
        groups += [f"not {value}" for values in scope.excluded.values() for value in values]
        period = f", {scope.period}{' (incomplete)' * scope.partial}" if scope.period else ""
        return ("earlier " * scope.prior + name) + (f" for {', '.join(groups)}" if groups else "") + period

    def __str__(self) -> str:
        shown = self.value if len(self.value.as_tuple().digits) < 22 else Context(prec=12).plus(self.value)
        return f"{self.subject} = {shown:,f} {self.unit or ''}".rstrip()
