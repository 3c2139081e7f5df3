"""A column's unit, from its cells or else its header."""

import re

from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.words import bracketed, slug

_SCALED = re.compile(r"000|thousand|million|billion|\b(?:mio|mrd|tsd|mn|bn)\b|[$€£¥₹] ?[km]\b|\b[km] ?[$€£]", re.I)
_SUFFIXES = {"kwh": "kWh", "mwh": "MWh", "gwh": "GWh", "kg": "kg", "km": "km", "mm": "mm", "ms": "ms", "gb": "GB"}


def unit_of(column: Column) -> str | None:
    if scaled := next((part for part in bracketed(column.header) if _SCALED.search(part)), None):
        return scaled  # 12 under "Sales ($000)" must not be shown as $12.
    if _SCALED.search(column.header):
        return None
    return column.unit or _currency(column.header) or _percent(column) or _physical(column)


def is_in_cents(column: Column) -> bool:
    return column.slug.endswith("_cents")


def is_currency(unit: str | None) -> bool:
    return unit is not None and words.CURRENCY_CODE.covers(unit.lower())


def currency_column(columns: list[Column]) -> Column | None:
    """The column that says in which currency each row's amounts are."""
    found = [column for column in columns if column.type == "text" and column.filled and _names_currencies(column)]
    return max(found, key=lambda column: len(column.counts), default=None)


def _names_currencies(column: Column) -> bool:
    if words.CURRENCY.ends(re.sub("_(?:code|name|iso|id)$", "", column.slug)):
        return True
    return all(is_currency(cell) or cell in words.CURRENCY_SIGNS for cell in column.counts)


def _currency(header: str) -> str | None:
    codes = [word.upper() for word in slug(re.sub("[€£¥₹]", " ", header)).split("_") if is_currency(word)]
    if codes:
        return codes[0] if len(codes) == 1 else None
    if named := re.search(r"\b(dollar|euro)s?\b", " ".join(bracketed(header)), re.IGNORECASE):
        return {"dollar": "USD", "euro": "EUR"}[named[1].lower()]
    if dollar := re.search(r"\b(CA?|AU?|NZ|HK|SG?|R)\$", header):
        return dollar[0]
    return next((code for sign, code in words.CURRENCY_SIGNS.items() if sign in header), None)


def _percent(column: Column) -> str | None:
    """`Tax 5%` is an amount, and 0.35 under `Margin %` may well be a fraction."""
    stated = re.search(r"(?<![\d\s])\s*%|^%", column.header) or re.search("percent|(^|_)pct(_|$)", column.slug)
    return "%" if stated and "percentile" not in column.slug and not column.lies_within(-1, 1) else None


def _physical(column: Column) -> str | None:
    for part in reversed(bracketed(column.header)):
        if part.startswith("°") or words.PHYSICAL_UNIT.covers(slug(part)):
            return part
    return _SUFFIXES.get(column.slug.rpartition("_")[2]) if "_per_" not in column.slug else None
