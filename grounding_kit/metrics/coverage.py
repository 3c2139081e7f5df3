"""Which days a source has rows for, and what follows: its grain, its span and its `as_of`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from grounding_kit.metrics.calendars import DAY, MONTHS_IN, ORDINARY
from grounding_kit.metrics.definitions import Grain
from grounding_kit.metrics.layouts import SourceRows

SHORTEST = {"day": 1, "week": 7, "month": 28, "quarter": 89, "year": 364}
"""The fewest days in each grain."""
_FEWEST_TO_TELL = 3


@dataclass(frozen=True)
class Coverage:
    first: date | None
    last: date | None
    """A monthly row covers its month. Stray rows dated in the future do not count."""
    grain: Grain | None
    as_of: str
    data_source: str


@dataclass(frozen=True)
class Dates:
    days: Sequence[date]
    """Every day with a row, in order."""
    grain: Grain
    week_start: int
    has_undated_rows: bool
    has_clock: bool

    def any_between(self, start: date, end: date) -> bool:
        return bisect_left(self.days, start) < bisect_right(self.days, end)

    def latest_by(self, day: date) -> date | None:
        position = bisect_right(self.days, day)
        return self.days[position - 1] if position else None

    def covered_by(self, day: date) -> tuple[date, date]:
        """The days that a row with this date stands for."""
        if self.grain == "day" or day.year == date.max.year:
            return day, day
        if self.grain == "week":
            return (day, day + timedelta(6)) if day.weekday() == self.week_start else (day - timedelta(6), day)
        size, month = MONTHS_IN[self.grain], ORDINARY.number(day)
        first = month if day.day == 1 else month - size + 1 if _ends_month(day) else ORDINARY.floor(day, size)
        period = ORDINARY.period(first, size)
        return period.start, period.end

    def reach(self, day: date, today: date) -> date:
        """How far a row carries the data. One for a month that is still under way cannot hold all of it."""
        end = self.covered_by(day)[1]
        return day if day <= today < end else end

    def last_regular(self, today: date) -> date:
        """Days after today count where they carry on the series, as in a forecast, and not where they are strays."""
        past = bisect_right(self.days, today)
        if past in (0, len(self.days)):
            return self.days[-1]
        recent = self.days[max(past - 30, 0) : past + _FEWEST_TO_TELL]
        usual = timedelta(_usual(_gaps(recent)))
        allowed, end = max(usual * 3, timedelta(7)), past
        while end < len(self.days) and self.days[end] - self.days[end - 1] <= allowed:
            end += 1
        return self.days[(end if end - past >= _FEWEST_TO_TELL else past) - 1]


def read_days(rows: SourceRows) -> tuple[list[date], bool]:
    """The days that have rows, and whether any row has no date. Any 24 hours touch at most two local days."""
    timeline = rows.timeline
    ends = f"MIN({timeline.key}), MAX({timeline.key})" if timeline.has_clock else timeline.key
    found = rows.table.run(f"SELECT {ends} FROM {rows.rows(timeline.joins)} GROUP BY {timeline.per_day}")
    values = {value for row in found for value in row}
    return sorted({timeline.day(value) for value in values - {None}}), None in values


def infer_grain(days: Sequence[date]) -> Grain:
    if len(days) < _FEWEST_TO_TELL:
        return "day"
    if all(day.day == 1 for day in days) or all(map(_ends_month, days)):
        steps = {ORDINARY.number(later) - ORDINARY.number(earlier) for earlier, later in pairwise(days)}
        whole: list[Grain] = ["year", "quarter"]
        return next((grain for grain in whole if not any(step % MONTHS_IN[grain] for step in steps)), "month")
    gaps = _gaps(days)
    return "week" if len(gaps) >= 5 and _usual(gaps) == 7 and not any(gap % 7 for gap in gaps) else "day"


def _gaps(days: Sequence[date]) -> list[int]:
    return [(later - earlier).days for earlier, later in pairwise(days)]


def _usual(gaps: list[int]) -> int:
    return sorted(gaps)[(len(gaps) - 1) // 2]


def _ends_month(day: date) -> bool:
    return day == date.max or (day + DAY).day == 1
