"""The portfolio's database, read in one go so that every figure in a payload is from the same moment."""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from grounding_kit import Payload, Project, SourceUnreachable
from pydantic import BaseModel

SOURCE = "portfolio"


class Lot(BaseModel):
    account: str
    ticker: str
    bought_on: date
    shares: int
    cost_per_share: Decimal


class Recommendation(BaseModel):
    ticker: str
    rating: str
    target_price: Decimal
    issued_on: date


@dataclass(frozen=True)
class Book:
    label: str
    taxable: dict[str, bool]
    """By account."""
    sectors: dict[str, str]
    """By ticker."""
    targets: dict[tuple[str, str], Decimal]
    """Percentages, by account and sector."""
    closes: dict[str, dict[date, Decimal]]
    lots: list[Lot]
    recommendations: list[Recommendation]
    settlements: dict[str, dict[str, Any]]
    """By reference."""

    @cached_property
    def as_of(self) -> date:
        """The last day on which every security has a close, so that all are valued on one date."""
        return max(set.intersection(*(set(closes) for closes in self.closes.values())))

    def price(self, ticker: str) -> Decimal:
        return self.closes[ticker][self.as_of]

    def payload(self, **fields: Any) -> Payload:
        return Payload(as_of=self.as_of.isoformat(), data_source=self.label, **fields)

    def not_found(self, reason: str, message: str, suggestions: Collection[str] = ()) -> Payload:
        stamp = {"as_of": self.as_of.isoformat(), "data_source": self.label}
        return Payload.not_found(reason, message, suggestions=sorted(suggestions), **stamp)

    def unknown(self, kind: str, written: str, known: Collection[str]) -> Payload:
        return self.not_found("unknown_value", f"there is no {kind} {written!r}.", set(known))


def match(written: str, known: Collection[str]) -> str | None:
    return next((name for name in known if name.casefold() == written.strip().casefold()), None)


def read_book(project: Project) -> Book:
    source = project.config.sources[SOURCE]
    path = project.root / source.location.removeprefix("sqlite:///")
    if not path.is_file():
        raise SourceUnreachable(f"{path.name} has not been built. In the project's folder, run: python make_data.py")
    return _read(path, source.label or path.name)


def _read(path: Path, label: str) -> Book:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        rows = database.execute
        rows("BEGIN")
        closes: dict[str, dict[date, Decimal]] = {}
        for ticker, day, close in rows("SELECT ticker, day, close FROM prices ORDER BY day"):
            closes.setdefault(ticker, {})[date.fromisoformat(day)] = Decimal(str(close))
        targets = rows("SELECT account, sector, target_percent FROM targets")
        return Book(
            label=label,
            taxable={row["account"]: bool(row["taxable"]) for row in rows("SELECT * FROM accounts")},
            sectors={row["ticker"]: row["sector"] for row in rows("SELECT * FROM securities")},
            targets={(account, sector): Decimal(str(target)) for account, sector, target in targets},
            closes=closes,
            lots=[Lot(**row) for row in rows("SELECT * FROM lots ORDER BY bought_on")],
            recommendations=[Recommendation(**row) for row in rows("SELECT * FROM recommendations")],
            settlements={row["reference"]: dict(row) for row in rows("SELECT * FROM settlements")},
        )
