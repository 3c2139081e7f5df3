"""Column names: tidying headers, matching what a person typed, and quoting for DuckDB."""

import unicodedata
from collections.abc import Callable, Iterable

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\0"))


def tidy(text: str) -> str:
    """Trimmed, with inner white space collapsed."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def loose(name: str) -> str:
    """Equal for two spellings of one header."""
    return _squeezed(name).casefold()


def _squeezed(name: str) -> str:
    return tidy(name).replace(" ", "")


def find_column(written: str, columns: Iterable[str]) -> str | None:
    """The column meant by `written`, ignoring white space, then case."""
    names = list(columns)
    spellings: list[Callable[[str], str]] = [str, _squeezed, loose]
    for spell in spellings:
        wanted = spell(written)
        if found := [name for name in names if spell(name) == wanted]:
            return found[0]
    return None


def distinct_names(headers: Iterable[str]) -> list[str]:
    """A blank header is named by its position; a repeated one is numbered."""
    names: dict[str, str] = {}
    for position, header in enumerate(headers, 1):
        name = base = tidy(header) or f"column {position}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{base} {copy}"
        names[name.casefold()] = name
    return list(names.values())


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
