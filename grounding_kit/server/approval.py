"""Asking the person behind an MCP client, in the way that its protocol version allows."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from grounding_kit.tools.guards import ApprovalPending

SECONDS_TO_ANSWER = 600
_MOST_PENDING = 1_000
_FIELD = "approve"
_FORM = {"type": "object", "properties": {_FIELD: {"type": "boolean", "title": "Approve"}}, "required": [_FIELD]}
_CAN_ASK = types.ClientCapabilities(elicitation=types.ElicitationCapability(form=types.FormElicitationCapability()))


class InputNeeded(ApprovalPending):
    def __init__(self, result: types.InputRequiredResult) -> None:
        self.result = result


@dataclass(frozen=True)
class _Asked:
    caller: str
    question: str
    expires: float


class Approvals:
    def __init__(self) -> None:
        self._pending: dict[str, _Asked] = {}

    def approver(
        self, context: ServerRequestContext, call: types.CallToolRequestParams, caller: str
    ) -> Callable[[str], bool] | None:
        """None where nobody can be asked. The function runs on a worker thread."""
        if not context.session.check_client_capability(_CAN_ASK):
            return None
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return lambda question: self._ask_by_retry(call, caller, question)
        loop = asyncio.get_running_loop()
        return lambda question: asyncio.run_coroutine_threadsafe(_ask_now(context, question), loop).result()

    def _ask_by_retry(self, call: types.CallToolRequestParams, caller: str, question: str) -> bool:
        """The client repeats the call with the answer, which counts once and only for the call that was shown."""
        asked = self._pending.pop(call.request_state or "", None)
        if asked and (asked.caller, asked.question) == (caller, question) and time.monotonic() < asked.expires:
            return _agreed((call.input_responses or {}).get(_FIELD))
        ticket = secrets.token_urlsafe()
        self._pending[ticket] = _Asked(caller, question, time.monotonic() + SECONDS_TO_ANSWER)
        for oldest in list(self._pending)[:-_MOST_PENDING]:
            self._pending.pop(oldest, None)
        request = types.ElicitRequest(params=types.ElicitRequestFormParams(message=question, requested_schema=_FORM))
        raise InputNeeded(types.InputRequiredResult(input_requests={_FIELD: request}, request_state=ticket))


async def _ask_now(context: ServerRequestContext, question: str) -> bool:
    try:
        async with asyncio.timeout(SECONDS_TO_ANSWER):
            return _agreed(await context.session.elicit_form(question, _FORM, context.request_id))
    except MCPError, TimeoutError:
        return False


def _agreed(answer: object) -> bool:
    accepted = isinstance(answer, types.ElicitResult) and answer.action == "accept" and answer.content
    return bool(accepted and accepted.get(_FIELD) is True)
