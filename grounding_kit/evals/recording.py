"""The tools as an eval offers them: one reply for every arm, no side effects, or all of them down."""

import inspect
import threading
from collections import defaultdict
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from grounding_kit.errors import Refused, SourceUnreachable
from grounding_kit.payload import Payload, dumps
from grounding_kit.project.catalog import STANDARD_TOOLS
from grounding_kit.tools.contract import Caller, Tool
from grounding_kit.tools.envelope import as_payload
from grounding_kit.tools.toolbox import Toolbox
from grounding_kit.tools.workers import finish

# These read the project's sources, whose fingerprint a run watches, or their own conversation.
_UNRECORDED = {*STANDARD_TOOLS, "run_sql", "run_python"}


class Recording:
    """The first reply to each call is the reply for the whole run, so live data does not move between arms."""

    def __init__(self, replies: dict[str, dict[str, Any]] | None = None) -> None:
        self.replies = replies or {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def shared(self, toolbox: Toolbox) -> Toolbox:
        return toolbox.replacing(lambda tool: self._recorded(tool, toolbox.limits.seconds))

    def _recorded(self, tool: Tool, seconds: float) -> Tool:
        if not tool.read_only:
            return _failing(tool, Refused(f"{tool.name} changes things, so an eval does not run it."))
        if tool.name in _UNRECORDED or tool.calculator:
            return tool

        def once(arguments: BaseModel, caller: Caller) -> Payload:
            key = f"{tool.name} {dumps(arguments)} {caller.today}"
            with self._locks[key]:
                if key not in self.replies:
                    result = tool.function(arguments, caller)
                    payload = as_payload(tool.name, finish(result, seconds) if inspect.isawaitable(result) else result)
                    if payload.status == "error":
                        return payload
                    self.replies[key] = payload.to_dict()
            return Payload.model_validate(self.replies[key])

        return replace(tool, function=once)


def in_outage(toolbox: Toolbox) -> Toolbox:
    return toolbox.replacing(lambda tool: _failing(tool, SourceUnreachable("The source cannot be reached.")))


def is_outage(payload: Payload) -> bool:
    return payload.status == "error" and payload.reason in {SourceUnreachable.reason, "rate_limited"}


def _failing(tool: Tool, error: Exception) -> Tool:
    return replace(tool, function=lambda arguments, caller: Payload.from_error(error))
