from typing import Annotated

import typer

from grounding_kit.cli import conversation
from grounding_kit.cli.options import (
    AgentOption,
    BaseUrlOption,
    JsonOption,
    ModelOption,
    OfflineOption,
    ProjectOption,
    TodayOption,
    print_json,
    printable,
)


def command(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In plain words.")],
    bare: conversation.BareOption = False,
    agent: AgentOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    trace: conversation.TraceOption = False,
    offline: OfflineOption = False,
    project: ProjectOption = None,
    today: TodayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask the agent one question. Its figures are checked against the data before you see them.

    Example: grounding-kit ask "How did EMEA do last month?"
    """
    asked = conversation.open_agent(project, agent, model, base_url, today, bare=bare, show_calls=trace)
    answer = asked.ask(question)
    conversation.comment_on(answer, checked=asked.has_tools, trace=trace)
    if as_json:
        print_json(conversation.as_document(answer))
    else:
        typer.echo(printable(answer.text))
    raise typer.Exit(answer.exit_code)
