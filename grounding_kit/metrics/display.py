"""Figures and dates as a reader sees them."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from grounding_kit.metrics.words import MONTH_NAMES
from grounding_kit.payload import Number

BLANK = "(blank)"
"""How the group of empty cells is shown, and how a filter names it."""

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
_WITHOUT_CENTS = {"JPY", "KRW"}
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def format_value(value: Number, unit: str | None = None, decimals: int | None = None) -> str:
    """Such as `$1,264,900.50`, `-£12.00`, `82.73%`, `614` or `3.5 MWh`."""
    number = Decimal(str(value))
    is_money = unit in _SYMBOLS or unit in _SYMBOLS.values()
    places = _places(number, unit, is_money) if decimals is None else decimals
    rounded = _WIDE.quantize(number, Decimal(1).scaleb(-places))
    digits = f"{rounded.copy_abs():,f}"
    if decimals is None and not is_money and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    sign = "-" if rounded < 0 else ""
    if unit and is_money:
        return f"{sign}{_SYMBOLS.get(unit, unit)}{digits}"
    return f"{sign}{digits}{'%' if unit == '%' else f' {unit}' if unit else ''}"


def _places(number: Decimal, unit: str | None, is_money: bool) -> int:
    """Two, or more where two would hide most of a small value."""
    if not number or abs(number) >= 1:
        return 0 if unit in _WITHOUT_CENTS else 2
    if is_money or unit == "%":
        return 2 if abs(number) >= Decimal("0.01") else 1 - number.adjusted()
    return 3 - number.adjusted()


def describe_span(start: date, end: date) -> str:
    """Such as `March 2026`, `Q3 2026`, `2026` or `2026-01-05 to 2026-02-10`. Quarters are the calendar's."""
    if start == end:
        return start.isoformat()
    if start.day == 1 and start.year == end.year and end < date.max and (end + timedelta(1)).day == 1:
        months = end.month - start.month + 1
        if months == 1:
            return f"{MONTH_NAMES[start.month - 1]} {start.year}"
        if months == 3 and start.month % 3 == 1:
            return f"Q{end.month // 3} {start.year}"
        if months == 12:
            return str(start.year)
    return f"{start} to {end}"
