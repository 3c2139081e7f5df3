"""Choosing a workbook's sheet, and handing it over as a reader sees it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from python_calamine import CellError

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import Records, Stacked
from grounding_kit.sources.names import find_column, loose
from grounding_kit.sources.tables.cells import is_value, kind_of
from grounding_kit.sources.tables.grid import plural
from grounding_kit.sources.tables.records import UNCALCULATED, column_letters
from grounding_kit.sources.workbooks.book import Book
from grounding_kit.sources.workbooks.markup import Markup

HiddenRows = Literal["include", "exclude"]
_Rows = list[list[Any]]
_DOMINANT = 4
"""A sheet with this many times the figures of any other is the data; the rest are notes, lookups and summaries."""


def choose_sheet(path: Path, *, label: str | None = None) -> str | None:
    """The sheet that holds the data. None where there is only one, so that its name may change."""
    book = Book(path, label or path.name)
    return _choose(book) if len(book.sheets) > 1 else None


def read_workbooks(
    paths: Sequence[Path], sheet: str | None, *, label: str | None = None, hidden_rows: HiddenRows = "include"
) -> Stacked:
    """`sheet` is a name, or a pattern such as `20*` for a table that is spread over several."""

    def parts() -> Iterator[Records]:
        for path in paths:
            book = Book(path, label or path.name)
            yield from (_records(book, name, hidden_rows) for name in _select(book, sheet))

    return Stacked(parts())


def _select(book: Book, sheet: str | None) -> list[str]:
    if sheet is None:
        return [_choose(book)]
    if named := find_column(sheet, book.sheets):
        return [named]
    if matching := [name for name in book.visible if fnmatchcase(name, sheet) and book.rows(name)]:
        return matching
    raise ConfigError(f"{book.label} has no sheet {sheet!r}. {did_you_mean(sheet, book.sheets)}")


def _choose(book: Book) -> str:
    if len(book.sheets) == 1:
        return book.sheets[0]
    sheets = {name: _summary(rows) for name in book.visible if (rows := book.rows(name))}
    if not sheets:
        raise DataError(f"{book.label} has no visible sheet with data. Name a hidden one with --table.")
    largest, *others = sorted(sheets, key=lambda name: sheets[name][0], reverse=True)
    figures, header = sheets[largest]
    if any(sheets[name][0] and 4 * len(sheets[name][1] ^ header) < len(header) for name in others):
        names = list(sheets)
        problem = f"{book.label} has the same columns on several sheets ('*' reads all sheets as one table)."
        raise AmbiguousData(problem, flag="--table", choices=[*names[:5], "*", *names[5:]])
    if others and sheets[others[0]][0] * _DOMINANT >= figures:
        raise AmbiguousData(f"{book.label} has data on several sheets.", flag="--table", choices=list(sheets))
    return largest


def _summary(rows: _Rows) -> tuple[float, set[str]]:
    """Roughly how many figures a sheet has, and the words of its likeliest header."""
    sample = rows[:: len(rows) // 50 + 1]
    figures = sum(not isinstance(cell, str) or is_value(cell) for row in sample for cell in row)
    worded = ({loose(cell) for cell in row if isinstance(cell, str) and cell.strip()} for row in rows[:30])
    return figures * len(rows) / len(sample), {re.sub(r"\d", "", word) for word in max(worded, key=len)}


def _records(book: Book, name: str, hidden_rows: HiddenRows) -> Records:
    rows, markup = book.rows_and_markup(name)
    _show_formats(rows, markup)
    _mark_failures(rows, markup)
    _fill_merges(rows, markup)
    notes = [*_handle_hidden_rows(rows, markup, hidden_rows), *_hidden_columns(rows, markup)]
    epoch = date(1904, 1, 1) if markup.counts_from_1904 else Records.serial_epoch
    return Records([], [rows], notes, sheet=f"{book.label}, sheet {name}", serial_epoch=epoch)


def _show_formats(rows: _Rows, markup: Markup) -> None:
    height, width = len(rows), len(rows[0]) if rows else 0
    # A column that is all `Cr` lists credits alone, or is in crore. Its numbers stand as they are.
    sides = {(column, shown.side) for _, column, shown in markup.formats if shown.side}
    two_sided = {column for column, side in sides if side == "CR" and (column, "DR") in sides}
    for row, column, shown in markup.formats:
        if row < height and column < width and type(value := rows[row][column]) in (float, int):
            rows[row][column] = (
                f"{shown.show(value)} {shown.side}".rstrip() if column in two_sided else shown.show(value)
            )


def _mark_failures(rows: _Rows, markup: Markup) -> None:
    """Either would otherwise read as an empty cell."""
    for row in rows:
        if CellError in map(type, row):
            row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
    for index, column in markup.uncalculated:
        rows += [[] for _ in range(index + 1 - len(rows))]
        rows[index] += [""] * (column + 1 - len(rows[index]))
        rows[index][column] = UNCALCULATED


def _fill_merges(rows: _Rows, markup: Markup) -> None:
    """A label merged down over several rows belongs to each. An amount does not, or it would be counted again."""
    for (top, column), (bottom, _) in markup.merges:
        spanned = [row for row in rows[top : bottom + 1] if column < len(row)]
        label = spanned[0][column] if spanned else ""
        is_key = isinstance(label, float | int) and column == 0
        if is_key or isinstance(label, date) or (isinstance(label, str) and kind_of(label) != "number"):
            for row in spanned[1:]:
                row[column] = label if any(cell != "" for cell in row) else ""


def _handle_hidden_rows(rows: _Rows, markup: Markup, policy: HiddenRows) -> list[str]:
    hidden = [index for index in markup.hidden_rows if index < len(rows) and any(cell != "" for cell in rows[index])]
    if not hidden:
        return []
    if policy == "exclude":
        for index in hidden:
            rows[index] = []
    return [f"{'Excludes' if policy == 'exclude' else 'Includes'} {plural(len(hidden), 'hidden row')} of the sheet."]


def _hidden_columns(rows: _Rows, markup: Markup) -> list[str]:
    width = max(map(len, rows), default=0)
    hidden = [column for column in sorted(markup.hidden_columns) if column < width]
    filled = [
        column_letters(column) for column in hidden if any(row[column : column + 1] not in ([], [""]) for row in rows)
    ]
    return (
        [f"Includes {plural(len(filled), 'hidden column')} of the sheet ({', '.join(filled[:10])})."] if filled else []
    )
