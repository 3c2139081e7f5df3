"""The period that another is compared with. An incomplete one is compared over equal elapsed spans."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import takewhile
from typing import Literal

from grounding_kit.errors import QueryError
from grounding_kit.metrics.calendars import DAY, ORDINARY, Period, add_months
from grounding_kit.metrics.definitions import Grain
from grounding_kit.metrics.framing import Frame
from grounding_kit.metrics.periods import resolve_period
from grounding_kit.metrics.words import fold

Against = Literal["previous", "year ago"] | Period

_PREVIOUS = re.compile(r"(?:the )?(?:(?:previous|prior|preceding|last)(?: period)?|prev|period before|[dwmq]o[dwmq])")
_YEAR_AGO = re.compile(
    r"(?:the )?(?:same (?:period|time|month|quarter|week|day) )?(?:(?:a |one |1 )?year (?:ago|earlier|before))"
    r"|(?:the )?same (?:period|time|month|quarter|week|day) (?:last|previous|prior) year"
    r"|yoy|year (?:over|on) year"
)
_UNIT_BEFORE = re.compile(r"(?:the )?(?:(?:previous|prior|preceding) (\w+)|(\w+) before)")
_DAYS_IN = {"day": (1, 1), "week": (7, 7), "month": (28, 35), "quarter": (89, 98)}


@dataclass(frozen=True)
class Pair:
    current: Period
    baseline: Period
    elapsed: date | None = None
    """Where one of the two is not over: the last day of `current` that is compared."""

    def explanation(self, elapsed: date) -> str:
        spans = f"{self.current.start} to {elapsed} against {self.baseline.start} to {self.baseline.end}"
        if self.baseline.end == self.baseline.whole.end and self.baseline.days <= (elapsed - self.current.start).days:
            return f"The period compared with is shorter, so all of it is used: {spans}."
        return f"One period is not over, so equal elapsed spans are compared: {spans}."


def read_comparison(text: str, period: Period, frame: Frame) -> Against:
    words = fold(re.sub("[_-](?=[a-z])", " ", text))
    if _PREVIOUS.fullmatch(words):
        return "previous"
    whole = frame.closed(period).whole
    # "March against last year" means last March, and "2019 against the prior year" means 2018.
    if _YEAR_AGO.fullmatch(words) or (words == "last year" and whole.days < 364):
        return "year ago"
    if match := _UNIT_BEFORE.fullmatch(words):
        shortest, longest = _DAYS_IN.get(unit := match[1] or match[2], (0, 0))
        if unit == "year" or shortest <= whole.days <= longest:
            return "year ago" if unit == "year" else "previous"
    try:
        return resolve_period(text, frame.today, frame.state.calendar)
    except QueryError as error:
        message = f"{error} A comparison may also be `previous` or `year ago`."
        raise QueryError(message, reason=error.reason, suggestions=["previous", "year ago"]) from None


def pair_up(period: Period, against: Against, frame: Frame, is_level: bool) -> Pair:
    if is_level and period.start == date.min and isinstance(against, str):
        return Pair(period, _earlier_snapshot(period, against, frame))
    current = frame.closed(period)
    baseline = _shifted(current.whole, against, frame) if isinstance(against, str) else frame.meant(against, is_level)
    if date.min in (period.start, baseline.start) or date.max in (period.end, baseline.end):
        return Pair(period, baseline)
    if (elapsed := _elapsed(current, frame)) is not None:
        cut = baseline.until(_as_far(current.start, elapsed, baseline, frame))
        if not is_level or frame.dates.any_between(cut.start, cut.end):
            baseline = cut
    if isinstance(against, Period) and not is_level and (shorter := _elapsed(against, frame)) is not None:
        end = _as_far(against.start, shorter, current, frame)
        if end < (elapsed or current.end):
            return Pair(current.until(end), against.until(shorter), end)
    return Pair(period, baseline, elapsed)


def counterparts(
    buckets: Sequence[Period], grain: Grain, pair: Pair, against: Against, frame: Frame, is_level: bool
) -> list[Period]:
    """For each bucket, the one before it or a year before it; in a named period, the one in the same position."""
    if isinstance(against, str):
        return [_counterpart(bucket, frame.unit(bucket.start, grain), against, frame, is_level) for bucket in buckets]
    if not buckets:
        return []
    before_data = len(frame.units(Period(frame.closed(pair.current).start, buckets[0].start), grain)) - 1
    others = frame.units(frame.closed(frame.meant(against, is_level)), grain)[max(before_data, 0) :]
    pairs = [(bucket, pair_up(bucket, other, frame, is_level)) for bucket, other in zip(buckets, others, strict=False)]
    return [match.baseline for _, match in takewhile(lambda each: each[1].current.end == each[0].end, pairs)]


def _counterpart(bucket: Period, unit: Period, against: str, frame: Frame, is_level: bool) -> Period:
    """A bucket that the period cuts at either end is set against as much of the earlier one."""
    earlier = pair_up(unit.until(bucket.end), "previous" if against == "previous" else "year ago", frame, is_level)
    if bucket.start == unit.start:
        return earlier.baseline
    start = _as_far(unit.start, bucket.start - DAY, earlier.baseline, frame) + DAY
    return Period(min(start, earlier.baseline.end), earlier.baseline.end)


def _elapsed(period: Period, frame: Frame) -> date | None:
    """The last day that has happened, if the period is not over."""
    end = min(period.end, frame.last)
    return end if period.start <= end < period.whole.end else None


def _as_far(start: date, end: date, other: Period, frame: Frame) -> date:
    """The day that is as far into `other` as `end` is from `start`."""
    months = ORDINARY.number(other.start) - ORDINARY.number(start)
    by_month = frame.dates.grain not in ("day", "week")
    if start.day != other.start.day or not (by_month or months % 12 == 0):
        return other.start + (end - start)
    return _moved(end, months)


def _moved(end: date, months: int) -> date:
    """A month's last day stays one."""
    return add_months(end + DAY, months) - DAY if (end + DAY).day == 1 else add_months(end, months)


def _shifted(whole: Period, against: str, frame: Frame) -> Period:
    if whole.months:
        back = whole.length if against == "previous" else 12
        return whole.months.period(whole.months.number(whole.start) - back, whole.length)
    if against == "year ago" and not (whole.length == 7 or frame.state.months.weeks):
        start = add_months(whole.start, -12)
        return Period(start, start if whole.days == 1 else _moved(whole.end, -12))
    # A year before a week is 52 weeks, so that weekdays line up.
    shift = timedelta(whole.days if against == "previous" else 364)
    return Period(whole.start - shift, whole.end - shift)


def _earlier_snapshot(period: Period, against: str, frame: Frame) -> Period:
    latest = frame.dates.latest_by(min(period.end, frame.last)) or frame.first
    if against == "previous":
        return Period(date.min, latest - DAY, moment="now")
    end = _moved(latest, -12)
    return Period(add_months(end, -1) + DAY, end, moment="now")
