"""The one resolver for periods as people type them. What it cannot read is an error, never a guess."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from grounding_kit.errors import QueryError
from grounding_kit.metrics.calendars import (
    ALL_TIME,
    DAY,
    MONTHS_IN,
    ORDINARY,
    WEEKDAYS,
    Months,
    Period,
    add_months,
    between,
    unit_at,
    week_of,
)
from grounding_kit.metrics.definitions import Calendar
from grounding_kit.metrics.words import MONTH_NAMES, fold

__all__ = ["Period", "resolve_period"]

MAX_LENGTH = 100
EXAMPLES = ("last month", "Q3 2026", "2026-03", "FY2026", "ytd", "last 30 days", "2026-01-05..2026-02-10")

_MONTHS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}
_COUNTS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen".split()  # noqa: SIM905
_NUMBERS = {word: count for count, word in enumerate(_COUNTS, 1)} | {"eighteen": 18, "thirty": 30, "ninety": 90}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_OFFSETS = {"this": 0, "current": 0, "last": -1, "previous": -1, "prior": -1, "next": 1}
_UNIT_LETTERS = {"d": "day", "w": "week", "m": "month", "q": "quarter", "h": "half", "y": "year"}
_FILLER = re.compile(r"^(?:(?:in|for|during|over|on|at|within|throughout|the|all of|whole of|month of) )+")
_PIECES = {
    "MONTH": f"({'|'.join(_MONTHS)})",
    "UNIT": "(day|week|month|quarter|half|year)",
    "WHICH": f"({'|'.join(_OFFSETS)})",
    "COUNT": rf"(\d{{1,5}}|{'|'.join(_NUMBERS)})",
    "NTH": r"(\d\d?)(?:st|nd|rd|th)?",
    "YYYY": r"((?:1[6-9]|2[01])\d\d)",
    "OFYEAR": r"(?:(?: of | in |[ /-]|(?=['f]))(.+))?",
}


@dataclass(frozen=True)
class _Reader:
    today: date
    anchor: date
    """A date with no year is the most recent one that has begun by this day."""
    months: Months
    week_start: int
    named_months: Months = ORDINARY

    def read(self, text: str) -> Period | None:
        text = _FILLER.sub("", text)
        for pattern, rule in _RULES:
            if (match := _compiled(pattern).fullmatch(text)) and (period := rule(self, *match.groups())):
                return period
        return None

    def unit(self, unit: str, offset: int = 0) -> Period:
        return unit_at(self.today, unit, self.months, self.week_start, offset)

    def in_year(self, words: str | None, months: Months, make: Callable[[int], Period]) -> Period | None:
        """`make` is given the first month of a year."""
        if words is None:
            this_year = months.floor(self.anchor, 12)
            return period if (period := make(this_year)).start <= self.anchor else make(this_year - 12)
        if re.fullmatch(r"'\d\d|\d{4}", words):
            return make(months.new_year(_year(words)))
        year = self.read(words)
        if year and year.months and year == year.months.period(year.months.floor(year.start, 12), 12):
            return make(year.months.number(year.start))
        return None


_Rule = Callable[..., Period | None]
_RULES: list[tuple[str, _Rule]] = []


def resolve_period(text: str, today: date, calendar: Calendar) -> Period:
    reader = _Reader(today, today, Months.of(calendar), WEEKDAYS.index(calendar.week_start))
    try:
        period = reader.read(_tidy(text)) if len(text) <= MAX_LENGTH else None
    except (ValueError, OverflowError):
        raise _unreadable(text, "there is no such date") from None
    if period is None:
        raise _unreadable(text, "these words name no period")
    if period.start > period.end:
        raise _unreadable(text, f"it starts on {period.start}, after its end on {period.end}")
    return period


def _unreadable(text: str, why: str) -> QueryError:
    message = f"Cannot read the period {text[:MAX_LENGTH]!r}: {why}. Write it like one of: {', '.join(EXAMPLES)}."
    return QueryError(message, reason="invalid_period", suggestions=EXAMPLES)


def _tidy(text: str) -> str:
    text = re.sub(r"[,_]|(?<=[a-z])\.(?!\.)|(?<=[a-z])-(?=to-|date|end|year)", " ", fold(text))
    return " ".join(re.sub("[–—]", "-", text).replace("...", "..").split())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(_PIECES), lambda piece: _PIECES[piece[0]], pattern))


def _reads(*patterns: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.extend((pattern, rule) for pattern in patterns)
        return rule

    return register


def _year(digits: str) -> int:
    year = int(digits.lstrip("'"))
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def _count(word: str) -> int:
    return 1 if word in ("a", "an") else _NUMBERS.get(word) or int(word)


def _one_day(day: date) -> Period:
    return Period(day, day)


@_reads(r"YYYY[-/.](\d\d?)(?:[-/.](\d\d?))?", r"YYYY(\d\d)(\d\d)")
def _numbered_date(reader: _Reader, year: str, month: str, day: str | None) -> Period:
    start = date(int(year), int(month), int(day or 1))
    return _one_day(start) if day else ORDINARY.period(ORDINARY.number(start))


@_reads("WHICH (?:full |complete )?UNIT(?: year)?")
def _relative(reader: _Reader, which: str, unit: str) -> Period:
    return reader.unit(unit, _OFFSETS[which])


@_reads(r"(?:(?:full )?year )?YYYY(?: full year)?", r"cy ?(\d\d|\d{4})")
def _calendar_year(reader: _Reader, year: str) -> Period:
    return ORDINARY.period(_year(year) * 12, 12)


@_reads("MONTHOFYEAR", r"MONTH(\d{4})")
def _month(reader: _Reader, name: str, year: str | None) -> Period | None:
    months = reader.named_months
    if year and year.endswith(" year") and not months.weeks and "fiscal" not in year:
        reader = replace(reader, months=ORDINARY)
    return reader.in_year(year, months, lambda first: months.period(first + (_MONTHS[name] - 1 - first) % 12))


@_reads("YYYY[ -]MONTH")
def _month_after_year(reader: _Reader, year: str, name: str) -> Period | None:
    return _month(reader, name, year)


@_reads(r"(\d\d?)[-/.]YYYY")
def _numbered_month(reader: _Reader, month: str, year: str) -> Period | None:
    return _numbered_date(reader, year, month, None)


@_reads(r"([qhp])(\d\d?)OFYEAR", r"(quarter|half|period) (\d\d?)OFYEAR")
def _part_of_year(reader: _Reader, kind: str, position: str, year: str | None) -> Period | None:
    size, months = {"q": 3, "h": 6, "p": 1}[kind[0]], reader.months
    if not 1 <= int(position) <= 12 // size:
        return None
    year = f"'{year}" if year and re.fullmatch(r"\d\d", year) else year
    return reader.in_year(year, months, lambda first: months.period(first + (int(position) - 1) * size, size))


@_reads(r"(\d{4}|fy ?\d\d|fy ?\d{4})[ /-]?([qhp])(\d\d?)")
def _part_after_year(reader: _Reader, year: str, kind: str, position: str) -> Period | None:
    return _part_of_year(reader, kind, position, year)


@_reads(r"(\d)([qh]) ?('?\d\d|\d{4})?", f"({'|'.join(_ORDINALS)}) (?:fiscal )?(quarter|half)OFYEAR")
def _ordinal_part(reader: _Reader, position: str, kind: str, year: str | None) -> Period | None:
    return _part_of_year(reader, kind, str(_ORDINALS.get(position, position)), year)


@_reads(r"(?:fy|(?:fiscal|financial)(?: year)?) ?('?\d\d|\d{4})(?:[/-](\d\d|\d{4}))?", r"(\d{4})/(\d\d|\d{4})")
def _fiscal_year(reader: _Reader, year: str, next_year: str | None) -> Period | None:
    months = reader.months
    if next_year is None:
        return months.period(months.new_year(_year(year)), 12)
    straddles = months.first_month != 1 and _year(next_year) == _year(year) + 1
    return months.period(_year(year) * 12 + months.first_month - 1, 12) if straddles else None


@_reads("(?:right )?now|today|currently|current|latest|present")
def _now(reader: _Reader) -> Period:
    return Period(reader.today, reader.today, moment="now")


@_reads("(yesterday|day before yesterday|tomorrow)")
def _near_day(reader: _Reader, word: str) -> Period:
    return reader.unit("day", {"yesterday": -1, "tomorrow": 1}.get(word, -2))


@_reads("all|all[ -]time|all (?:the )?data|ever|overall|to date|so far|lifetime")
def _all_time(reader: _Reader) -> Period:
    return ALL_TIME


@_reads("f?([wmqy])td", "(?:this |current )?UNIT (?:to date|so far)", "so far this UNIT")
def _to_date(reader: _Reader, unit: str) -> Period:
    return reader.unit(_UNIT_LETTERS[unit[0]]).until(reader.today)


@_reads("(?:ytd|year to date) (.+)", "(.+) (?:ytd|year to date)", "(last|prior|previous) (?:ytd|year to date)")
def _same_part_of_year(reader: _Reader, words: str) -> Period | None:
    year = reader.read(f"{words} year" if words in _OFFSETS else words)
    if not (year and year.months and year.length == 12):
        return None
    this_year = year.months.floor(reader.today, 12)
    if year.months.weeks:
        return year.until(year.start + (reader.today - year.months.start(this_year)))
    return year.until(add_months(reader.today, year.months.number(year.start) - this_year))


@_reads("(.+) (?:to date|so far)", "so far (.+)")
def _so_far(reader: _Reader, words: str) -> Period | None:
    period = reader.read(words)
    if period and period.end < reader.today:
        return Period(period.start, reader.today)
    return period and period.until(reader.today)


@_reads("(?:last|past|previous|prior|trailing|rolling) COUNT ?(?:full |complete )?(?:UNITs?|([dwmqy]))")
def _last_units(reader: _Reader, count: str, word: str | None, letter: str | None) -> Period:
    """Whole units only, so today, and the month under way, are left out."""
    unit = word or _UNIT_LETTERS[letter or "d"]
    start, end = reader.unit(unit, -_count(count)).start, reader.unit(unit, -1).end
    return between(start, end, reader.months) if unit in MONTHS_IN and start <= end else Period(start, end)


@_reads("ttm|ltm")
def _twelve_months(reader: _Reader) -> Period | None:
    return _last_units(reader, "12", "month", None)


@_reads("past UNIT")
def _past(reader: _Reader, unit: str) -> Period:
    today = reader.today
    start = add_months(today, -MONTHS_IN[unit]) if unit in MONTHS_IN else today - DAY * reader.unit(unit).days
    return Period(start, today - DAY)


@_reads("(?:COUNT|an?) UNITs? ago")
def _ago(reader: _Reader, count: str | None, unit: str) -> Period:
    return reader.unit(unit, -_count(count or "a"))


@_reads("UNIT before last")
def _before_last(reader: _Reader, unit: str) -> Period:
    return reader.unit(unit, -2)


@_reads("(?:same|this) (month|quarter) (?:last year|a year ago)")
def _same_last_year(reader: _Reader, unit: str) -> Period:
    return reader.unit(unit, -12 // MONTHS_IN[unit])


@_reads("(last|this) (?:MONTH|(q[1-4]))")
def _last_named(reader: _Reader, which: str, month: str | None, quarter: str | None) -> Period | None:
    if which == "this":
        return reader.read(f"{month or quarter} this year")
    return replace(reader, anchor=reader.unit("month" if month else "quarter", -1).end).read(month or quarter or "")


@_reads(f"(?:(last|this) )?({'|'.join(WEEKDAYS)})")
def _weekday(reader: _Reader, which: str | None, name: str) -> Period:
    latest = reader.unit("week").end if which == "this" else reader.today - DAY * (which == "last")
    return _one_day(week_of(latest, WEEKDAYS.index(name)))


@_reads("NTH(?: of |[ -])MONTHOFYEAR")
def _day_then_month(reader: _Reader, day: str, name: str, year: str | None) -> Period | None:
    def make(first: int) -> Period:
        return _one_day(ORDINARY.start(first + (_MONTHS[name] - 1 - first) % 12).replace(day=int(day)))

    return replace(reader, months=ORDINARY).in_year(year, ORDINARY, make)


@_reads("MONTH (?:the )?NTHOFYEAR")
def _month_then_day(reader: _Reader, name: str, day: str, year: str | None) -> Period | None:
    return _day_then_month(reader, day, name, year)


@_reads(r"(\d\d?)[-/.](\d\d?)[-/.]YYYY")
def _day_and_month(reader: _Reader, one: str, other: str, year: str) -> Period:
    month, day = sorted((int(one), int(other)))
    if month != day and day <= 12:
        raise _unreadable(f"{one}/{other}/{year}", "either number could be the month")
    return _one_day(date(int(year), month, day))


@_reads(r"(?:week|wk|w|cw) ?(\d\d?)OFYEAR")
def _numbered_week(reader: _Reader, number: str, year: str | None) -> Period | None:
    """Week 1 holds the year's fourth day, as in ISO 8601."""
    months = reader.months if reader.months.weeks else ORDINARY

    def make(first: int) -> Period:
        week = unit_at(months.start(first) + timedelta(3), "week", months, reader.week_start, int(number) - 1)
        if not months.start(first) <= week.start + timedelta(3) < months.start(first + 12):
            raise ValueError(number)
        return week

    return reader.in_year(year, months, make)


@_reads(r"(\d{4}|fy ?\d{4})[ -]?(?:w|week )(\d\d?)")
def _week_after_year(reader: _Reader, year: str, number: str) -> Period | None:
    return _numbered_week(reader, number, year)


@_reads("week (of|starting|beginning|commencing|ending|ended) (.+)")
def _week_around(reader: _Reader, relation: str, words: str) -> Period | None:
    if not (day := reader.read(words)) or day.days != 1:
        return None
    if relation == "of":
        return unit_at(day.start, "week", reader.months, reader.week_start)
    start = day.start - timedelta(6 if relation.startswith("end") else 0)
    return Period(start, start + timedelta(6))


@_reads("(?:COUNT )?(?:fiscal |financial )?(month|quarter|half|year)s? (?:ended|ending) (?:on |in )?(.+)")
def _ended(reader: _Reader, count: str | None, unit: str, words: str) -> Period | None:
    if not (last := reader.read(words)):
        return None
    return between(add_months(last.end + DAY, -_count(count or "a") * MONTHS_IN[unit]), last.end, reader.months)


@_reads("(first|last) (?:COUNT )?(day|week|month|quarter)s? (?:of|in) (.+)")
def _edge(reader: _Reader, side: str, count: str | None, unit: str, words: str) -> Period | None:
    if not (whole := reader.read(words)):
        return None
    size = _count(count or "a") * {"day": 1, "week": 7, "month": 1, "quarter": 3}[unit]
    if unit in ("day", "week"):
        start = whole.start if side == "first" else whole.end - timedelta(size - 1)
        return Period(start, start + timedelta(size - 1)) if size <= whole.days else None
    if not whole.months or size > whole.length:
        return None
    return whole.months.period(whole.months.number(whole.start) + (whole.length - size) * (side == "last"), size)


@_reads("(?:as (?:of|at) (?:the )?)?(?:(?:year |month |quarter )?end|close)(?: of)? (.+)", "(.+?) (?:year |month )?end")
def _end_of(reader: _Reader, words: str) -> Period | None:
    period = reader.read(words)
    return period and replace(period, moment="end")


@_reads(
    "(since|after|from) (?:(?:the )?(?:start|beginning) of )?((?:(?! to | until | through ).)+?)(?: onwards?)?",
    r"(.{0})(.+?) ?\.\.",
)
def _since(reader: _Reader, word: str, words: str) -> Period | None:
    if not (period := reader.read(words)) or period.start == date.min:
        return None
    start = period.end + DAY if word == "after" or period.moment == "end" else period.start
    return Period(start, reader.today if start <= reader.today else date.max)


@_reads(r"(before|until|till|through|up to|as of|as at|\.\.) ?(.+)")
def _until(reader: _Reader, word: str, words: str) -> Period | None:
    period = reader.read(words)
    return period and Period(date.min, period.start - DAY if word == "before" else period.end)


@_reads("(.*?)(calendar|fiscal|financial) (.+)")
def _in_calendar(reader: _Reader, before: str, kind: str, after: str) -> Period | None:
    months = ORDINARY if kind == "calendar" else reader.months
    return replace(reader, months=months, named_months=months).read(before + after)


@_reads("WHICH fy")
def _relative_fiscal_year(reader: _Reader, which: str) -> Period:
    return reader.unit("year", _OFFSETS[which])


@_reads("(?:from |between )?NTH ?(?:-|to|and) ?NTH (?:of )?MONTH( .+)?")
def _days_then_month(reader: _Reader, first: str, last: str, month: str, year: str | None) -> Period | None:
    start = reader.read(f"{first} {month}{year or ''}")
    return start and Period(start.start, start.start.replace(day=int(last)))


@_reads("(?:from |between )?MONTH NTH ?(?:-|to|and) ?NTH( .+)?")
def _month_then_days(reader: _Reader, month: str, first: str, last: str, year: str | None) -> Period | None:
    return _days_then_month(reader, first, last, month, year)


@_reads(
    r"(?:from |since )?(.+?)(?: ?\.\. ?| (?:to|through|thru|until|till|-) )(.+)",
    "between (.+?) and (.+)",
    r"(\d{4})-(\d{4})",
    r"([^-]*[a-z][^-]*)-([^-]*[a-z][^-]*)",
    r"(\d{4}-\d\d-\d\d)[/:](\d{4}-\d\d-\d\d)",
)
def _range(reader: _Reader, left: str, right: str) -> Period | None:
    """An end with no year takes it from the other."""
    last = reader.read(right)
    first = last and replace(reader, anchor=last.end).read(left)
    last = first and replace(reader, anchor=add_months(first.start, 12) - DAY).read(right)
    if not (first and last):
        return None
    return between(first.start, last.end, reader.months) if first.start <= last.end else Period(first.start, last.end)
