"""Making whatever a tool returned into a payload that is dated, free of secrets and within its limits."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from grounding_kit.errors import ConfigError, LimitExceeded
from grounding_kit.payload import NOT_FOUND, Payload
from grounding_kit.secrets import redact

_LONGEST_TEXT = 1_000


@dataclass(frozen=True)
class Reply:
    """A payload with its JSON, which is written once."""

    payload: Payload
    json: str


def as_payload(tool: str, result: object) -> Payload:
    payload = result if isinstance(result, Payload) else _from_fields(tool, result)
    if payload.status != "ok":
        return _as_failure(payload)
    if missing := [name for name in ("as_of", "data_source") if not getattr(payload, name)]:
        raise _broken(tool, f"gave no {' or '.join(missing)}, so its result is withheld")
    if not _is_iso(str(payload.as_of)):
        raise _broken(tool, f"gave the as_of {payload.as_of!r}, which is not an ISO 8601 date or time")
    return payload


def _from_fields(tool: str, result: object) -> Payload:
    if not isinstance(result, Mapping | BaseModel):
        raise _broken(tool, f"returned {type(result).__name__}, not a dict or a Payload")
    fields = dict(result)
    if fields.get("error"):
        fields.setdefault("status", "not_found" if str(fields["error"]).startswith(NOT_FOUND) else "error")
    try:
        return Payload(**fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise _broken(tool, f"gave a {problem['loc'][0]} that does not fit the envelope ({problem['msg']})") from None


def _as_failure(payload: Payload) -> Payload:
    error = payload.error or payload.reason or "The tool gave no reason."
    if payload.status == "not_found" and NOT_FOUND not in error:
        error = f"{NOT_FOUND}: {error}"
    return payload.model_copy(update={"error": error, "value": None})


def _is_iso(text: str) -> bool:
    """A year or a month alone will do."""
    try:
        datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
    except ValueError:
        return False
    return True


def _broken(tool: str, fault: str) -> ConfigError:
    example = '{"as_of": "2026-03-31", "data_source": "ledger", "value": 12}'
    return ConfigError(f"The tool {tool} {fault}. It must return something like {example}.", reason="invalid_payload")


def seal(payload: Payload, max_rows: int, max_bytes: int) -> Reply:
    reply = _written(_cut(payload, "rows", max_rows))
    return reply if _fits(reply.json, max_bytes) else _shrunk(reply.payload, max_bytes)


def _written(payload: Payload) -> Reply:
    text = payload.to_json()
    # JSON's escapes could hide a secret from a search of the text.
    if "\\" in text or _safe(text) != text:
        fields = payload.to_dict()
        if (masked := _map_texts(fields, _safe)) != fields:
            payload = Payload(**masked)
            text = payload.to_json()
    return Reply(payload, text)


def _safe(text: str) -> str:
    """Without secrets, and without half characters, which cannot be sent as UTF-8."""
    return redact(text).encode(errors="replace").decode()


def _shrunk(payload: Payload, max_bytes: int) -> Reply:
    """Long texts are shortened, then the longest lists cut. No figure is ever changed."""
    fields = payload.to_dict()
    payload = Payload(**(shortened := _map_texts(fields, _shorten)))
    if shortened != fields:
        payload = _truncated(payload, f"Text longer than {_LONGEST_TEXT:,} characters is cut short.")
    sizes = {name: len(str(items)) for name, items in payload if isinstance(items, list) and name != "notes"}
    while not _fits(text := payload.to_json(), max_bytes):
        if not sizes:
            raise LimitExceeded(f"The result is larger than {max_bytes:,} bytes. Ask for less, or raise limits.bytes.")
        longest = max(sizes, key=sizes.__getitem__)
        del sizes[longest]
        payload = _cut_to_fit(payload, longest, max_bytes)
    return Reply(payload, text)


def _cut_to_fit(payload: Payload, name: str, max_bytes: int) -> Payload:
    def too_large(count: int) -> bool:
        return not _fits(_cut(payload, name, count).to_json(), max_bytes)

    counts = range(1, min(len(getattr(payload, name)), max_bytes))
    return _cut(payload, name, bisect_left(counts, True, key=too_large))


def _cut(payload: Payload, name: str, count: int) -> Payload:
    items = getattr(payload, name)
    if len(items) <= count:
        return payload
    shorter = payload.model_copy(update={name: items[:count]})
    return _truncated(shorter, f"Not all {name} are shown. Ask for less to see the rest.")


def _truncated(payload: Payload, note: str) -> Payload:
    return payload.model_copy(update={"truncated": True, "notes": list(dict.fromkeys([*payload.notes, note]))})


def _fits(text: str, max_bytes: int) -> bool:
    return len(text.encode()) <= max_bytes


def _shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _map_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_map_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {change(key): _map_texts(item, change) for key, item in value.items()}
    return value
