"""A reply that has been read in full, the errors that carry one, and a folder of recorded ones."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grounding_kit.errors import DataError, LimitExceeded, SourceUnreachable
from grounding_kit.payload import loads
from grounding_kit.secrets import redact

_RECORDING_VERSION = 1
_RECORDED_HEADERS = ("content-type", "last-modified", "link")


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: dict[str, str]
    """By lower-case name."""
    content: bytes
    received: datetime = field(default_factory=lambda: datetime.now(UTC))
    replayed: bool = False

    def json(self) -> Any:
        """Numbers with a fraction are exact decimals."""
        try:
            return loads(self.content)
        except ValueError as error:
            raise DataError(f"The reply from {shown(self.url)} is not JSON, or is cut short.") from error
        except RecursionError as error:
            raise LimitExceeded(f"The reply from {shown(self.url)} is nested too deeply.") from error


class HttpError(SourceUnreachable):
    """The server answered with an error status. No answer at all is a plain SourceUnreachable."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply


class RateLimited(HttpError):
    reason = "rate_limited"


class Outage(HttpError):
    """A 5xx status that outlasted the retries."""


def shown(url: str) -> str:
    """Host and path. The login and the query string may hold secrets."""
    host, slash, path = url.partition("://")[2].partition("?")[0].partition("#")[0].partition("/")
    return redact(host.rpartition("@")[2] + slash + path).rstrip("/")


class Recordings:
    """One JSON file for each request, with known secrets masked."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, request: str, reply: Reply) -> None:
        try:
            body = {"text": redact(reply.content.decode())}
        except UnicodeDecodeError:
            body = {"base64": base64.b64encode(reply.content).decode()}
        saved = {
            "version": _RECORDING_VERSION,
            "url": redact(reply.url),
            "status": reply.status,
            "headers": {name: redact(reply.headers[name]) for name in _RECORDED_HEADERS if name in reply.headers},
            "received": reply.received.isoformat(),
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file(request).write_text(json.dumps(saved | body, indent=1), "utf-8")

    def load(self, request: str, url: str) -> Reply:
        file = self._file(request)
        if not file.is_file():
            raise SourceUnreachable(f"{self.folder} holds no recording of this request to {shown(url)}.")
        try:
            saved = json.loads(file.read_bytes())
            if saved["version"] != _RECORDING_VERSION:
                raise ValueError(saved["version"])
            content = saved["text"].encode() if "text" in saved else base64.b64decode(saved["base64"])
            received = datetime.fromisoformat(saved["received"])
            return Reply(saved["url"], saved["status"], saved["headers"], content, received, replayed=True)
        except (ValueError, KeyError, TypeError) as error:
            raise DataError(f"{file} is not a recording that this version can read. Record it again.") from error

    def _file(self, request: str) -> Path:
        return self.folder / f"{hashlib.sha256(redact(request).encode()).hexdigest()[:16]}.json"
