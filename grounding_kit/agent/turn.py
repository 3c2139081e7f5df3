"""One question's tool calls, stopped drafts and token counts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from grounding_kit.agent.answer import Call, Draft
from grounding_kit.payload import Payload
from grounding_kit.tools.contract import Caller
from grounding_kit.tools.toolbox import Toolbox

METRIC_TOOL = "query_metric"
LOOKING_AROUND = ("describe_metrics", "search_values", "verify_answer")
MAX_CALLS = 32


class LeftToCode(Exception):
    """Code is to write the answer from the payloads."""


class Withheld(LeftToCode):
    """The model gave no answer that may be shown. The message says why, and holds none of its figures."""


@dataclass
class Turn:
    question: str
    today: date
    toolbox: Toolbox
    caller: Caller
    on_call: Callable[[Call], None] | None = None
    calls: list[Call] = field(default_factory=list)
    stopped: list[Draft] = field(default_factory=list)
    input_tokens: int = 0
    output_tokens: int = 0

    def __post_init__(self) -> None:
        self.earlier = list(self.caller.payloads)

    @property
    def payloads(self) -> list[Payload]:
        return [call.payload for call in self.calls]

    async def call(self, tool: str, arguments: dict[str, Any]) -> Payload:
        call = Call(tool, arguments, await self.toolbox.acall(tool, arguments, self.caller))
        self.calls.append(call)
        if self.on_call:
            self.on_call(call)
        return call.payload
