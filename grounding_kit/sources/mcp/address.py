"""`mcp:COMMAND ARGUMENTS` and `mcp:https://…`. A `.py` file as the command runs on the kit's own Python."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath

from grounding_kit.errors import ConfigError
from grounding_kit.sources.credentials import expand_location, extract_secrets
from grounding_kit.sources.http.reply import shown
from grounding_kit.sources.spec import SourceContext

PREFIX = "mcp:"
_LAUNCHER = re.compile(r"(?:python[\d.]*|py|node|npx|uvx?|pipx|bunx?|deno|docker|run|env)(?:\.exe)?|-.*|.*[=(;].*")


@dataclass(frozen=True)
class Address:
    words: list[str]
    """A command and its arguments, or one URL."""
    folder: Path

    @property
    def url(self) -> str | None:
        return self.words[0] if re.match("https?://", self.words[0]) else None

    @property
    def label(self) -> str:
        """The program's name without its arguments, which may hold secrets."""
        names = (PurePath(word).name for word in self.words)
        return shown(self.url) if self.url else next((name for name in names if not _LAUNCHER.fullmatch(name)), "MCP")


def read_address(location: str, context: SourceContext) -> Address:
    """Variables are filled in after splitting, so a value with spaces stays one argument. No shell is involved."""
    splitter = shlex.shlex(location.removeprefix(PREFIX), posix=True)
    splitter.whitespace_split, splitter.commenters, splitter.escape = True, "", "" if os.name == "nt" else "\\"
    extract_secrets(location, {}, "source")  # Secrets that were written out are masked too.
    try:
        words = [expand_location(word, context.environment) for word in splitter]
    except ValueError as error:
        raise ConfigError("The command after mcp: has a quote that is never closed.") from error
    if not words or not location.startswith(PREFIX):
        raise ConfigError("Write an MCP server's location as 'mcp:COMMAND ARGUMENTS' or mcp:https://HOST/PATH.")
    return Address(
        [sys.executable, *words] if words[0].endswith(".py") and "://" not in words[0] else words, context.root
    )
