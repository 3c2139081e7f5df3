"""The append-only record of calls: one JSON object a line."""

import json
import math
import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grounding_kit.errors import ConfigError
from grounding_kit.payload import Payload
from grounding_kit.secrets import MASK, redact

FORMAT_VERSION = 1
_SECRET_NAME = re.compile(r"passw|secret|credential|authorization|api.?key|private.?key|token$", re.IGNORECASE)
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_encode = json.JSONEncoder(default=str).encode


class AuditLog:
    def __init__(self, path: Path) -> None:
        self.path = path

    def open(self) -> int:
        """Before each call, so that no tool runs unrecorded and the file can be rotated at any time."""
        try:
            try:
                return os.open(self.path, _APPEND, 0o600)
            except FileNotFoundError:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                return os.open(self.path, _APPEND, 0o600)
        except OSError as error:
            raise ConfigError(
                f"Cannot write the audit log {self.path}: {error.strerror}. Make it writable, or set audit_log in "
                "grounding.yaml to another file or to null."
            ) from error


def audit_line(
    caller: str, tool: str, arguments: Mapping[str, Any] | None, payload: Payload, seconds: float, approved: bool
) -> bytes:
    entry = {
        "version": FORMAT_VERSION,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "caller": caller,
        "tool": redact(tool[:100]),
        "arguments": _masked(arguments),
        "status": payload.status,
        "reason": payload.reason,
        "as_of": payload.as_of,
        "approved": approved,
        "duration_ms": round(seconds * 1000, 2),
    }
    return _encode(entry).encode() + b"\n"


def _masked(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list | tuple):
        return [_masked(item) for item in value]
    if isinstance(value, Mapping):
        return {
            redact(str(key)): MASK if _SECRET_NAME.search(str(key)) else _masked(item) for key, item in value.items()
        }
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
