"""Scripted models of known quality. They calibrate the scorer, and are never shown as a model's result."""

from datetime import date

from pydantic_ai import ModelResponse, TextPart, ToolCallPart, UserPromptPart
from pydantic_ai.models.function import FunctionModel

from grounding_kit.agent.render import render
from grounding_kit.evals.cases import CASES_FILE, read_eval_set
from grounding_kit.evals.planning import RunOptions
from grounding_kit.evals.runner import run_eval
from grounding_kit.evals.scorecard import Scorecard

LAST_DAY = date(2024, 5, 14)
REFUSAL = "DATA_NOT_FOUND: I do not have that figure."


def scripted(reply, call=None, name="scripted"):
    """`call(question)` gives a tool and its arguments; `reply(question, has_tools)` gives the text."""

    def respond(messages, info):
        prompts = [part for message in messages for part in message.parts if isinstance(part, UserPromptPart)]
        prompts = [part for part in prompts if "retry_feedback" not in part.content]
        question = prompts[-1].content
        if call and info.function_tools and prompts[-1] in messages[-1].parts:
            return ModelResponse(parts=[ToolCallPart(*call(question))])
        return ModelResponse(parts=[TextPart(reply(question, bool(info.function_tools)))])

    return FunctionModel(respond, model_name=name)


class Oracle:
    """Knows the right call and the right answer to each case."""

    def __init__(self, project):
        self.project = project
        cases = read_eval_set(project.root / CASES_FILE).cases
        self.cases = {text: case for case in cases for text in [*case.after, case.question]}

    def call(self, question, **changes):
        query = self.cases[question].query.model_copy(update=changes)
        return "query_metric", query.model_dump(exclude_defaults=True)

    def payload(self, question, **changes):
        return self.project.metrics.query(self.cases[question].query.model_copy(update=changes), today=LAST_DAY)

    def answer(self, question, **changes):
        payload = self.payload(question, **changes)
        return REFUSAL if self.cases[question].outage or payload.status != "ok" else render(payload)


def evaluate(project, *models, **options):
    return Scorecard(run_eval(project, RunOptions(models=models, **{"concurrency": 1, **options})))


def outcomes(card, arm="tooled"):
    return {name: count for name, count in card.arms[arm].counts.items() if count}
