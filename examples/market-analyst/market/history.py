"""Dated closes, with the return, the extremes and the levels already worked out."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal

from grounding_kit import Payload

from market.chart import Chart
from market.envelope import SUSPECT, envelope, no_prices
from market.indicators import max_drawdown_percent, moving_average, percent_change, suspect_data, trend

Range = Literal["1mo", "3mo", "6mo", "1y"]
Closes = dict[date, Decimal]
RANGE_DAYS: dict[Range, int] = {"1mo": 30, "3mo": 91, "6mo": 182, "1y": 365}
HOLIDAY_SLACK_DAYS = 10
LEVEL_SESSIONS = 20


def history_payload(chart: Chart, asked: Range) -> Payload:
    closes = chart.closes
    if not closes:
        return no_prices(chart)
    start, end = min(closes), max(closes)
    fields: dict[str, Any] = {
        "period": {"start": start, "end": end},
        "interval": chart.interval,
        "missing_bars": len(chart.bars) - len(closes) or None,
    }
    notes = _coverage_notes(chart, asked)
    if warning := suspect_data(closes, chart.splits):
        fields |= SUSPECT
        notes.append(f"{warning} No return or level is given.")
    else:
        fields |= _last_close(chart) | _extremes(chart) | _performance(chart, notes) | _levels(chart)
    bars = [{"date": day, "close": close} | _marked(day, chart) for day, close in closes.items()]
    return envelope(chart, end.isoformat(), notes, **fields, summary=_summary(chart, fields), bars=bars)


def _marked(day: date, chart: Chart) -> dict[str, bool]:
    return {"provisional": True} if day == chart.open_day else {}


def _settled(chart: Chart) -> Closes:
    return {day: close for day, close in chart.closes.items() if day != chart.open_day}


def _last_close(chart: Chart) -> dict[str, Any]:
    """While a session is open, a longer bar that includes it has no close yet either."""
    settled = _settled(chart)
    if not settled or (not chart.daily and chart.open_day in chart.closes):
        return {}
    return {"last_close": settled[max(settled)], "last_close_date": max(settled)}


def _extremes(chart: Chart) -> dict[str, Any]:
    closes = chart.closes
    high, low = max(closes, key=closes.__getitem__), min(closes, key=closes.__getitem__)
    return {
        "high": closes[high],
        "high_date": high,
        "low": closes[low],
        "low_date": low,
        "intraday_high": max((bar.high for bar in chart.bars if bar.high), default=None),
        "intraday_low": min((bar.low for bar in chart.bars if bar.low), default=None),
    }


def _performance(chart: Chart, notes: list[str]) -> dict[str, Any]:
    *earlier, last = (bar for bar in chart.bars if bar.close)
    if not earlier:
        notes.append("The source has a single bar, so there is no return.")
        return {}
    if earlier[0].adjusted:
        # The live bar can lack an adjusted close. Being the newest, it has nothing to adjust for.
        series = list(filter(None, [*(bar.adjusted for bar in earlier), last.adjusted or last.close]))
        basis = "adjusted closes"
        notes.append("The return and drawdown are on adjusted closes, which include dividends.")
    else:
        series, basis = list(chart.closes.values()), "closes"
        notes.append("The source has no adjusted closes, so the return leaves out dividends.")
    return {
        "first_close": earlier[0].close,
        "return_percent": percent_change(series[0], series[-1]),
        "return_basis": basis,
        "max_drawdown_percent": max_drawdown_percent(series),
    }


def _levels(chart: Chart) -> dict[str, Any]:
    closes = list(_settled(chart).values())
    if not chart.daily or len(closes) < LEVEL_SESSIONS:
        return {}
    short, long, longest = (moving_average(closes, sessions) for sessions in (20, 50, 200))
    return {
        "support": min(closes[-LEVEL_SESSIONS:]),
        "resistance": max(closes[-LEVEL_SESSIONS:]),
        "moving_average_20": short,
        "moving_average_50": long,
        "moving_average_200": longest,
        "trend": trend(closes[-1], short, long) if short and long else None,
    }


def _coverage_notes(chart: Chart, asked: Range) -> list[str]:
    start, end = min(chart.closes), max(chart.closes)
    notes = [f"The shares were split on {split.day}." for split in chart.splits]
    if abs((end - start).days - RANGE_DAYS[asked]) > HOLIDAY_SLACK_DAYS:
        notes.append(f"The bars cover {start} to {end}, which is not the range asked for.")
    if chart.trade and (chart.trade.day - chart.bars[-1].day).days > HOLIDAY_SLACK_DAYS and chart.daily:
        notes.append(f"The bars stop long before the latest trade, on {chart.trade.day}.")
    if not chart.daily:
        notes.append("The bars are not daily: each is dated by its first day. No averages or levels are given.")
    if missing := [bar.day for bar in chart.bars if bar.close is None]:
        count = "1 bar is" if len(missing) == 1 else f"{len(missing)} bars are"
        notes.append(f"{count} missing a close and left out, the latest on {missing[-1]}.")
    if end == chart.open_day:
        notes.append("The session was still open: the last bar is provisional, not a close.")
    return notes


def _summary(chart: Chart, fields: dict[str, Any]) -> str:
    span = "from {start} to {end}".format(**fields["period"])
    if "return_percent" not in fields:
        return f"DATA_NOT_FOUND: no return can be given for {chart.symbol} {span}."
    change = f"{fields['return_percent']:+}% {span}"
    # Nobody earns a yield's or an index's change as a return.
    move = f"changed by {change}" if chart.unit else f"returned {change} on {fields['return_basis']}"
    high, low = chart.show(fields["high"]), chart.show(fields["low"])
    return f"{chart.symbol} {move}, with a closing high of {high} and a closing low of {low}."
