"""What `ask` and `chat` share: opening the agent, and showing its calls and answers."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding_kit.cli.options import printable, tell, terminal_approval
lazy from grounding_kit.agent.agent import Agent
lazy from grounding_kit.agent.answer import Answer, Call
lazy from grounding_kit.payload import dumps
lazy from grounding_kit.project.project import Project

BareOption = Annotated[bool, typer.Option("--bare", help="Give the model no tools, to see what it says alone.")]
TraceOption = Annotated[bool, typer.Option("--trace", help="Show the calls, and the verdict on each claim.")]
BARE_WARNING = "Bare model: it had no data, and nothing it says is checked."


def open_agent(
    project: Path | None,
    name: str | None,
    model: str | None,
    base_url: str | None,
    today: date | None,
    *,
    bare: bool,
    show_calls: bool,
) -> Agent:
    return Agent(
        Project.open(project),
        name,
        model=model,
        base_url=base_url,
        bare=bare,
        today=today,
        approve=terminal_approval(),
        on_call=_show_call if show_calls else None,
    )


def comment_on(answer: Answer, *, checked: bool, trace: bool) -> None:
    if trace:
        _show_trace(answer)
    if not checked:
        tell(BARE_WARNING)


def _show_trace(answer: Answer) -> None:
    for draft in answer.stopped_drafts:
        tell(printable(f"stopped draft: {draft.text!r}\n  because: {draft.reason}"))
    for claim in answer.claims:
        verdict = f"supported by {claim.fact}" if claim.supported else f"NOT supported: {claim.reason}"
        tell(printable(f"claim {claim.text!r}: {verdict}"))
    tokens = f"{answer.input_tokens:,} tokens in, {answer.output_tokens:,} out"
    tell(f"{answer.model}: {answer.seconds:.1f} s, {tokens}, answer written by {answer.written_by}")


def as_document(answer: Answer) -> dict[str, Any]:
    return {
        "answer": answer.text,
        "evidence": answer.evidence,
        "claims": answer.claims,
        "model": answer.model,
        "written_by": answer.written_by,
        "calls": [{"tool": call.tool, "arguments": call.arguments} for call in answer.calls],
        "output": answer.output and answer.output.model_dump(),
        "seconds": round(answer.seconds, 2),
    }


def _show_call(call: Call) -> None:
    tell(printable(f"→ {call.tool} {dumps(call.arguments)}: {call.payload.reason or call.payload.status}"))
