"""Matching words against the rules in `periods`. In a rule, MONTH, UNIT and the like stand for their words."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache

from grounding_kit.metrics.calendars import (
    ORDINARY,
    Months,
    Period,
    unit_at,
)
from grounding_kit.metrics.words import MONTH_NAMES

MONTHS = {name.lower()[:size]: number for number, name in enumerate(MONTH_NAMES, 1) for size in (3, 9)} | {"sept": 9}
_COUNTS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen".split()  # noqa: SIM905
_NUMBERS = {word: count for count, word in enumerate(_COUNTS, 1)} | {"eighteen": 18, "thirty": 30, "ninety": 90}
ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
OFFSETS = {"this": 0, "current": 0, "last": -1, "previous": -1, "prior": -1, "next": 1}
UNIT_LETTERS = {"d": "day", "w": "week", "m": "month", "q": "quarter", "h": "half", "y": "year"}
_FILLER = re.compile(r"^(?:(?:in|for|during|over|on|at|within|throughout|the|all of|whole of|month of) )+")
_PIECES = {
    "MONTH": f"({'|'.join(MONTHS)})",
    "UNIT": "(day|week|month|quarter|half|year)",
    "WHICH": f"({'|'.join(OFFSETS)})",
    "COUNT": rf"(\d{{1,5}}|{'|'.join(_NUMBERS)})",
    "NTH": r"(\d\d?)(?:st|nd|rd|th)?",
    "YYYY": r"((?:1[6-9]|2[01])\d\d)",
    "OFYEAR": r"(?:(?: of | in |[ /-]|(?=['f]))(.+))?",
}


@dataclass(frozen=True)
class Reader:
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
            return make(months.new_year(full_year(words)))
        year = self.read(words)
        if year and year.months and year == year.months.period(year.months.floor(year.start, 12), 12):
            return make(year.months.number(year.start))
        return None


_Rule = Callable[..., Period | None]
_RULES: list[tuple[str, _Rule]] = []


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(_PIECES), lambda piece: _PIECES[piece[0]], pattern))


def reads(*patterns: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.extend((pattern, rule) for pattern in patterns)
        return rule

    return register


def full_year(digits: str) -> int:
    year = int(digits.lstrip("'"))
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def count_of(word: str) -> int:
    return 1 if word in ("a", "an") else _NUMBERS.get(word) or int(word)
