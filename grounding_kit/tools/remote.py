"""Listed tools of another MCP server, with their results put in the envelope."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model
lazy from jsonschema import Draft202012Validator, exceptions  # type: ignore[import-untyped]
lazy from referencing import Registry

from grounding_kit.errors import QueryError, SourceUnreachable
from grounding_kit.payload import Payload, dumps
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.spec import SourceContext
from grounding_kit.tools.contract import Caller, Tool
from grounding_kit.tools.specs import RemoteSpec
from grounding_kit.tools.workers import in_thread
lazy from grounding_kit.sources.cache import digest
lazy from grounding_kit.sources.credentials import expand_options
lazy from grounding_kit.sources.http.records import select
lazy from grounding_kit.sources.mcp.address import read_address
lazy from grounding_kit.sources.mcp.client import McpConnection
lazy from grounding_kit.tools.rows import dated, is_number, rows_payload

_LISTING_VERSION = 1
_LISTING_SECONDS = 10.0
_LONGEST_DESCRIPTION = 1_000


class _AnyArguments(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


def remote_tools(name: str, spec: RemoteSpec, context: SourceContext) -> dict[str, Callable[[], Tool]]:
    """How to build each listed tool. The server is asked for a tool's schema once, and the answer is remembered."""
    server = _Server(name, spec, context)
    return {tool: partial(server.build, tool) for tool in spec.tools}


class _Server:
    def __init__(self, name: str, spec: RemoteSpec, context: SourceContext) -> None:
        self._name, self._spec, self._context = name, spec, context
        self._refreshed: set[str] = set()
        self._patience = _LISTING_SECONDS

    def build(self, tool: str) -> Tool:
        listing = self._remembered(tool) or self._look_up_briefly(tool)
        listing = listing or {"description": "", "schema": {}, "read_only": False}
        schema = {"type": "object", "properties": {}} | listing["schema"]
        fields: dict[str, Any] = {name: (Any, None) for name in schema["properties"] if _can_be_field(name)}
        return Tool(
            tool,
            listing["description"] or f"Calls {tool} of {self._name}.",
            create_model(tool, __base__=_AnyArguments, **fields),
            partial(self._call, tool),
            read_only=listing["read_only"] or tool in self._spec.read_only,
            schema=schema,
        )

    def _call(self, tool: str, arguments: BaseModel, caller: Caller) -> Payload:
        listing = (tool in self._refreshed and self._remembered(tool)) or self._look_up(tool)
        sent = arguments.model_dump(exclude_unset=True)
        _check(sent, listing["schema"])
        result = self._connection.call(tool, sent)
        label = self._spec.label or f"{self._name}, tool {tool}"
        if isinstance(result, dict) and {"status", "as_of", "data_source"} <= result.keys():
            return Payload(**result)
        return _in_envelope(result, self._spec.as_of, label)

    @cached_property
    def _connection(self) -> McpConnection:
        options = RemoteSpec(**expand_options(self._spec.model_dump(), self._context.environment))
        return McpConnection(read_address(self._spec.location, self._context), options)

    def _look_up_briefly(self, tool: str) -> dict[str, Any] | None:
        """The project's other tools must start without a server that is down or silent. A call will report it."""
        if self._patience:
            with suppress(SourceUnreachable, TimeoutError):
                return in_thread(partial(self._look_up, tool)).result(self._patience)
        self._patience = 0
        return None

    def _look_up(self, name: str) -> dict[str, Any]:
        tool = self._connection.tool(name)
        listing = {
            "description": (tool.description or "").strip()[:_LONGEST_DESCRIPTION],
            "schema": tool.input_schema,
            "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
        }
        with suppress(OSError):
            self._context.cache.mkdir(parents=True, exist_ok=True)
            self._file(name).write_text(json.dumps(listing))
        self._refreshed.add(name)
        return listing

    def _remembered(self, tool: str) -> dict[str, Any] | None:
        with suppress(OSError, ValueError):
            return dict(json.loads(self._file(tool).read_bytes()))
        return None

    def _file(self, tool: str) -> Path:
        return self._context.cache / f"tool-{digest(_LISTING_VERSION, self._spec.location, tool)}.json"


def _in_envelope(result: Any, as_of_path: str, label: str) -> Payload:
    as_of, notes = dated([select(as_of_path, result)])
    if isinstance(result, list) and all(isinstance(item, dict) for item in result):
        return rows_payload(result, truncated=False, notes=notes, as_of=as_of, data_source=label)
    field = "value" if is_number(result) else "result"
    return Payload(as_of=as_of, data_source=label, notes=notes, **{field: result})


def _can_be_field(name: str) -> bool:
    """Guards name arguments by field. Any other argument is passed on all the same."""
    return name.isidentifier() and not name.startswith(("_", "model_")) and not hasattr(BaseModel, name)


def _check(arguments: dict[str, Any], schema: dict[str, Any]) -> None:
    """A server may ignore a misspelt filter, and answer for everything."""
    known = schema.get("properties", {})
    if not schema.get("additionalProperties") and (unknown := [name for name in arguments if name not in known]):
        raise QueryError(f"There is no argument {unknown[0]!r}. {did_you_mean(unknown[0], known)}")
    # With an empty registry, a schema cannot make this process fetch a URL.
    errors = Draft202012Validator(schema, registry=Registry()).iter_errors(json.loads(dumps(arguments)))
    if error := exceptions.best_match(errors):
        raise QueryError(f"{'.'.join(map(str, error.path)) or 'The arguments'}: {error.message[:300]}")
