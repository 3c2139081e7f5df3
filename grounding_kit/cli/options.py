"""Options and output habits that the commands share."""

import os
import re
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

lazy from grounding_kit.payload import dumps


def _parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date. Write it as YYYY-MM-DD.") from None


ProjectOption = Annotated[
    Path | None, typer.Option("--project", metavar="DIR", help="The project. Default: found from this folder upward.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
TodayOption = Annotated[
    date | None, typer.Option("--today", metavar="YYYY-MM-DD", parser=_parse_day, help="Read periods from this day.")
]
ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="local, local:HUB_ID_OR_FOLDER, anthropic:NAME, openai:NAME, google:NAME or compatible:NAME.",
    ),
]
BaseUrlOption = Annotated[str | None, typer.Option("--base-url", metavar="URL", help="The model server's address.")]
AgentOption = Annotated[str | None, typer.Option("--agent", metavar="NAME", help="Default: the project's first agent.")]


def print_json(document: Any) -> None:
    typer.echo(dumps(document, indent=2))


def tell(message: str) -> None:
    """Progress and advice go to standard error, so that standard output suits a pipe."""
    typer.echo(message, err=True)


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def terminal_approval() -> Callable[[str], bool] | None:
    """None where nobody can be asked."""
    return (lambda request: typer.confirm(printable(request), default=False, err=True)) if on_terminal() else None


def printable(text: str) -> str:
    """Text from data or a model must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def _go_offline(wanted: bool) -> bool:
    if wanted:
        os.environ["GROUNDING_OFFLINE"] = "1"
    return wanted


OfflineOption = Annotated[
    bool, typer.Option("--offline", callback=_go_offline, help="Use a project's bundled data, where it has some.")
]
