"""A source as it was typed, turned into a location that holds no secret and works from the project's folder."""

import os
import re
import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from grounding_kit.scaffold.words import identifier, unused
from grounding_kit.secrets import REFERENCE
from grounding_kit.sources.credentials import extract_secrets
from grounding_kit.sources.files import is_remote
from grounding_kit.sources.spec import SourceContext

_FILE_URL = re.compile(r"((?:sqlite|duckdb)[\w+]*:///)([^?$]+)")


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
    name = _name(typed)
    word = identifier(name, "data").upper()
    text, path = _from_project(typed, context.root, unused(taken, f"GROUNDING_{word}_PATH"))
    # A variable that is set already would overrule the secret that was typed.
    attempts = (extract_secrets(text, options, f"{word}{number if number > 1 else ''}") for number in count(1))
    hidden = next(each for each in attempts if not any(key in taken or context.environment.get(key) for key in each[2]))
    is_inside = path and not path.startswith(("../", "~")) and not Path(path).is_absolute()
    return Location(name, *hidden, [f"/{path}"] if is_inside else [])


def _from_project(typed: str, root: Path, variable: str) -> tuple[str, str | None]:
    """The location as seen from the project's folder, and the local path in it."""
    if file_url := _FILE_URL.fullmatch(typed):
        scheme, path = file_url[1], path_from(root, file_url[2])
    elif typed.startswith("mcp:") and "://" not in typed:
        return _command_from_project(typed, root), None
    elif is_remote(typed) or REFERENCE.match(typed):
        return typed, None
    else:
        scheme, path = "", path_from(root, typed)
    # Through the variable, a colleague, a container or CI can say where their copy is.
    return scheme + (path if re.search("[{}]", path) else f"${{{variable}:-{path}}}"), path


def _name(typed: str) -> str:
    """`orders` for `exports/orders-*.csv.gz`, and `exports` for `exports/*.csv`. Never a part of a secret."""
    place = REFERENCE.sub("", extract_secrets(typed, {}, "source")[0])
    if is_remote(place):
        place = re.sub(r"^.*://[^/]*|^mcp:.*|\?.*", "", place)
    parts = PurePosixPath(place.replace("\\", "/")).parts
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
