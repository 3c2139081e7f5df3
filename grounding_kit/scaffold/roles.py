"""What each column is for, judged by its header and its content."""

import re
from enum import Enum, auto
from itertools import pairwise
from statistics import fmean

from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.units import unit_of


class Role(Enum):
    MEASURE = auto()
    GROUP = auto()
    CODE = auto()
    CALENDAR = auto()
    PRIVATE = auto()
    OTHER = auto()


_STREET = r"street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|square|terrace|highway"
_PRIVATE_CELL = re.compile(
    "|".join(
        [
            r"[^@\s]+@[^@\s]+\.[a-z]{2,}",
            r"^(?:\+\d[\d ()./-]{7,}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}(?: ?x\d+)?|0\d{1,4}(?:[ /-]\d{2,8}){1,4})$",
            rf"^\d+[a-z]?,? (?:[\w.'-]+ ){{1,4}}(?:{_STREET})\b",
            r"^(?:\d+,? )?(?:rue|calle|avenida|rua|via) \D+\d|^\d+,? (?:rue|avenue|boulevard) ",
            r"(?:stra(?:ss|ß)e|str\.|weg|gasse|allee|straat|laan) \d",
            r"^\d{1,3}(?:\.\d{1,3}){3}$",
            r"^[a-z]{2}\d\d(?: ?[a-z\d]{4}){3,7}(?: ?[a-z\d]{1,3})?$",
        ]
    ),
    re.IGNORECASE,
)
_MACHINE_CELL = re.compile(
    r"^(?:\{.*\}|\[.*\]|<.*>|\w+://.*|[\da-f-]{32,}|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?|\d{4}-\d\d-\d\d[ T\d:.+Z-]*)$",
    re.IGNORECASE | re.DOTALL,
)
_MEASURE_WORDS = (
    words.REVENUE,
    words.AMOUNT,
    words.COST,
    words.PROFIT,
    words.QUANTITY,
    words.PER_ITEM,
    words.SHARE,
    words.READING,
    words.LEVEL,
    words.COUNT_OF,
)
_CELLS_JUDGED = 300


def role_of(column: Column) -> Role:
    if column.is_date:
        return Role.CALENDAR
    if column.is_foreign_key:
        return Role.CODE
    if column.type == "boolean":
        return Role.GROUP
    if words.POSTCODE.within(column.slug):
        return Role.OTHER
    return _role_of_number(column) if column.is_number else _role_of_text(column)


def is_earned(column: Column) -> bool:
    """Whether the header names money that is earned or spent."""
    return any(terms.within(column.slug) for terms in (words.REVENUE, words.COST, words.PROFIT, words.SIDE_AMOUNT))


def _role_of_text(column: Column) -> Role:
    cells = [cell[:500] for cell in list(column.counts)[:_CELLS_JUDGED]]
    if not cells:
        return Role.OTHER
    if _has_private_header(column) or _share(_PRIVATE_CELL, cells) > (0.8 if _is_code(column) else 0.3):
        return Role.PRIVATE
    if _is_code(column) and not words.CALENDAR.starts(column.slug):
        return Role.CODE
    if _share(_MACHINE_CELL, cells) > 0.5 or _is_prose(column, cells) or not isinstance(column.filled[0], str):
        return Role.OTHER
    if words.DOCUMENT.covers(column.slug) and all(re.search(r"\d", cell) for cell in cells):
        return Role.CODE
    return Role.CALENDAR if words.CALENDAR.covers(column.slug.removesuffix("_name")) else Role.GROUP


def _share(pattern: re.Pattern[str], cells: list[str]) -> float:
    return fmean(bool(pattern.search(cell)) for cell in cells)


def _has_private_header(column: Column) -> bool:
    return words.PRIVATE.within(column.slug) and not words.NOT_PRIVATE.ends(column.slug)


def _is_prose(column: Column, cells: list[str]) -> bool:
    length = fmean(len(cell.split()) for cell in cells)
    if (words.PROSE.ends(column.slug) and (column.slug != "subject" or length > 3)) or fmean(map(len, cells)) > 120:
        return True
    if words.NAME.ends(column.slug) or words.GROUP.ends(column.slug):
        return length > 15
    repeats = len(column.counts) <= len(column.filled) / 2
    return length > (8 if repeats else 5) or (not repeats and length > 3 and "desc" in column.slug)


def _is_code(column: Column) -> bool:
    if words.COUNT_OF.within(column.slug) or words.CURRENCY.within(column.slug):
        return False
    return words.CODE.ends(column.slug) or words.CODE_PREFIX.starts(column.slug)


def _role_of_number(column: Column) -> Role:
    name = column.slug
    if unit_of(column):
        return Role.MEASURE
    if words.COORDINATE.ends(name):
        return Role.OTHER
    if words.WEEKDAY.within(name):
        return Role.GROUP
    if _is_calendar_number(column):
        return Role.CALENDAR
    if not column.is_whole:
        return Role.MEASURE
    if _is_code(column) or words.DOCUMENT.covers(name):
        return Role.CODE
    if words.FLAG.starts(name) or words.FLAG.ends(name):
        return Role.GROUP
    if (name == "index" and column.is_unique) or name == "column_1":
        return Role.OTHER
    if _names_a_measure(name) and not (words.GROUP.ends(name) and _labels_measured_groups(name)):
        return Role.MEASURE
    if _has_private_header(column) and column.lies_within(1e6, 1e19):
        return Role.PRIVATE
    return Role.GROUP if words.GROUP.ends(name) and not name.endswith("s") else _role_by_values(column)


def _names_a_measure(name: str) -> bool:
    return any(terms.within(name) for terms in _MEASURE_WORDS)


def _labels_measured_groups(name: str) -> bool:
    """`Cost centre` and `price band` are groups, while `stock level` and `sales per store` are measures."""
    return not re.search(r"(^|_)(per|by|of|total)_|_level$", name) and name.count("_") == 1


def _is_calendar_number(column: Column) -> bool:
    name = re.sub(r"_(?:id|key|no|nr|num|number)$", "", column.slug)
    if words.CALENDAR.covers(name.replace("_of_", "_")):
        return True
    if _names_a_measure(name):
        return False
    if words.YEAR.within(name):
        return column.lies_within(1800, 2200)
    if name.endswith(("date", "timestamp", "_at", "_ts")):
        return True
    return words.CALENDAR.ends(name) and column.is_whole and not name.endswith("time") and column.lies_within(0, 53)


def _role_by_values(column: Column) -> Role:
    """For whole numbers under a header that says nothing."""
    numbers, counts = column.numbers, column.counts
    if column.slug.endswith("s") and not column.slug.endswith(("status", "class", "success")):
        return Role.MEASURE
    if set(numbers) == {0, 1} or column.slug.endswith(("status", "class")):
        return Role.GROUP
    if len(numbers) < 8:
        return Role.MEASURE
    if sum(after - before == 1 for before, after in pairwise(numbers)) > 0.9 * len(numbers):
        return Role.CODE
    if column.lies_within(1950, 2050) and len(counts) <= len(numbers) / 2:
        return Role.CALENDAR
    if column.lies_within(1, 5) and len(counts) > 1 and len(numbers) >= 30:
        return Role.GROUP
    # Each plant or store appears once a period, so all of them appear equally often.
    rarest, commonest = min(counts.values()), max(counts.values())
    return Role.GROUP if len(counts) > 1 and rarest >= 4 and commonest - rarest <= rarest / 20 else Role.MEASURE
