"""Structured answers. A model that breaks a rule here is told why and tries again."""

import re
from datetime import date
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, Self

from grounding_kit import Judgement
from pydantic import AfterValidator, BaseModel, Field, model_validator

# The ISO 4217 currencies that this desk settles in, with the decimals each allows.
CURRENCY_DECIMALS = {"JPY": 0, "KRW": 0, "BHD": 3, "KWD": 3} | dict.fromkeys(
    ["AUD", "CAD", "CHF", "CNY", "DKK", "EUR", "GBP", "HKD", "INR", "MXN", "NOK", "NZD", "SEK", "SGD", "USD", "ZAR"], 2
)
PRICES_NEEDED = {
    "market": set(),
    "limit": {"limit_price"},
    "stop": {"stop_price"},
    "stop_limit": {"limit_price", "stop_price"},
}


class InvestmentAnalysis(BaseModel):
    """One security's price and analyst target, and what to make of them."""

    ticker: str
    price: float = Field(gt=0)
    target_price: float = Field(gt=0)
    recommendation: Annotated[Literal["buy", "hold", "sell"], Judgement]
    confidence: Annotated[float, Field(ge=0, le=1), Judgement]
    reasoning: str


class RiskAssessment(BaseModel):
    """How risky an account is, and whether that is acceptable."""

    account: str
    market_value: float
    risk_level: Annotated[Literal["low", "medium", "high", "critical"], Judgement]
    risk_score: Annotated[int, Field(ge=0, le=100), Judgement]
    concerns: list[str]
    approved: Annotated[bool, Judgement]

    @model_validator(mode="after")
    def _critical_is_never_approved(self) -> Self:
        if self.approved and self.risk_level == "critical":
            raise ValueError("A critical risk cannot be approved.")
        return self


class TradeOrder(BaseModel):
    """An order as a broker takes it."""

    ticker: str
    side: Literal["buy", "sell"]
    quantity: int = Field(gt=0)
    order_type: Literal["market", "limit", "stop", "stop_limit"]
    limit_price: float | None = Field(default=None, gt=0)
    stop_price: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _has_the_prices_of_its_type(self) -> Self:
        needed = PRICES_NEEDED[self.order_type]
        given = {name for name in ("limit_price", "stop_price") if getattr(self, name) is not None}
        if missing := needed - given:
            raise ValueError(f"A {self.order_type} order needs {' and '.join(sorted(missing))}.")
        if surplus := given - needed:
            raise ValueError(f"A {self.order_type} order takes no {' or '.join(sorted(surplus))}.")
        return self


@cache
def _countries() -> set[str]:
    """ISO 3166 codes, from the time zone database. Banks also use XK, for Kosovo."""
    table = (files("tzdata") / "zoneinfo" / "iso3166.tab").read_text("utf-8")
    return {line[:2] for line in table.splitlines() if not line.startswith("#")} | {"XK"}


def _bic(code: str) -> str:
    if not re.fullmatch(r"[A-Z0-9]{4}[A-Z]{2}[A-Z0-9]{2}([A-Z0-9]{3})?", code):
        raise ValueError("A BIC has 8 or 11 capitals and digits: bank, country, location and optional branch.")
    if code[4:6] not in _countries():
        raise ValueError(f"{code[4:6]} is not a country code.")
    return code


def _currency(code: str) -> str:
    if code not in CURRENCY_DECIMALS:
        raise ValueError(f"{code!r} is not a settlement currency. Choose from: {', '.join(sorted(CURRENCY_DECIMALS))}.")
    return code


class SettlementMessage(BaseModel):
    """A payment instruction between two banks."""

    sender_bic: Annotated[str, AfterValidator(_bic)]
    receiver_bic: Annotated[str, AfterValidator(_bic)]
    currency: Annotated[str, AfterValidator(_currency)]
    amount: Decimal = Field(gt=0)
    value_date: date

    @model_validator(mode="after")
    def _amount_fits_its_currency(self) -> Self:
        decimals = CURRENCY_DECIMALS[self.currency]
        if self.amount.scaleb(decimals) != int(self.amount.scaleb(decimals)):
            raise ValueError(f"An amount in {self.currency} has at most {decimals} decimals.")
        return self
