"""Rounding and wording that every tool shares."""

from decimal import ROUND_HALF_UP, Decimal


def two_places(number: Decimal) -> Decimal:
    return number.quantize(Decimal("0.01"), ROUND_HALF_UP)


def percent(part: Decimal, whole: Decimal) -> Decimal | None:
    return two_places(part / whole * 100) if whole else None


def dollars(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"
