"""The server as a subprocess, and the official client on each transport."""

import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

TOKEN = "a-token-for-tests-0001"


def serve_command(project, *flags):
    return [sys.executable, "-m", "grounding_kit", "serve", "--project", str(project.root), *flags]


def over_stdio(project, **options):
    command, *arguments = serve_command(project)
    return Client(StdioServerParameters(command=command, args=arguments), **options)


@contextmanager
def http_server(project, *flags, **variables):
    command = serve_command(project, "--http", "--port", "0", *flags)
    environment = os.environ | {"GROUNDING_TOKEN": TOKEN} | variables
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            announced = server.stderr.readline()
            url = re.search(r"http://\S+/mcp", announced)
            assert url, announced + server.stderr.read()
            yield url[0]
        finally:
            server.terminate()
        errors = server.stderr.read()
        assert "Traceback" not in errors, errors


@asynccontextmanager
async def over_http(url, token=TOKEN, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def payload_of(client, name, **arguments):
    return (await client.call_tool(name, arguments)).structured_content
