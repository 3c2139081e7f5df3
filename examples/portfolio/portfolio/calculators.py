"""Calculators. Each payload carries its inputs, so that a result counts only when they trace to the question."""

import csv
from datetime import date
from decimal import Decimal
from pathlib import Path

from grounding_kit import Payload, QueryError
from pydantic import BaseModel

from portfolio.book import match
from portfolio.money import dollars, two_places

RATES_FILE = "data/deduction_rates.csv"
MOST_YEARLY_GROWTH = 1_000_000


class Rate(BaseModel):
    category: str
    deductible_percent: Decimal
    valid_from: date
    valid_to: date
    reviewed_on: date


def roi_payload(invested: Decimal, final_value: Decimal, years: Decimal, today: date) -> Payload:
    growth = final_value / invested
    yearly_growth = growth ** (1 / years)
    if yearly_growth > MOST_YEARLY_GROWTH:
        raise QueryError("That compounds to over a million times the money in a year. Check the amounts and years.")
    total, annual = two_places((growth - 1) * 100), two_places((yearly_growth - 1) * 100)
    return Payload(
        as_of=today.isoformat(),
        data_source="ROI calculator",
        inputs={"invested": invested, "final_value": final_value, "years": years},
        gain=final_value - invested,
        total_return_percent=total,
        annualised_return_percent=annual,
        summary=f"The total return is {total}%, and the annualised return is {annual}%.",
        notes=["Annualised by compounding."],
    )


def deduction_payload(root: Path, category: str, amount: Decimal, spent_on: date) -> Payload:
    with (root / RATES_FILE).open(encoding="utf-8-sig", newline="") as file:
        rates = [Rate.model_validate(row) for row in csv.DictReader(file)]
    as_of, source = max(rate.reviewed_on for rate in rates).isoformat(), f"{RATES_FILE} (illustrative rates)"
    categories = sorted({rate.category for rate in rates})
    if not (known := match(category, categories)):
        message = f"there is no expense category {category!r}."
        return Payload.not_found("unknown_value", message, as_of=as_of, data_source=source, suggestions=categories)
    rate = next((r for r in rates if r.category == known and r.valid_from <= spent_on <= r.valid_to), None)
    if rate is None:
        message = f"no rate for {known} covers {spent_on}."
        return Payload.not_found("outside_data", message, as_of=as_of, data_source=source)
    deductible = two_places(amount * rate.deductible_percent / 100)
    return Payload(
        as_of=as_of,
        data_source=source,
        inputs={"category": known, "amount": amount, "spent_on": spent_on},
        currency="USD",
        deductible_percent=rate.deductible_percent,
        deductible=deductible,
        rate_valid_from=rate.valid_from,
        summary=f"For {known}, {rate.deductible_percent}% is deductible, which is {dollars(deductible)}.",
    )
