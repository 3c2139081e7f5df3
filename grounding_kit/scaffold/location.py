"""A source as it was typed, turned into a location that holds no secret and works from the project's folder."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from grounding_kit.scaffold.words import identifier, unused
from grounding_kit.secrets import REFERENCE
from grounding_kit.sources.credentials import extract_secrets
from grounding_kit.sources.files import is_remote
from grounding_kit.sources.spec import SourceContext

_FILE_URL = re.compile(r"((?:sqlite|duckdb)[\w+]*:///)([^?]+)")


@dataclass(frozen=True)
class Location:
    name: str
    """A word for the source, such as its file's stem."""
    text: str
    options: dict[str, Any]
    secrets: dict[str, str]
    """For `.env`, by variable."""
    ignored: list[str]
    """For `.gitignore`, where the data lies inside the project."""


def settle_location(typed: str, options: dict[str, Any], context: SourceContext, taken: set[str]) -> Location:
    """`taken` holds the variables that the project's other sources use."""
    path = None
    if file_url := _FILE_URL.fullmatch(typed):
        path = path_from(context.root, file_url[2])
        name, text = _stem(file_url[2]), file_url[1] + path
    elif typed.startswith("mcp:") and "://" not in typed:
        name, text = "data", _command_from_project(typed, context.root)
    elif is_remote(typed) or REFERENCE.match(typed):
        name, text = _stem(urlsplit(typed.removeprefix("mcp:")).path) if "@" not in typed else _tail(typed), typed
    else:
        path = path_from(context.root, typed)
        name, text = _stem(typed), path
        if not re.search(r"[{}]", text):
            # A colleague, a container or CI can then say where their copy is.
            text = f"${{{unused(taken, identifier(name, 'data').upper() + '_PATH')}:-{text}}}"
    prefix = identifier(name, "data").upper()
    while any(variable.startswith(f"{prefix}_") for variable in taken):
        prefix += "2"
    is_inside = path and not path.startswith(("../", "~")) and not Path(path).is_absolute()
    return Location(name, *extract_secrets(text, options, prefix), [f"/{path}"] if is_inside else [])


def _tail(url: str) -> str:
    """The database's name, taken with care not to take a part of a password for it."""
    return _stem(url.rpartition("@")[2].partition("?")[0].partition("/")[2])


def _stem(path: str) -> str:
    """`orders` for `exports/orders-*.csv.gz`, and `exports` for `exports/*.csv`."""
    parts = PurePosixPath(REFERENCE.sub("", path).replace("\\", "/")).parts
    stems = [re.split(r"\*|\?|\.[A-Za-z]", part)[0].strip("-_ ./") for part in parts]
    return next((stem for stem in reversed(stems) if re.search(r"[^\W\d_]", stem)), "data")


def path_from(root: Path, typed: str) -> str:
    """An absolute path outside the project, such as one on a shared drive, stays as it is."""
    path = Path(os.path.abspath(Path(typed).expanduser()))  # noqa: PTH100 (a link such as latest.csv must stay one)
    if not path.is_relative_to(root) and (
        Path(typed).is_absolute() or typed.startswith("~") or path.drive != root.drive
    ):
        return Path(typed).as_posix()
    return Path(os.path.relpath(path, root)).as_posix()


def _command_from_project(typed: str, root: Path) -> str:
    """The server will be started in the project's folder, so its script must be named from there."""
    for word in typed.removeprefix("mcp:").split():
        if not Path(word).is_absolute() and os.path.isfile(word):  # noqa: PTH113 (never raises)
            path = path_from(root, word)
            moved = shlex.quote(path if "/" in path or "/" not in word else f"./{path}")
            typed = re.sub(rf"(?<![^\s:]){re.escape(word)}(?!\S)", moved.replace("\\", r"\\"), typed)
    return typed
