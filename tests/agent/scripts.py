"""Scripted models, for tests only."""

from datetime import date

from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

TODAY = date(2026, 12, 15)
QUESTION = "What was revenue in EMEA last month?"
ARGUMENTS = {"metric": "revenue", "period": "last month", "where": {"region": ["EMEA"]}}
RIGHT = "EMEA revenue in November 2026 was $12,000.00."


def query(**changes):
    return ToolCallPart("query_metric", ARGUMENTS | changes)


def scripted(*replies):
    """Each reply is text, a call or a list of calls. The last one repeats. `.seen` holds what the model was sent."""
    seen = []

    def reply(messages, info):
        step = replies[min(len(seen), len(replies) - 1)]
        seen.append((list(messages), info))
        if isinstance(step, ModelResponse):
            return step
        parts = [TextPart(step)] if isinstance(step, str) else step if isinstance(step, list) else [step]
        return ModelResponse([ToolCallPart(p.tool_name, p.args) if isinstance(p, ToolCallPart) else p for p in parts])

    model = FunctionModel(reply)
    model.seen = seen
    return model
