"""A query's result as the rows of a payload."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from grounding_kit.payload import Payload
from grounding_kit.sources.adapter import Rows
from grounding_kit.sources.names import distinct_names
lazy from grounding_kit.metrics.store import MetricStore

Row = dict[str, Any]
_EPOCH = re.compile(r"\d{10}(?:\d{3})?")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def as_rows(found: Rows) -> list[Row]:
    names = distinct_names(found.columns)
    return [dict(zip(names, map(_without_noise, row), strict=True)) for row in found.rows]


def rows_payload(rows: list[Row], *, truncated: bool, notes: Sequence[str] = (), **fields: Any) -> Payload:
    """A lone number is also the `value`. A sum over no rows is null, and is reported as not found."""
    cells = list(rows[0].values()) if len(rows) == 1 else []
    if not rows or (cells and all(cell is None for cell in cells)):
        return Payload.not_found("no_rows", "no rows match.", notes=list(notes), **fields)
    cut = [f"Only the first {len(rows):,} rows are shown, and there are more. Do not add them up."] if truncated else []
    value = cells[0] if len(cells) == 1 and is_number(cells[0]) and not truncated else None
    return Payload(value=value, rows=rows, truncated=truncated or None, notes=[*notes, *cut], **fields)


def standing_of(store: MetricStore, source: str, today: date | None) -> Payload:
    """What any result from a source carries: its date, name and notes. Not ok where the source is too stale to use."""
    coverage, age = store.coverage(source, today=today), store.freshness(source, today=today)
    stamp: dict[str, Any] = {"as_of": coverage.as_of, "data_source": coverage.data_source}
    if age and age.status == "error":
        return Payload.not_found("stale_data", f"{age.message} No figure is given until it is refreshed.", **stamp)
    warnings = [age.message] if age and age.status == "warn" else []
    return Payload(notes=[*store.snapshot(source).notes, *warnings], **stamp)


def dated(stated: Iterable[Any]) -> tuple[str, list[str]]:
    """The latest of the dates that a result states, as `as_of`. Failing that, now, with a note that says so."""
    if moments := [moment for moment in map(_iso, stated) if moment]:
        return max(moments), []
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return now, ["The result gives no date of its own, so as_of is the time at which it was read."]


def _iso(value: Any) -> str | None:
    if is_number(value) and _EPOCH.fullmatch(str(value)):
        return datetime.fromtimestamp(int(str(value)[:10]), UTC).isoformat()
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return moment.isoformat() if ":" in str(value) else moment.date().isoformat()


def _without_noise(value: Any) -> Any:
    """A float holds 15 decimal digits; beyond them, 0.1 + 0.2 is not 0.3."""
    return float(f"{value:.15g}") if isinstance(value, float) and not value.is_integer() else value
