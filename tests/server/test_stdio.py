import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import ElicitResult

from grounding_kit.server.stdio import stdio_app
from tests.server.clients import over_stdio, payload_of, serve_command
from tests.servers import Response
from tests.support import kit
from tests.tools.projects import CONFIG, ORDERS, TRADE, make_project, trades_in

pytestmark = pytest.mark.anyio
NOISY = '''
import os, subprocess, sys
print("banner at import")
os.write(1, b"banner from a C library\\n")

@tool
def noisy():
    """Prints."""
    print("noise in a call")
    subprocess.run([sys.executable, "-c", "import sys; print('noise from a child', sys.stdin.read())"])
    return STAMP | {"file": "undecodable \\udcff name"}
'''
GATE = '''
import threading
from mcp import Client
from mcp.server import MCPServer
opened = threading.Event()

@tool
def wait():
    """Waits."""
    return STAMP | {"opened": opened.wait(30)}

@tool
def open_and_fail():
    """Fails."""
    opened.set()
    raise OSError("the disk is gone")
'''
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture
def anyio_backend():
    return "asyncio"


def test_standard_output_holds_only_the_protocol_and_piped_calls_are_answered(tmp_path):
    project = make_project(tmp_path, NOISY, server={"tools": ["noisy"]})
    messages = [
        {"id": 1, "method": "initialize", "params": HELLO},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "noisy"}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    done = subprocess.run(serve_command(project), input=lines, capture_output=True, text=True, timeout=60)
    hello, result = [json.loads(line)["result"] for line in done.stdout.splitlines()]
    assert "never from memory" in hello["instructions"]
    assert (result["structuredContent"]["status"], done.returncode) == ("ok", 0)
    for noise in ("banner at import", "banner from a C library", "noise in a call", "noise from a child"):
        assert noise in done.stderr


async def test_the_printed_config_works_from_any_folder_with_an_empty_environment(tmp_path):
    project = make_project(tmp_path / "my sales agent")
    (tmp_path / "json.py").write_text("raise SystemExit('a file of the working folder was imported')")
    entry = kit("connect", "claude-desktop", cwd=project.root).json["mcpServers"]["sales"]
    async with Client(StdioServerParameters(**entry, cwd=tmp_path, env={"PATH": "", "HOME": ""})) as client:
        result = await client.call_tool("query_metric", {"metric": "revenue", "by": ["region"]})
    expected = kit("query", "revenue", "--by", "region", "--json", cwd=project.root).json
    assert result.structured_content == json.loads(result.content[0].text) == expected
    assert expected["value"] == 7340.3


async def test_serving_goes_on_while_one_call_is_slow_and_another_fails(tmp_path):
    project = make_project(tmp_path, GATE, server={"tools": ["wait", "open_and_fail", "query_metric"]})
    async with over_stdio(project, mode="legacy") as client:
        waiting = asyncio.create_task(payload_of(client, "wait"))
        assert (await payload_of(client, "query_metric", metric="revenue"))["value"] == 7340.3
        assert not waiting.done()
        failed = await client.call_tool("open_and_fail")
        assert failed.is_error
        assert failed.structured_content["error"] == "OSError: the disk is gone"
        assert (await waiting)["opened"]


@pytest.mark.parametrize("adapter, location", [("http", "http://{}/orders"), ("sql", "postgresql://reader@{}/shop")])
async def test_listing_tools_never_touches_the_source(tmp_path, adapter, location):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        source = CONFIG["sources"]["orders"] | {
            "adapter": adapter,
            "location": location.format(address),
            "table": "orders",
        }
        project = make_project(tmp_path, sources={"orders": source}, server={"tools": ["query_metric", "run_sql"]})
        async with Client(stdio_app(project)) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == ["query_metric", "run_sql"]
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


async def test_the_listing_for_a_ten_column_table_is_under_4_kb(tmp_path):
    words, numbers = (
        ["region", "country", "segment", "category", "ship_mode", "channel"],
        ["sales", "quantity", "profit"],
    )
    rows = [["2026-01-05", *(f"{word} {n}" for word in words), "1", "2", "3"] for n in range(4)]
    source = CONFIG["sources"]["orders"] | {
        "columns": {"date": {"type": "date"}}
        | {word: {} for word in words}
        | {name: {"type": "decimal"} for name in numbers},
        "dimensions": {word: {"column": word} for word in words},
    }
    metrics = {
        name: {"agg": "sum", "column": name, "unit": "USD", "synonyms": ["takings"][:i]}
        for i, name in enumerate(numbers[:2])
    }
    metrics |= {"profit": {"agg": "sum", "column": "profit"}, "orders": {"agg": "count"}}
    table = "\n".join(map(",".join, [["date", *words, *numbers], *rows]))
    project = make_project(tmp_path, orders=table, sources={"orders": source}, metrics=metrics)
    assert project.check().ok
    async with Client(stdio_app(project)) as client:
        listing = await client.list_tools()
    assert [tool.name for tool in listing.tools] == [
        "query_metric",
        "describe_metrics",
        "search_values",
        "verify_answer",
    ]
    assert all(tool.annotations.read_only_hint and tool.output_schema for tool in listing.tools)
    assert len(listing.model_dump_json(by_alias=True, exclude_none=True)) < 4_000


async def test_a_replaced_file_gives_the_new_total_and_a_lost_one_gives_none(tmp_path):
    project, orders = make_project(tmp_path), tmp_path / "orders.csv"
    async with Client(stdio_app(project)) as client:

        async def total():
            payload = await payload_of(client, "query_metric", metric="revenue")
            return payload.get("value"), payload["as_of"]

        assert await total() == (7340.3, "2026-02-28")
        os.utime(orders)
        assert await total() == (7340.3, "2026-02-28")
        orders.write_text(ORDERS + "2026-03-01,EMEA,Kaiyo,1\n")
        assert await total() == (7341.3, "2026-03-01")
        orders.unlink()
        assert await total() == (None, None)


async def test_an_outage_gives_an_error_not_the_old_figure(tmp_path, api):
    replies = [[{"date": "2026-01-05", "region": "EMEA", "customer": "Kaiyo", "amount": 5}]]
    options = {"cache_seconds": 0, "retries": 0, "paginator": {"type": "none"}}
    server = api(lambda request: replies[0])
    source = CONFIG["sources"]["orders"] | {"adapter": "http", "location": server.url, "options": options}
    async with Client(stdio_app(make_project(tmp_path, sources={"orders": source}))) as client:
        assert (await payload_of(client, "query_metric", metric="revenue"))["value"] == 5
        replies[0] = Response("down", 503)
        payload = await payload_of(client, "query_metric", metric="revenue")
    assert (payload["reason"], payload.get("value")) == ("source_unreachable", None)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_approval_is_asked_through_elicitation(tmp_path, mode):
    project = make_project(tmp_path, TRADE, server={"tools": ["trade"]})
    answers = [("decline", None), ("accept", {"approve": False}), ("accept", {"approve": True})]
    large = {"ticker": "ACME", "quantity": 5_000, "price": 100}

    async def answer(context, request):
        assert "500,000" in request.message
        action, content = answers.pop(0)
        return ElicitResult(action=action, content=content)

    async with Client(stdio_app(project), mode=mode) as unattended:
        assert (await payload_of(unattended, "trade", **large))["reason"] == "approval_needed"
        assert not (await unattended.list_tools()).tools[0].annotations.read_only_hint
    async with Client(stdio_app(project), mode=mode, elicitation_callback=answer) as client:
        reasons = [(await payload_of(client, "trade", **large)).get("reason") for _ in range(3)]
    assert reasons == ["approval_denied", "approval_denied", None]
    assert trades_in(project) == ["5000"]


def test_a_stdio_server_imports_nothing_that_it_does_not_use(tmp_path):
    command = [sys.executable, "-X", "importtime", *serve_command(make_project(tmp_path))[1:]]
    imported = subprocess.run(command, input="", capture_output=True, text=True, timeout=60, check=True).stderr.split()
    assert "mcp.server.stdio" in imported
    assert not {"mcp.client", "sqlglot", "sqlalchemy", "httpx", "rich", "pydantic_ai", "pydantic_monty"} & {*imported}
