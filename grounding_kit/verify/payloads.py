"""Any tool's payload, read into facts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from grounding_kit.errors import LimitExceeded
from grounding_kit.verify import units, words
from grounding_kit.verify.dates import Days, When, months_from, read_day, scan_dates
from grounding_kit.verify.facts import MOVES, Fact, Role, Scope
from grounding_kit.verify.words import word_set

MAX_DEPTH = 32
_MOST_NAME_WORDS = 6

NO_EVIDENCE = frozenset({"arguments", "error", "suggestions", "sql", "model_written_code", "hits", "notes"})
_ENVELOPE = NO_EVIDENCE | word_set(
    "status as_of data_source reason metric unit currency decimals period where where_not by ranking change_unit "
    "snapshot_date description note agg timezone"
)
_CHANGES = words.name_words("change delta diff difference growth variance yoy mom qoq")
_STRUCTURE = words.name_words("value comparison percent of the by to in and total data result summary stats current")
_IDENTIFIER = re.compile(r"(?i)(?:^|_)(?:id|code|zip|sku|year|month|quarter|week|rank|no)$")
_FISCAL = re.compile(r"FY(\d{4})(?:-Q([1-4]))?")
_FISCAL_LABEL = re.compile(r"(?:Q([1-4]) )?FY(\d{4})")
_EQUALS = re.compile(r"""\b(\w{1,64})"? ?= ?'([^']{1,40})'""")
_RANGE = re.compile(r"(\d{1,2})(mo|y)")


def read_facts(payload: Mapping[str, Any], place: int) -> Iterator[Fact]:
    if payload.get("status", "ok") == "ok" and payload.get("evidence") is not False and not payload.get("error"):
        scope = Scope(place, filters=_asked_for(payload), period=_implied_period(payload))
        yield from _read_object(payload, scope, frozenset(), 0)


def _asked_for(payload: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """The names in a successful call's arguments or SQL say whose figures these are."""
    arguments = payload.get("arguments")
    if "metric" in payload:
        return {}
    code = str(payload.get("model_written_code") or payload.get("sql") or "")
    asked = arguments if isinstance(arguments, Mapping) else {}
    named = [*_EQUALS.findall(code), *asked.items()]
    # A call with a `customer_id` is all about the payload's `customer`.
    records = [payload.get(str(key).removesuffix("_id")) for key in asked]
    names = tuple(str(record["name"]) for record in records if isinstance(record, Mapping) and "name" in record)
    owners = {"name": names} if names else {}
    return owners | {key: (text,) for key, text in named if isinstance(text, str) and re.fullmatch(r"\D{1,40}", text)}


def number(value: object) -> Decimal | None:
    """An integer too large for JSON arrives as a string; no other string is a number."""
    if isinstance(value, str):
        return Decimal(value) if 15 < len(value) < 40 and re.fullmatch(r"-?[1-9][0-9]+", value) else None
    if isinstance(value, bool) or not isinstance(value, Decimal | int | float):
        return None
    exact = Decimal(repr(value)) if isinstance(value, float) else Decimal(value)
    return exact if exact.is_finite() and abs(exact.adjusted()) < 400 else None


def _read_object(data: Mapping[str, Any], outer: Scope, names: frozenset[str], depth: int) -> Iterator[Fact]:
    if depth > MAX_DEPTH:
        raise LimitExceeded(f"Payload {outer.payload + 1} is nested more than {MAX_DEPTH} levels deep. Flatten it.")
    scope = _described(data, outer)
    names = words.name_words(f"{data['metric']} {data.get('label') or ''}") if data.get("metric") else names
    for key, item in data.items():
        if key in _ENVELOPE or key in scope.labels or (scope.in_series and _IDENTIFIER.search(key)):
            continue
        if (value := number(item)) is not None:
            yield _fact(key, value, data, scope, names)
        elif isinstance(item, Mapping):
            yield from _read_object(item, *_nested(key, item, scope, names), depth + 1)
        elif isinstance(item, list | tuple):
            yield from _read_list(key, item, data, scope, names, depth + 1)


def _read_list(
    key: str, items: Any, parent: Mapping[str, Any], scope: Scope, names: frozenset[str], depth: int
) -> Iterator[Fact]:
    inner = replace(scope, path=f"{scope.path}.{key}", in_row=True)
    columns = parent.get("columns") if isinstance(parent.get("columns"), list) else None
    dimensions = tuple(map(str, _listed(parent.get("by") or [])))
    rows = [
        dict(zip(map(str, columns), row, strict=False)) if columns and isinstance(row, list) else row for row in items
    ]
    for row in rows:
        if isinstance(row, Mapping):
            yield from _read_object(row, _row_scope(row, inner, dimensions), names, depth)
        elif (value := number(row)) is not None:
            yield _fact(key, value, parent, scope, names)
    if rows and isinstance(rows[0], Mapping) and not parent.get("truncated") and not parent.get("ranking"):
        yield Fact(Decimal(len(rows)), None, "count", _row_kinds(key, rows), f"count of {key}", scope)


def _row_kinds(key: str, rows: list[Any]) -> frozenset[str]:
    """The words for what a list's rows are."""
    cells = rows[0].items() if isinstance(rows[0], Mapping) else ()
    return words.name_words(" ".join([key, *(name for name, cell in cells if isinstance(cell, str))]))


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def _choices(where: Any) -> dict[str, tuple[str, ...]]:
    return (
        {key: tuple(map(str, _listed(values))) for key, values in where.items()} if isinstance(where, Mapping) else {}
    )


def _described(data: Mapping[str, Any], scope: Scope) -> Scope:
    """The scope, with what this object says of itself."""
    told: dict[str, Any] = {}
    if as_of := read_day(data.get("as_of")):
        told["as_of"] = as_of
    if isinstance(data.get("metric"), str):
        told["metric"] = data["metric"]
    if isinstance(unit := data.get("unit") or data.get("currency"), str):
        told["unit"] = unit if unit in units.MINOR_CURRENCIES else units.unit_named(unit) or unit
    if day := read_day(data.get("snapshot_date")):
        told["snapshot"] = day
    if period := _span(data.get("period")) or (None if scope.in_series else _own_period(data, scope)):
        told["period"] = period
        stated = data.get("period")
        told["partial"] = isinstance(stated, Mapping) and bool(stated.get("partial"))
        if isinstance(stated, Mapping) and (named := _FISCAL_LABEL.fullmatch(str(stated.get("label")))):
            told["fiscal_names"] = {**scope.fiscal_names, period: (int(named[2]), int(named[1]) if named[1] else None)}
        if isinstance(other := data.get("comparison"), Mapping) and (earlier := _span(other.get("period"))):
            told["baseline"] = (period, earlier)
    if data.get("provisional") is True or data.get("partial") is True:
        told["partial"] = True
    if not scope.in_row and (filters := _choices(data.get("where")) | _names_itself(data)):
        told["filters"] = {**scope.filters, **filters}
    if excluded := _choices(data.get("where_not")):
        told["excluded"] = excluded
    return replace(scope, **told) if told else scope


def _names_itself(data: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """A quote's ticker or a statement's account: what a filter is to a metric."""
    return {
        key: (item,)
        for key, item in data.items()
        if isinstance(item, str) and key not in _ENVELOPE and _is_name(key, item, data) and not period_named(item)
    }


def _is_name(key: str, text: str, data: Mapping[str, Any]) -> bool:
    is_prose = text.count(" ") >= _MOST_NAME_WORDS or key in ("summary", "memo", "comment", "message")
    return number(text) is None and not is_prose and key != "range" and not (key == "label" and "metric" in data)


def _span(data: Any) -> Days | None:
    if isinstance(data, str):
        named = period_named(data)
        return named.spans[0] if named and named.spans else None
    if not isinstance(data, Mapping):
        return None
    start = read_day(data.get("start") or data.get("start_date") or data.get("from"))
    end = read_day(data.get("end") or data.get("end_date") or data.get("to"))
    return Days(start, end) if start and end else None


def _own_period(data: Mapping[str, Any], scope: Scope) -> Days | None:
    if scope.in_row:
        return None
    return _span(data) or _span(data.get("date") or data.get("month") or data.get("quarter"))


def _implied_period(payload: Mapping[str, Any]) -> Days | None:
    """Figures beside a list of dated bars are about the days that the bars cover."""
    for key, rows in payload.items():
        if key not in NO_EVIDENCE and isinstance(rows, list) and rows:
            days = [day for row in rows if isinstance(row, Mapping) and (day := read_day(row.get("date")))]
            if days:
                return Days(min(days), max(days))
    as_of, length = read_day(payload.get("as_of")), _RANGE.fullmatch(str(payload.get("range")))
    if as_of and length:
        return Days(
            date.fromordinal(max(1, as_of.toordinal() - int(length[1]) * (365 if length[2] == "y" else 30))), as_of
        )
    return None


@lru_cache(maxsize=1 << 12)
def period_named(cell: str) -> When | None:
    """The period, if the cell is one and nothing else."""
    if len(cell) > 35:
        return None
    if day := read_day(cell):
        return When((Days(day, day),))
    found = next(scan_dates(cell), None)
    return found.when if found and found[:2] == (0, len(cell)) and not found.when.relative else None


def _row_scope(row: Mapping[str, Any], scope: Scope, dimensions: tuple[str, ...]) -> Scope:
    labels: dict[str, str] = {}
    told: dict[str, Any] = {}
    for key, cell in row.items():
        if (key in _ENVELOPE - {"period", "currency", "status", "reason", "description"}) and key not in dimensions:
            continue
        if _is_label(key, cell, row, dimensions):
            text = "(blank)" if cell is None else str(cell)
            timing = {} if key.endswith("_date") and "period" in told else _timing(key, text, row, scope)
            told |= timing
            labels |= {} if timing else {key: text}
    return replace(scope, labels={**scope.labels, **labels}, **told)


def _is_label(key: str, cell: Any, row: Mapping[str, Any], dimensions: tuple[str, ...]) -> bool:
    if key in dimensions or isinstance(cell, date):
        return True
    if isinstance(cell, str):
        return number(cell) is None or bool(_IDENTIFIER.search(key))
    leads = "value" in row and key == next(iter(row)) != "value" and not words.name_words(key) & words.MEASURES
    return (cell is None and leads) or (isinstance(cell, int) and (leads or bool(_IDENTIFIER.search(key))))


def _timing(key: str, cell: str, row: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    if fiscal := _FISCAL.fullmatch(cell):
        return {"fiscal": (int(fiscal[1]), int(fiscal[2]) if fiscal[2] else None), "in_series": True}
    if key == "year" and isinstance(row.get("month"), int):
        return {"in_series": True}
    if key == "month" and cell.isdigit() and "year" in row:
        cell = f"{row['year']}-{int(cell):02}"
    named = period_named(cell) if not cell.isdigit() or "year" in key.lower() else None
    if named is None or not named.spans:
        return {}
    span = named.near(scope.as_of or date.today())[0]
    if "week" in key.lower() and span.length == 1:
        span = Days(span.start, date.fromordinal(span.start.toordinal() + 6))
    elif key.lower() == "month" and span.length == 1 and span.start.day == 1:
        span = next(scan_dates(f"{span.start:%Y-%m}")).when.spans[0]
    unfinished = (
        scope.as_of is not None and span.start <= scope.as_of < span.end and (scope.partial or not scope.period)
    )
    return {"period": span, "in_series": True, "partial": unfinished, "snapshot": None}


def _keyed(key: str, scope: Scope) -> Scope | None:
    """The scope under a key that is a group or a period, as in {"EMEA": 5} or {"2026-03": 5}."""
    if timing := _timing("year" if key.isdigit() else "", key, {}, scope):
        return replace(scope, in_row=True, **timing)
    parent = scope.path.rpartition(".")[2]
    is_field = not key[:1].isupper() or words.name_words(key) & (words.MEASURES | words.GENERIC | _CHANGES)
    if is_field and (scope.in_row or not parent.startswith("by_")):
        return None
    return replace(scope, in_row=True, labels={**scope.labels, parent.removeprefix("by_") or "name": key})


def _nested(key: str, item: Mapping[str, Any], scope: Scope, names: frozenset[str]) -> tuple[Scope, frozenset[str]]:
    if keyed := _keyed(key, scope):
        return keyed, names
    inner = replace(scope, path=f"{scope.path}.{key}")
    if key == "comparison" or words.name_words(key) == {"prior"}:
        earlier = {"period": _compared_period(item, scope), "compared": scope.period, "snapshot": None}
        return replace(inner, prior=True, **earlier), names  # type: ignore[arg-type]
    return inner, names if key.startswith("by_") else names | words.name_words(key) - _STRUCTURE - {"input"}


def _fact(key: str, value: Decimal, siblings: Mapping[str, Any], scope: Scope, names: frozenset[str]) -> Fact:
    if keyed := _keyed(key, scope):
        key, scope = "value", keyed
    own = words.name_words(key)
    role = _role(key, own, scope)
    unit = _unit(key, own, role, siblings, scope)
    if unit in units.MINOR_CURRENCIES:
        value, unit = value / 100, units.MINOR_CURRENCIES[unit]
    named = frozenset(word for word in own - _STRUCTURE - _CHANGES - {"prior"} if word.upper() != unit)
    if role == "count":
        named = _row_kinds("group", _listed(siblings.get("rows") or {})) | words.name_words(
            str(siblings.get("by") or "")
        )
    elif not named & words.MEASURES or not scope.metric or role != "value":
        named |= names
    if own == {"price"}:
        named |= {"close"}
    if own & MOVES or "close" in own or (role == "change" and not named and "price" in siblings):
        named |= {"price"}
    named |= own & {"value"} if len(own) > 1 else frozenset()
    return Fact(value, unit, role, named, key, _dated(key, role, siblings, scope))


def _role(key: str, own: frozenset[str], scope: Scope) -> Role:
    if scope.path.startswith(".inputs"):
        return "input"
    if key == "group_count":
        return "count"
    if own & _CHANGES:
        return "change"
    return "share" if own in ({"share", "percent"}, {"percent"}, {"percent", "of", "total"}) else "value"


def _unit(key: str, own: frozenset[str], role: Role, siblings: Mapping[str, Any], scope: Scope) -> str | None:
    if "percent" in own:
        return units.PERCENT
    suffix = key.rpartition("_")[2]
    if suffix != key and (named := units.unit_named(suffix)):
        return named
    if role == "change" and units.PERCENT in (scope.unit, siblings.get("unit")):
        return units.POINTS
    counted = own & words.COUNTS and not own & {"value", "price", "cost", "revenue", "amount", "per", "average"}
    if role == "count" or counted or (own & words.RATES and scope.unit != units.PERCENT):
        return None
    return units.unit_named(key) if own & {"year", "day", "month"} and len(own) == 1 else scope.unit


def _dated(key: str, role: Role, siblings: Mapping[str, Any], scope: Scope) -> Scope:
    """A change belongs to the later period, and a field may have its own date beside it."""
    if role == "change" and scope.prior:
        return replace(scope, prior=False, period=scope.compared, compared=scope.period)
    own = words.name_words(key)
    if "prior" in own or (own >= {"last", "close"} and "price" in siblings):
        scope = replace(scope, prior=True, compared=scope.period, period=None, partial=False)
    if day := read_day(siblings.get(f"{key}_date") or (scope.prior and siblings.get("prior_date"))):
        spans = own & {"high", "low"} and scope.period
        return replace(scope, snapshot=day) if spans else replace(scope, period=Days(day, day), partial=False)
    if own & {"high", "low"} and (day := _day_of_bar(siblings[key], siblings.get("bars"))):
        return replace(scope, snapshot=day)
    if role == "change" and scope.as_of and not scope.period and "price" in siblings:
        return replace(scope, period=Days(scope.as_of, scope.as_of))
    return scope


def _day_of_bar(value: Any, bars: Any) -> date | None:
    rows = (bar for bar in _listed(bars) if isinstance(bar, Mapping))
    return next((read_day(bar.get("date")) for bar in rows if value in bar.values()), None)


def _compared_period(comparison: Mapping[str, Any], scope: Scope) -> Days | None:
    """A row's comparison goes back as far as its payload's does."""
    if stated := _span(comparison.get("period")):
        return stated
    if not (scope.baseline and scope.period):
        return None
    whole, earlier = scope.baseline
    if not scope.in_series:
        return earlier
    months = (whole.start.year - earlier.start.year) * 12 + whole.start.month - earlier.start.month
    start, length = scope.period.start, scope.period.length
    return months_from(start.year, start.month - months, round(length / 30)) if length > 27 else None
