"""Payloads as plain sentences, for answers that code writes."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from grounding_kit.metrics.display import BLANK, describe_span, format_value
from grounding_kit.metrics.words import listed
from grounding_kit.payload import NOT_FOUND, Payload

MAX_ROWS = 40
MAX_LIST_ITEMS = 8
_IN_FOOTER = {"status", "as_of", "data_source", "notes", "model_written_code", "evidence", "truncated"}
Fields = Mapping[str, Any]


def render(payload: Payload, focus: Collection[str] = ()) -> str:
    """With `focus`, only the rows of those groups are listed."""
    if payload.status != "ok":
        return _failure(payload)
    fields = payload.to_dict()
    if fields.get("evidence") is False:
        return f"{NOT_FOUND}: the tool's result supports no figure, so it is not shown."
    if isinstance(fields.get("summary"), str):
        return str(fields["summary"])
    if "metric" in fields and ("value" in fields or "by" in fields):
        return "\n".join(_Figure(fields).lines(focus))
    return "\n".join(_outline({name: value for name, value in fields.items() if name not in _IN_FOOTER}, ""))


def reads_well(payload: Payload) -> bool:
    """Whether `render` gives sentences for it, and not just an outline of its fields."""
    return payload.status != "ok" or bool(payload.metric or getattr(payload, "summary", None))


def spoken(name: str) -> str:
    return name.replace("_", " ")


def _failure(payload: Payload) -> str:
    error = payload.error or "the tool gave no result."
    text = error if error.startswith(NOT_FOUND) else f"{NOT_FOUND}: {error}"
    unsaid = [suggestion for suggestion in payload.suggestions if suggestion not in text]
    if not unsaid or payload.status == "error":
        return text
    return f"{text} {'Did you mean' if payload.reason == 'unknown_value' else 'Try'} {listed(unsaid, 'or')}?"


class _Figure:
    """A metric's payload: the figure, its comparison, then its rows."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.comparison = fields.get("comparison", {})
        self._label = fields.get("label") or spoken(fields["metric"])

    def lines(self, focus: Collection[str]) -> Iterator[str]:
        value = self.fields.get("value")
        verb = "were" if re.search("[^su]s$", self._label.split(" of ")[0]) else "was"
        figure = f" {verb} {self._amount(value)}{self._against(self.comparison)}." if value is not None else ":"
        yield self._subject() + figure
        groups = self.fields.get("by", [])
        rows = self.fields.get("rows", [])
        rows = [row for row in rows if any(row.get(name) in focus for name in groups)] or rows
        if rows:
            order = {"top": "Highest", "bottom": "Lowest"}.get(self.fields.get("ranking", ""))
            yield f"{order + ' by' if order else 'By'} {listed([spoken(name) for name in groups])}:"
        for row in rows[:MAX_ROWS]:
            names = ", ".join(BLANK if row.get(name) is None else str(row[name]) for name in groups)
            yield f"- {names}: {self._row(row)}"
        if len(rows) > MAX_ROWS:
            yield "More rows follow. Ask for a ranking, or list them with `grounding-kit query`."

    def _subject(self) -> str:
        fields, label = self.fields, self._label
        kept = [f"{spoken(name)} {listed(values)}" for name, values in fields.get("where", {}).items()]
        left_out = [f"{spoken(name)} {listed(values)}" for name, values in fields.get("where_not", {}).items()]
        words = [label[:1].upper() + label[1:]]
        words += [f"for {', '.join(kept)}"] if kept else []
        words += [f"excluding {', '.join(left_out)}"] if left_out else []
        if "snapshot_date" in fields:
            words.append(f"on {fields['snapshot_date']}")
        elif "period" in fields:
            words.append(_during(fields["period"]))
        return " ".join(words)

    def _row(self, row: Fields) -> str:
        if row.get("value") is None:
            return "no data"
        text = self._amount(row["value"], row.get("unit")) + _caveat(row.get("period", {}))
        if "comparison" in row:
            return text + self._against(row["comparison"])
        share = row.get("share_percent")
        return text if share is None else f"{text} ({format_value(share, '%')} of the total)"

    def _against(self, comparison: Fields) -> str:
        baseline, change = comparison.get("value"), comparison.get("change")
        if baseline is None:
            return ""
        before = self._amount(baseline) + (f" {_during(comparison['period'])}" if "period" in comparison else "")
        if not change:
            return f", against {before}"
        in_points = self.fields.get("unit") == "%"
        size = f"{format_value(abs(change))} points" if in_points else self._amount(abs(change))
        percent = comparison.get("change_percent")
        relative = "" if percent is None else f" ({format_value(abs(percent), '%')})"
        return f", {'up' if change > 0 else 'down'} {size}{relative} from {before}"

    def _amount(self, value: Any, unit: str | None = None) -> str:
        number = Decimal(str(value))
        decimals = None
        if abs(number) >= 100 and number != int(number):
            decimals = 2  # An amount with no unit may still be money, where 1,204.5 would look cut short.
        elif Decimal("0.01") <= abs(number) < 1 and number != round(number, 2):
            decimals = 4  # Rounding to cents would lose much of it.
        return format_value(number, unit or self.fields.get("unit"), self.fields.get("decimals", decimals))


def _during(period: Fields) -> str:
    start, end = date.fromisoformat(period["start"]), date.fromisoformat(period["end"])
    span = period.get("label") or describe_span(start, end)
    preposition = "on" if start == end else "for" if " to " in span else "in"
    return f"{preposition} {span}{_caveat(period)}"


def _caveat(period: Fields) -> str:
    return " (incomplete)" if period.get("partial") else ""


def _outline(fields: Fields, margin: str) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
            yield f"{margin}- {spoken(name)}:"
            yield from (f"{margin}  - {_inline(item)}" for item in value[:MAX_LIST_ITEMS])
            if len(value) > MAX_LIST_ITEMS:
                yield f"{margin}  - and more"
        elif isinstance(value, Mapping):
            yield f"{margin}- {spoken(name)}:"
            yield from _outline(value, f"{margin}  ")
        else:
            yield f"{margin}- {spoken(name)}: {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{spoken(name)} {_inline(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(_inline, value[:MAX_ROWS])) + (", and more" if len(value) > MAX_ROWS else "")
    if isinstance(value, Decimal | float):
        return format_value(value)
    return "none" if value is None else str(value)


def render_fields(fields: Fields) -> str:
    return "\n".join(_outline(fields, ""))
