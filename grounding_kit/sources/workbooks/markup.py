"""What a sheet shows beyond its values: number formats, hidden rows, merges and formulas with no result."""

import re
from dataclasses import dataclass, field

from grounding_kit.sources.tables.numerals import parse_number
from grounding_kit.sources.tables.records import sheet_number

Cell = tuple[int, int]
"""Row and column, from 0."""


@dataclass(frozen=True)
class Format:
    """A number format that changes what the number means."""

    unit: str = ""
    scale: int = 1
    digits: int = 0
    """A code is padded with zeros to this length."""
    side: str = ""
    """`DR` or `CR`, where the format alone tells a debit from a credit."""

    def show(self, value: float) -> str:
        text = sheet_number(value * self.scale)
        return f"{text} {self.unit}" if self.unit else text.zfill(self.digits)


PERCENT = Format("%", scale=100)


@dataclass
class Markup:
    formats: list[tuple[int, int, Format]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: list[Cell] = field(default_factory=list)
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    """The first and last cell of each."""
    counts_from_1904: bool = False


def read_format(code: str) -> Format | None:
    positive = re.sub(r"[_*].", "", code).split(";")[0]
    if re.fullmatch("00+", positive):
        return Format(digits=len(positive))
    if "%" in re.sub(r'"[^"]*"|\\.', "", positive):
        return PERCENT
    shown = re.sub(r"\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]", lambda tag: tag[1] or "", positive)
    numeral = parse_number(re.sub(r"[#0?][#0?.,]*", "1", re.sub(r'["\\]', "", shown), count=1))
    side = numeral.side.upper() if numeral and ";" not in code else ""
    return Format(numeral.unit or "", side=side) if numeral and (numeral.unit or side) else None
