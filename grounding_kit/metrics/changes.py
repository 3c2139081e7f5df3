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


def change_between(current: Figure, baseline: Figure, unit: str | None) -> dict[str, Any]:
    """A rate changes in points. A percentage of a zero or negative base would mislead, so there is none."""
    if baseline.value is None:
        return {}
    if current.currency and baseline.currency and current.currency != baseline.currency:
        return {}
    fields: dict[str, Any] = {"value": baseline.value}
    if current.value is not None:
        fields["change"] = current.value - baseline.value
        if unit == "%":
            fields["change_unit"] = "points"
        elif baseline.value > 0:
            fields["change_percent"] = percent(fields["change"], baseline.value)
    if baseline.snapshot_date:
        fields["snapshot_date"] = baseline.snapshot_date
    return fields
