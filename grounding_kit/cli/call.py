"""`grounding-kit call`"""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from grounding_kit.cli.options import (
    JsonOption,
    OfflineOption,
    ProjectOption,
    TodayOption,
    print_json,
    terminal_approval,
)
lazy from grounding_kit.project.project import Project
lazy from grounding_kit.tools.contract import Caller


def command(
    tool: Annotated[str, typer.Argument(help="As `grounding-kit tools` lists it.")],
    arguments: Annotated[str, typer.Argument(metavar="[JSON]", help="A JSON object; - reads standard input.")] = "{}",
    project: ProjectOption = None,
    today: TodayOption = None,
    offline: OfflineOption = False,
    as_json: JsonOption = False,
) -> None:
    """Call one of the project's tools, with no model, and print its payload as JSON.

    Example: grounding-kit call query_metric '{"metric": "revenue", "period": "last month"}'
    """
    sent = sys.stdin.read() if arguments == "-" else arguments
    # A person typed these arguments, so they stand where a question's own numbers would.
    caller = Caller("cli", today, question=sent.replace(",", ", "), approve=terminal_approval())
    with redirect_stdout(sys.stderr):
        payload = Project.open(project).toolbox([tool]).call(tool, sent, caller)
    print_json(payload)
    raise typer.Exit(payload.exit_code)
