import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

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
    on_terminal,
    print_json,
    printable,
    tell,
)
from grounding_kit.errors import ModelUnreachable, QueryError
from grounding_kit.secrets import redact

_FAREWELLS = ("exit", "quit", "/exit", "/quit")


def command(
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
    """Talk to the agent. It keeps context, so "and APAC?" works. /new starts over; exit or Ctrl-D leaves.

    Example: grounding-kit chat --trace
    """

    start = partial(conversation.open_agent, project, agent, model, base_url, today, bare=bare, show_calls=True)
    asked, documents = start(), []
    asked.load()
    tell(f"Talking to {asked.model_name}. /new starts over; exit or Ctrl-D leaves.")
    for question in _questions():
        if question == "/new":
            asked = start()
            continue
        try:
            answer = asked.ask(question)
        except (ModelUnreachable, QueryError) as error:
            if not on_terminal():
                raise
            tell(f"Error: {redact(str(error))}")
            continue
        conversation.comment_on(answer, checked=asked.has_tools, trace=trace)
        documents.append({"question": question, **conversation.as_document(answer)})
        typer.echo(printable(answer.text) + "\n", err=as_json)
    if as_json:
        print_json({"turns": documents})


def _questions() -> Iterator[str]:
    prompt = "> " if on_terminal() and sys.stdout.isatty() else ""
    if prompt:
        with suppress(ImportError):  # Line editing and history, where the platform has them.
            import readline  # noqa: F401
    with suppress(EOFError):
        while (line := input(prompt).strip()).lower() not in _FAREWELLS:
            if line:
                yield line
