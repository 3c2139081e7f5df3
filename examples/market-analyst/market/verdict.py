"""The house rule: price history sets the verdict and its level, and macro conditions scale or veto it."""

from decimal import Decimal
from typing import Any, Literal

from grounding_kit import Payload

from market.chart import YIELDS, Chart
from market.envelope import envelope
from market.history import history_payload
from market.indicators import Trend
from market.macro import SYMBOLS, Reading
from market.quote import quote_payload

Verdict = Literal["STRONG BUY", "TACTICAL BUY", "ACCUMULATE", "BUY WITH CAUTION", "NO EDGE", "SELL"]
LONGEST_WEEKEND_DAYS = 5
NOT_ASSETS = {*YIELDS, SYMBOLS["volatility_index"]}


def decide(trend: Trend, macro: Reading) -> Verdict:
    if trend == "downtrend":
        return "SELL"
    if trend == "sideways" or macro == "hostile":
        return "NO EDGE"
    if macro in ("cautious", "unknown"):
        return "BUY WITH CAUTION"
    if trend == "pullback":
        return "ACCUMULATE"
    return "STRONG BUY" if macro == "supportive" else "TACTICAL BUY"


def verdict_payload(chart: Chart, macro: Payload) -> Payload:
    quote, history = quote_payload(chart), history_payload(chart, "3mo")
    quoted, past = quote.to_dict(), history.to_dict()
    if quote.status != "ok" or "suspect_data" in quoted:
        return quote
    fields = _pick(quoted, "price", "provisional", "prior_close", "prior_close_date", "change", "change_percent")
    sentences = [f"Snapshot: {quoted['summary']}"]
    if "trend" in past and _is_current(chart):
        fields["history"] = _pick(past, "period", "return_percent", "high", "low", "max_drawdown_percent")
        sentences.append(f"Recent context: {past['summary']}")
        if chart.symbol in NOT_ASSETS:
            sentences.append("It is a gauge and cannot be bought, so it has no verdict.")
        else:
            fields |= _judge(chart, past, macro.to_dict().get("reading", "unknown"))
            fields |= {"trend": past["trend"], "macro_as_of": macro.as_of}
            sentences.append(_in_words(fields))
    else:
        sentences.append("DATA_NOT_FOUND: a verdict needs recent daily closes, and the source has too few sound ones.")
    notes = quote.notes + history.notes + macro.notes
    own_notes = [note for note in dict.fromkeys(notes) if note not in chart.notes]
    return envelope(chart, quoted["as_of"], own_notes, **fields, summary="\n".join(sentences))


def _is_current(chart: Chart) -> bool:
    return chart.trade is None or (chart.trade.day - max(chart.closes)).days <= LONGEST_WEEKEND_DAYS


def _judge(chart: Chart, history: dict[str, Any], macro: Reading) -> dict[str, Any]:
    trend: Trend = history["trend"]
    verdict = decide(trend, macro)
    level: Decimal = history["resistance" if trend == "sideways" else "moving_average_50"]
    if verdict == "NO EDGE" and trend != "sideways":
        return {"macro": macro, "verdict": verdict, "reversal": "macro conditions cease to be hostile"}
    side = "above" if trend in ("sideways", "downtrend") else "below"
    reversal = f"it closes {side} {chart.show(level)}"
    return {"macro": macro, "verdict": verdict, "reversal_level": level, "reversal": reversal}


def _in_words(fields: dict[str, Any]) -> str:
    return (
        "Cautious outlook: {trend}, with {macro} macro conditions. Verdict: {verdict}, reversed if {reversal}.\n"
        "Risks: its maximum drawdown was {history[max_drawdown_percent]}%, and a trend can end without warning."
    ).format(**fields)


def _pick(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}
