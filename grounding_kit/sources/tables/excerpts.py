"""A few thousand lines from all over a long file, which stand in for it while its layout and types are settled."""

from pathlib import Path
from typing import BinaryIO

FEWEST_ROWS = 250_000
"""A shorter file loads quickly as it is, and may be an outline, which only all its rows can show."""
_EDGE_LINES, _PLACES, _LINES_A_PLACE = 500, 200, 15
_LONGEST_LINE = 20_000


def excerpt_of(path: Path) -> bytes | None:
    """Both ends, and even steps between. None for a short file, or one in which a line may not be a whole row."""
    size = path.stat().st_size
    with path.open("rb") as file:
        lines = _lines(file, _EDGE_LINES)
        head = file.tell()
        if size * _EDGE_LINES < head * FEWEST_ROWS:
            return None
        for place in range(1, _PLACES):
            file.seek(max(size * place // _PLACES, file.tell()))
            lines += _lines(file, _LINES_A_PLACE + 1)[1:]
        file.seek(size - head)
        lines += file.readlines()[1:]
    are_whole = all(line.count(b'"') % 2 == 0 and len(line) < _LONGEST_LINE for line in lines)
    return b"".join(lines) if are_whole else None


def _lines(file: BinaryIO, count: int) -> list[bytes]:
    return [file.readline(_LONGEST_LINE) for _ in range(count)]
