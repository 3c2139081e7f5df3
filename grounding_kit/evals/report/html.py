"""The report as one self-contained page."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from grounding_kit.evals.grading import Response
from grounding_kit.evals.report import words
from grounding_kit.evals.scorecard import CRITERIA, Result, Scorecard
from grounding_kit.evals.statistics import SIGNIFICANT
from grounding_kit.evals.thresholds import Check
from grounding_kit.payload import dumps
from grounding_kit.verify import Claim


def html(card: Scorecard, checks: Sequence[Check]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    script = _asset("report.js")
    return environment.from_string(_asset("report.html.jinja")).render(
        card=card,
        checks=checks,
        words=words,
        criteria=CRITERIA,
        significant=SIGNIFICANT,
        example=_example(card),
        pieces=_pieces,
        dumps=dumps,
        shelf=_Shelf(),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("grounding_kit.evals.report").joinpath(name).read_text("utf-8")


class _Shelf:
    """Each payload once, however many figures point to it."""

    def __init__(self) -> None:
        self.texts: dict[str, int] = {}

    def place(self, payloads: list[dict[str, Any]]) -> str:
        return " ".join(str(self.texts.setdefault(dumps(payload, indent=2), len(self.texts))) for payload in payloads)


def _pieces(response: Response) -> Iterator[tuple[str, Claim | None]]:
    """The answer's body, cut at each figure and at every other claim that nothing supports."""
    body, position = response.attempt.body, 0
    figures = [claim for claim in response.claims if claim.kind == "amount"]
    others = [c for c in response.unsupported if all(c.end <= f.start or f.end <= c.start for f in figures)]
    for claim in sorted([*figures, *others], key=lambda claim: claim.start):
        if claim.start >= position and body[claim.start : claim.end] == claim.text:
            yield body[position : claim.start], None
            yield claim.text, claim
            position = claim.end
    yield body[position:], None


def _example(card: Scorecard) -> list[Result] | None:
    """A question with a figure for an answer on which the arms differ, whichever did better; a wrong figure first."""
    outcomes = [({result.grade.outcome for result in row} - {"errors"}, row) for row in card.rows]
    differing = [(each, row) for each, row in outcomes if len(each) > 1 and row[0].question.truth.readings]
    return min(differing, key=lambda pair: "wrong" not in pair[0])[1] if differing else None
