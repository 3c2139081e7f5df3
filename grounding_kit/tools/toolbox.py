"""The one dispatch path. Agents, the MCP server and `call` all go through it, so each guard exists once."""

import inspect
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, get_args
lazy import asyncio

from pydantic import BaseModel

from grounding_kit.errors import LimitExceeded, QueryError, Refused
from grounding_kit.payload import Payload, dumps
from grounding_kit.settings import did_you_mean
from grounding_kit.tools.arguments import Sent, read_arguments, validate_arguments
from grounding_kit.tools.audit import AuditLog, audit_line
from grounding_kit.tools.contract import Caller, Tool
from grounding_kit.tools.envelope import Reply, as_payload, seal
from grounding_kit.tools.guards import (
    ApprovalPending,
    check_guards,
    may_need_approval,
    require_allowed,
    require_approval,
)
from grounding_kit.tools.provenance import trace_inputs
from grounding_kit.tools.schema import Provider, Schema, definition, flatten
from grounding_kit.tools.settings import Limits
from grounding_kit.tools.workers import finish, in_thread

MAX_CALLS_AT_ONCE = 128
"""Of one tool. A call that timed out counts until it ends."""


class Toolbox:
    """The only tools that one agent or client may call. A call never raises: a failure is a payload too."""

    def __init__(self, tools: Iterable[Tool], limits: Limits | None = None, audit: AuditLog | None = None) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.limits = limits or Limits()
        self.audit = audit
        self._held = {name: _HeldTool(tool, self.limits) for name, tool in self.tools.items()}

    def call(self, name: str, arguments: Sent = None, caller: Caller | None = None) -> Payload:
        with _Call(self, name, caller or Caller("python")) as call:
            call.admit(arguments)
            call.seek_approval()
            with suppress(TimeoutError):
                call.reply = call.start().result(call.held.limits.seconds)
        return call.reply.payload

    async def acall(self, name: str, arguments: Sent = None, caller: Caller | None = None) -> Payload:
        return (await self.reply(name, arguments, caller or Caller("python"))).payload

    async def reply(self, name: str, arguments: Sent, caller: Caller) -> Reply:
        """As `acall`, with the payload's JSON."""
        with _Call(self, name, caller) as call:
            call.admit(arguments)
            if call.held.may_need_approval:
                await asyncio.wrap_future(in_thread(call.seek_approval))
            with suppress(TimeoutError):
                async with asyncio.timeout(call.held.limits.seconds):
                    call.reply = await asyncio.wrap_future(call.start())
        return call.reply

    def schema(self, name: str) -> Schema:
        tool = self.tools[name]
        schema = flatten(tool.schema or tool.arguments.model_json_schema())
        for guards in tool.guards:
            for argument, allowed in guards.allowed.items():
                _tell_allowed(schema["properties"][argument], allowed)
        return schema

    def view(self, name: str, payload: Payload) -> str:
        """What a model is shown of a payload."""
        view = self.tools[name].view if name in self.tools and payload.status == "ok" else None
        try:
            shown = view(payload) if view else payload
        except Exception:  # A view only shortens, and may not expect a payload that was cut.
            shown = payload
        return shown if isinstance(shown, str) else dumps(shown)

    def replacing(self, replace: Callable[[Tool], Tool]) -> Toolbox:
        return Toolbox(map(replace, self.tools.values()), self.limits, self.audit)

    def export(self, provider: Provider) -> list[Schema]:
        """Tool definitions for a provider's API. Pass the calls that come back to `call`."""
        if provider not in get_args(Provider):
            raise QueryError(f"There is no {provider!r} form. {did_you_mean(provider, get_args(Provider))}")
        return [definition(provider, name, tool.description, self.schema(name)) for name, tool in self.tools.items()]


def _tell_allowed(schema: Schema, allowed: list[str]) -> None:
    """In words: an enum would force a constrained model to swap the value it was asked for for an allowed one."""
    if len(allowed) <= 50:
        schema["description"] = f"{schema.get('description', '')} Allowed: {', '.join(allowed)}.".lstrip()


class _HeldTool:
    """A tool with the limits it is held to."""

    def __init__(self, tool: Tool, limits: Limits) -> None:
        check_guards(tool)
        self.tool = tool
        own = {name: [limit for guards in tool.guards if (limit := getattr(guards, name))] for name, _ in limits}
        self.limits = limits.model_copy(update={name: min(stated) for name, stated in own.items() if stated})
        self.may_need_approval = may_need_approval(tool)
        self.places = threading.BoundedSemaphore(MAX_CALLS_AT_ONCE)

    def run(self, arguments: BaseModel, caller: Caller) -> Reply:
        """On a worker thread, which has taken one of `places`."""
        try:
            result = self.tool.function(arguments, caller)
            if inspect.isawaitable(result):
                # The caller has given up by then, and reports the time limit.
                result = finish(result, self.limits.seconds + 0.1)
            payload = as_payload(self.tool.name, result)
            if self.tool.calculator:
                payload = trace_inputs(payload, arguments, caller)
            return seal(payload, self.limits.rows, self.limits.bytes)
        except Exception as error:
            return _failure(error, self.limits)
        except BaseException as error:
            return _failure(RuntimeError(f"the tool raised {error!r}"), self.limits)
        finally:
            self.places.release()

    def too_slow(self) -> LimitExceeded:
        effect = "" if self.tool.read_only else " It may still take effect."
        return LimitExceeded(
            f"{self.tool.name} did not finish in {self.limits.seconds:g} s.{effect} "
            "Try again later, or raise its limit of seconds.",
            reason="timeout",
        )


class _Call:
    """One call's steps. However the block ends, there is a `reply`, and it is in the audit log."""

    held: _HeldTool
    reply: Reply
    _validated: BaseModel

    def __init__(self, toolbox: Toolbox, name: str, caller: Caller) -> None:
        self._toolbox, self._name, self._caller = toolbox, name, caller
        self._arguments: Mapping[str, Any] | None = None
        self._log: int | None = None
        self._approved = False
        self._began = time.perf_counter()

    def __enter__(self) -> _Call:
        return self

    def admit(self, sent: Sent) -> None:
        toolbox = self._toolbox
        self._log = toolbox.audit.open() if toolbox.audit else None
        self._arguments = read_arguments(sent)
        if self._name not in toolbox.tools:
            name = self._name[:100]
            raise QueryError(f"There is no tool {name!r}. {did_you_mean(name, toolbox.tools)}", reason="unknown_tool")
        self.held = toolbox._held[self._name]
        if self._caller.scope and self._name == "run_sql":
            raise Refused("run_sql reads every row, so a caller limited by dimension cannot use it.")
        self._validated = validate_arguments(self.held.tool, self._arguments)
        require_allowed(self.held.tool, self._validated)

    def seek_approval(self) -> None:
        if self.held.may_need_approval:
            self._approved = require_approval(self.held.tool, self._validated, self._caller)

    def start(self) -> Future[Reply]:
        if not self.held.places.acquire(blocking=False):
            raise LimitExceeded(f"{self._name} has {MAX_CALLS_AT_ONCE} calls running. Try again later.", reason="busy")
        return in_thread(lambda: self.held.run(self._validated, self._caller))

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if error is None or isinstance(error, Exception):
            if not hasattr(self, "reply"):
                self.reply = _failure(error or self.held.too_slow(), self._toolbox.limits)
            self._caller.payloads.append(self.reply.payload)
            self._record(self.reply.payload)
            return True
        reason = "approval_asked" if isinstance(error, ApprovalPending) else "cancelled"
        self._record(Payload(status="error", reason=reason))
        return False

    def _record(self, payload: Payload) -> None:
        if self._log is None:
            return
        seconds = time.perf_counter() - self._began
        try:
            os.write(
                self._log, audit_line(self._caller.name, self._name, self._arguments, payload, seconds, self._approved)
            )
        except OSError as error:
            # The tool has run, so its caller must still learn the result.
            print(f"Cannot write the audit log: {error.strerror}.", file=sys.stderr)
        finally:
            os.close(self._log)


def _failure(error: Exception, limits: Limits) -> Reply:
    try:
        return seal(Payload.from_error(error), limits.rows, limits.bytes)
    except LimitExceeded as too_large:
        return seal(Payload.from_error(too_large), limits.rows, limits.bytes)
