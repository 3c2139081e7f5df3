"""A metric's payload as a CSV file or a workbook. Every row says what it covers, and text stays text."""

import csv
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
lazy from openpyxl.utils import get_column_letter

from grounding_kit.errors import ConfigError, DataError, Refused, SourceUnreachable
from grounding_kit.metrics.display import BLANK
from grounding_kit.payload import Payload, Span
from grounding_kit.project.project import Project
from grounding_kit.sources.files import find_files

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def refuse_sources(project: Project, path: Path) -> None:
    for name, source in project.config.sources.items():
        with suppress(SourceUnreachable, ConfigError, DataError):
            files = find_files(project.environment.expand(source.location), project.context)
            if path.exists() and any(map(path.samefile, files)):
                raise Refused(f"{path} is the source {name}, which is never changed. Name another file.")


def write_table(payload: Payload, path: Path) -> None:
    writers = {".csv": _write_csv, ".xlsx": _write_workbook}
    if (write := writers.get(path.suffix.lower())) is None:
        raise ConfigError(f"Cannot tell what to write in {path.name}. End its name with .csv or .xlsx.")
    write(_grid(payload), path)


def _grid(payload: Payload) -> list[list[Any]]:
    fields = dict(payload)
    by = fields.get("by", [])
    rows = payload.rows or [fields | {"comparison": dict(payload.comparison or {})}]
    details = [_details(row, payload) for row in rows]
    titles = [title for title in details[0] if title == "value" or any(each[title] is not None for each in details)]
    labels = [[BLANK if label is None else label for label in list(row.values())[: len(by)]] for row in payload.rows]
    body = zip(labels or [[None] * len(by)], details, strict=True)
    return [[*by, *titles], *([*names, *(each[title] for title in titles)] for names, each in body)]


def _details(row: dict[str, Any], payload: Payload) -> dict[str, Any]:
    span = row["period"] if isinstance(row.get("period"), Span) else payload.period
    comparison = row.get("comparison") or {}
    baseline = comparison.get("period") or (payload.comparison and payload.comparison.period)
    filters = [f"{name}={value}" for name, values in payload.where.items() for value in values]
    filters += [f"{name}!={value}" for name, values in payload.where_not.items() for value in values]
    return {
        "value": row["value"],
        "unit": row.get("unit") or payload.unit,
        "share_percent": row.get("share_percent"),
        "compared_value": comparison.get("value"),
        "change": comparison.get("change"),
        "change_percent": comparison.get("change_percent"),
        "metric": payload.metric,
        "period_start": span and span.start,
        "period_end": span and span.end,
        "partial": span and span.partial,
        "snapshot_date": row.get("snapshot_date") or dict(payload).get("snapshot_date"),
        "compared_start": baseline and baseline.start,
        "compared_end": baseline and baseline.end,
        "where": "; ".join(filters) or None,
        "truncated": payload.truncated,
        "as_of": payload.as_of,
        "data_source": payload.data_source,
        "notes": " ".join(payload.notes) or None,
    }


def _write_csv(grid: list[list[Any]], path: Path) -> None:
    def written(cell: Any) -> Any:
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
            return f"'{cell}"
        return f"{cell:f}" if isinstance(cell, Decimal) else cell

    # Excel reads a CSV file as UTF-8 only if it starts with the byte order mark.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(map(written, row) for row in grid)


def _write_workbook(grid: list[list[Any]], path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Result")
    sheet.freeze_panes = "A2"
    for place, column in enumerate(zip(*grid, strict=True), 1):
        sheet.column_dimensions[get_column_letter(place)].width = min(max(len(str(each)) for each in column) + 2, 50)

    def written(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"
        return cell

    for row in grid:
        sheet.append(list(map(written, row)))
    book.save(path)
