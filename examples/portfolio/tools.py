"""The portfolio's tools and output models. An agent has only those that grounding.yaml lists for it."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Annotated

from grounding_kit import Caller, Payload, Project, tool
from pydantic import Field, StringConstraints

from portfolio.book import Book, match, read_book
from portfolio.calculators import deduction_payload, roi_payload
from portfolio.holdings import allocation_payload, holdings_payload
from portfolio.money import dollars
from portfolio.outputs import InvestmentAnalysis, RiskAssessment, SettlementMessage, TradeOrder
from portfolio.research import harvest_payload, recommendations_payload
from portfolio.trades import APPROVAL_THRESHOLD, Side, Trade, record_proposal

# Output models are found here by the names that grounding.yaml gives.
__all__ = ["InvestmentAnalysis", "RiskAssessment", "SettlementMessage", "TradeOrder"]

Dollars = Annotated[Decimal, Field(ge=Decimal("0.01"), le=10**12)]
Ticker = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]


def summary(payload: Payload) -> str:
    """A small model reads slowly, so it is shown this in place of the whole payload."""
    return str(payload.to_dict()["summary"])


def summary_and_lots(payload: Payload) -> str:
    line = "{ticker} lot of {bought_on}: {shares} shares, gain {unrealised_gain}, {term} term"
    lots = [line.format(**row | lot) for row in payload.to_dict()["holdings"] for lot in row["lots"]]
    return "\n".join([summary(payload), *lots])


def for_account(project: Project, account: str, answer: Callable[[Book, str], Payload]) -> Payload:
    book = read_book(project)
    known = match(account.lower().removesuffix(" account"), book.taxable)
    return answer(book, known) if known else book.unknown("account", account, book.taxable)


@tool(view=summary_and_lots)
def get_holdings(account: str, project: Project) -> Payload:
    """An account's holdings, market value, gains and tax lots."""
    return for_account(project, account, holdings_payload)


@tool(view=summary)
def get_target_allocation(account: str, project: Project) -> Payload:
    """An account's target and actual weight in each sector."""
    return for_account(project, account, allocation_payload)


@tool(view=summary)
def get_recommendations(sector: str, project: Project) -> Payload:
    """Analysts' ratings and target prices for a sector."""
    book = read_book(project)
    known = match(sector, book.sectors.values())
    return recommendations_payload(book, known) if known else book.unknown("sector", sector, book.sectors.values())


@tool(view=summary)
def find_loss_harvests(account: str, project: Project) -> Payload:
    """An account's tax losses to harvest, with the most correlated replacements."""
    return for_account(project, account, harvest_payload)


@tool(view=summary, calculator=True)
def calculate_roi(
    invested: Dollars,
    final_value: Annotated[Decimal, Field(ge=0, le=10**12)],
    years: Annotated[Decimal, Field(ge=0.01, le=200)],
    caller: Caller,
) -> Payload:
    """The total and annualised return on an investment."""
    return roi_payload(invested, final_value, years, caller.today or date.today())


@tool(view=summary, calculator=True)
def calculate_deduction(
    category: str, amount: Dollars, project: Project, caller: Caller, spent_on: date | None = None
) -> Payload:
    """How much of a business expense is deductible."""
    return deduction_payload(project.root, category, amount, spent_on or caller.today or date.today())


def is_large(
    ticker: str, side: Side, quantity: int, limit_price: Decimal | None, stop_price: Decimal | None, project: Project
) -> str | bool:
    value = Trade(ticker, side, quantity, limit_price, stop_price).value(read_book(project))
    return value > APPROVAL_THRESHOLD and f"it is worth {dollars(value)}, above ${APPROVAL_THRESHOLD:,}"


# The approved tickers are under `guards` in grounding.yaml.
@tool(view=summary, read_only=False, approve_if=is_large)
def propose_trade(
    account: str,
    ticker: Ticker,
    side: Side,
    quantity: Annotated[int, Field(gt=0, le=10**9)],
    project: Project,
    limit_price: Dollars | None = None,
    stop_price: Dollars | None = None,
) -> Payload:
    """Record a proposed trade. It places no order."""
    trade = Trade(ticker, side, quantity, limit_price, stop_price)
    return for_account(project, account, lambda book, known: record_proposal(book, known, trade, project.state))


@tool
def get_settlement(reference: str, project: Project) -> Payload:
    """A pending payment's banks, currency, amount and value date."""
    book = read_book(project)
    known = match(reference, book.settlements)
    return book.payload(**book.settlements[known]) if known else book.unknown("payment", reference, book.settlements)
