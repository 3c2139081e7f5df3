"""What every payload about one symbol has in common."""

from typing import Any

from grounding_kit import Payload

from market.chart import Chart

# `evidence: false` tells the verifier that no figure may rest on the payload.
SUSPECT = {"suspect_data": True, "evidence": False}


def envelope(chart: Chart, as_of: str, notes: list[str], **fields: Any) -> Payload:
    about: dict[str, Any] = {"ticker": chart.symbol, "name": chart.name, "currency": chart.currency}
    return Payload(as_of=as_of, data_source=chart.source, unit=chart.unit, notes=notes + chart.notes, **about | fields)


def no_prices(chart: Chart) -> Payload:
    return Payload.not_found(
        "no_rows",
        f"{chart.source} has no prices for {chart.symbol}. It may be delisted.",
        as_of=chart.traded_at.isoformat() if chart.traded_at else None,
        data_source=chart.source,
    )
