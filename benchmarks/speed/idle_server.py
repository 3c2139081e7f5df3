"""A server on the Python SDK whose one tool does nothing: the least that any call to the kit could take."""

import mcp_types as types
from mcp.server.lowlevel import Server

from grounding_kit.server.stdio import run_stdio
from grounding_kit.server.streams import Wire


async def _list(*_: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool(name="nothing", input_schema={"type": "object"})])


async def _call(*_: object) -> types.CallToolResult:
    return types.CallToolResult(content=[])


if __name__ == "__main__":
    run_stdio(Server("idle", on_list_tools=_list, on_call_tool=_call, get_tool_input_schema=lambda _: None), Wire())
