"""Dates and periods in text, read into the spans of days they may mean."""

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from grounding_kit.metrics.words import MONTH_NAMES
from grounding_kit.verify.numerals import NUMBER_WORDS

ANY_YEAR = 4
"""Stands for a year that the text leaves out. It is a leap year, so 29 February can be read."""
DAYS_IN = {"day": 1, "week": 7, "month": 30, "quarter": 91, "year": 365}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Days(NamedTuple):
    """Both ends are included."""

    start: date
    end: date

    @property
    def length(self) -> int:
        return (self.end - self.start).days + 1

    def holds(self, other: Days) -> bool:
        return self.start <= other.start and other.end <= self.end

    def __str__(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start} to {self.end}"


@dataclass(frozen=True)
class When:
    """A period as a text names it. One that names no real day has no spans, and fits nothing."""

    spans: tuple[Days, ...] = ()
    lag: str | None = None
    """For "the previous month" or "a year ago": the unit stepped back, or "period" for any."""
    window: int | None = None
    """For "the last three months": about how many days."""
    fiscal: tuple[int | None, int | None] | None = None
    """A fiscal year and quarter, whose days the text does not tell."""
    weekday: int | None = None
    since: bool = False
    """Whether it only starts a period, which runs to the end of the data."""
    relative: bool = False
    quarter: int | None = None
    """The 3 of "Q3", which a fiscal calendar puts on other days."""

    @property
    def yearless(self) -> bool:
        return bool(self.spans) and self.spans[0].end.year <= ANY_YEAR + 1

    @property
    def is_step(self) -> bool:
        """Whether it only steps back from another period, as "a year earlier" does."""
        return self.lag is not None and not self.spans

    @property
    def is_day(self) -> bool:
        return not self.relative and not self.fiscal and all(span.length == 1 for span in self.spans)

    def holds(self, period: Days) -> bool:
        return any(span.holds(period) for span in self.near(period.end))

    def near(self, day: date) -> list[Days]:
        """Its spans, with a missing year taken from `day`."""
        if not self.yearless:
            return list(self.spans)
        years = [year for year in (day.year, day.year - 1) if 1 < year < 9999]
        return [_moved(span, year - ANY_YEAR) for span in self.spans for year in years]


class DateMention(NamedTuple):
    start: int
    end: int
    when: When


def months_from(year: int, month: int, count: int = 1) -> Days:
    first_year, first = divmod(year * 12 + month - 1, 12)
    last_year, last = divmod(year * 12 + month + count - 2, 12)
    return Days(date(first_year, first + 1, 1), date(last_year, last + 1, calendar.monthrange(last_year, last + 1)[1]))


def _moved(span: Days, years: int) -> Days:
    def move(day: date) -> date:
        last = calendar.monthrange(day.year + years, day.month)[1]
        return date(day.year + years, day.month, min(day.day, last))

    return Days(move(span.start), move(span.end))


_MONTHS = [name.lower() for name in MONTH_NAMES]
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_FULL_MONTH = "|".join(month for month in _MONTHS if month != "may")
_SHORT_MONTH = "|".join(f"{month[:3].title()}|{month[:3].upper()}" for month in _MONTHS)
_PIECES = {
    "MONTH": rf"(?P<month>{_FULL_MONTH}|(?-i:Sept|{_SHORT_MONTH}))\b(?:\.(?= \d))?",
    "DAY": r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?",
    "UNTIL": r"(?: ?[-–] ?| to | through | and )(?P<last>[0-3]?\d)(?:st|nd|rd|th)?",
    "YEAR?": r"(?:(?:,? |-| of |/)(?P<year>(?:19|20)\d\d)| ?'(?P<short>\d\d)|,? (?:of )?(?P<shift>this|last) year)?",
    "UNIT": "(?P<unit>day|week|month|quarter|year)",
    "COUNT": rf"(?P<count>\d{{1,3}}|{'|'.join(NUMBER_WORDS)})",
    "FISCAL": r"(?:FY ?'?|(?:fiscal|financial) (?:year )?)(?:\d{2,4}[-/](?=\d\d))?(?P<year>\d{4}|\d\d)",
}
_Reader = Callable[[dict[str, str], Sequence[date]], When]


def _year(parts: dict[str, str], anchors: Sequence[date]) -> int:
    if parts.get("shift") and anchors:
        return anchors[0].year - (parts["shift"].lower() == "last")
    year = int(parts.get("year") or parts.get("short") or -1)
    return ANY_YEAR if year < 0 else year + 2000 if year < 100 else year


def _month(parts: dict[str, str]) -> int:
    name = parts["month"].lower()
    return int(name) if name.isdigit() else next(n for n, month in enumerate(_MONTHS, 1) if month[:3] == name[:3])


def _count(parts: dict[str, str]) -> int:
    written = parts.get("count", "1").lower()
    return int(written) if written.isdigit() else NUMBER_WORDS[written]


def _days(parts: dict[str, str], anchors: Sequence[date]) -> When:
    first = date(_year(parts, anchors), _month(parts), int(parts.get("day", 1)))
    last = _count(parts) * DAYS_IN[parts["unit"].lower()] if "unit" in parts else int(parts.get("last", first.day))
    return When((Days(first, first.replace(day=last)),))


def _numeric_day(parts: dict[str, str], anchors: Sequence[date]) -> When:
    one, two = int(parts["one"]), int(parts["two"])
    days = [date(_year(parts, anchors), month, day) for day, month in ((one, two), (two, one)) if month <= 12]
    return When(tuple(Days(day, day) for day in days))


def _whole_month(parts: dict[str, str], anchors: Sequence[date]) -> When:
    return When((months_from(_year(parts, anchors), _month(parts)),))


def _part_of_year(parts: dict[str, str], anchors: Sequence[date]) -> When:
    number = _ORDINALS.get(parts["number"].lower()) or int(parts["number"])
    size = 3 if parts["part"][0] in "qQ" else 6
    span = months_from(_year(parts, anchors), (number - 1) * size + 1, size)
    return When((span,), quarter=number if size == 3 else None)


def _opening_months(parts: dict[str, str], anchors: Sequence[date]) -> When:
    return When((months_from(_year(parts, anchors), 1, _count(parts)),))


def _ending(parts: dict[str, str], anchors: Sequence[date]) -> When:
    """As in "the quarter ended 30 June" and "the week of 2 March"."""
    unit, count, year, month = parts["unit"].lower(), _count(parts), _year(parts, anchors), _month(parts)
    if unit in ("day", "week"):
        day = date(year, month, int(parts.get("day") or parts.get("last") or 0))
        reach = timedelta(count * DAYS_IN[unit] - 1)
        return When((Days(day, day + reach) if "opening" in parts else Days(day - reach, day),))
    months = count * _MONTHS_IN[unit]
    return When((months_from(year, month - months + 1, months),))


def _whole_year(parts: dict[str, str], anchors: Sequence[date]) -> When:
    return When((months_from(_year(parts, anchors), 1, 12),))


def _fiscal(parts: dict[str, str], anchors: Sequence[date]) -> When:
    year = _year(parts, anchors)
    return When(fiscal=(None if year == ANY_YEAR else year, int(parts["number"]) if "number" in parts else None))


def _step(unit: str, day: date, steps: int) -> Days:
    if unit in ("day", "week"):
        start = day + timedelta(steps * DAYS_IN[unit] - (day.weekday() if unit == "week" else 0))
        return Days(start, start + timedelta(DAYS_IN[unit] - 1))
    size = _MONTHS_IN[unit]
    return months_from(day.year, (day.month - 1) // size * size + 1 + steps * size, size)


def _relative(parts: dict[str, str], anchors: Sequence[date]) -> When:
    word = parts.get("word", "this").lower()
    unit = parts.get("unit", {"mtd": "month", "qtd": "quarter", "ytd": "year"}.get(word, "day")).lower()
    steps = -1 if word in ("last", "yesterday") else 1 if word in ("next", "coming", "tomorrow") else 0
    spans = [_step(unit, day, steps) for day in anchors]
    if unit == "week":
        spans += [Days(span.start - timedelta(1), span.end - timedelta(1)) for span in spans]
    return When(tuple(dict.fromkeys(spans)), lag=unit if steps < 0 else None, relative=True)


def _lag(parts: dict[str, str], anchors: Sequence[date]) -> When:
    short = {"y": "year", "q": "quarter", "m": "month", "w": "week"}.get(parts.get("letter", "").lower())
    return When(lag=short or parts.get("unit", "period").lower(), relative=True)


def _window(parts: dict[str, str], anchors: Sequence[date]) -> When:
    return When(window=_count(parts) * DAYS_IN[parts["unit"].lower()], relative=True)


_SAME = (
    r"(?:same|equivalent|comparable|corresponding) (?:\w+ )?(?:period|days|point|time|stretch|span|month|quarter|week)"
)
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:Z|[-+]\d\d:?\d\d|UTC|GMT|[ECMP][SD]?T|BST|CES?T))?"
# Where two forms start at one place, the earlier one here is taken.
_FORMS: tuple[tuple[str, _Reader], ...] = (
    (rf"(?P<year>\d{{4}})[-/](?P<month>\d\d)[-/](?P<day>\d\d)(?:[T ]{_CLOCK})?", _days),
    (r"(?P<one>\d\d?)[-/.](?P<two>\d\d?)[-/.](?P<year>(?:19|20)\d\d|(?<=/)\d\d)", _numeric_day),
    (r"(?:Q(?P<number>[1-4])(?: of)?[ -])FISCAL", _fiscal),
    (r"FISCAL(?:[ -]Q(?P<number>[1-4]))?", _fiscal),
    (r"fiscal Q(?P<number>[1-4])YEAR?", _fiscal),
    (r"(?P<year>\d{4})[ -]?(?P<part>[QH])(?P<number>[1-4])", _part_of_year),
    (r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])", _whole_month),
    (r"(?P<part>Q|H(?=[12]))(?P<number>[1-4])YEAR?", _part_of_year),
    (r"(?P<number>[1-4])(?P<part>Q)(?P<short>\d\d)?", _part_of_year),
    (r"first half of MONTHYEAR?", lambda parts, anchors: When(window=15, relative=True)),
    (rf"(?P<number>{'|'.join(_ORDINALS)})[ -](?P<part>quarter|half)YEAR?", _part_of_year),
    (r"(?:first|same) COUNT (?P<unit>day|week)s (?:of|in) MONTHYEAR?", _days),
    (
        r"(?:(?:in|over) the )?(?:COUNT )?UNITs? (?:end(?:ed|ing)|(?<=s )to|(?<=week )"
        r"(?P<opening>of|starting|beginning|commencing)) "
        r"(?:DAY )?MONTH(?: (?P<last>[0-3]?\d)\b)?YEAR?",
        _ending,
    ),
    (r"first COUNT months(?: of the year)?YEAR?", _opening_months),
    (r"(?:days )?DAY(?:UNTIL)?(?: of |\.? |-)MONTHYEAR?", _days),
    (r"MONTH DAY(?:UNTIL)?(?![.,]\d{1,3}\b| ?%| (?:units|orders|million))YEAR?", _days),
    (r"MONTHYEAR?", _whole_month),
    (rf"{_SAME}(?: of| in)? (?:last|a|the (?:previous|prior)) UNIT(?: ago| earlier)?", _lag),
    (rf"{_SAME}(?! (?:of|in) )", lambda parts, anchors: When(window=0, relative=True)),
    (r"(?:previous|prior|preceding)[ -](?:UNIT|period|session)", _lag),
    (r"(?:a |one |the )?UNIT[ -](?:ago|earlier|before|prior)", _lag),
    (r"UNIT[ -](?:over|on)[ -](?:day|week|month|quarter|year)", _lag),
    (r"(?P<letter>[yqmw])[o/][yqmw]", _lag),
    (r"(?:(?:last|past|trailing|first|previous|prior|same|these|those|over the|in the) COUNT|past)[ -]UNITs?", _window),
    (r"(?:over|in) COUNT (?P<unit>week|month|quarter|year)s", _window),
    (r"(?<=over the )last UNIT", _window),
    (r"(?P<word>this|current|last|next|coming) UNIT", _relative),
    (
        rf"(?P<name>{'|'.join(_WEEKDAYS)})",
        lambda parts, anchors: When(weekday=_WEEKDAYS.index(parts["name"].lower()), relative=True),
    ),
    (
        r"(?P<count>\d\d?)(?P<code>mo|y)",
        lambda parts, anchors: When(window=_count(parts) * (365 if parts["code"] in "yY" else 30), relative=True),
    ),
    (r"UNIT[ -]to[ -]date", _relative),
    (r"(?P<word>today|yesterday|tomorrow|ytd|qtd|mtd)", _relative),
    (r"(?<![$€£¥₹#-])(?P<year>(?:19[5-9]|20\d)\d)(?![.,]\d| ?[%€])", _whole_year),
)


def _expanded(form: str) -> str:
    return re.sub("|".join(map(re.escape, _PIECES)), lambda piece: _PIECES[piece[0]], form)


# One pattern holds every form, so each form's groups are numbered apart.
_DATE = re.compile(
    r"(?<![\w$€£])(?<!\d[.,])(?:"
    + "|".join(
        f"(?P<form{place}>{_expanded(form).replace('(?P<', f'(?P<f{place}_')})"
        for place, (form, _) in enumerate(_FORMS)
    )
    + r")(?!\w)",
    re.IGNORECASE,
)
_PARTS = [
    [(name, name.partition("_")[2]) for name in _DATE.groupindex if name.startswith(f"f{place}_")]
    for place in range(len(_FORMS))
]
TIME_OF_DAY = re.compile(rf"\b{_CLOCK}|\b\d\d? ?[ap]m\b|\bdays? \d\d? ?(?:to|through|[-–]) ?\d\d?\b", re.IGNORECASE)
_QUANTITY_FOLLOWS = re.compile(
    r"(?:\b(?:was|were|is|are|sold|had|has|reached|hit|at|totall?ed|came to|[A-Z]{3})|[:=]) *$"
)
_THROUGH = re.compile(r" ?(?:[-–]|\.\.) ?| (?:to|through|until|thru) ")


def scan_dates(text: str, anchors: Sequence[date] = ()) -> Iterator[DateMention]:
    """`anchors` are the days from which "last month" may have been counted."""
    for found in _DATE.finditer(text):
        place = int(str(found.lastgroup).removeprefix("form"))
        read = _FORMS[place][1]
        if read is _whole_year and _is_quantity(text, found.start(), found.end()):
            continue
        try:
            when = read({part: found[name] for name, part in _PARTS[place] if found[name]}, anchors)
        except ValueError, OverflowError:
            when = When()
        yield DateMention(found.start(), found.end(), when)


def _is_quantity(text: str, start: int, end: int) -> bool:
    before = _QUANTITY_FOLLOWS.search(text, max(0, start - 12), start)
    return before is not None and not (before[0][0].isupper() and re.match(r" [a-z]|:", text[end : end + 2]))


def joined(text: str, first: DateMention, second: DateMention) -> When | None:
    """The one span that "July to September 2026" names, if the two mentions are written as a range."""
    between = text[first.end : second.start]
    opened = between == " and " and text[max(0, first.start - 8) : first.start].lower() == "between "
    if not (first.when.spans and second.when.spans and (opened or _THROUGH.fullmatch(between))):
        return None
    start, end = first.when.spans[0], second.when.spans[0]
    start = _moved(start, end.end.year - ANY_YEAR) if first.when.yearless else start
    end = _moved(end, start.start.year - ANY_YEAR) if second.when.yearless else end
    if start.start > end.end and first.when.yearless:
        start, end = (start, _moved(end, 1)) if second.when.yearless else (_moved(start, -1), end)
    return When((Days(start.start, end.end),)) if start.start <= end.end else None


def read_day(written: object) -> date | None:
    """The day of an ISO date or time."""
    if written is None:
        return None
    try:
        day = date.fromisoformat(str(written)[:10])
    except ValueError:
        return None
    return day if str(written)[4] == "-" and 1000 < day.year < 9000 else None
