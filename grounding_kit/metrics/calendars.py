"""Date arithmetic in a project's calendar: weeks, fiscal years and retail months."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, get_args

from grounding_kit.metrics.definitions import Calendar, Grain, Weekday

DAY = timedelta(1)
WEEKDAYS: tuple[str, ...] = get_args(Weekday)
GRAINS: tuple[Grain, ...] = get_args(Grain)
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}


@dataclass(frozen=True)
class Months:
    """A way to cut time into months, numbered `year * 12 + month - 1`, and those into years."""

    first_month: int = 1
    named_by_end: bool = True
    weeks: tuple[int, ...] = ()
    """The weeks in each month of a retail quarter. Empty for ordinary months."""
    week_start: int = 0
    slack: int = 0
    """How many days after the first of its month a retail year may begin."""

    @classmethod
    def of(cls, calendar: Calendar) -> Months:
        if calendar.retail is None:
            return cls(calendar.fiscal_year_start, calendar.fiscal_year_named_by == "end")
        return cls(
            calendar.fiscal_year_start,
            calendar.fiscal_year_named_by == "end",
            tuple(map(int, calendar.retail.split("-"))),
            WEEKDAYS.index(calendar.week_start),
            3 if calendar.retail_year_end == "nearest" else 0,
        )

    @property
    def is_fiscal(self) -> bool:
        return self.first_month != 1 or bool(self.weeks)

    def start(self, month: int) -> date:
        if not self.weeks:
            return date(month // 12, month % 12 + 1, 1)
        year, position = divmod(month - self.first_month + 1, 12)
        new_year = week_of(date(year, self.first_month, 1) + timedelta(self.slack), self.week_start)
        return new_year + timedelta(weeks=sum((self.weeks * 4)[:position]))

    def number(self, day: date) -> int:
        month = day.year * 12 + day.month - 1
        return next(near for near in (month + 1, month, month - 1) if self.start(near) <= day) if self.weeks else month

    def floor(self, day: date, size: int) -> int:
        """The first month of the quarter, half or year that holds a day."""
        month = self.number(day)
        return month - (month - self.first_month + 1) % size

    def year_name(self, month: int) -> int:
        return (month - self.first_month + 1) // 12 + self._name_offset

    def new_year(self, name: int) -> int:
        return (name - self._name_offset) * 12 + self.first_month - 1

    def period(self, month: int, count: int = 1) -> Period:
        return Period(self.start(month), self.start(month + count) - DAY, self, count)

    @property
    def _name_offset(self) -> int:
        return int(self.named_by_end and self.first_month != 1)


ORDINARY = Months()


@dataclass(frozen=True)
class Period:
    """Both ends are included. An open end is `date.min` or `date.max`."""

    start: date
    end: date
    months: Months | None = None
    """Set where the period is counted in months, not days."""
    length: int = 0
    """In months, or else in days, for a period that `end` may cut short, as in "year to date"."""
    moment: Literal["now", "end"] | None = None
    """Set where the words name a point in time, which matters to a level."""

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def whole(self) -> Period:
        """The month, quarter or year of a to-date period."""
        if self.months:
            return self.months.period(self.months.number(self.start), self.length)
        return Period(self.start, self.start + timedelta((self.length or self.days) - 1), None, self.length)

    def until(self, end: date) -> Period:
        return Period(self.start, min(end, self.end), self.months, self.length or self.days)


ALL_TIME = Period(date.min, date.max)


def week_of(day: date, week_start: int) -> date:
    return day - timedelta((day.weekday() - week_start) % 7)


def add_months(day: date, count: int) -> date:
    """The same day of another month, or that month's last."""
    month = ORDINARY.period(ORDINARY.number(day) + count)
    return min(month.start + timedelta(day.day - 1), month.end)


def between(start: date, end: date, months: Months) -> Period:
    """Counted in months if it is made of whole ones."""
    for system in (months, ORDINARY) if date.min.year < start.year and end.year < date.max.year - 1 else ():
        first, after = system.number(start), system.number(end + DAY)
        if system.start(first) == start and system.start(after) == end + DAY:
            return system.period(first, after - first)
    return Period(start, end)


def unit_at(day: date, unit: str, months: Months, week_start: int, offset: int = 0) -> Period:
    """The day, week, month, quarter, half or year that holds a day, or the one `offset` after it."""
    if unit == "day":
        return Period(day + timedelta(offset), day + timedelta(offset))
    if unit == "week":
        start = week_of(day, week_start) + timedelta(weeks=offset)
        return Period(start, start + timedelta(6), None, 7)
    size = MONTHS_IN[unit]
    return months.period(months.floor(day, size) + offset * size, size)


def grain_label(start: date, grain: Grain, months: Months) -> str:
    """Such as 2026-03-05, 2026-03, 2026-Q1, 2026, FY2026-P03, FY2026-Q1 or FY2026."""
    if grain in ("day", "week"):
        return start.isoformat()
    if grain == "month" and not months.weeks:
        return start.isoformat()[:7]
    month = months.number(start)
    position = (month - months.first_month + 1) % 12
    year = f"{'FY' * months.is_fiscal}{months.year_name(month)}"
    return {"month": f"{year}-P{position + 1:02}", "quarter": f"{year}-Q{position // 3 + 1}", "year": year}[grain]


def fiscal_name(period: Period, months: Months) -> str | None:
    """`Q3 FY2027` or `FY2027`, for exactly one quarter or year of a fiscal calendar."""
    if months.is_fiscal and date.min.year + 1 < period.start.year < date.max.year - 1:
        for grain in ("quarter", "year"):
            unit = unit_at(period.start, grain, months, months.week_start)
            if (unit.start, unit.end) == (period.start, period.end):
                return " ".join(reversed(grain_label(period.start, grain, months).split("-")))
    return None
