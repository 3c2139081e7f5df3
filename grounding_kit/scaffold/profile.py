"""A bounded look at a table: its columns, with a sample of their values."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from sqlglot import exp

from grounding_kit.scaffold.words import bare, slug
from grounding_kit.sources.adapter import Engine
from grounding_kit.sources.spec import ColumnType

MAX_ROWS = 10_000
MAX_CELLS = 250_000
_RUN = 100


@dataclass(frozen=True, eq=False)
class Column:
    header: str
    type: ColumnType
    values: list[Any]
    unit: str | None = None
    is_foreign_key: bool = False
    join: str | None = None

    @property
    def path(self) -> str:
        """As `grounding.yaml` refers to it."""
        return f"{self.join}.{self.header}" if self.join else self.header

    @cached_property
    def slug(self) -> str:
        return slug(bare(self.header))

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "decimal")

    @property
    def is_date(self) -> bool:
        return self.type in ("date", "timestamp", "instant")

    @cached_property
    def filled(self) -> list[Any]:
        return [value for value in self.values if value is not None and value != ""]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(map(str, self.filled))

    @cached_property
    def numbers(self) -> list[float]:
        return [float(value) for value in self.filled if isinstance(value, int | float | Decimal)]

    @cached_property
    def is_whole(self) -> bool:
        return self.is_number and all(number.is_integer() for number in self.numbers)

    @property
    def is_unique(self) -> bool:
        return len(self.counts) == len(self.filled)

    def lies_within(self, low: float, high: float) -> bool:
        return bool(self.numbers) and low <= min(self.numbers) and max(self.numbers) <= high


def profile(
    engine: Engine, table: str, *, cached: bool = False, units: Mapping[str, str] = {}, join: str | None = None
) -> list[Column]:
    types = engine.columns(table)
    keys = {column for key in engine.foreign_keys(table) for column in key.columns}
    rows = _sample(engine, table, list(types), cached)
    return [
        Column(header, kind, [row[index] for row in rows], units.get(header), header in keys, join)
        for index, (header, kind) in enumerate(types.items())
    ]


def _sample(engine: Engine, table: str, headers: list[str], cached: bool) -> list[tuple[Any, ...]]:
    """A database gives only its first rows. A cached file gives runs of neighbouring rows from end to end."""

    def quote(name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(engine.dialect)

    wanted = min(MAX_ROWS, MAX_CELLS // max(len(headers), 1))
    relation = ".".join(map(quote, table.split(".")))
    query = f"SELECT {', '.join(map(quote, headers))} FROM {relation}"
    if cached and (total := engine.run(f"SELECT count(*) FROM {relation}").rows[0][0]) > wanted:
        query += f" QUALIFY (row_number() OVER () - 1) % {_RUN * total // wanted + 1} < {_RUN}"
    return engine.run(f"{query} LIMIT {wanted}", max_rows=wanted).rows
