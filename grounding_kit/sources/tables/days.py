"""One cell as a date. A month, quarter or week is read as its first day."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Literal

from grounding_kit.sources.spec import DateOrder

Span = Literal["day", "week", "month", "quarter", "year"]
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

# Also run by DuckDB. The groups are the time, the half of the day and the offset; a range's end is passed over.
CLOCK = (
    r"(?:[T_:]|,? +(?:at +)?)((?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.,][0-9]+)?)?|24:00(?::00)?)"
    "[ \u202f]?(?:([AaPp])\\.?[Mm]\\.?)? ?"
    r"(?:(?:UTC|GMT)?([-+][01][0-9](?::?[0-5][0-9])?)(?: UTC)?|(Z|UTC|GMT)|[A-Z]{2,4}|Uhr)?(?: - .*)?$"
)

_MONTH_NAMES = """
    january february march april may june july august september october november december
    januar februar marz april mai juni juli august september oktober november dezember
    janner feber maerz april mai juni juli august september oktober november dezember
    janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
    janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
    januari februari maart april mei juni juli augustus september oktober november december
    januari februari marts april maj juni juli augusti september oktober november desember
"""
_MONTHS = {"mrz": 3, "mrt": 3} | {
    name[:length]: position % 12 + 1
    for position, name in enumerate(_MONTH_NAMES.split())
    for length in (3, 4, 5, len(name))
    if name[:length] != "jui"
}
_FILLER = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th|er)\b| as of .*|\b(?:de|of)\b"
    r"|(?<=\d{4}) (?:klo? )?\d\d?\.\d\d(?:\.\d\d)?$"
)
YEAR = r"(1[6-9]\d\d|2[01]\d\d|9999)"
_YEAR_FIRST = re.compile(rf"{YEAR}(?:[-/. 年년] ?)(\d\d?)(?:[-/. 月월] ?)(\d\d?)[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})\.?")
_MONTH = re.compile(rf"{YEAR}(?:[-/年]|[- ]?mm?|\.(?=\d\d))(\d\d?)月?|(\d\d?)(?:[-/]|(?<=\d\d)\.){YEAR}")
_QUARTER = re.compile(rf"{YEAR}[-/ ]*[qkt]([1-4])|(?:[qkt]([1-4])|([1-4])[qt])[-/ ]*{YEAR}")
_WEEK = re.compile(rf"{YEAR}[- ]?w(\d\d)")
_YEARS_AHEAD = 20


@dataclass(frozen=True)
class Day:
    dates: Mapping[DateOrder, date]
    """Under each order with which the cell is a date."""
    span: Span = "day"
    separator: str | None = None
    """Set only where the cell's form leaves the order open, as in 04/05/2025."""
    has_short_year: bool = False

    @property
    def certain(self) -> date | None:
        readings = {day for order, day in self.dates.items() if order != "ymd" or len(self.dates) == 1}
        return readings.pop() if len(readings) == 1 else None


def month_number(name: str) -> int | None:
    return _MONTHS.get(_plain(name).rstrip("."))


def is_financial_year(cell: str) -> bool:
    """`FY2024` or `2023-24`, which stand for different dates in different places."""
    years = re.fullmatch(r"(?:FY ?)?(?:19|20)(\d\d)[-/–](?:19|20)?(\d\d)", cell)
    return (int(years[1]) + 1) % 100 == int(years[2]) if years else bool(re.fullmatch(r"FY ?(\d\d){1,2}", cell))


def parse_moment(cell: str) -> Day | None:
    """A date, with or without a time of day."""
    return parse_day(re.sub(CLOCK, "", cell) if ":" in cell else cell)


@lru_cache(maxsize=4096)
def parse_day(cell: str) -> Day | None:
    if not 5 <= len(cell) <= 60 or not re.search(r"\d\d", cell):
        return None
    text = _FILLER.sub("", _plain(cell)).strip(" '")
    if found := _YEAR_FIRST.fullmatch(text):
        return _fixed(found[1], found[2], found[3])
    if found := _YEAR_LAST.fullmatch(text):
        return _open_order(*found.groups())
    if text.isascii() and text.isdigit():
        return _compact(text)
    return _period(text) or _with_month_name(text)


def _plain(text: str) -> str:
    letters = text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(unicodedata.normalize("NFC", letters).lower().split())


def _date(year: str, month: str | int, day: str | int) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= date.today().year + _YEARS_AHEAD else 1900
    with suppress(ValueError):
        return date(number, int(month), int(day)) if re.fullmatch(YEAR, str(number)) else None
    return None


def _fixed(year: str, month: str | int, day: str | int, span: Span = "day") -> Day | None:
    found = _date(year, month, day)
    return Day(dict.fromkeys(ORDERS, found), span, has_short_year=len(year) == 2) if found else None


def _open_order(first: str, separator: str, second: str, last: str) -> Day | None:
    year_first = _date(first, second, last) if len(first) == len(last) == 2 else None
    readings = zip(ORDERS, (_date(last, second, first), _date(last, first, second), year_first), strict=True)
    dates = {order: found for order, found in readings if found}
    return Day(dates, "day", separator, len(last) == 2) if dates else None


def _compact(digits: str) -> Day | None:
    modern = ("19", "20")
    if len(digits) == 6 and digits.startswith(modern):
        return _fixed(digits[:4], digits[4:], 1, "month")
    if len(digits) == 8 and digits.startswith(modern) and (day := _fixed(digits[:4], digits[4:6], digits[6:])):
        return day
    if len(digits) in (7, 8) and digits[-4:].startswith(modern):
        return _open_order(digits[:-6], "", digits[-6:-4], digits[-4:])
    return None


def _period(text: str) -> Day | None:
    if found := _MONTH.fullmatch(text):
        return _fixed(found[1] or found[4], found[2] or found[3], 1, "month")
    if found := _QUARTER.fullmatch(text):
        return _fixed(found[1] or found[5], int(found[2] or found[3] or found[4]) * 3 - 2, 1, "quarter")
    if found := _WEEK.fullmatch(text):
        with suppress(ValueError):
            return Day(dict.fromkeys(ORDERS, date.fromisocalendar(int(found[1]), int(found[2]), 1)), "week")
    return None


def _with_month_name(text: str) -> Day | None:
    if not re.fullmatch(r"[a-z0-9 ,./'-]+", text):
        return None
    words = re.findall(r"[a-z]+|\d+", text)
    form = "".join(
        ("Y" if len(word) == 4 else "n" if len(word) <= 2 else "?")
        if word.isdigit()
        else "M"
        if word in _MONTHS
        else "?"
        for word in words
    )
    match form:
        case "nMY" | "nMn":
            return _fixed(words[2], _MONTHS[words[1]], words[0])
        case "MnY" | "Mnn":
            return _fixed(words[2], _MONTHS[words[0]], words[1])
        case "YMn":
            return _fixed(words[0], _MONTHS[words[1]], words[2])
        case "MY" | "Mn":
            return _fixed(words[1], _MONTHS[words[0]], 1, "month")
        case "YM":
            return _fixed(words[0], _MONTHS[words[1]], 1, "month")
    return None
