"""Serving one client over standard input and output."""

import asyncio
from datetime import date
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from grounding_kit.project.access import local_grant
from grounding_kit.project.project import Project
from grounding_kit.server.front import build_server
from grounding_kit.server.streams import Wire


def stdio_app(project: Project, today: date | None = None) -> Server:
    grant = local_grant(project)
    return build_server(project, lambda _: (grant, None), today)


def run_stdio(server: Server, wire: Wire) -> None:
    file: Any = wire

    async def serve() -> None:
        async with stdio_server(file, file) as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(serve())
