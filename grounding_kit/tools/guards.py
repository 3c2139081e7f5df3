"""Allowed values and approval: what is checked between validating a call and running it."""

import math
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from enum import Enum
from typing import Any

from pydantic import BaseModel

from grounding_kit.errors import ConfigError, Refused
from grounding_kit.payload import dumps
from grounding_kit.secrets import redact
from grounding_kit.settings import did_you_mean
from grounding_kit.tools.contract import Caller, Tool


class ApprovalPending(BaseException):
    """Raised by an approver whose answer will come with a later call. It passes through the dispatch."""


def check_guards(tool: Tool) -> None:
    """A guard on a misspelt argument would guard nothing."""
    arguments = tool.schema.get("properties", {}) if tool.schema else tool.arguments.model_fields
    for guards in tool.guards:
        factors = [factor for product in guards.approve_above for factor in _factors(product)]
        for name in [*guards.allowed, *factors]:
            if name not in arguments:
                raise ConfigError(
                    f"A guard on {tool.name} names {name!r}, which is not one of its arguments. "
                    + did_you_mean(name, arguments)
                )


def require_allowed(tool: Tool, arguments: BaseModel) -> None:
    for guards in tool.guards:
        for name, allowed in guards.allowed.items():
            for value in _each(dict(iter(arguments)).get(name)):
                if not any(_is(value, choice) for choice in allowed):
                    problem = f"{tool.name}: {str(value)[:100]!r} is not an allowed value of {name}."
                    raise Refused(problem, reason="not_allowed", suggestions=allowed[:20])


def _each(value: Any) -> list[Any]:
    values = value if isinstance(value, list | tuple | set | frozenset) else [value]
    return [item.value if isinstance(item, Enum) else item for item in values if item is not None]


def _is(value: Any, choice: str) -> bool:
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _number(value) == _number(choice)
    return str(value) == choice


def may_need_approval(tool: Tool) -> bool:
    return tool.approve_if is not None or any(guards.approve or guards.approve_above for guards in tool.guards)


def require_approval(tool: Tool, arguments: BaseModel, caller: Caller) -> bool:
    """Whether a person was asked and agreed. Raises when one should be asked and does not."""
    reason = next(_reasons_to_ask(tool, arguments, caller), None)
    if reason is None:
        return False
    if caller.approve is None:
        problem = f"{tool.name} needs a person's approval ({reason}), and nobody can be asked here. It was not run."
        raise Refused(problem, reason="approval_needed")
    if not caller.approve(redact(f"Allow {tool.name} with {dumps(arguments)}? Asked because {reason}.")):
        raise Refused(f"{tool.name} was not approved ({reason}). It was not run.", reason="approval_denied")
    return True


def _reasons_to_ask(tool: Tool, arguments: BaseModel, caller: Caller) -> Iterator[str]:
    values = dict(iter(arguments))
    for guards in tool.guards:
        for product, threshold in guards.approve_above.items():
            size = abs(math.prod((_number(values.get(factor)) for factor in _factors(product)), start=Decimal(1)))
            if size.is_nan():
                yield f"{product} is not known, so it may be above {threshold:,}"
            elif size > threshold:
                yield f"{product} is {size:,}, above {threshold:,}"
        if guards.approve:
            yield "the project asks for it on every call"
    if tool.approve_if and (reason := tool.approve_if(arguments, caller)):
        yield reason.rstrip(".") if isinstance(reason, str) else "the project's rule says so"


def _factors(product: str) -> list[str]:
    return [factor.strip() for factor in product.split("*")]


def _number(value: Any) -> Decimal:
    try:
        return Decimal(str(value))
    except InvalidOperation:
        return Decimal("NaN")
