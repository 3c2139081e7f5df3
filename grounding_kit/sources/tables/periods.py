"""Headers that are periods: `2019`, `Jan`, `Q1 2024`, `31/01/2024`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from grounding_kit.sources.tables.cells import kind_of
from grounding_kit.sources.tables.days import Span, month_number, parse_moment

_REMARK = re.compile(r"\s*(\[[^\]]*\]|\(\w{1,12}\)|\*+|(?<=\d{4}) ?[pre]|\.0)$")
_YEAR = re.compile(r"(?:[XYF]|YR|CY ?|[Yy]ear[ _]?)?((?:1[6-9]|2[01])\d\d)")


@dataclass(frozen=True)
class Heading:
    span: Span
    text: str | None = None
    """As a date column would hold it. None for a month or quarter that lacks its year."""
    month: int = 1


def parse_heading(header: str) -> Heading | None:
    text = _REMARK.sub("", header)
    if year := _YEAR.fullmatch(text):
        return Heading("year", f"{year[1]}-01-01")
    if month := month_number(text):
        return Heading("month", month=month)
    if re.fullmatch("[Qq][1-4]", text):
        return Heading("quarter", month=int(text[1]) * 3 - 2)
    day = parse_moment(text)
    return Heading(day.span, text) if day else None


def period_positions(row: Sequence[str]) -> set[int]:
    """Where a row holds a run of periods, as a header does and a row of figures does not."""
    headings = {index: heading for index, cell in enumerate(row) if cell and (heading := parse_heading(cell))}
    has_figures = any(kind_of(cell) == "number" for index, cell in enumerate(row) if index not in headings)
    years = [int(heading.text[:4]) for heading in headings.values() if heading.span == "year" and heading.text]
    steps = [later - earlier for earlier, later in pairwise(years)]
    is_run = all(-20 <= step <= 1 for step in steps) or all(-1 <= step <= 20 for step in steps)
    is_repeated = len(years) > 2 * len(set(years)) > 2
    if len(set(headings.values())) < 2 or has_figures or not (is_run or is_repeated):
        return set()
    return set(headings)
