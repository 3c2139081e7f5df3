"""What an account holds, what that has gained, and how its sectors weigh against their targets."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from grounding_kit import Payload

from portfolio.book import Book, Lot
from portfolio.money import dollars, percent


def holdings_payload(book: Book, account: str) -> Payload:
    lots = [lot for lot in book.lots if lot.account == account]
    totals = valuation(book, lots)
    positions = [_position(book, ticker, lots) for ticker in dict.fromkeys(lot.ticker for lot in lots)]
    positions.sort(key=lambda position: -position["market_value"])
    each = " ".join(f"{row['ticker']} is worth {dollars(row['market_value'])}." for row in positions)
    summary = (
        f"The {account} account has a market value of {dollars(totals['market_value'])} "
        f"and an unrealised gain of {dollars(totals['unrealised_gain'])}. {each}"
    )
    weights = _sector_weights(book, account)
    return book.payload(account=account, currency="USD", **totals, holdings=positions, sectors=weights, summary=summary)


def allocation_payload(book: Book, account: str) -> Payload:
    weights = _sector_weights(book, account)
    summary = " ".join(
        f"{row['sector']} has a weight of {row['weight_percent']}% against a target of {row['target_percent']}%."
        for row in weights
    )
    return book.payload(account=account, currency="USD", sectors=weights, summary=summary)


def valuation(book: Book, lots: Sequence[Lot]) -> dict[str, Any]:
    value = sum((lot.shares * book.price(lot.ticker) for lot in lots), Decimal(0))
    cost = sum((lot.shares * lot.cost_per_share for lot in lots), Decimal(0))
    return {
        "market_value": value,
        "cost_basis": cost,
        "unrealised_gain": value - cost,
        "unrealised_gain_percent": percent(value - cost, cost),
    }


def _lot(book: Book, lot: Lot) -> dict[str, Any]:
    bought = {"bought_on": lot.bought_on, "shares": lot.shares, "cost_per_share": lot.cost_per_share}
    return bought | valuation(book, [lot]) | {"term": term(lot.bought_on, book.as_of)}


def term(bought_on: date, today: date) -> str:
    """Long means held for more than a year: the anniversary itself is still short."""
    anniversary = (bought_on.year + 1, bought_on.month, bought_on.day)
    return "long" if (today.year, today.month, today.day) > anniversary else "short"


def _position(book: Book, ticker: str, account_lots: Sequence[Lot]) -> dict[str, Any]:
    lots = [lot for lot in account_lots if lot.ticker == ticker]
    return {
        "ticker": ticker,
        "shares": sum(lot.shares for lot in lots),
        "price": book.price(ticker),
        **valuation(book, lots),
        "lots": [_lot(book, lot) for lot in lots],
    }


def _sector_weights(book: Book, account: str) -> list[dict[str, Any]]:
    """A sector with a target and no holding is listed too, as is one held with no target."""
    lots = [lot for lot in book.lots if lot.account == account]
    total = valuation(book, lots)["market_value"]
    targets = {sector: target for (owner, sector), target in book.targets.items() if owner == account}
    rows = []
    for sector in sorted({*targets, *(book.sectors[lot.ticker] for lot in lots)}):
        value = valuation(book, [lot for lot in lots if book.sectors[lot.ticker] == sector])["market_value"]
        weight, target = percent(value, total) or Decimal(0), targets.get(sector, Decimal(0))
        weights = {"weight_percent": weight, "target_percent": target, "drift_percent": weight - target}
        rows.append({"sector": sector, "market_value": value, **weights})
    return rows
