"""The servers side by side, over stdio, with the official MCP client. Every value is checked."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from statistics import median

import duckdb
import psutil
import servers
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import TextContent
from measure import duration, table, verdict
from orders import Orders
from servers import Server
from workloads import HEADLINE, WORKLOADS, Draw, Figures, Workload, draws, require_same

CALLS, WARM_UP, STARTS = 60, 5, 5
SECONDS_A_WORKLOAD = 2
"""A slow server stops early, once it has made ten calls."""
START = "Start to first result"
Cases = list[tuple[Draw, Figures]]


def cases_of(workload: Workload, orders: Orders, most: int = CALLS + WARM_UP) -> Cases:
    with duckdb.connect(orders.duckdb_file("truth"), read_only=True) as truth:
        drawn = draws(workload, orders, most)
        return [(draw, workload.figures(truth.execute(workload.sql(draw)).fetchall())) for draw in drawn]


@asynccontextmanager
async def connected(server: Server, orders: Orders) -> AsyncIterator[Client]:
    parameters = StdioServerParameters(command=server.command[0], args=server.command[1:], env=server.environment)
    with (orders.work / "servers.log").open("a") as log:
        async with Client(stdio_client(parameters, errlog=log)) as client:
            yield client


async def timed_call(client: Client, server: Server, workload: Workload, draw: Draw, truth: Figures) -> float:
    tool, arguments = server.request(workload, draw)
    began = time.perf_counter()
    result = await client.call_tool(tool, arguments)
    seconds = time.perf_counter() - began
    if result.is_error:
        raise SystemExit(f"{server.name} failed on {arguments}: {result.content}")
    blocks = [json.loads(block.text) for block in result.content if isinstance(block, TextContent)]
    require_same(server.name, arguments, workload.figures(server.rows(blocks)), truth)
    return seconds


async def warm_median(client: Client, server: Server, workload: Workload, cases: Cases) -> float:
    times: list[float] = []
    for draw, truth in cases:
        times.append(await timed_call(client, server, workload, draw, truth))
        if len(times) >= WARM_UP + 10 and sum(times) > SECONDS_A_WORKLOAD:
            break
    return median(times[WARM_UP:])


async def _start(server: Server, orders: Orders, draw: Draw, truth: Figures) -> float:
    began = time.perf_counter()
    async with connected(server, orders) as client:
        await timed_call(client, server, HEADLINE, draw, truth)
        return time.perf_counter() - began


async def _measure(server: Server, orders: Orders, cases: dict[str, Cases]) -> tuple[dict[str, float], int]:
    """Seconds by workload, and the bytes of memory held after them all."""
    async with connected(server, orders) as client:
        times = {each.name: await warm_median(client, server, each, cases[each.name]) for each in WORKLOADS}
        memory = sum(child.memory_info().rss for child in psutil.Process().children(recursive=True))
    times[START] = median([await _start(server, orders, *case) for case in cases[HEADLINE.name][:STARTS]])
    return times, memory


async def race(orders: Orders) -> None:
    kit, toolbox = servers.kit(orders), servers.toolbox(orders)
    python_peers = [servers.motherduck(orders), servers.sidemantic(orders)]
    everyone = [kit, toolbox, *python_peers, servers.motherduck(orders, is_sorted=True)]
    cases = {workload.name: cases_of(workload, orders) for workload in WORKLOADS}
    results = {server.name: await _measure(server, orders, cases) for server in everyone}

    def row(name: str, speedup: float | None) -> list[str]:
        seconds = {server: times[name] for server, (times, _) in results.items()}
        over_python = min(seconds[peer.name] for peer in python_peers) / seconds[kit.name]
        over_all = min(over_python, seconds[toolbox.name] / seconds[kit.name])
        ratios = [f"{over_all:.2f}", verdict(over_python, at_least=1)]
        if speedup and orders.rows >= 10_000_000:
            ratios = [verdict(over_all, at_least=speedup), f"{over_python:.2f}"]
        return [name, *map(duration, seconds.values()), *ratios]

    rows = [*(row(workload.name, workload.speedup) for workload in WORKLOADS), row(START, None)]
    rows.append(["Memory afterwards", *(f"{memory / 1e6:,.0f} MB" for _, memory in results.values()), "", ""])
    table([f"{orders.rows:,} rows", *results, "Over the fastest peer", "Over the Python peers"], rows)


async def listing_bytes(orders: Orders) -> int:
    async with connected(servers.kit(orders), orders) as client:
        return len((await client.list_tools()).model_dump_json(by_alias=True, exclude_none=True).encode())
