"""`grounding-kit verify`."""

import json
import sys
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import typer

from grounding_kit.cli.options import JsonOption, TodayOption
from grounding_kit.errors import ConfigError, DataError
lazy from grounding_kit.verify import Verdict, verify


def command(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text to check, or - to read standard input.")],
    evidence: Annotated[
        Path,
        typer.Option(
            "--evidence", metavar="FILE", help="JSON: a list of payloads, one payload, or `ask --json` output."
        ),
    ],
    question: Annotated[str, typer.Option("--question", help="The question that the text answers.")] = "",
    today: TodayOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check each figure, date and comparison in a text against payloads. Exits 1 if any is unsupported.

    Example: grounding-kit verify "Revenue fell 10% in Q3." --evidence payloads.json
    """
    if text == "-" == str(evidence):
        raise ConfigError("Standard input can carry the text or the evidence, not both. Put one in a file.")
    payloads = _read_payloads(evidence)
    written = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if text == "-" else text
    verdict = verify(written, payloads, question=question, today=today)
    if as_json:
        # A verdict holds no decimals, and the payload serializer would load pydantic.
        typer.echo(json.dumps(asdict(verdict), indent=2, ensure_ascii=False))
    else:
        _show(verdict)
    raise typer.Exit(0 if verdict.verified else 1)


def _read_payloads(path: Path) -> list[dict[str, Any]]:
    try:
        document = json.loads(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes(), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} cannot be read as JSON: {error}. Give a JSON list of payloads.") from None
    if isinstance(document, dict):
        document = document["evidence"] if isinstance(document.get("evidence"), list) else [document]
    if not isinstance(document, list) or not all(isinstance(payload, dict) for payload in document):
        raise DataError(f"{path} is not a list of payloads. Save some with: grounding-kit query METRIC --json")
    return document


def _show(verdict: Verdict) -> None:
    for claim in verdict.claims:
        mark = typer.style("ok  ", fg="green") if claim.supported else typer.style("FAIL", fg="red", bold=True)
        typer.echo(f"{mark}  {claim.text}  ({claim.fact or claim.reason})")
    if not verdict.claims:
        typer.echo("Verified: the text makes no claim to check.")
    elif verdict.verified:
        typer.echo("Verified: every claim is supported.")
    else:
        typer.echo(f"Not verified: {len(verdict.failures)} of {len(verdict.claims)} claims unsupported.")
