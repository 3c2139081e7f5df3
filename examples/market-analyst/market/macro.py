"""Three gauges of the market's weather, and one reading of them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, Literal

from grounding_kit import Payload

from market.chart import Chart
from market.indicators import percent_change, suspect_data
from market.quote import DELAYED, quote_payload

Gauge = Literal["treasury_yield", "dollar_index", "volatility_index"]
Reading = Literal["supportive", "neutral", "cautious", "hostile", "unknown"]
SYMBOLS: dict[Gauge, str] = {"treasury_yield": "^TNX", "dollar_index": "DX-Y.NYB", "volatility_index": "^VIX"}

CALM_VOLATILITY, NERVOUS_VOLATILITY, VETO_VOLATILITY = 16, 20, 30
SHARP_YIELD_RISE_POINTS = Decimal("0.25")
SHARP_DOLLAR_RISE_PERCENT = 2
MONTH_DAYS = range(25, 36)


def macro_payload(charts: Mapping[Gauge, Chart | Payload]) -> Payload:
    """A gauge that could not be read comes as its failure, and leaves the others standing."""
    quotes = {gauge: quote_payload(chart) if isinstance(chart, Chart) else chart for gauge, chart in charts.items()}
    read = {gauge: chart for gauge, chart in charts.items() if isinstance(chart, Chart) and _is_sound(quotes[gauge])}
    if not read:
        return next(iter(quotes.values()))
    gauges = {gauge: _gauge(chart, quotes[gauge]) for gauge, chart in read.items()}
    reading = _reading(gauges)
    levels = ", ".join(f"{chart.symbol} at {chart.show(gauges[gauge]['level'])}" for gauge, chart in read.items())
    missing = [f"DATA_NOT_FOUND for the {gauge.replace('_', ' ')}." for gauge in charts if gauge not in read]
    fields: dict[str, Any] = {
        "as_of": min(gauge["as_of"][:10] for gauge in gauges.values()),
        "data_source": next(iter(read.values())).source,
        **{gauge: gauges.get(gauge) or {"error": quotes[gauge].error or "Suspect data."} for gauge in charts},
        "reading": reading,
        "summary": f"Macro conditions are {reading}: {levels}.",
    }
    return Payload(**fields, notes=[DELAYED, *missing])


def _is_sound(quote: Payload) -> bool:
    return quote.status == "ok" and not hasattr(quote, "suspect_data")


def _gauge(chart: Chart, quote: Payload) -> dict[str, Any]:
    quoted = quote.to_dict()
    gauge = {"ticker": chart.symbol, "level": quoted["price"], "unit": chart.unit or "points", "as_of": quote.as_of}
    if quoted.get("provisional"):
        gauge["provisional"] = True
    return gauge | _month_change(chart, quoted["price"])


def _month_change(chart: Chart, level: Decimal) -> dict[str, Any]:
    closes = chart.closes
    if not closes or not chart.daily or suspect_data(closes, chart.splits):
        return {}
    today = max(max(closes), chart.trade.day) if chart.trade else max(closes)
    month_ago = [day for day in closes if (today - day).days in MONTH_DAYS]
    start = min(month_ago, key=lambda day: abs((today - day).days - 30), default=None)
    if start is None:
        return {}
    return {
        "month_start_date": start,
        "month_change": level - closes[start],
        "month_change_percent": percent_change(closes[start], level),
    }


def _reading(gauges: Mapping[Gauge, Mapping[str, Any]]) -> Reading:
    volatility = gauges.get("volatility_index", {}).get("level")
    yield_rise = gauges.get("treasury_yield", {}).get("month_change")
    dollar_rise = gauges.get("dollar_index", {}).get("month_change_percent")
    if volatility is not None and volatility >= VETO_VOLATILITY:
        return "hostile"
    if volatility is None or yield_rise is None or dollar_rise is None:
        return "unknown"
    if (
        volatility >= NERVOUS_VOLATILITY
        or yield_rise >= SHARP_YIELD_RISE_POINTS
        or dollar_rise >= SHARP_DOLLAR_RISE_PERCENT
    ):
        return "cautious"
    return "supportive" if volatility < CALM_VOLATILITY else "neutral"
