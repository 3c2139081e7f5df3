"""The arithmetic, so that no model has to do any."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Literal

from market.chart import Split

Trend = Literal["uptrend", "pullback", "sideways", "downtrend"]
# A slip between pence and pounds is a factor of 100. Real prices do not move by 20 times between two bars.
IMPLAUSIBLE_FACTOR = 20


def percent_change(start: Decimal, end: Decimal) -> Decimal:
    return round((end / start - 1) * 100, 2)


def moving_average(closes: Sequence[Decimal], sessions: int) -> Decimal | None:
    if len(closes) < sessions:
        return None
    mean = sum(closes[-sessions:], Decimal(0)) / sessions
    return round(mean, 2 if mean >= 10 else 3 - mean.adjusted())


def max_drawdown_percent(closes: Sequence[Decimal]) -> Decimal:
    """The deepest fall from an earlier peak: zero or negative."""
    return min(percent_change(peak, close) for peak, close in zip(accumulate(closes, max), closes, strict=True))


def trend(price: Decimal, short_average: Decimal, long_average: Decimal) -> Trend:
    if short_average > long_average and price > long_average:
        return "uptrend" if price > short_average else "pullback"
    return "downtrend" if max(price, short_average) < long_average else "sideways"


def suspect_data(closes: Mapping[date, Decimal], splits: Sequence[Split]) -> str | None:
    """A warning, if the prices cannot all be on one scale."""
    for (before, earlier), (day, later) in pairwise(closes.items()):
        factor = float(earlier / later)
        if not 1 / IMPLAUSIBLE_FACTOR < factor < IMPLAUSIBLE_FACTOR:
            return f"Suspect data: the price changes scale on {day}, as when a feed mixes pence and pounds."
        if any(before < split.day <= day and _follows(factor, split.ratio) for split in splits):
            return f"Suspect data: prices before the split of {day} seem not to be adjusted for it."
    return None


def _follows(factor: float, split_ratio: float) -> bool:
    """A small split cannot be told from an ordinary move."""
    return max(split_ratio, 1 / split_ratio) >= 1.5 and abs(factor / split_ratio - 1) < 0.15
