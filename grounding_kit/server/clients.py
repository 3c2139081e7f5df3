"""The configuration with which each MCP client reaches a project's server."""

import re
import sys
from typing import Any, Literal

from grounding_kit.errors import ConfigError
from grounding_kit.project.project import Project

Client = Literal["claude-desktop", "claude-code", "cursor", "vscode"]
CONFIG_FILES: dict[Client, str] = {
    "claude-desktop": "claude_desktop_config.json (Settings > Developer > Edit Config)",
    "claude-code": ".mcp.json in your working folder",
    "cursor": ".cursor/mcp.json, or ~/.cursor/mcp.json for every folder",
    "vscode": ".vscode/mcp.json",
}


def client_config(project: Project, client: Client, url: str | None, variable: str) -> dict[str, Any]:
    """With a `url`, the client reads its token from the environment variable `variable`."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", project.config.name).strip("-") or "grounding-kit"
    entry = _remote(client, url, variable) if url else _local(project)
    if client in ("claude-code", "vscode"):
        entry = {"type": "http" if url else "stdio"} | entry
    return {"servers" if client == "vscode" else "mcpServers": {name: entry}}


def _local(project: Project) -> dict[str, Any]:
    """A client starts it with almost no PATH, in any folder. `-P` keeps that folder's files from being imported."""
    return {"command": sys.executable, "args": ["-P", "-m", "grounding_kit", "serve", "--project", str(project.root)]}


def _remote(client: Client, url: str, variable: str) -> dict[str, Any]:
    if client == "claude-desktop":
        raise ConfigError("Claude Desktop's config file only starts local servers. Leave out --url.")
    reference = f"${{{variable}}}" if client == "claude-code" else f"${{env:{variable}}}"
    return {"url": url, "headers": {"Authorization": f"Bearer {reference}"}}
