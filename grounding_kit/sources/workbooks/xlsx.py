"""The markup of an xlsx or xlsm sheet. Its XML is searched, not parsed, as that is some twenty times faster."""

import posixpath
import re
from functools import cache
from itertools import count
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from grounding_kit.sources.tables.records import column_letters
from grounding_kit.sources.workbooks.markup import PERCENT, Cell, Format, Markup, read_format

_TRUE = ("1", "true")
_BUILT_IN = {"9": PERCENT, "10": PERCENT}
_REFERENCE = re.compile(rb' r="([A-Z]+)(\d+)"')
_LAST_COLUMN = 16_384


def read_markup(path: Path, sheet: str) -> Markup:
    with ZipFile(path) as package:
        [book_path] = _targets(package, "", "/officeDocument").values()
        book = ElementTree.fromstring(package.read(book_path))
        entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
        relation = next(value for key, value in entry.items() if key.endswith("}id"))
        xml = _normalized(package.read(_targets(package, book_path, "/worksheet")[relation]))
        styles = [package.read(target) for target in _targets(package, book_path, "/styles").values()]
    return Markup(
        formats=_formatted_cells(xml, _formats(styles[0]) if styles else {}),
        hidden_rows={int(_attributes(tag)["r"]) - 1 for tag in _hidden(xml, b"<row ")},
        hidden_columns={column for tag in _hidden(xml, b"<col ") for column in _columns(_attributes(tag))},
        uncalculated=_uncalculated(xml, awaits_calculation=_is_set(book, "calcPr", "fullCalcOnLoad")),
        counts_from_1904=_is_set(book, "workbookPr", "date1904"),
    )


def _targets(package: ZipFile, part: str, kind: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    relations = ElementTree.fromstring(package.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    stored = {entry.lower().replace("\\", "/"): entry for entry in package.namelist()}
    paths = {
        relation.attrib["Id"]: posixpath.normpath(posixpath.join(folder, relation.attrib["Target"])).lstrip("/").lower()
        for relation in relations
        if relation.attrib["Type"].endswith(kind)
    }
    return {key: stored[path] for key, path in paths.items() if path in stored}


def _is_set(book: ElementTree.Element, tag: str, attribute: str) -> bool:
    return any(element.get(attribute) in _TRUE for element in book.iterfind(f"{{*}}{tag}"))


def _normalized(xml: bytes) -> bytes:
    """Some writers put a prefix on every tag, or leave out where rows and cells are."""
    if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:2000]):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    first = re.search(rb"<row\b[^>]*>\s*<c\b[^>]*>", xml)
    return _with_references(xml) if first and first[0].count(b' r="') < 2 else xml


def _with_references(xml: bytes) -> bytes:
    row, columns = 0, count()

    def placed(tag: re.Match[bytes]) -> bytes:
        nonlocal row, columns
        given = _attributes(tag[0]).get("r")
        if tag[1] == b"row":
            row, columns = int(given or row + 1), count()
        reference = str(row) if tag[1] == b"row" else f"{column_letters(next(columns))}{row}"
        return tag[0] if given else b'<%s r="%s"%s' % (tag[1], reference.encode(), tag[2])

    return re.sub(rb"<(row|c)\b([^>]*>)", placed, xml)


def _attributes(tag: bytes) -> dict[str, str]:
    return dict(re.findall(r'(\w+)="([^"]*)"', tag.decode()))


def _tag_at(xml: bytes, position: int, opening: bytes = b"<") -> bytes:
    start = xml.rfind(opening, 0, position)
    return xml[start : xml.find(b">", start)]


def _hidden(xml: bytes, opening: bytes) -> list[bytes]:
    tags = (_tag_at(xml, found.start()) for found in re.finditer(rb'hidden="(?:1|true)"', xml))
    return [tag for tag in tags if tag.startswith(opening)]


def _columns(attributes: dict[str, str]) -> range:
    return range(int(attributes["min"]) - 1, min(int(attributes["max"]), _LAST_COLUMN))


@cache
def _column_index(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _cell_at(xml: bytes, position: int) -> Cell:
    [(letters, row)] = _REFERENCE.findall(_tag_at(xml, position, b"<c "))
    return int(row) - 1, _column_index(letters)


def _formats(styles_xml: bytes) -> dict[bytes, Format]:
    """By style number, for the few styles that matter."""
    styles = ElementTree.fromstring(styles_xml)
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    known = _BUILT_IN | {entry.attrib["numFmtId"]: read_format(entry.get("formatCode", "")) for entry in custom}
    used = (known.get(style.get("numFmtId", "")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number).encode(): found for number, found in enumerate(used) if found}


def _formatted_cells(xml: bytes, formats: dict[bytes, Format]) -> list[tuple[int, int, Format]]:
    if not formats:
        return []
    cells = re.findall(rb'<c(?=[^>]* s="(%s)")[^>]*? r="([A-Z]+)(\d+)"' % b"|".join(formats), xml)
    return [(int(row) - 1, _column_index(letters), formats[style]) for style, letters, row in cells]


def _uncalculated(xml: bytes, *, awaits_calculation: bool) -> list[Cell]:
    """A script writes a formula with no result, or with 0 and a request to calculate on opening."""
    formulas = list(re.finditer(rb"<f\b(?:[^>]*/>|[^<]*</f>)\s*(?:<v\b[^>/]*>([^<]*)|<(is)>)?", xml))
    is_placeholder = awaits_calculation and all(formula[1] == b"0" for formula in formulas)
    empty = [formula.start() for formula in formulas if is_placeholder or not (formula[1] or formula[2])]
    return [_cell_at(xml, at) for at in empty if b't="str"' not in _tag_at(xml, at, b"<c ")]
