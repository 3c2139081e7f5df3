"""`${VAR}` references, and keeping their values out of everything the kit writes."""

import os
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, quote_plus

lazy from dotenv import dotenv_values

from grounding_kit.errors import ConfigError

REFERENCE = re.compile(r"\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}")
MASK = "***"
_URL_PASSWORD = re.compile(r"(://[^/\s:@]*:)([^\s/]+)(@)")
# Masking a shorter value, such as a page size, would garble ordinary text and figures.
_SHORTEST_SECRET = 6
_known: tuple[str, ...] = ()


def remember_secret(value: str) -> None:
    """From now on `redact` masks this value, also where a URL has escaped it."""
    global _known
    passwords = [match[2] for match in _URL_PASSWORD.finditer(value)]
    spellings = {form for text in (value, *passwords) for form in (text, quote(text, safe=""), quote_plus(text))}
    long_enough = {form for form in spellings if len(form) >= _SHORTEST_SECRET}
    _known = tuple(sorted(long_enough.union(_known), key=len, reverse=True))


def redact(text: str) -> str:
    for secret in _known:
        text = text.replace(secret, MASK)
    return _URL_PASSWORD.sub(rf"\1{MASK}\3", text) if "://" in text else text


class Environment:
    """Variables from the process, then from a project's `.env`, then `extra` (not yet saved by `new`)."""

    def __init__(self, folder: Path, extra: dict[str, str] | None = None) -> None:
        self.file = folder / ".env"
        self.extra = extra or {}

    @cached_property
    def _saved(self) -> dict[str, str | None]:
        if not self.file.is_file():
            return {}

        return dotenv_values(self.file, interpolate=False)

    def get(self, name: str) -> str | None:
        return os.environ.get(name) or self._saved.get(name) or self.extra.get(name)

    def expand(self, text: str) -> str:
        """Fill in `${VAR}` and `${VAR:-default}`. A variable with no default counts as a secret."""
        return REFERENCE.sub(self._fill, text)

    def _fill(self, reference: re.Match[str]) -> str:
        name, default = reference[1], reference[2]
        value = self.get(name)
        if default is not None:
            return value or default
        if not value:
            raise ConfigError(f"The variable {name} is not set. Set it in the environment or in {self.file}.")
        remember_secret(value)
        return value
