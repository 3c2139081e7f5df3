"""An invented market for working offline. No exchange uses the suffix .SYN, so no real ticker gets a made-up price."""

import random
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from grounding_kit import Payload

from market.chart import Chart, read_chart
from market.history import RANGE_DAYS, Range
from market.macro import Gauge
from market.reply import Result

SOURCE = "synthetic market (invented prices)"
LAST_SESSION = date(2026, 6, 30)
ZONE = ZoneInfo("America/New_York")


@dataclass(frozen=True)
class Listing:
    name: str
    last_close: float
    daily_drift: float
    daily_swing: float
    currency: str = "USD"
    kind: str = "EQUITY"


LISTINGS = {
    "VOLT.SYN": Listing("Voltaic Chips (invented)", 187.42, 0.004, 0.02),
    "PEAR.SYN": Listing("Pear Devices (invented)", 243.18, 0.001, 0.012),
    "MOSS.SYN": Listing("Moss Software (invented)", 411.65, -0.003, 0.012),
    "KILN.SYN": Listing("Kiln Brickworks (invented)", 352.0, 0.0, 0.015, currency="GBp"),
    "^RATE.SYN": Listing("Bond yield (invented)", 4.12, 0.0, 0.004, kind="INDEX"),
    "^BUCK.SYN": Listing("Dollar index (invented)", 101.37, 0.0, 0.002, kind="INDEX"),
    "^FEAR.SYN": Listing("Volatility index (invented)", 17.26, 0.0, 0.04, kind="INDEX"),
}
GAUGES: dict[Gauge, str] = {"treasury_yield": "^RATE.SYN", "dollar_index": "^BUCK.SYN", "volatility_index": "^FEAR.SYN"}


class SyntheticMarket:
    gauges = GAUGES

    def chart(self, symbol: str, span: Range) -> Chart | Payload:
        if symbol in LISTINGS:
            return read_chart(_result(symbol, span), symbol, SOURCE)
        message = f"{symbol} is not in the synthetic market, whose tickers are all invented."
        return _not_found("unknown_value", message, suggestions=[name for name in LISTINGS if name[0] != "^"])

    def search(self, query: str) -> Payload:
        return _not_found("no_rows", "the synthetic market has no news.")


def _not_found(reason: str, message: str, **fields: Any) -> Payload:
    return Payload.not_found(reason, message, as_of=LAST_SESSION.isoformat(), data_source=SOURCE, **fields)


def _result(symbol: str, span: Range) -> Result:
    """In Yahoo's own format, so that offline runs go through the same code as live ones."""
    listing = LISTINGS[symbol]
    days = [LAST_SESSION - timedelta(back) for back in range(RANGE_DAYS[span], -1, -1)]
    sessions = [day for day in days if day.weekday() < 5]
    closes = _walk(symbol, len(sessions))
    meta = {
        "symbol": symbol,
        "longName": listing.name,
        "currency": listing.currency,
        "instrumentType": listing.kind,
        "exchangeTimezoneName": ZONE.key,
        "regularMarketTime": _stamp(LAST_SESSION, time(16)),
        "regularMarketPrice": closes[-1],
        "dataGranularity": "1d",
    }
    quotes = {
        "close": closes,
        "low": [round(close * (1 - listing.daily_swing / 2), 2) for close in closes],
        "high": [round(close * (1 + listing.daily_swing / 2), 2) for close in closes],
        "volume": [round(1e9 / close) if listing.kind == "EQUITY" else 0 for close in closes],
    }
    indicators = {"quote": [quotes], "adjclose": [{"adjclose": closes}]}
    stamps = [_stamp(day, time(9, 30)) for day in sessions]
    return Result.model_validate({"meta": meta, "timestamp": stamps, "indicators": indicators})


def _walk(symbol: str, sessions: int) -> list[float]:
    """Walked backward from the last close, so that every range agrees on the dates it shares with another."""
    listing, chance = LISTINGS[symbol], random.Random(symbol)
    closes = [listing.last_close]
    while len(closes) < sessions:
        closes.append(closes[-1] / (1 + listing.daily_drift + listing.daily_swing * (2 * chance.random() - 1)))
    return [round(close, 2) for close in reversed(closes)]


def _stamp(day: date, clock: time) -> int:
    return int(datetime.combine(day, clock, ZONE).timestamp())
