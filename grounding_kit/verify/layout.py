"""The Markdown around a sentence: headings, lists and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grounding_kit.verify.plain import LIST_MARKER, blanked, find_amounts, plain

_RULE = re.compile(r"[ |:+=-]*")
_HEADING = re.compile(r" *(#{1,6}) ")
_BOLD_LINE = re.compile(r" *\*\*[^*]+\*\*:? *")


@dataclass(frozen=True)
class Piece:
    """A line or a table's cell, without its markup."""

    start: int
    text: str


@dataclass(frozen=True)
class Line:
    kind: Literal["heading", "item", "prose", "header", "row"]
    pieces: list[Piece]
    depth: int = 0
    """A heading's level, or an item's indent."""


def read_lines(text: str) -> Iterator[Line]:
    written = text.split("\n")
    start, in_table = 0, False
    for place, line in enumerate(written):
        if _RULE.fullmatch(line.strip()):
            in_table = in_table and bool(line.strip())
        elif "|" in line and (in_table or _opens_table(line, written[place + 1 : place + 2])):
            ruled = any("-" in below and _RULE.fullmatch(below.strip()) for below in written[place + 1 : place + 2])
            if not in_table:
                is_header = bool(ruled or not find_amounts(line))
                yield Line("header", _cells(line, start) if is_header else [])
            if in_table or not is_header:
                yield Line("row", _cells(line, start))
            in_table = True
        else:
            in_table = False
            yield _line(line, start)
        start += len(line) + 1


def _opens_table(line: str, following: list[str]) -> bool:
    return line.lstrip().startswith("|") or any("|" in other and _RULE.fullmatch(other.strip()) for other in following)


def _cells(line: str, start: int) -> list[Piece]:
    cells = [Piece(start + cell.start(), plain(cell[0])) for cell in re.finditer(r"(?:^|(?<=\|))(?:\\\||[^|])*", line)]
    return cells[line.lstrip().startswith("|") : -1 if line.rstrip().endswith("|") else None]


def _line(line: str, start: int) -> Line:
    marker, heading = LIST_MARKER.match(line), _HEADING.match(line)
    markup = [found.span() for found in (marker, heading) if found]
    pieces = [Piece(start, plain(blanked(line, markup, " ")).replace("|", ";"))]
    if heading or _BOLD_LINE.fullmatch(line):
        return Line("heading", pieces, len(heading[1]) if heading else 7)
    return Line("item" if marker else "prose", pieces, len(line) - len(line.lstrip()))
