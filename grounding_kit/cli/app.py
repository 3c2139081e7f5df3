"""The `grounding-kit` command."""

import atexit
import gc
import importlib
import io
import sys
from collections.abc import Iterable
from typing import Annotated
lazy from importlib.metadata import version

import typer

from grounding_kit.cli.options import print_json, tell
from grounding_kit.errors import GroundingError
from grounding_kit.secrets import redact
lazy from grounding_kit.payload import Payload

# Each is a module here that holds `command`: a function, or a Typer group.
COMMANDS = (
    "new",
    "add",
    "demo",
    "describe",
    "query",
    "call",
    "ask",
    "chat",
    "verify",
    "eval",
    "serve",
    "connect",
    "tools",
    "osi",
    "check",
    "update",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"grounding-kit {version('grounding-kit')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Scaffold an agent that answers only from your data, with as_of and data_source on every figure.

    Start with: grounding-kit new sales-agent --from orders.csv
    """


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(name="grounding-kit", no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in names:
        command = importlib.import_module(f"grounding_kit.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            # Free text may start with a bullet or a minus sign.
            app.command(name, context_settings={"ignore_unknown_options": name in ("ask", "verify")})(command)
    return app


def main() -> None:
    # Most of what a command builds lives until exit, so searching it for garbage, often or at the end, is wasted.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Building only the command that was asked for keeps start-up short.
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        build_app(asked or COMMANDS)()
    except GroundingError as error:
        _fail(error)
    except OSError as error:
        _fail(GroundingError(f"{error.filename or 'Input or output failed'}: {error.strerror or error}."))


def _fail(error: GroundingError) -> None:
    tell(f"Error: {redact(str(error))}")
    if "--json" in sys.argv:
        print_json(Payload.from_error(error))
    sys.exit(error.exit_code)
