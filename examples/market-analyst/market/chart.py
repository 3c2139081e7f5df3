"""One symbol's chart, made safe to compute on: exchange dates, major currency units, and no placeholder prices."""

import math
import statistics
import struct
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal
from itertools import pairwise

from market.reply import Columns, Meta, Result, Series

# Yahoo quotes some exchanges in pence, cents, agorot or fils.
MINOR_UNITS = {
    "GBp": ("GBP", 100),
    "GBX": ("GBP", 100),
    "ZAc": ("ZAR", 100),
    "ZAC": ("ZAR", 100),
    "ILA": ("ILS", 100),
    "USX": ("USD", 100),
    "KWF": ("KWD", 1000),
}
YIELDS = {"^IRX", "^FVX", "^TNX", "^TYX"}
DAY = 86_400


@dataclass(frozen=True)
class Bar:
    day: date
    close: Decimal | None
    adjusted: Decimal | None = None
    low: Decimal | None = None
    high: Decimal | None = None
    volume: int | None = None


@dataclass(frozen=True)
class Split:
    day: date
    ratio: float


@dataclass(frozen=True)
class Chart:
    symbol: str
    name: str | None
    source: str
    currency: str | None
    unit: str | None
    """`%` for a yield and `points` for an index: neither is an amount of money."""
    interval: str
    bars: list[Bar]
    """Oldest first, one a date. A bar with no close is kept, so that the gap shows."""
    splits: list[Split]
    traded_at: datetime | None
    trade: Bar | None
    """The latest trade with its day's range. It can be years newer than the bars."""
    open_day: date | None
    """The date of a session that had not ended at the latest trade."""
    notes: list[str]

    @property
    def daily(self) -> bool:
        return self.interval == "1d"

    @property
    def closes(self) -> dict[date, Decimal]:
        return {bar.day: bar.close for bar in self.bars if bar.close is not None}

    def show(self, price: Decimal) -> str:
        digits = f"{price:,.2f}" if abs(price) >= 2 or price == round(price, 2) else f"{price:.4g}"
        return f"{digits}%" if self.unit == "%" else f"{digits} {self.unit or self.currency or ''}".strip()


def read_chart(result: Result, symbol: str, source: str) -> Chart:
    meta, zone = result.meta, result.meta.zone or UTC
    currency, divisor = MINOR_UNITS.get(meta.currency or "", (meta.currency, 1))
    symbol = meta.symbol or symbol
    bars = _bars(result, zone, divisor)
    traded_at = datetime.fromtimestamp(meta.regular_market_time, zone) if meta.regular_market_time else None
    return Chart(
        symbol=symbol,
        name=meta.long_name or meta.short_name,
        source=source,
        currency=None if symbol in YIELDS else currency,
        unit="%" if symbol in YIELDS else "points" if meta.instrument_type == "INDEX" else None,
        interval=meta.data_granularity or _interval(result.timestamp),
        bars=bars,
        splits=_splits(result, zone),
        traded_at=traded_at,
        trade=_trade(meta, traded_at.date(), divisor) if traded_at else None,
        open_day=_open_day(meta, zone),
        notes=_notes(meta, currency),
    )


def _bars(result: Result, zone: tzinfo, divisor: int) -> list[Bar]:
    quotes = next(iter(result.indicators.quote), Columns())
    adjusted = next(iter(result.indicators.adjclose), Columns()).adjclose
    by_day: dict[date, Bar] = {}
    for stamp, row in sorted((stamp, row) for row, stamp in enumerate(result.timestamp)):
        prices = [_price(_at(series, row), divisor) for series in (quotes.close, adjusted, quotes.low, quotes.high)]
        close, adjusted_close, low, high = prices
        bar = Bar(_day(stamp, zone), close, adjusted_close, low, high, _volume(_at(quotes.volume, row)))
        by_day[bar.day] = _merged(by_day[bar.day], bar) if bar.day in by_day else bar
    return list(by_day.values())


def _merged(earlier: Bar, later: Bar) -> Bar:
    """Yahoo repeats a date when it appends the live bar to a day that already has one."""
    if later.close is None:
        return earlier
    lows, highs = filter(None, (earlier.low, later.low)), filter(None, (earlier.high, later.high))
    return replace(later, low=min(lows, default=None), high=max(highs, default=None))


def _trade(meta: Meta, day: date, divisor: int) -> Bar | None:
    quoted = (meta.regular_market_price, meta.regular_market_day_low, meta.regular_market_day_high)
    price, low, high = (_price(number, divisor) for number in quoted)
    return Bar(day, price, low=low, high=high, volume=_volume(meta.regular_market_volume)) if price else None


def _splits(result: Result, zone: tzinfo) -> list[Split]:
    events = [split for split in result.events.splits.values() if split.numerator and split.denominator]
    return [Split(_day(split.date, zone), split.numerator / split.denominator) for split in events]


def _open_day(meta: Meta, zone: tzinfo) -> date | None:
    """Judged by the reply's own clock where it has one, so that a replayed reply reads as it first did."""
    session = meta.current_trading_period.regular
    moment = meta.regular_market_time or datetime.now(UTC).timestamp()
    return _day(moment, zone) if session.start <= moment < session.end else None


def _notes(meta: Meta, currency: str | None) -> list[str]:
    notes = []
    if currency != meta.currency:
        notes.append(f"The exchange quotes in {meta.currency}; prices here are converted to {currency}.")
    if currency is None:
        notes.append("The source names no currency for these prices.")
    if meta.zone is None:
        notes.append("The source names no time zone, so dates are in UTC and may be a day off.")
    return notes


def _interval(stamps: list[int]) -> str:
    gap = statistics.median([abs(later - earlier) for earlier, later in pairwise(stamps)] or [DAY])
    return "intraday" if gap < DAY / 4 else "1d" if gap < 5 * DAY else "multi-day"


def _price(number: float | None, divisor: int) -> Decimal | None:
    """Prices arrive as 32-bit floats (269.70001220703125), and 0 stands in for one that is missing."""
    if not number or not math.isfinite(number):
        return None
    single = struct.pack("f", number)
    if struct.unpack("f", single)[0] == number:
        spellings = (float(f"{number:.{digits}g}") for digits in range(1, 10))
        number = next(short for short in spellings if struct.pack("f", short) == single)
    return Decimal(repr(number)) / divisor


def _volume(number: float | None) -> int | None:
    return int(number) if number and math.isfinite(number) else None


def _at(series: Series, row: int) -> float | None:
    return series[row] if row < len(series) else None


def _day(stamp: float, zone: tzinfo) -> date:
    return datetime.fromtimestamp(stamp, zone).date()
