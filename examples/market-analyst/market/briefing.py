"""The briefing as a validated model, for programs. Its numbers are verified as prose is."""

from typing import Annotated, Self

from grounding_kit import Judgement
from pydantic import BaseModel, Field, model_validator

from market.verdict import Verdict

NOT_FOUND = "DATA_NOT_FOUND"


class Briefing(BaseModel):
    """One asset's price, three-month return and verdict. Whatever the tools did not give is null."""

    ticker: str
    price: float | None
    currency: str | None
    as_of: str | None
    return_percent: float | None = Field(description="Over the last three months.")
    verdict: Annotated[Verdict | None, Judgement]
    reversal_level: float | None = Field(description="The close that would reverse the verdict.")
    reversal: str | None = Field(description="The level or event that would reverse the verdict, in words.")

    @model_validator(mode="after")
    def _stands_on_data(self) -> Self:
        if self.price is not None and not self.as_of:
            raise ValueError("A price needs its as_of.")
        if self.verdict and (self.price is None or self.return_percent is None):
            raise ValueError("A verdict needs a price and a return. Without them it is null.")
        if self.verdict and self.reversal_level is None and not self.reversal:
            raise ValueError("A verdict needs the level or event that would reverse it.")
        return self

    def __str__(self) -> str:
        price = " ".join(filter(None, (f"{self.price}", self.currency, f"as of {self.as_of}")))
        lines = {
            "price": NOT_FOUND if self.price is None else price,
            "return": NOT_FOUND if self.return_percent is None else f"{self.return_percent:+}%",
            "verdict": self.verdict or NOT_FOUND,
            "reversal": self.reversal or self.reversal_level or NOT_FOUND,
        }
        return "\n".join(f"{self.ticker} {label}: {text}" for label, text in lines.items())
