"""The arithmetic between figures: changes and shares."""

from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from grounding_kit.metrics.figures import Figure

_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def percent(part: Decimal, whole: Decimal) -> Decimal:
    """To two decimals, or to two digits where that would show a real difference as none."""
    exact = part / whole * 100
    places = 2 if not exact or abs(exact) >= Decimal("0.01") else 1 - exact.adjusted()
    return _ROUNDING.quantize(exact, Decimal(1).scaleb(-places))


def difference(current: Figure, baseline: Figure) -> Decimal | None:
    if current.value is None or baseline.value is None or _currencies_differ(current, baseline):
        return None
    return current.value - baseline.value


def _currencies_differ(current: Figure, baseline: Figure) -> bool:
    return bool(current.currency and baseline.currency and current.currency != baseline.currency)


def change_between(current: Figure, baseline: Figure, unit: str | None) -> dict[str, Any]:
    """A rate changes in points. A percentage of a zero or negative base would mislead, so there is none."""
    if baseline.value is None or _currencies_differ(current, baseline):
        return {}
    fields: dict[str, Any] = {"value": baseline.value}
    if (change := difference(current, baseline)) is not None:
        fields["change"] = change
        if unit == "%":
            fields["change_unit"] = "points"
        elif baseline.value > 0:
            fields["change_percent"] = percent(change, baseline.value)
    if baseline.snapshot_date:
        fields["snapshot_date"] = baseline.snapshot_date
    return fields
