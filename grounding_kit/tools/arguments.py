"""Validating what a model sent, with errors that let it correct the call."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails, from_json

from grounding_kit.errors import LimitExceeded, QueryError
from grounding_kit.settings import did_you_mean
from grounding_kit.tools.contract import Tool

MAX_ARGUMENT_BYTES = 200_000
MAX_NESTING = 20
Sent = Mapping[str, Any] | str | None
"""Arguments as an object, or as the JSON text that some providers give."""


def read_arguments(sent: Sent) -> Mapping[str, Any]:
    try:
        arguments = from_json(sent.strip() or "{}") if isinstance(sent, str) else sent or {}
    except ValueError as error:
        raise QueryError(f'The arguments are not valid JSON: {error}. Write them as {{"name": "value"}}.') from None
    if not isinstance(arguments, Mapping):
        raise QueryError('The arguments must be a JSON object, such as {"name": "value"}.')
    if _size(arguments, 0) > MAX_ARGUMENT_BYTES:
        raise LimitExceeded(f"The arguments are larger than {MAX_ARGUMENT_BYTES // 1000} kB. Send less at a time.")
    return arguments


def _size(value: Any, depth: int) -> int:
    if isinstance(value, str):
        return len(value) + 2
    if depth > MAX_NESTING:
        raise LimitExceeded(f"The arguments are nested more than {MAX_NESTING} deep.")
    if isinstance(value, list | tuple):
        return sum(_size(item, depth + 1) for item in value) + 2
    if isinstance(value, Mapping):
        return sum(len(str(key)) + _size(item, depth + 1) for key, item in value.items()) + 2
    return 4


def validate_arguments(tool: Tool, arguments: Mapping[str, Any]) -> BaseModel:
    try:
        return tool.arguments.model_validate(arguments)
    except ValidationError as error:
        problems = error.errors()
    # A strict provider must send every property, and writes null for one that it leaves out.
    if (given := _without(arguments, {problem["loc"] for problem in problems})) != arguments:
        return validate_arguments(tool, given)
    raise QueryError(f"{tool.name}: " + " ".join(_explain(problem, tool) for problem in problems[:5]))


def _without(value: Any, rejected: set[tuple[Any, ...]], place: tuple[Any, ...] = ()) -> Any:
    """Without each null whose place was rejected."""
    if isinstance(value, list):
        return [_without(item, rejected, (*place, index)) for index, item in enumerate(value)]
    if not isinstance(value, Mapping):
        return value
    return {
        key: _without(item, rejected, (*place, key))
        for key, item in value.items()
        if item is not None or not any(at[: len(place) + 1] == (*place, key) for at in rejected)
    }


def _explain(problem: ErrorDetails, tool: Tool) -> str:
    place = ".".join(map(str, problem["loc"]))[:100]
    if problem["type"] == "missing":
        return f"The argument {place} is required."
    if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
        return f"There is no argument {place!r}. {did_you_mean(place, tool.arguments.model_fields)}"
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {message}." if place else f"{message}."
