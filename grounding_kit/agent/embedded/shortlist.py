"""Narrowing an agent's own tools to those that the question's words point to."""

from collections.abc import Iterable

from grounding_kit.agent.question.english import FUNCTION_WORDS
from grounding_kit.agent.question.words import name_words, root
from grounding_kit.project.agents import AgentSpec
from grounding_kit.tools.contract import Tool

_QUESTION_WORDS = {"what", "which", "where", "who", "when", "get", "give", "gives", "need"}


def shortlist(tools: Iterable[Tool], question: str, spec: AgentSpec) -> list[str]:
    """A word of a tool's name counts double. One that changes something is offered only as the best match."""
    asked = _roots(question)
    scores: dict[str, int] = {}
    acting = set()
    for tool in tools:
        examples = [text for text, calls in spec.examples.items() if any(tool.name in call for call in calls)]
        told = _roots(" ".join([tool.name, tool.description, *examples]))
        scores[tool.name] = len(asked & told) + len(asked & _roots(tool.name))
        acting |= set() if tool.read_only else {tool.name}
    best = max(scores.values())
    near = [name for name, score in scores.items() if 2 * score > best or not best]
    return [name for name in near if name not in acting or scores[name] == best > 1] or list(scores)


def _roots(text: str) -> set[str]:
    return {root(word) for word in name_words(text) if word not in FUNCTION_WORDS | _QUESTION_WORDS}
