"""`grounding-kit serve`"""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from grounding_kit.cli.options import OfflineOption, ProjectOption, TodayOption, on_terminal, tell
from grounding_kit.errors import ConfigError
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.server.http import http_app, listen, run_http
lazy from grounding_kit.server.startup import collector_paused, import_sdk
lazy from grounding_kit.server.stdio import run_stdio, stdio_app
lazy from grounding_kit.server.streams import Wire

_HOST, _PORT = "127.0.0.1", 8000


def command(
    http: Annotated[bool, typer.Option("--http", help="Streamable HTTP at /mcp. Needs a bearer token.")] = False,
    host: Annotated[str, typer.Option(help="With --http, the address to listen on.")] = _HOST,
    port: Annotated[int, typer.Option(min=0, max=65_535, help="With --http. 0 picks a free port.")] = _PORT,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --http, a host name that clients use. Repeatable.")
    ] = None,
    project: ProjectOption = None,
    today: TodayOption = None,
    offline: OfflineOption = False,
) -> None:
    """Serve the project's tools to MCP clients, over standard input and output or over HTTP.

    Example: GROUNDING_TOKEN=... grounding-kit serve --http --port 8000
    """
    if http:
        _serve_http(project, today, host, port, allow_host or [])
    elif (host, port, allow_host) != (_HOST, _PORT, None):
        raise ConfigError("--host, --port and --allow-host go with --http. Add it, or leave them out.")
    else:
        _serve_stdio(project, today)


def _serve_stdio(folder: Path | None, today: date | None) -> None:
    if on_terminal():
        tell("Waiting for an MCP client on standard input. To set one up, run: grounding-kit connect claude-desktop")

    with collector_paused():
        wire = Wire()
        import_sdk()

        server = stdio_app(Project.open(folder), today)
    run_stdio(server, wire)


def _serve_http(folder: Path | None, today: date | None, host: str, port: int, names: list[str]) -> None:
    address = f"[{host}]" if ":" in host else host
    with collector_paused():
        app = http_app(Project.open(folder), [address, *names], today)
    listener = listen(host, port)
    tell(f"Serving MCP at http://{address}:{listener.getsockname()[1]}/mcp. Press Ctrl-C to stop.")
    run_http(app, listener)
