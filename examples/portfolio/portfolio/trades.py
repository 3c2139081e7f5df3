"""Trade proposals. Nothing here can place an order: a proposal is a line in a file, for a person to act on."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from grounding_kit import Payload

from portfolio.book import Book
from portfolio.money import dollars

Side = Literal["buy", "sell"]
PROPOSALS_FILE = "proposals.jsonl"
APPROVAL_THRESHOLD = 100_000


@dataclass(frozen=True)
class Trade:
    ticker: str
    side: Side
    quantity: int
    limit_price: Decimal | None
    stop_price: Decimal | None

    def value(self, book: Book) -> Decimal:
        """At the highest price in play, or a token limit price would slip a large sale under the threshold."""
        return self.quantity * max(filter(None, (book.price(self.ticker), self.limit_price, self.stop_price)))


def record_proposal(book: Book, account: str, trade: Trade, folder: Path) -> Payload:
    held = sum(lot.shares for lot in book.lots if (lot.account, lot.ticker) == (account, trade.ticker))
    if trade.side == "sell" and trade.quantity > held:
        return book.payload(status="error", reason="refused", error=f"{account} holds {held} shares of {trade.ticker}.")
    value = trade.value(book)
    proposal = book.payload(
        account=account,
        **vars(trade),
        currency="USD",
        estimated_value=value,
        summary=f"The proposal to {trade.side} {trade.ticker} is recorded. Its estimated value is {dollars(value)}.",
        notes=["No order was placed."],
    )
    folder.mkdir(exist_ok=True)
    with (folder / PROPOSALS_FILE).open("a", encoding="utf-8") as file:
        file.write(proposal.to_json() + "\n")
    return proposal
