"""Analysts' recommendations, and losses that could be harvested."""

import statistics
from datetime import timedelta
from itertools import pairwise
from typing import Any

from grounding_kit import Payload

from portfolio.book import Book, Lot, Recommendation
from portfolio.holdings import term, valuation
from portfolio.money import dollars, percent

WASH_SALE_WINDOW = timedelta(days=30)
REPLACEMENTS = 2


def recommendations_payload(book: Book, sector: str) -> Payload:
    rows = [_recommendation(book, advice) for advice in book.recommendations if book.sectors[advice.ticker] == sector]
    if not rows:
        return book.not_found("no_rows", f"no analyst covers {sector}.")
    summary = " ".join(
        f"{row['ticker']}: {row['rating']}, target price {dollars(row['target_price'])} on {row['issued_on']}."
        for row in rows
    )
    return book.payload(sector=sector, currency="USD", recommendations=rows, summary=summary)


def _recommendation(book: Book, advice: Recommendation) -> dict[str, Any]:
    price = book.price(advice.ticker)
    return dict(advice) | {"price": price, "upside_percent": percent(advice.target_price - price, price)}


def harvest_payload(book: Book, account: str) -> Payload:
    if not book.taxable[account]:
        return book.not_found("no_rows", f"the {account} account is not taxable, so it has no losses to harvest.")
    losers = [lot for lot in book.lots if lot.account == account and book.price(lot.ticker) < lot.cost_per_share]
    candidates = sorted((_candidate(book, lot, losers) for lot in losers), key=lambda row: -row["loss"])
    total = -valuation(book, losers)["unrealised_gain"]
    sentences = [f"The {account} account has a total loss of {dollars(total)} to harvest."]
    sentences += [_in_words(candidate) for candidate in candidates]
    return book.payload(
        account=account,
        currency="USD",
        total_loss=total,
        candidates=candidates,
        summary=" ".join(sentences),
        notes=["Correlations are of daily returns over all the prices held."],
    )


def _candidate(book: Book, lot: Lot, losers: list[Lot]) -> dict[str, Any]:
    """Buying one loser to replace another would disallow its loss, so none of them is offered."""
    others = set(book.closes) - {loser.ticker for loser in losers}
    ranked = sorted(((_correlation(book, lot.ticker, other), other) for other in others), reverse=True)
    return {
        "ticker": lot.ticker,
        "bought_on": lot.bought_on,
        "shares": lot.shares,
        "term": term(lot.bought_on, book.as_of),
        "loss": -valuation(book, [lot])["unrealised_gain"],
        "wash_sale_risk": any(_washes(book, lot, other) for other in book.lots),
        "replacements": [{"ticker": ticker, "correlation": round(fit, 2)} for fit, ticker in ranked[:REPLACEMENTS]],
    }


def _washes(book: Book, sold: Lot, other: Lot) -> bool:
    """A recent purchase of the same security counts in any account, a retirement one included."""
    return other is not sold and other.ticker == sold.ticker and book.as_of - other.bought_on <= WASH_SALE_WINDOW


def _correlation(book: Book, *tickers: str) -> float:
    first, second = (book.closes[ticker] for ticker in tickers)
    steps = list(pairwise(sorted(first.keys() & second.keys())))
    returns = ([float(closes[day] / closes[before]) for before, day in steps] for closes in (first, second))
    return statistics.correlation(*returns)


def _in_words(candidate: dict[str, Any]) -> str:
    risk = ", but a recent purchase risks a wash sale" if candidate["wash_sale_risk"] else ""
    replacements = " or ".join(row["ticker"] for row in candidate["replacements"])
    lot = f"The {candidate['ticker']} lot of {candidate['bought_on']}"
    return f"{lot} has a loss of {dollars(candidate['loss'])}{risk}. Replace it with {replacements}."
