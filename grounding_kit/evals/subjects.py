"""What a source offers to ask about: its whole periods, and the dimensions that people would name."""

import re
import time
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from grounding_kit.errors import GroundingError
from grounding_kit.evals import wording
from grounding_kit.metrics.periods import resolve_period
from grounding_kit.metrics.words import MONTH_NAMES, fold
from grounding_kit.project.project import Project

MOST_DIMENSIONS = 8
MOST_VALUES = 60
_ABOUT_TIME = re.compile(r"\b(year|quarter|month|week|day|weekday|date|period|time|hour|fy)\b", re.IGNORECASE)
_GRAINS = ("day", "week", "month", "quarter", "year")


@dataclass(frozen=True)
class Group:
    name: str
    words: str
    values: list[str]
    """Those fit to put in a question, most frequent first."""
    size: int
    names: frozenset[str]
    """The values that identify this dimension without its being said."""


@dataclass(frozen=True)
class Subject:
    today: date
    periods: list[list[str]]
    """Runs of whole periods of one length, oldest first."""
    relative: list[str]
    partial: list[str]
    after: list[str]
    before: list[str]
    groups: list[Group]
    currency: dict[str, list[str]]
    """The filter that keeps amounts in one currency, where the source has several."""


def survey(project: Project, source: str, today: date | None, deadline: float) -> Subject:
    coverage = project.metrics.coverage(source)
    groups, currency = _groups(project, source, deadline), _currency(project, source)
    first, last = coverage.first, coverage.last
    if first is None or last is None:
        return Subject(today or project.metrics.today(), [], [], [], [], [], groups, currency)
    clock = today or last
    lengths = _lengths(project, coverage.grain or "day")

    def span(text: str) -> tuple[date, date]:
        period = resolve_period(text, clock, project.config.calendar)
        return period.start, period.end

    def whole(text: str) -> bool:
        start, end = span(text)
        return first <= start and end <= min(last, clock)

    runs = {length: list(filter(whole, _recent(length, first, last))) for length in lengths if length != "week"}
    if len(runs.get("month", [])) > 1:
        runs.pop("day", None)
    named = [length for length in lengths if length not in ("day", "week")]
    relative = [text for text in wording.RELATIVE_PERIODS if any(length in text for length in lengths)]
    return Subject(
        today=clock,
        periods=[run for run in runs.values() if run],
        relative=list(filter(whole, relative)),
        partial=[text for length in named if first <= (ends := span(text := _name(length, last)))[0] <= last < ends[1]],
        after=[_name(named[0], date(min(last.year + 2, 9999), month, 1)) for month in (2, 5, 10)],
        before=[_name(named[0], date(max(first.year - 2, 1), month, 1)) for month in (3, 6, 11)],
        groups=groups,
        currency=currency,
    )


def _lengths(project: Project, grain: str) -> list[str]:
    """Where the fiscal year is not the calendar's, "Q3" and "last year" can be read two ways, so they are not asked."""
    lengths = _GRAINS[_GRAINS.index(grain) :]
    fine = [length for length in lengths if length not in ("quarter", "year")]
    return fine if fine and project.config.calendar.fiscal_year_start != 1 else list(lengths)


def _recent(length: str, first: date, last: date) -> list[str]:
    reach = {"day": 60, "month": 730, "quarter": 1095, "year": 3650}[length]
    days = range(min((last - first).days, reach), -1, -1)
    return list(dict.fromkeys(_name(length, last - timedelta(back)) for back in days))


def _name(length: str, day: date) -> str:
    month = f"{MONTH_NAMES[day.month - 1]} {day.year}"
    names = {"day": f"{day.day} {month}", "month": month, "quarter": f"Q{(day.month + 2) // 3} {day.year}"}
    return names.get(length, str(day.year))


def _groups(project: Project, source: str, deadline: float) -> list[Group]:
    dataset = project.config.sources[source]
    words = {name: wording.spoken(name, dimension) for name, dimension in dataset.dimensions.items()}
    wanted = [name for name in words if name != dataset.currency and not _ABOUT_TIME.search(words[name])]
    found: dict[str, list[str]] = {}
    for name in wanted[:MOST_DIMENSIONS]:
        if not found or time.monotonic() < deadline:
            found[name] = _values(project, source, name)
    uses = Counter(fold(value) for values in found.values() for value in values)
    # A dimension that was not looked at could hold the same word.
    names = {value for value, count in uses.items() if count == 1 and len(found) == len(wanted)}
    groups = [
        Group(name, words[name], fit, len(values), frozenset(v for v in fit if wording.is_name(v) and fold(v) in names))
        for name, values in found.items()
        if len(values) > 1 and (fit := list(filter(_fits_a_question, values[:12])))
    ]
    # A dimension with very many values tends to hold people's names, which do not belong in a committed file.
    return [group for group in groups if group.size <= MOST_VALUES] or groups[:1]


def _values(project: Project, source: str, dimension: str) -> list[str]:
    try:
        return project.metrics.values(source, dimension, limit=MOST_VALUES + 1)
    except GroundingError:
        return []


def _fits_a_question(value: str) -> bool:
    return 0 < len(value) <= 40 and value.isprintable() and value == " ".join(value.split())


def _currency(project: Project, source: str) -> dict[str, list[str]]:
    dimension = project.config.sources[source].currency
    values = _values(project, source, dimension) if dimension else []
    return {dimension: values[:1]} if dimension and len(values) > 1 else {}
