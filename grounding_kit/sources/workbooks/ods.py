"""The markup of an OpenDocument sheet."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from grounding_kit.sources.workbooks.markup import PERCENT, Format, Markup

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def read_markup(path: Path, sheet: str) -> Markup:
    markup = Markup()
    row = column = 0
    for element in _elements(path, sheet, markup):
        if element.tag == f"{_TABLE}table-column":
            columns = range(column, column := column + _number(element, "columns-repeated"))
            markup.hidden_columns.update(columns if _is_hidden(element) else ())
        else:
            rows = range(row, row := row + _number(element, "rows-repeated"))
            # The empty rest of a sheet is one row, repeated a million times.
            if any(cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula") for cell in element):
                markup.hidden_rows.update(rows if _is_hidden(element) else ())
                for index in rows:
                    _read_cells(element, index, markup)
    return markup


def _elements(path: Path, sheet: str, markup: Markup) -> Iterator[ElementTree.Element]:
    """The sheet's columns and rows, each dropped from memory once it is used."""
    is_inside = False
    with ZipFile(path) as package, package.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, events=("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                is_inside = element.get(f"{_TABLE}name") == sheet
            elif element.tag == f"{_TABLE}null-date":
                markup.counts_from_1904 = element.get(f"{_TABLE}date-value", "").startswith("1904")
            elif event == "end" and element.tag in (f"{_TABLE}table-row", f"{_TABLE}table-column"):
                if is_inside:
                    yield element
                element.clear()


def _read_cells(element: ElementTree.Element, row: int, markup: Markup) -> None:
    column = 0
    for cell in element:
        columns = range(column, column := column + _number(cell, "columns-repeated"))
        kind, currency = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_OFFICE}currency")
        if shown := PERCENT if kind == "percentage" else Format(currency) if currency else None:
            markup.formats += [(row, index, shown) for index in columns]
        if kind is None and cell.get(f"{_TABLE}formula") and not len(cell):
            markup.uncalculated.append((row, columns[0]))
        if (height := _number(cell, "rows-spanned")) > 1:
            markup.merges.append(((row, columns[0]), (row + height - 1, columns[0])))


def _number(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def _is_hidden(element: ElementTree.Element) -> bool:
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")
