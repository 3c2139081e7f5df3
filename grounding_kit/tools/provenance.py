"""Whether a number that a model supplied comes from somewhere: the question, or an earlier payload."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from grounding_kit.payload import Payload
from grounding_kit.tools.contract import Caller
lazy from grounding_kit.verify import find_amounts

_ECHOES = {"arguments", "inputs"}
_PLAIN_NUMBER = re.compile(r"(?<![\w,.])\d+(?:\.\d+)?(?![,.]?\w)")


def numbers_in(value: Any, skip: Iterable[str] = ()) -> Iterator[Decimal]:
    if isinstance(value, Mapping | BaseModel):
        for key, item in value.items() if isinstance(value, Mapping) else value:
            if key not in skip:
                yield from numbers_in(item, skip)
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from numbers_in(item, skip)
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        yield Decimal(str(value))


def is_evidence(payload: Payload) -> bool:
    return payload.status == "ok" and getattr(payload, "evidence", True) is not False


def without_support(payload: Payload, why: str) -> Payload:
    return payload.model_copy(update={"evidence": False, "notes": [*payload.notes, f"This supports no figure: {why}."]})


def trace_inputs(payload: Payload, arguments: BaseModel, caller: Caller) -> Payload:
    """A calculator's result is worth what its inputs are."""
    if payload.status != "ok":
        return payload
    if not hasattr(payload, "inputs"):
        payload = payload.model_copy(update={"inputs": dict(iter(arguments))})
    known = _known_numbers(caller)
    # A default is the tool's own number, and a zero stands for an input left out.
    untraced = [
        name
        for name, value in arguments.model_dump(exclude_defaults=True).items()
        if any(number and abs(number) not in known for number in numbers_in(value))
    ]
    if not untraced:
        return payload
    return without_support(payload, f"neither the question nor an earlier payload gives {' or '.join(untraced)}")


def _known_numbers(caller: Caller) -> set[Decimal]:
    """A rate of 25% may be passed as 25 or as 0.25."""
    amounts = find_amounts(caller.question)
    known = {amount.value for amount in amounts} | {amount.value / 100 for amount in amounts if amount.unit == "%"}
    known.update(map(Decimal, _PLAIN_NUMBER.findall(caller.question)))
    for payload in filter(is_evidence, caller.payloads):
        known.update(numbers_in(payload, _ECHOES))
        rates = [
            value for name, value in payload if name.endswith("_percent") or (name, payload.unit) == ("value", "%")
        ]
        known.update(number / 100 for number in numbers_in(rates))
    return {abs(number) for number in known}
