"""The servers side by side, over stdio, with the official MCP client. Every value is checked."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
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

from grounding_kit.metrics.routes import TIMES_WANTED

CALLS, TURNS = 60, 5
SECONDS_A_TURN = 0.25
"""A slow server makes fewer calls."""
START = "Start to first result"
Cases = list[tuple[Draw, Figures]]
Results = dict[str, list[float]]
"""Each server's seconds, by workload."""


def cases_of(workload: Workload, orders: Orders, most: int = CALLS) -> Cases:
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
    if server.rows:
        require_same(server.name, arguments, workload.figures(server.rows(blocks)), truth)
    return seconds


async def _turn(client: Client, server: Server, workload: Workload, cases: Cases) -> list[float]:
    """The first call only warms up."""
    times: list[float] = []
    for draw, truth in cases:
        times.append(await timed_call(client, server, workload, draw, truth))
        if len(times) > 1 and sum(times) > SECONDS_A_TURN:
            break
    return times[1:]


async def _settle(client: Client, kit: Server, orders: Orders, workload: Workload, cases: Cases) -> tuple[float, float]:
    """The kit's time for a kind of question that is new to it, and for the sorted copy that it may then make."""
    times = [await timed_call(client, kit, workload, *case) for case in cases]
    began = ended = time.perf_counter()
    await asyncio.sleep(0.2)
    while any(orders.cache.glob("**/building-*")):
        await asyncio.sleep(0.05)
        ended = time.perf_counter()
    return median(times), ended - began


async def _warm_medians(everyone: list[Server], orders: Orders) -> tuple[Results, Results, list[int]]:
    """Also the kit's settling, and the bytes that each server holds afterwards.

    They take turns, so that a slow spell falls on all alike.
    """
    results: Results = {}
    settling: Results = {}
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connected(server, orders)) for server in everyone]
        for workload in WORKLOADS:
            cases, times = cases_of(workload, orders), [list[float]() for _ in everyone]
            firsts, cases = cases[:TIMES_WANTED], cases[TIMES_WANTED:]
            settling[workload.name] = [*await _settle(clients[0], everyone[0], orders, workload, firsts)]
            for turn in range(TURNS):
                for client, server, own in zip(clients, everyone, times, strict=True):
                    own += await _turn(client, server, workload, cases[turn::TURNS])
            results[workload.name] = list(map(median, times))
        children = sorted(psutil.Process().children(), key=psutil.Process.create_time)
        return results, settling, [child.memory_info().rss for child in children]


async def _start(server: Server, orders: Orders, draw: Draw, truth: Figures) -> float:
    began = time.perf_counter()
    async with connected(server, orders) as client:
        await timed_call(client, server, HEADLINE, draw, truth)
        return time.perf_counter() - began


async def race(orders: Orders) -> None:
    everyone = [servers.kit(orders), servers.toolbox(orders), servers.motherduck(orders), servers.sidemantic(orders)]
    everyone += [servers.motherduck(orders, is_sorted=True), servers.idle()]
    results, settling, memory = await _warm_medians(everyone, orders)
    starts = [[await _start(server, orders, *case) for server in everyone] for case in cases_of(HEADLINE, orders, 3)]
    results[START] = [median(times) for times in zip(*starts, strict=True)]
    speedups = {workload.name: workload.speedup for workload in WORKLOADS if orders.rows >= 10_000_000}

    def row(name: str) -> list[str]:
        kit, toolbox, *python_peers, _sorted, _idle = results[name]
        over_all, over_python = min(toolbox, *python_peers) / kit, min(python_peers) / kit
        ratios = [f"{over_all:.2f}", f"{over_python:.2f}"]
        if name in speedups:
            ratios[0] = verdict(over_all, at_least=speedups[name])
        elif name == START or orders.rows <= 10_000:
            ratios[1] = verdict(over_python, at_least=1)
        return [name, *map(duration, results[name]), *ratios]

    rows = [*map(row, results), ["Memory afterwards", *(f"{held / 1e6:,.0f} MB" for held in memory), "", ""]]
    names = [server.name for server in everyone]
    table([f"{orders.rows:,} rows", *names, "Over the fastest peer", "Over the Python peers"], rows)
    rows = [[name, duration(call), duration(copy) if copy else ""] for name, (call, copy) in settling.items()]
    table([f"grounding-kit, {orders.rows:,} rows", f"The first {TIMES_WANTED} calls", "Then, in the background"], rows)


async def listing_bytes(orders: Orders) -> int:
    async with connected(servers.kit(orders), orders) as client:
        return len((await client.list_tools()).model_dump_json(by_alias=True, exclude_none=True).encode())
