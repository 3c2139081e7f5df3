"""The rows that a tool of another MCP server returns. `table` names the tool."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeFloat

from grounding_kit.errors import AmbiguousData, ConfigError, DataError
from grounding_kit.secrets import redact
from grounding_kit.settings import validate_settings
from grounding_kit.sources.adapter import DelimitedFiles, Table
from grounding_kit.sources.credentials import expand_options
from grounding_kit.sources.fetched import Fetched, fetch_folder, stored_records, stored_rows
from grounding_kit.sources.http.discovery import settle
from grounding_kit.sources.http.options import McpOptions, RecordOptions
from grounding_kit.sources.http.paging import Turn, every_page, first_turn
from grounding_kit.sources.http.records import flatten
from grounding_kit.sources.http.signs import Page
from grounding_kit.sources.mcp.address import PREFIX, read_address
from grounding_kit.sources.spec import Hints, SourceContext, SourceSpec
lazy from grounding_kit.sources.mcp.client import McpConnection


class McpSourceOptions(McpOptions, RecordOptions):
    arguments: dict[str, Any] = {}
    format: Literal["json", "csv"] = "json"
    cache_seconds: NonNegativeFloat = 300
    """How long a fetched copy answers questions. After that it is fetched again, or the question fails."""


class McpAdapter:
    def recognizes(self, location: str) -> bool:
        return location.startswith(PREFIX)

    def inspect(self, spec: SourceSpec, hints: Hints, context: SourceContext) -> SourceSpec:
        server = _Server(spec, context)
        with closing(server.connect()) as connection:
            tool = connection.tool(spec.table or _only_tool(connection))
            if missing := [
                name for name in tool.input_schema.get("required", []) if name not in server.options.arguments
            ]:
                raise ConfigError(f"{tool.name} needs an argument. Give it with --option arguments.{missing[0]}=VALUE.")
            calls = _Calls(connection, tool.name, server.options.arguments)
            first = calls.ask(first_turn(server.options.paginator))
            settled: dict[str, Any] = {"cache_seconds": 300}
            if isinstance(first.body, str):
                settled["format"] = "csv"
            else:
                settled |= settle(calls, first, server.options, tool.input_schema.get("properties", {}), closed=True)
        return spec.model_copy(update={"table": tool.name, "options": settled | spec.options})

    def open(self, spec: SourceSpec, context: SourceContext) -> Fetched:
        server = _Server(spec, context)
        if not spec.table:
            raise ConfigError(f"{server.label}: set `table` to the name of the tool that gives the rows.")
        request = server.options.model_dump(mode="json", exclude={"cache_seconds"})
        folder = fetch_folder(context.cache, server.address.words, spec.table, request)
        return Fetched(server.label, folder, server.options.cache_seconds, server.fetch, server.table)


class _Server:
    def __init__(self, spec: SourceSpec, context: SourceContext) -> None:
        self.address = read_address(spec.location, context)
        self.label = self.address.label + (f", tool {spec.table}" if spec.table else "")
        written = expand_options(spec.options, context.environment)
        self.options = validate_settings(McpSourceOptions, written, f"The options of {self.label}")
        self._tool = spec.table or ""

    def connect(self) -> McpConnection:
        return McpConnection(self.address, self.options)

    def fetch(self) -> Iterator[bytes]:
        with closing(self.connect()) as connection:
            calls = _Calls(connection, self._tool, self.options.arguments)
            if self.options.format == "csv":
                yield str(calls.ask({}).body).encode()
                return
            for records in every_page(calls, self.options):
                yield stored_rows([flatten(record, self.options.fields) for record in records])

    def table(self, paths: list[Path]) -> Table:
        return DelimitedFiles(paths) if self.options.format == "csv" else stored_records(paths, self.label)


class _Calls:
    def __init__(self, connection: McpConnection, tool: str, arguments: Mapping[str, Any]) -> None:
        self.label = f"{connection.label}, tool {tool}"
        self._connection, self._tool, self._arguments = connection, tool, arguments

    def ask(self, turn: Turn) -> Page:
        if isinstance(turn, str):
            raise ConfigError(f"{self.label} cannot follow links. Use page, offset or cursor paging.")
        result = self._connection.call(self._tool, {**self._arguments, **turn})
        # Many servers report a failure as ordinary text.
        if isinstance(result, str) and not _is_delimited(result):
            raise DataError(f"{self.label} gave text, not rows: {redact(result)[:200]}")
        return Page(result)


def _is_delimited(text: str) -> bool:
    header, *rows = text.strip().splitlines() or [""]
    return bool(rows) and any(mark in header and mark in rows[0] for mark in ",;\t")


def _only_tool(connection: McpConnection) -> str:
    """A tool is never called on a guess, as it may change something."""
    tools = connection.tools()
    first = next(iter(tools.values()), None)
    if first is None:
        raise ConfigError(f"{connection.label} has no tools.")
    if len(tools) == 1 and not (first.annotations and first.annotations.read_only_hint is False):
        return first.name
    problem = f"{connection.label} has these tools: {', '.join(list(tools)[:40])}. Which one gives the rows?"
    raise AmbiguousData(problem, flag="--table", choices=list(tools))
