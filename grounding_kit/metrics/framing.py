"""Setting a period against what the data covers: what is read, what is incomplete, and what has no answer."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import date

from grounding_kit.errors import LimitExceeded
from grounding_kit.metrics.calendars import DAY, GRAINS, Period, fiscal_name, unit_at
from grounding_kit.metrics.coverage import SHORTEST, Dates
from grounding_kit.metrics.definitions import Grain
from grounding_kit.metrics.display import describe_span
from grounding_kit.metrics.query import NoFigure
from grounding_kit.metrics.state import SourceState
from grounding_kit.payload import Span

MAX_BUCKETS = 10_000
_ADJECTIVES = {"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly"}


@dataclass(frozen=True)
class Frame:
    """A dated source, as it stands on one day."""

    state: SourceState
    dates: Dates
    first: date
    last: date
    today: date

    @classmethod
    def of(cls, state: SourceState, today: date) -> Frame | None:
        coverage = state.coverage(today)
        if state.dates and coverage.first and coverage.last:
            return cls(state, state.dates, coverage.first, coverage.last, today)
        return None

    def meant(self, period: Period, is_level: bool) -> Period:
        """A point in time is the latest snapshot by then for a level, and that one day for anything else."""
        if is_level and period.moment == "now":
            return Period(date.min, period.end, moment="now")
        return Period(period.end, period.end) if period.moment and not is_level else period

    def closed(self, period: Period) -> Period:
        """With an open end replaced by the data's own."""
        if period.start > date.min and period.end < date.max:
            return period
        end = period.end if period.end < date.max else max(self.last, self.dates.days[-1], period.start)
        return Period(period.start if period.start > date.min else min(self.first, end), end)

    def is_partial(self, period: Period) -> bool:
        return (self.last < period.end < date.max or self._ends_with_day_under_way(period)) and period.moment != "now"

    def span(self, period: Period) -> Span:
        closed = self.closed(period)
        label = fiscal_name(closed, self.state.months)
        return Span(start=closed.start, end=closed.end, partial=self.is_partial(period) or None, label=label)

    def name(self, period: Period) -> str:
        closed = self.closed(period)
        return fiscal_name(closed, self.state.months) or describe_span(closed.start, closed.end)

    def require_rows(self, period: Period, is_level: bool) -> None:
        has_rows, grain = self.dates.any_between(period.start, period.end), self.dates.grain
        last = max(self.last, self.dates.covered_by(self.dates.last_regular(self.today))[1])
        if not has_rows and (period.end < self.first or period.start > last):
            spans = f"which spans {self.first} to {self.last}"
            raise NoFigure("outside_data", f"{self.name(period)} is outside the data, {spans}.")
        is_to_date = period.end == self.today and period.whole.days >= SHORTEST[grain]
        if period.days < SHORTEST[grain] and not (has_rows and (is_level or is_to_date)):
            raise self._too_fine(f"for {self.name(period)}")
        if not has_rows:
            raise NoFigure("no_rows", f"{self.state.snapshot.label} has no rows at all for {self.name(period)}.")

    def remarks(self, period: Period, is_level: bool) -> list[str]:
        notes = []
        if self.is_partial(period):
            why = f"the data ends on {self.last}" if self.last < period.end else f"{self.today} is not over"
            notes.append(f"{self.name(period)} is incomplete: {why}.")
        if date.min < period.start < self.first and not is_level:
            notes.append(f"{self.name(period)} starts before the data, which begins on {self.first}.")
        if self._cuts_through(period) and not is_level:
            grain = self.dates.grain
            notes.append(
                f"The data is {_ADJECTIVES[grain]}: each row dated in the period counts for its whole {grain}."
            )
        if self.dates.has_undated_rows:
            included = (period.start, period.end) == (date.min, date.max) and not is_level
            notes.append(f"Some rows have no date. They are {'included here, but in' if included else 'in'} no period.")
        return notes

    def buckets(self, period: Period, grain: Grain) -> list[Period]:
        """Each day, week, month… of the period that the data reaches, gaps included."""
        if GRAINS.index(grain) < GRAINS.index(self.dates.grain):
            raise self._too_fine(f"by {grain}")
        days = self.dates.days
        start, end = (
            (self.first, self.last) if self.dates.grain == "day" else (days[0], self.dates.last_regular(self.today))
        )
        units = self._whole_units(max(period.start, start), min(period.end, end), grain)
        for stray in days[bisect_right(days, max(end, period.start - DAY * (period.start > date.min))) :]:
            if stray <= period.end and (not units or stray > units[-1].end):
                units.append(self.unit(stray, grain))
        return [_clipped(unit, period) for unit in units]

    def units(self, period: Period, grain: Grain) -> list[Period]:
        return [_clipped(unit, period) for unit in self._whole_units(period.start, period.end, grain)]

    def unit(self, day: date, grain: Grain) -> Period:
        # Systems write 9999-12-31 for "never", and no week or year can be made round it.
        if day.year >= date.max.year - 1:
            return Period(day, day)
        return unit_at(day, grain, self.state.months, self.state.week_start)

    def bucket_span(self, bucket: Period, grain: Grain) -> Span:
        """Partial where the data, or the period asked for, leaves out some of it."""
        is_cut = bucket.days < self.unit(bucket.start, grain).days
        return Span(start=bucket.start, end=bucket.end, partial=is_cut or self.is_partial(bucket) or None)

    def require_finished(self, period: Period) -> None:
        """An unknown part of one day, or of one monthly row, has no equal to be compared with."""
        start, end = self.dates.covered_by(self.last)
        if self.last == self.dates.last_regular(self.today) and start <= period.start <= self.today < end:
            raise NoFigure("undefined", f"The row for this {self.dates.grain} may hold only part of it.")
        if period.days == 1 and self._ends_with_day_under_way(period):
            raise NoFigure("undefined", "Part of a day cannot be set against a whole one.")

    def _ends_with_day_under_way(self, period: Period) -> bool:
        return self.dates.has_clock and self.dates.grain == "day" and self.last == self.today == period.end

    def _whole_units(self, start: date, end: date, grain: Grain) -> list[Period]:
        if (end - start).days > MAX_BUCKETS * SHORTEST[grain]:
            raise LimitExceeded(f"That is over {MAX_BUCKETS:,} {grain}s. Narrow the period, or use a longer grain.")
        units: list[Period] = []
        while start <= end:
            units.append(self.unit(start, grain))
            start = units[-1].end + DAY
        return units

    def _cuts_through(self, period: Period) -> bool:
        if self.dates.grain == "day":
            return False
        days = self.dates.days
        near = {bisect_left(days, edge) + step for edge in (period.start, period.end) for step in (-1, 0)}
        covered = [self.dates.covered_by(days[place]) for place in near if 0 <= place < len(days)]
        return any(start < period.start <= end or start <= period.end < end for start, end in covered)

    def _too_fine(self, wanted: str) -> NoFigure:
        grain = self.dates.grain
        message = f"The data is {_ADJECTIVES[grain]}, so it has no figure {wanted}. Ask for a whole {grain}."
        return NoFigure("finer_than_grain", message)


def _clipped(unit: Period, period: Period) -> Period:
    if unit.start < period.start:
        return Period(period.start, min(unit.end, period.end))
    return unit.until(period.end) if unit.end > period.end else unit
