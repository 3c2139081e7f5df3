"""Adapters, found through the entry point group `grounding_kit.adapters`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from grounding_kit.errors import ConfigError
from grounding_kit.secrets import redact
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.adapter import Adapter

GROUP = "grounding_kit.adapters"
# Asked in this order, after any third party's, so that a plug-in can claim a location that these would also take.
_BUILT_IN = ("csv", "parquet", "spreadsheet", "sql", "http", "mcp")


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=GROUP)}


@cache
def load_adapter(name: str) -> Adapter:
    if name not in _installed():
        raise ConfigError(f"No adapter named {name!r} is installed. {did_you_mean(name, sorted(_installed()))}")
    try:
        adapter: Adapter = _installed()[name].load()()
    except (ImportError, AttributeError) as error:
        raise ConfigError(f"The adapter {name!r} cannot be loaded: {error}. Install its package again.") from error
    return adapter


def adapter_for(location: str) -> str:
    """The name of the first adapter that recognizes a location."""
    for name in (*sorted(_installed().keys() - set(_BUILT_IN)), *_BUILT_IN):
        if load_adapter(name).recognizes(location):
            return name
    raise ConfigError(
        f"No adapter recognizes {redact(location)!r}. Give a CSV, Parquet or spreadsheet file, a glob of such files, "
        "a database URL, an HTTP URL or mcp:COMMAND, or name the adapter with --adapter."
    )
