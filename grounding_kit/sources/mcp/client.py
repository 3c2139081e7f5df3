"""A blocking connection to another MCP server. It opens on first use, and again after a failure."""

import atexit
import json
import math
import tempfile
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from typing import IO, Any

import anyio
import httpx2
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp_types import INVALID_PARAMS, Tool

from grounding_kit.errors import ConfigError, GroundingError, QueryError, SourceUnreachable
from grounding_kit.payload import dumps
from grounding_kit.secrets import redact
from grounding_kit.settings import did_you_mean
from grounding_kit.sources.http.options import McpOptions
from grounding_kit.sources.mcp.address import Address
from grounding_kit.sources.mcp.results import read_result

_MAX_TOOL_PAGES = 100


class McpConnection:
    def __init__(self, address: Address, options: McpOptions) -> None:
        self.label = address.label
        self._address, self._options = address, options
        self._lock = threading.RLock()
        self._stack = ExitStack()
        self._session: tuple[BlockingPortal, Client] | None = None
        self._errors: IO[str] | None = None

    def tools(self) -> dict[str, Tool]:
        async def every_tool(client: Client) -> dict[str, Tool]:
            tools: dict[str, Tool] = {}
            cursor = None
            for _ in range(_MAX_TOOL_PAGES):
                listed = await client.list_tools(cursor=cursor)
                tools |= {tool.name: tool for tool in listed.tools}
                if not (cursor := listed.next_cursor):
                    break
            return tools

        return self._run(every_tool)

    def tool(self, name: str) -> Tool:
        if name not in (tools := self.tools()):
            raise ConfigError(f"{self.label} has no tool {name!r}. {did_you_mean(name, tools)}")
        return tools[name]

    def call(self, name: str, arguments: Mapping[str, Any]) -> Any:
        """The tool's result as data, or as text where it is not data."""
        plain = json.loads(dumps(arguments))
        return read_result(self._run(lambda client: client.call_tool(name, plain)), f"{name} of {self.label}")

    def close(self) -> None:
        with self._lock, suppress(Exception):  # A broken session raises its error again as it closes.
            self._session = self._errors = None
            atexit.unregister(self.close)
            self._stack.close()

    def _run[T](self, work: Callable[[Client], Awaitable[T]]) -> T:
        async def in_time(client: Client) -> T:
            with anyio.fail_after(self._options.timeout):
                return await work(client)

        try:
            portal, client = self._open()
            return portal.call(in_time, client)
        except Exception as error:
            explained = self._explain(error)
            if isinstance(explained, SourceUnreachable):
                self.close()
            raise explained from error

    def _open(self) -> tuple[BlockingPortal, Client]:
        with self._lock:
            if self._session is None:
                atexit.register(self.close)
                self._errors = self._stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
                portal = self._stack.enter_context(start_blocking_portal())
                self._session = portal, self._stack.enter_context(portal.wrap_async_context_manager(self._client()))
            return self._session

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Client]:
        with anyio.fail_after(self._options.timeout) as starting:
            async with AsyncExitStack() as stack:
                client = await stack.enter_async_context(Client(await self._transport(stack)))
                starting.deadline = math.inf
                yield client

    async def _transport(self, stack: AsyncExitStack) -> Any:
        address, options = self._address, self._options
        if address.url:
            http = httpx2.AsyncClient(headers=options.headers, timeout=options.timeout)
            return streamable_http_client(address.url, http_client=await stack.enter_async_context(http))
        command, *arguments = address.words
        folder = address.folder if address.folder.is_dir() else None
        server = StdioServerParameters(command=command, args=arguments, env=options.env, cwd=folder)
        # The server's log is kept aside, since it may print the secrets it was given.
        errors: Any = self._errors
        return stdio_client(server, errors)

    def _explain(self, error: BaseException) -> GroundingError:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, MCPError) and error.code == INVALID_PARAMS:
            return QueryError(f"{self.label} refused the arguments: {redact(str(error))[:400]}")
        if isinstance(error, TimeoutError):
            return SourceUnreachable(f"The MCP server {self.label} did not answer within {self._options.timeout:g} s.")
        fix = "Check its URL and `headers`." if self._address.url else "Check that its command runs by itself."
        cause = redact(self._last_words() or str(error) or type(error).__name__)[:400].rstrip(".")
        return SourceUnreachable(f"The MCP server {self.label} failed: {cause}. {fix}")

    def _last_words(self) -> str:
        with self._lock:
            if self._errors is None:
                return ""
            self._errors.seek(0)
            return "".join(deque(filter(str.strip, self._errors), maxlen=1)).strip()
