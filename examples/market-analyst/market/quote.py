"""The latest price, and its change since the session before."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from grounding_kit import Payload

from market.chart import Bar, Chart
from market.envelope import SUSPECT, envelope, no_prices
from market.indicators import percent_change, suspect_data

DELAYED = "Quotes may be delayed."
# Exchanges shut for up to seven weekdays running, as at the Lunar New Year.
LONGEST_CLOSURE = 7
# Over years, a real price can outgrow the check on its scale.
RECENT_DAYS = 100


def quote_payload(chart: Chart) -> Payload:
    latest = _latest(chart)
    if latest is None or latest.close is None:
        return no_prices(chart)
    timed = chart.traded_at if chart.trade and chart.trade.day == latest.day else None
    fields: dict[str, Any] = {"price": latest.close, "provisional": latest.day == chart.open_day or None}
    change, notes = _change(chart, latest.day, latest.close)
    fields |= change | _day_range(chart, latest)
    if fields["provisional"]:
        notes.append("The session was still open: the price is provisional, not a close.")
    summary = _summary(chart, latest.day, fields)
    return envelope(chart, (timed or latest.day).isoformat(), [DELAYED, *notes], **fields, summary=summary)


def _latest(chart: Chart) -> Bar | None:
    """A longer bar is dated by its first day, so only a daily one can stand in for the latest trade."""
    last_bar = next((bar for bar in reversed(chart.bars) if bar.close and chart.daily), None)
    return max(filter(None, (chart.trade, last_bar)), key=lambda bar: bar.day, default=None)


def _change(chart: Chart, day: date, price: Decimal) -> tuple[dict[str, Any], list[str]]:
    recent = {closed: close for closed, close in chart.closes.items() if (day - closed).days <= RECENT_DAYS}
    if warning := suspect_data(recent | {day: price}, chart.splits):
        return SUSPECT, [f"{warning} The price may be in the wrong unit, and no change is given."]
    prior = _prior_session(chart, day)
    if prior is None or prior.close is None:
        return {}, ["The one-day change is unavailable: the source has no close for the session before."]
    fields = {
        "prior_close": prior.close,
        "prior_close_date": prior.day,
        "change": price - prior.close,
        "change_percent": percent_change(prior.close, price),
    }
    gap = f"The change is since {prior.day}: the source has no session between, through a holiday or a gap."
    return fields, [gap] if _weekdays_between(prior.day, day) else []


def _prior_session(chart: Chart, day: date) -> Bar | None:
    prior = next((bar for bar in reversed(chart.bars) if bar.day < day), None)
    if prior is None or not chart.daily:
        return None
    # Bars that stop short of the quote may simply be old, so only one holiday is believed then.
    closed_at_most = LONGEST_CLOSURE if chart.bars[-1].day >= day else 1
    return prior if _weekdays_between(prior.day, day) <= closed_at_most else None


def _weekdays_between(start: date, end: date) -> int:
    return sum((start + timedelta(days)).weekday() < 5 for days in range(1, (end - start).days))


def _day_range(chart: Chart, latest: Bar) -> dict[str, Any]:
    """Older replies give the day's range and volume only in its bar."""
    bar = next((bar for bar in chart.bars if bar.day == latest.day and chart.daily), latest)
    return {
        "day_low": latest.low or bar.low,
        "day_high": latest.high or bar.high,
        "volume": latest.volume or bar.volume,
    }


def _summary(chart: Chart, day: date, fields: dict[str, Any]) -> str:
    sentence = f"{chart.symbol} traded at {chart.show(fields['price'])} on {day}"
    if "change" not in fields:
        return f"{sentence}."
    prior = f"{chart.show(fields['prior_close'])} on {fields['prior_close_date']}"
    return f"{sentence}, a change of {fields['change_percent']:+}% from the prior close of {prior}."
