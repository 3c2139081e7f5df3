"""The one envelope that every tool returns, and its one serializer."""

import base64
import dataclasses
import json
import math
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, field_validator

from grounding_kit.errors import GroundingError, SourceUnreachable
from grounding_kit.secrets import redact

NOT_FOUND = "DATA_NOT_FOUND"
Number = Decimal | int | float
_ALWAYS_PRESENT = ("status", "as_of", "data_source")
_UNREACHABLE = (SourceUnreachable.reason, "rate_limited")
_LARGEST_EXACT_INTEGER = 2**53
_quote = json.encoder.encode_basestring


class Span(BaseModel):
    """Both ends are included."""

    model_config = ConfigDict(defer_build=True)

    start: date
    end: date
    partial: bool | None = None
    label: str | None = None
    """A fiscal quarter's or year's name, such as `Q3 FY2027`, where the calendar's name would mislead."""


class Comparison(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    period: Span
    value: Number | None = None
    change: Number | None = None
    change_percent: Number | None = None


class Payload(BaseModel):
    """What a tool returns, on success and on failure. A tool may add fields of its own."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    status: Literal["ok", "not_found", "error"] = "ok"
    as_of: str | None = None
    data_source: str | None = None
    reason: str | None = None
    error: str | None = None
    suggestions: list[str] = []
    metric: str | None = None
    unit: str | None = None
    value: Number | None = None
    period: Span | None = None
    where: dict[str, list[str]] = {}
    where_not: dict[str, list[str]] = {}
    rows: list[dict[str, Any]] = []
    truncated: bool | None = None
    comparison: Comparison | None = None
    notes: list[str] = []

    @field_validator("as_of", mode="before")
    @classmethod
    def _as_text(cls, moment: Any) -> Any:
        return moment.isoformat() if isinstance(moment, date) else moment

    @classmethod
    def not_found(cls, reason: str, message: str, **fields: Any) -> Self:
        return cls(status="not_found", reason=reason, error=f"{NOT_FOUND}: {message}", **fields)

    @classmethod
    def from_error(cls, error: Exception, **fields: Any) -> Self:
        if isinstance(error, GroundingError):
            known = {"reason": error.reason, "error": redact(str(error)), "suggestions": error.suggestions}
            return cls(status="error", **known | fields)
        return cls(status="error", reason="tool_failed", error=redact(f"{type(error).__name__}: {error}"), **fields)

    @property
    def exit_code(self) -> int:
        if self.status == "error":
            return (SourceUnreachable if self.reason in _UNREACHABLE else GroundingError).exit_code
        return 0 if self.status == "ok" else 1

    def to_dict(self) -> dict[str, Any]:
        """JSON-shaped data with exact decimals. Empty fields are left out, except the first three."""
        lost: list[float | Decimal] = []
        fields = {name: _plain(value, lost) for name, value in self if name in _ALWAYS_PRESENT or not _is_empty(value)}
        if lost:
            fields["notes"] = [*self.notes, "A value that was not a finite number (NaN or infinity) is shown as null."]
        return fields

    def to_json(self, *, indent: int | None = None) -> str:
        return _write(self.to_dict(), indent, 0)


def dumps(data: Any, *, indent: int | None = None) -> str:
    """Strict JSON for anything that holds payloads, decimals or dates."""
    return _write(_plain(data, []), indent, 0)


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal)


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, list | dict) and not value)


def _plain(value: Any, lost: list[float | Decimal]) -> Any:
    match value:
        case Enum():
            return _plain(value.value, lost)
        case None | bool() | str():
            return value
        case int():
            return value if abs(value) <= _LARGEST_EXACT_INTEGER else str(value)
        case Decimal() | float():
            if not math.isfinite(value):
                lost.append(value)
                return None
            too_large = isinstance(value, Decimal) and abs(value) > _LARGEST_EXACT_INTEGER and value == int(value)
            return str(int(value)) if too_large else value
        case list() | tuple() | set() | frozenset():
            return [_plain(item, lost) for item in value]
        case dict() | Mapping():
            return {str(key): _plain(item, lost) for key, item in value.items()}
        case date() | time():
            return value.isoformat()
        case Payload():
            return value.to_dict()
        case BaseModel():
            return {name: _plain(item, lost) for name, item in value if item is not None}
        case bytes():
            return base64.b64encode(value).decode()
        case _ if dataclasses.is_dataclass(value):
            return {field.name: _plain(getattr(value, field.name), lost) for field in dataclasses.fields(value)}
    return str(value)


def _write(value: Any, indent: int | None, depth: int) -> str:
    """The standard encoder cannot write a decimal as a JSON number."""
    if isinstance(value, str):
        return str(_quote(value))
    if isinstance(value, Decimal):
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, dict):
        items, ends = [f"{_quote(key)}: {_write(item, indent, depth + 1)}" for key, item in value.items()], "{}"
    elif isinstance(value, list):
        items, ends = [_write(item, indent, depth + 1) for item in value], "[]"
    else:
        return json.dumps(value)
    if indent is None or not items:
        return ends[0] + ", ".join(items) + ends[1]
    margin = "\n" + " " * indent * depth
    inner = margin + " " * indent
    return ends[0] + inner + f",{inner}".join(items) + margin + ends[1]
