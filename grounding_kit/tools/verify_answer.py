"""The tool with which a model outside the kit checks its own draft."""

from datetime import date
from typing import Any

from grounding_kit.payload import Payload
from grounding_kit.tools.contract import Arguments, Caller, Tool
lazy from grounding_kit.verify import verify


class DraftArguments(Arguments):
    text: str
    question: str | None = None


def verify_answer() -> Tool:
    description = "Checks a draft answer's figures against the results you were given."
    return Tool("verify_answer", description, DraftArguments, _run)


def _run(arguments: DraftArguments, caller: Caller) -> dict[str, Any]:
    issued: list[Payload] = list(caller.payloads)
    verdict = verify(arguments.text, issued, question=caller.question or arguments.question or "", today=caller.today)
    claims = [
        {"text": claim.text, "supported": claim.supported}
        | ({"fact": claim.fact} if claim.supported else {"reason": claim.reason})
        # Rejections first, so that a cut to the size limit drops none of them.
        for claim in sorted(verdict.claims, key=lambda claim: claim.supported)
    ]
    used = [issued[claim.payload] for claim in verdict.claims if claim.supported and claim.payload is not None]
    return {
        "as_of": min((payload.as_of for payload in used if payload.as_of), default=caller.today or date.today()),
        "data_source": "results given to this caller",
        "verified": verdict.verified,
        "claims": claims,
        "evidence": False,
    }
