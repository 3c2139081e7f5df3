"""The examples' eval sets can be passed: a scripted model that makes each case's calls gets every case right."""

import json
import re

import pytest
import yaml
from pydantic_ai import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from grounding_kit.evals.planning import RunOptions
from grounding_kit.evals.runner import run_eval
from grounding_kit.evals.scorecard import Scorecard
from tests.examples.yahoo import chart

# For the cases that give their truth as a value, or as having none.
OTHER_CALLS = {
    "outage": ("get_quote", {"ticker": "AAPL"}),
    "roi": ("calculate_roi", {"invested": 10000, "final_value": 12500, "years": 3}),
    "deduction": ("calculate_deduction", {"category": "meals", "amount": 340}),
    "unknown-account": ("get_holdings", {"account": "Offshore"}),
    "unknown-sector": ("get_recommendations", {"sector": "Mining"}),
}


def diligent(cases):
    """Calls the right tools, then repeats the sentences they gave."""
    by_question = {case["question"]: case for case in cases}

    def reply(messages, info):
        if results := [part.content for part in messages[-1].parts if isinstance(part, ToolReturnPart)]:
            told = [json.loads(result)["error"] if result.startswith("{") else result for result in results]
            return ModelResponse([TextPart("\n".join(re.split(r" \w+=|\n\S+ lot of", text)[0] for text in told))])
        asked = messages[0].parts[-1].content
        case = by_question.get(asked) or by_question[asked.split()[1]]
        calls = [(call["tool"], call.get("arguments", {})) for call in case.get("calls", []) if "fields" in call]
        return ModelResponse([ToolCallPart(*call) for call in calls or [OTHER_CALLS[case["id"]]]])

    return FunctionModel(reply)


@pytest.mark.parametrize(
    ("example", "file"), [("market-analyst", "cases"), ("market-analyst", "offline"), ("portfolio", "cases")]
)
def test_every_case_can_be_passed(open_example, yahoo, monkeypatch, example, file):
    for number, symbol in enumerate(["NVDA", "AAPL", "MSFT", "OCDO.L", "^VIX", "^TNX", "DX-Y.NYB"], start=1):
        yahoo.replies[symbol] = chart([round(3.7 * number + day / 50, 2) for day in range(63)])
    if file == "offline":
        monkeypatch.setenv("GROUNDING_OFFLINE", "1")
    project = open_example(example)
    cases = yaml.safe_load((project.root / "evals" / f"{file}.yaml").read_text("utf-8"))["cases"]

    run = run_eval(project, RunOptions(models=[diligent(cases)], arms=["tooled"], repeats=1))

    results = [result for row in Scorecard(run).rows for result in row]
    assert {result.question.case.id: result.grade.outcome for result in results} == {
        case["id"]: "right" for case in cases
    }
