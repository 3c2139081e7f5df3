"""Showing a proposal and, on a terminal, asking about it."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import typer

from grounding_kit.cli.options import printable, tell
from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.metrics.definitions import Metric
from grounding_kit.scaffold.proposal import Proposal
from grounding_kit.scaffold.request import Request
from grounding_kit.secrets import redact

Propose = Callable[[Request], Proposal]
_MOST_SHOWN = 25
_IN_WORDS = {
    "dmy": "day first (dmy)",
    "mdy": "month first (mdy)",
    "ymd": "year first (ymd)",
    ".": "a decimal point, as in 1,234.56",
    ",": "a decimal comma, as in 1.234,56",
}
_EDITS = {
    "t": ("time", "Business date (a column, year+month, or none)"),
    "m": ("metrics", "Metric, as NAME=AGG(COLUMN); those you name replace the proposed ones"),
    "d": ("dimensions", "Column to expose as a dimension"),
    "r": ("without", "Name of the metric or dimension to remove"),
}


def agree(request: Request, propose: Propose, *, ask: bool) -> Proposal:
    """Propose until the user accepts. Without `ask`, the first proposal stands and an ambiguity raises."""
    tell("Reading the source…")
    request, proposal = _settle(request, propose) if ask else (request, propose(request))
    _show(proposal)
    while ask and (edited := _edit(request)):
        try:
            request, proposal = _settle(edited, propose)
        except (ConfigError, DataError) as error:
            tell(redact(str(error)))
        else:
            _show(proposal)
    return proposal


def _settle(request: Request, propose: Propose) -> tuple[Request, Proposal]:
    while True:
        try:
            return request, propose(request)
        except AmbiguousData as doubt:
            tell(f"\n{redact(doubt.problem)}")
            request = request.settled(doubt.flag, _choose(doubt.flag, doubt.choices))


def _choose(flag: str, choices: Sequence[str]) -> str:
    if len(choices) == 1 and choices[0].endswith("=YYYY"):
        key = choices[0].removesuffix("=YYYY")
        return f"{key}={typer.prompt(key.capitalize(), type=int, err=True)}"
    for number, choice in enumerate(choices, 1):
        tell(printable(f"  {number}) {_IN_WORDS.get(choice, choice)}"))
    listed = {each: each for each in choices} | {str(number): choice for number, choice in enumerate(choices, 1)}
    while True:
        answer = str(typer.prompt(f"Your choice for {flag}", err=True)).strip()
        # A table or an option may be one that is not listed.
        if answer in listed or not _IN_WORDS.keys() & choices:
            return listed.get(answer, answer)
        tell(f"Type a number from 1 to {len(choices)}.")


def _edit(request: Request) -> Request | None:
    """None once the user accepts."""
    question = "Accept? [y]es, [n]o, or change: [t]ime, [m]etric, [d]imension, [r]emove"
    while (key := str(typer.prompt(question, default="y", err=True)).strip().lower()[:1]) not in ("y", "n", *_EDITS):
        tell("Type one of the letters in brackets.")
    if key == "n":
        raise typer.Abort
    if key == "y":
        return None
    field, prompt = _EDITS[key]
    answer = str(typer.prompt(prompt, err=True)).strip()
    change: dict[str, Any] = {field: answer if field == "time" else (*getattr(request, field), answer)}
    return replace(request, **change)


def _show(proposal: Proposal) -> None:
    source, width = proposal.source, max(map(len, proposal.metrics))
    metrics = [f"{name:{width}}  {_formula(metric)}" for name, metric in proposal.metrics.items()]
    if len(metrics) > _MOST_SHOWN:
        metrics[_MOST_SHOWN:] = [f"and {len(metrics) - _MOST_SHOWN} more"]
    sections = {
        "Source": [proposal.label],
        "Time": [source.time or "none"],
        "Metrics": metrics,
        "Dimensions": textwrap.wrap(", ".join(source.dimensions) or "none", 88),
        "Joins": textwrap.wrap(", ".join(source.joins), 88),
        "Currency": [f"by {source.currency}; different ones are never added"] if source.currency else [],
        "Noted": [line for note in proposal.findings for line in textwrap.wrap(note, 88, subsequent_indent="  ")],
    }
    tell("")
    for heading, lines in sections.items():
        for index, line in enumerate(lines):
            tell(printable(redact(f"  {'' if index else heading:12}{line}")))
    tell("")


def _formula(metric: Metric) -> str:
    if metric.numerator:
        return f"{metric.numerator} / {metric.denominator}"
    formula = f"{metric.agg}({metric.column or metric.expr or ''})"
    return formula + (f" where {metric.filter}" if metric.filter else "") + (f", {metric.unit}" if metric.unit else "")


def summary(proposal: Proposal) -> dict[str, Any]:
    """For `--json`."""
    return {
        "source": proposal.name,
        "data_source": proposal.label,
        "time": proposal.source.time,
        "metrics": [
            {"name": name, **each.model_dump(exclude_defaults=True)} for name, each in proposal.metrics.items()
        ],
        "dimensions": [{"name": name, "column": each.column} for name, each in proposal.source.dimensions.items()],
        "findings": list(map(redact, proposal.findings)),
    }


def tell_secrets(proposal: Proposal) -> None:
    if names := ", ".join(proposal.location.secrets):
        tell(f"{names} went to .env, which git ignores, and nowhere else. Give CI and Docker the same.")
