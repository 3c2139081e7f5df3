"""A tool is a name, a description, a pydantic argument model and a function that returns a payload."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from pydantic import BaseModel

from grounding_kit.metrics.query import Scope
from grounding_kit.payload import Payload

Result = Payload | Mapping[str, Any]


@dataclass
class Caller:
    """Who is calling, and what their conversation has seen so far."""

    name: str = "cli"
    today: date | None = None
    """None means the real date in the project's time zone."""
    scope: Scope = field(default_factory=dict)
    question: str = ""
    approve: Callable[[str], bool] | None = None
    """Asks a person. Without it, a call that needs approval is denied."""
    payloads: list[Payload] = field(default_factory=list)
    state: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[BaseModel]
    function: Callable[[Any, Caller], Result | Awaitable[Result]]
    read_only: bool = True
