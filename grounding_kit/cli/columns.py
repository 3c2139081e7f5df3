"""Plain aligned columns, which suit a terminal and a pipe alike."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from grounding_kit.cli.options import printable


def one_line(text: str) -> str:
    return printable(re.sub(r"[\t\r\n]", " ", text))


def aligned(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, place: int) -> str:
        space = " " * (widths[place] - _width(cell))
        return space + cell if place in right else cell + space

    return ["  ".join(padded(cell, place) for place, cell in enumerate(row)).rstrip() for row in cells]


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(letter) in "WF") - bool(unicodedata.combining(letter)) for letter in text
    )
