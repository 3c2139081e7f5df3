"""The one resolver for periods as people type them. What it cannot read is an error, never a guess."""

import re
from dataclasses import replace
from datetime import date, timedelta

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
from grounding_kit.metrics.phrases import MONTHS, OFFSETS, ORDINALS, UNIT_LETTERS, Reader, count_of, full_year, reads
from grounding_kit.metrics.words import fold

__all__ = ["Period", "resolve_period"]

MAX_LENGTH = 100
EXAMPLES = ("last month", "Q3 2026", "2026-03", "FY2026", "ytd", "last 30 days", "2026-01-05..2026-02-10")


def resolve_period(text: str, today: date, calendar: Calendar) -> Period:
    reader = Reader(today, today, Months.of(calendar), WEEKDAYS.index(calendar.week_start))
    try:
        period = reader.read(_tidy(text)) if len(text) <= MAX_LENGTH else None
    except ValueError, OverflowError:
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


def _one_day(day: date) -> Period:
    return Period(day, day)


@reads(r"YYYY[-/.](\d\d?)(?:[-/.](\d\d?))?", r"YYYY(\d\d)(\d\d)", r"(\d{4})-(\d\d)-(\d\d)")
def _numbered_date(reader: Reader, year: str, month: str, day: str | None) -> Period:
    start = date(int(year), int(month), int(day or 1))
    return _one_day(start) if day else ORDINARY.period(ORDINARY.number(start))


@reads("WHICH (?:full |complete )?UNIT(?: year)?")
def _relative(reader: Reader, which: str, unit: str) -> Period:
    return reader.unit(unit, OFFSETS[which])


@reads(r"(?:(?:full )?year )?YYYY(?: full year)?", r"cy ?(\d\d|\d{4})")
def _calendar_year(reader: Reader, year: str) -> Period:
    return ORDINARY.period(full_year(year) * 12, 12)


@reads("MONTHOFYEAR", r"MONTH(\d{4})")
def _month(reader: Reader, name: str, year: str | None) -> Period | None:
    months = reader.named_months
    if year and year.endswith(" year") and not months.weeks and "fiscal" not in year:
        reader = replace(reader, months=ORDINARY)
    return reader.in_year(year, months, lambda first: months.period(first + (MONTHS[name] - 1 - first) % 12))


@reads("YYYY[ -]MONTH")
def _month_after_year(reader: Reader, year: str, name: str) -> Period | None:
    return _month(reader, name, year)


@reads(r"(\d\d?)[-/.]YYYY")
def _numbered_month(reader: Reader, month: str, year: str) -> Period | None:
    return _numbered_date(reader, year, month, None)


@reads(r"([qhp])(\d\d?)OFYEAR", r"(quarter|half|period) (\d\d?)OFYEAR")
def _part_of_year(reader: Reader, kind: str, position: str, year: str | None) -> Period | None:
    size, months = {"q": 3, "h": 6, "p": 1}[kind[0]], reader.months
    if not 1 <= int(position) <= 12 // size:
        return None
    year = f"'{year}" if year and re.fullmatch(r"\d\d", year) else year
    return reader.in_year(year, months, lambda first: months.period(first + (int(position) - 1) * size, size))


@reads(r"(\d{4}|fy ?\d\d|fy ?\d{4})[ /-]?([qhp])(\d\d?)")
def _part_after_year(reader: Reader, year: str, kind: str, position: str) -> Period | None:
    return _part_of_year(reader, kind, position, year)


@reads(r"(\d)([qh]) ?('?\d\d|\d{4})?", f"({'|'.join(ORDINALS)}) (?:fiscal )?(quarter|half)OFYEAR")
def _ordinal_part(reader: Reader, position: str, kind: str, year: str | None) -> Period | None:
    return _part_of_year(reader, kind, str(ORDINALS.get(position, position)), year)


@reads(r"(?:fy|(?:fiscal|financial)(?: year)?) ?('?\d\d|\d{4})(?:[/-](\d\d|\d{4}))?", r"(\d{4})/(\d\d|\d{4})")
def _fiscal_year(reader: Reader, year: str, next_year: str | None) -> Period | None:
    months = reader.months
    if next_year is None:
        return months.period(months.new_year(full_year(year)), 12)
    straddles = months.first_month != 1 and full_year(next_year) == full_year(year) + 1
    return months.period(full_year(year) * 12 + months.first_month - 1, 12) if straddles else None


@reads("(?:right )?now|today|currently|current|latest|present")
def _now(reader: Reader) -> Period:
    return Period(reader.today, reader.today, moment="now")


@reads("(yesterday|day before yesterday|tomorrow)")
def _near_day(reader: Reader, word: str) -> Period:
    return reader.unit("day", {"yesterday": -1, "tomorrow": 1}.get(word, -2))


@reads("all|all[ -]time|all (?:the )?data|ever|overall|to date|so far|lifetime")
def _all_time(reader: Reader) -> Period:
    return ALL_TIME


@reads("f?([wmqy])td", "(?:this |current )?UNIT (?:to date|so far)", "so far this UNIT")
def _to_date(reader: Reader, unit: str) -> Period:
    return reader.unit(UNIT_LETTERS[unit[0]]).until(reader.today)


@reads("(?:ytd|year to date) (.+)", "(.+) (?:ytd|year to date)", "(last|prior|previous) (?:ytd|year to date)")
def _same_part_of_year(reader: Reader, words: str) -> Period | None:
    year = reader.read(f"{words} year" if words in OFFSETS else words)
    if not (year and year.months and year.length == 12):
        return None
    this_year = year.months.floor(reader.today, 12)
    if year.months.weeks:
        return year.until(year.start + (reader.today - year.months.start(this_year)))
    return year.until(add_months(reader.today, year.months.number(year.start) - this_year))


@reads("(.+) (?:to date|so far)", "so far (.+)")
def _so_far(reader: Reader, words: str) -> Period | None:
    period = reader.read(words)
    if period and period.end < reader.today:
        return Period(period.start, reader.today)
    return period and period.until(reader.today)


@reads("(?:last|past|previous|prior|trailing|rolling) COUNT ?(?:full |complete )?(?:UNITs?|([dwmqy]))")
def _last_units(reader: Reader, count: str, word: str | None, letter: str | None) -> Period:
    """Whole units only, so today, and the month under way, are left out."""
    unit = word or UNIT_LETTERS[letter or "d"]
    start, end = reader.unit(unit, -count_of(count)).start, reader.unit(unit, -1).end
    return between(start, end, reader.months) if unit in MONTHS_IN and start <= end else Period(start, end)


@reads("ttm|ltm")
def _twelve_months(reader: Reader) -> Period | None:
    return _last_units(reader, "12", "month", None)


@reads("past UNIT")
def _past(reader: Reader, unit: str) -> Period:
    today = reader.today
    start = add_months(today, -MONTHS_IN[unit]) if unit in MONTHS_IN else today - DAY * reader.unit(unit).days
    return Period(start, today - DAY)


@reads("(?:COUNT|an?) UNITs? ago")
def _ago(reader: Reader, count: str | None, unit: str) -> Period:
    return reader.unit(unit, -count_of(count or "a"))


@reads("UNIT before last")
def _before_last(reader: Reader, unit: str) -> Period:
    return reader.unit(unit, -2)


@reads("(?:same|this) (month|quarter) (?:last year|a year ago)")
def _same_last_year(reader: Reader, unit: str) -> Period:
    return reader.unit(unit, -12 // MONTHS_IN[unit])


@reads("(last|this) (?:MONTH|(q[1-4]))")
def _last_named(reader: Reader, which: str, month: str | None, quarter: str | None) -> Period | None:
    if which == "this":
        return reader.read(f"{month or quarter} this year")
    return replace(reader, anchor=reader.unit("month" if month else "quarter", -1).end).read(month or quarter or "")


@reads(f"(?:(last|this) )?({'|'.join(WEEKDAYS)})")
def _weekday(reader: Reader, which: str | None, name: str) -> Period:
    latest = reader.unit("week").end if which == "this" else reader.today - DAY * (which == "last")
    return _one_day(week_of(latest, WEEKDAYS.index(name)))


@reads("NTH(?: of |[ -])MONTHOFYEAR")
def _day_then_month(reader: Reader, day: str, name: str, year: str | None) -> Period | None:
    def make(first: int) -> Period:
        return _one_day(ORDINARY.start(first + (MONTHS[name] - 1 - first) % 12).replace(day=int(day)))

    return replace(reader, months=ORDINARY).in_year(year, ORDINARY, make)


@reads("MONTH (?:the )?NTHOFYEAR")
def _month_then_day(reader: Reader, name: str, day: str, year: str | None) -> Period | None:
    return _day_then_month(reader, day, name, year)


@reads(r"(\d\d?)[-/.](\d\d?)[-/.]YYYY")
def _day_and_month(reader: Reader, one: str, other: str, year: str) -> Period:
    month, day = sorted((int(one), int(other)))
    if month != day and day <= 12:
        raise _unreadable(f"{one}/{other}/{year}", "either number could be the month")
    return _one_day(date(int(year), month, day))


@reads(r"(?:week|wk|w|cw) ?(\d\d?)OFYEAR")
def _numbered_week(reader: Reader, number: str, year: str | None) -> Period | None:
    """Week 1 holds the year's fourth day, as in ISO 8601."""
    months = reader.months if reader.months.weeks else ORDINARY

    def make(first: int) -> Period:
        week = unit_at(months.start(first) + timedelta(3), "week", months, reader.week_start, int(number) - 1)
        if not months.start(first) <= week.start + timedelta(3) < months.start(first + 12):
            raise ValueError(number)
        return week

    return reader.in_year(year, months, make)


@reads(r"(\d{4}|fy ?\d{4})[ -]?(?:w|week )(\d\d?)")
def _week_after_year(reader: Reader, year: str, number: str) -> Period | None:
    return _numbered_week(reader, number, year)


@reads("week (of|starting|beginning|commencing|ending|ended) (.+)")
def _week_around(reader: Reader, relation: str, words: str) -> Period | None:
    if not (day := reader.read(words)) or day.days != 1:
        return None
    if relation == "of":
        return unit_at(day.start, "week", reader.months, reader.week_start)
    start = day.start - timedelta(6 if relation.startswith("end") else 0)
    return Period(start, start + timedelta(6))


@reads("(?:COUNT )?(?:fiscal |financial )?(month|quarter|half|year)s? (?:ended|ending) (?:on |in )?(.+)")
def _ended(reader: Reader, count: str | None, unit: str, words: str) -> Period | None:
    if not (last := reader.read(words)):
        return None
    return between(add_months(last.end + DAY, -count_of(count or "a") * MONTHS_IN[unit]), last.end, reader.months)


@reads("(first|last) (?:COUNT )?(day|week|month|quarter)s? (?:of|in) (.+)")
def _edge(reader: Reader, side: str, count: str | None, unit: str, words: str) -> Period | None:
    if not (whole := reader.read(words)):
        return None
    size = count_of(count or "a") * {"day": 1, "week": 7, "month": 1, "quarter": 3}[unit]
    if unit in ("day", "week"):
        start = whole.start if side == "first" else whole.end - timedelta(size - 1)
        return Period(start, start + timedelta(size - 1)) if size <= whole.days else None
    if not whole.months or size > whole.length:
        return None
    return whole.months.period(whole.months.number(whole.start) + (whole.length - size) * (side == "last"), size)


@reads("(?:as (?:of|at) (?:the )?)?(?:(?:year |month |quarter )?end|close)(?: of)? (.+)", "(.+?) (?:year |month )?end")
def _end_of(reader: Reader, words: str) -> Period | None:
    period = reader.read(words)
    return period and replace(period, moment="end")


@reads(
    "(since|after|from) (?:(?:the )?(?:start|beginning) of )?((?:(?! to | until | through ).)+?)(?: onwards?)?",
    r"(.{0})(.+?) ?\.\.",
)
def _since(reader: Reader, word: str, words: str) -> Period | None:
    if (
        not (period := reader.read(re.sub("^the (?=week|month|quarter|year)", "this ", words)))
        or period.start == date.min
    ):
        return None
    start = period.end + DAY if word == "after" or period.moment == "end" else period.start
    return Period(start, reader.today if start <= reader.today else date.max)


@reads(r"(before|until|till|through|up to|as of|as at|\.\.) ?(.+)")
def _until(reader: Reader, word: str, words: str) -> Period | None:
    period = reader.read(words)
    return period and Period(date.min, period.start - DAY if word == "before" else period.end)


@reads("(.*?)(calendar|fiscal|financial) (.+)")
def _in_calendar(reader: Reader, before: str, kind: str, after: str) -> Period | None:
    months = ORDINARY if kind == "calendar" else reader.months
    return replace(reader, months=months, named_months=months).read(before + after)


@reads("WHICH fy")
def _relative_fiscal_year(reader: Reader, which: str) -> Period:
    return reader.unit("year", OFFSETS[which])


@reads("(?:from |between )?NTH ?(?:-|to|and) ?NTH (?:of )?MONTH( .+)?")
def _days_then_month(reader: Reader, first: str, last: str, month: str, year: str | None) -> Period | None:
    start = reader.read(f"{first} {month}{year or ''}")
    return start and Period(start.start, start.start.replace(day=int(last)))


@reads("(?:from |between )?MONTH NTH ?(?:-|to|and) ?NTH( .+)?")
def _month_then_days(reader: Reader, month: str, first: str, last: str, year: str | None) -> Period | None:
    return _days_then_month(reader, first, last, month, year)


@reads(
    r"(?:from |since )?(.+?)(?: ?\.\. ?| (?:to|through|thru|until|till|-) )(.+)",
    "between (.+?) and (.+)",
    r"(\d{4})-(\d{4})",
    r"([^-]*[a-z][^-]*)-([^-]*[a-z][^-]*)",
    r"(\d{4}-\d\d-\d\d)[/:](\d{4}-\d\d-\d\d)",
)
def _range(reader: Reader, left: str, right: str) -> Period | None:
    """An end with no year takes it from the other."""
    last = reader.read(right)
    first = last and replace(reader, anchor=last.end).read(left)
    last = first and replace(reader, anchor=add_months(first.start, 12) - DAY).read(right)
    if not (first and last):
        return None
    return between(first.start, last.end, reader.months) if first.start <= last.end else Period(first.start, last.end)
