"""Choosing the business date among a table's columns."""

from collections.abc import Sequence

from grounding_kit.scaffold import vocabulary as words
from grounding_kit.scaffold.profile import Column
from grounding_kit.scaffold.words import Terms, singular, slug

_WEIGHTS = [
    (words.BUSINESS_DATE, 2),
    (words.OPENING_DATE, 1),
    (words.SIDE_DATE, -4),
    (words.BOOKKEEPING_DATE, -6),
]


def time_choices(own: Sequence[Column], looked_up: Sequence[Column]) -> list[str]:
    """Each way to date the rows, best first. `looked_up` holds the columns of tables that the rows point to."""
    dates = [column for column in own if _may_date(column)]
    # An order's date dates its lines. A customer's sign-up date does not.
    dates += [column for column in looked_up if _may_date(column) and _is_event(column)]
    ranked = sorted(dates, key=_merit, reverse=True)
    good = [column.path for column in ranked if _score(column) > -2]
    return [*(good or _from_parts(own)), *(column.path for column in ranked if column.path not in good)]


def _may_date(column: Column) -> bool:
    return column.is_date and bool(column.filled) and not words.PERSONAL_DATE.within(column.slug)


def _is_event(column: Column) -> bool:
    table = singular(slug(column.join or ""))
    return any(terms.within(table) for terms in (words.DOCUMENT, words.BUSINESS_DATE, words.DATE_TABLE))


def _score(column: Column) -> float:
    score = sum(weight for terms, weight in _WEIGHTS if terms.within(column.slug))
    plain = 3 if words.CALENDAR.covers(column.slug) else 0
    gaps = 1 - len(column.filled) / len(column.values)
    return score + plain - 5 * gaps - (3 if len(column.counts) == 1 else 0) - (1.5 if column.join else 0)


def _merit(column: Column) -> tuple[int, bool]:
    # Between equals the first column wins, unless it holds only month starts and the other holds days.
    return round(_score(column)), any(cell[8:10] != "01" for cell in column.counts)


def _from_parts(columns: Sequence[Column]) -> list[str]:
    def part(terms: Terms, low: int, high: int) -> Column | None:
        named = [column for column in columns if terms.ends(_without_suffix(column.slug))]
        fitting = [column for column in named if column.is_whole and column.lies_within(low, high)]
        return next(iter(fitting or [column for column in named if column.type == "text" and high == 12]), None)

    year, month, day = part(words.YEAR, 1800, 2200), part(words.MONTH, 1, 12), part(words.DAY, 1, 31)
    if year is None or not (month or words.CALENDAR.covers(_without_suffix(year.slug).removeprefix("fiscal_"))):
        return []
    parts = [year, month, day if month and day and not words.WEEKDAY.within(day.slug) else None]
    return ["+".join(column.header for column in parts if column)]


def _without_suffix(name: str) -> str:
    head, _, last = name.rpartition("_")
    return head if head and last in ("id", "no", "num", "number", "name") else name
