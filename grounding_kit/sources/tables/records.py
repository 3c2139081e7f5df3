"""Cells that arrive with types, from an adapter's records or from Parquet, into a grid of text.

A fraction is written with an exponent, as `7.125e0`, which no choice of decimal mark can misread.
"""

import csv
import glob
import json
from collections.abc import Callable, Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from grounding_kit.errors import DataError
from grounding_kit.sources.adapter import Records
from grounding_kit.sources.cache import Workshop
from grounding_kit.sources.names import distinct_names, identifier, literal
from grounding_kit.sources.tables.grid import Grid, check_width, positional, read_own_csv, scratch_name

UNCALCULATED = "#UNCALCULATED"
"""Stands for a formula that has no stored result."""


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def unmistakable(number: str) -> str:
    return f"{number}e0" if "." in number and "e" not in number else number


def sheet_number(value: float) -> str:
    """A spreadsheet shows 15 significant digits; the rest is binary noise."""
    return unmistakable(f"{value:.15g}")


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return unmistakable(repr(value).removesuffix(".0"))
    if isinstance(value, Decimal):
        return unmistakable(f"{value:f}")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def records_grid(records: Records, workshop: Workshop) -> Grid:
    origin = records.sheet or workshop.label
    path = workshop.folder / "records.csv"
    width = _write(records, path)
    check_width(width, origin)
    table = read_own_csv(workshop, path, width)
    grid = Grid(workshop, table, positional(width), origin, _locate_cell if records.sheet else _locate_record)
    if records.columns:
        grid.columns = dict(zip(distinct_names(records.columns), grid.columns.values(), strict=False))
    grid.is_sheet, grid.serial_epoch, grid.notes = bool(records.sheet), records.serial_epoch, list(records.notes)
    return grid


def _write(records: Records, path: Path) -> int:
    spell: dict[type, Callable[[Any], str]] = {float: sheet_number} if records.sheet else {}
    width = len(records.columns)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as out:
        writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for batch in records.batches:
            width = max(width, max(map(len, batch), default=0))
            writer.writerows(
                [cell if type(cell) is str else spell.get(type(cell), _text)(cell) for cell in row] or [""]
                for row in batch
            )
    return width


def check_calculated(grid: Grid) -> None:
    for name, cell in grid.columns.items():
        if (rowid := grid.one(f"SELECT min(rowid) FROM {grid.table} WHERE {cell} = '{UNCALCULATED}'")) is not None:
            problem = "the formula has never been calculated. Open the workbook in a spreadsheet program and save it."
            raise grid.error(rowid, problem, name)


def _locate_record(rowid: int, _column: str | None) -> str:
    return f"record {rowid + 1}"


def _locate_cell(rowid: int, column: str | None) -> str:
    if column and column[1:].isdigit():
        return f"cell {column_letters(int(column[1:]))}{rowid + 1}"
    return f"row {rowid + 1}"


def parquet_grid(paths: Sequence[Path], workshop: Workshop) -> Grid:
    files = f"read_parquet([{', '.join(literal(glob.escape(str(path))) for path in paths)}])"
    table = scratch_name()
    try:
        described = [(name, kind) for name, kind, *_ in workshop.execute(f"DESCRIBE FROM {files}")]
        check_width(len(described), workshop.label)
        cells = [f"{_as_text(identifier(name), kind)} AS c{index}" for index, (name, kind) in enumerate(described)]
        workshop.execute(f"CREATE TABLE {table} AS SELECT {', '.join(cells)} FROM {files}")
    except duckdb.Error as error:
        raise DataError(f"{workshop.label} cannot be read as Parquet, and may be half-written: {error}") from error
    names = distinct_names(name for name, _ in described)
    return Grid(workshop, table, dict(zip(names, positional(len(names)), strict=True)), workshop.label, _locate_record)


def _as_text(column: str, kind: str) -> str:
    text = f"{column}::VARCHAR"
    if kind in ("DOUBLE", "FLOAT") or (kind.startswith("DECIMAL") and kind.endswith(")")):
        return f"CASE WHEN contains({text}, '.') AND NOT contains({text}, 'e') THEN {text} || 'e0' ELSE {text} END"
    return text
