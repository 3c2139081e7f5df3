"""A database that is a file."""

from contextlib import suppress
from pathlib import Path

from grounding_kit.errors import ConfigError
from grounding_kit.sources.adapter import Version
from grounding_kit.sources.files import find_files, version_of
from grounding_kit.sources.spec import SourceContext


def locate(path: str, context: SourceContext) -> Path:
    """A missing file is reported when it is first read, not here."""
    found = [context.root / path]
    with suppress(ConfigError):
        found = find_files(path, context)
    if len(found) > 1:
        raise ConfigError(f"{path} matches {len(found)} databases. Name one.")
    return found[0]


def version_with_log(database: Path, suffix: str) -> Version:
    """A commit may touch only the write-ahead log."""
    log = database.with_name(database.name + suffix)
    with suppress(OSError):
        if log.stat().st_size:
            return version_of([database, log])
    return version_of([database])
