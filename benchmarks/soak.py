"""Many HTTP clients call one server while its source file is replaced, and every value is checked.

    python benchmarks/soak.py [--clients 32] [--calls 10000]

Each edition of the file ends a day later and has other amounts, so a payload's `as_of` says which values it must hold.
"""

import argparse
import asyncio
import json
import os
import random
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import httpx2
import psutil
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

TOKEN = secrets.token_urlsafe()
REGIONS = {"EMEA": 1, "APAC": 2, "AMER": 3, "LATAM": 4}
ROWS_A_REGION = 500
FIRST_DAY = date(2020, 1, 1)
ALLOWED_GROWTH = 1.15
CONFIG = """\
version: 1
name: soak
sources:
  orders:
    adapter: csv
    location: orders.csv
    time: date
    columns: {date: {type: date}, region: {}, amount: {type: decimal}}
    dimensions: {region: {column: region}}
metrics:
  revenue: {agg: sum, column: amount}
"""


@dataclass
class Soak:
    folder: Path
    calls: int
    edition: int = 0
    started: int = 0
    faults: list[dict[str, Any]] = field(default_factory=list)
    editions_seen: set[int] = field(default_factory=set)
    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    def replace_file(self) -> None:
        edition = self.edition + 1
        day = FIRST_DAY + timedelta(edition)
        rows = [f"{day},{region},{weight * edition}.25\n" for region, weight in REGIONS.items()] * ROWS_A_REGION
        (self.folder / "next.csv").write_text("date,region,amount\n" + "".join(rows))
        (self.folder / "next.csv").replace(self.folder / "orders.csv")
        self.edition = edition

    def judge(self, payload: dict[str, Any], regions: list[str], edition_when_asked: int) -> None:
        edition = (date.fromisoformat(payload["as_of"]) - FIRST_DAY).days if payload["status"] == "ok" else 0
        truth = {region: (REGIONS[region] * edition + 0.25) * ROWS_A_REGION for region in regions}
        rows = {row["region"]: row["value"] for row in payload.get("rows", [])}
        if edition < edition_when_asked or rows != truth or payload["value"] != sum(truth.values()):
            self.faults.append(payload)
        self.editions_seen.add(edition)

    async def client(self, number: int, url: str, server: psutil.Process, replace_every: int) -> None:
        chance = random.Random(number)
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode="legacy" if number % 2 else "auto") as client,
        ):
            while self.started < self.calls:
                self.started += 1
                if self.started % replace_every == 0:
                    self.replace_file()
                    self.megabytes.append(server.memory_info().rss / 1e6)
                regions = chance.sample(list(REGIONS), chance.randint(1, len(REGIONS)))
                edition, began = self.edition, time.perf_counter()
                arguments = {"metric": "revenue", "where": {"region": regions}, "by": ["region"]}
                result = await client.call_tool("query_metric", arguments)
                self.seconds.append(time.perf_counter() - began)
                self.judge(result.structured_content, regions, edition)

    def summary(self) -> dict[str, Any]:
        quarter = len(self.megabytes) // 4
        return {
            "calls": len(self.seconds),
            "wrong_stale_or_failed": len(self.faults),
            "first_faults": self.faults[:3],
            "editions_seen": len(self.editions_seen),
            "median_ms": round(statistics.median(self.seconds) * 1000, 1),
            "megabytes_by_quarter": [
                round(statistics.median(self.megabytes[index * quarter : (index + 1) * quarter])) for index in range(4)
            ],
        }


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "grounding_kit", "serve", "--http", "--port", "0", "--project", str(folder)]
    log = folder / "server.log"
    with log.open("w") as errors:
        server = subprocess.Popen(command, env=os.environ | {"GROUNDING_TOKEN": TOKEN}, stderr=errors)
    try:
        while not (url := re.search(r"http://\S+/mcp", log.read_text())):
            if server.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.05)
        yield url[0], psutil.Process(server.pid)
    finally:
        server.terminate()
        server.wait()


async def soak(clients: int, calls: int, replacements: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        run = Soak(Path(folder), calls)
        (run.folder / "grounding.yaml").write_text(CONFIG)
        run.replace_file()
        with serving(run.folder) as (url, server):
            await asyncio.gather(*(run.client(number, url, server, calls // replacements) for number in range(clients)))
        return run.summary()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--replacements", type=int, default=100, help="at least 4")
    summary = asyncio.run(soak(**vars(parser.parse_args())))
    print(json.dumps(summary, indent=2))
    _, warm, _, last = summary["megabytes_by_quarter"]
    sys.exit(1 if summary["wrong_stale_or_failed"] or last > warm * ALLOWED_GROWTH else 0)


if __name__ == "__main__":
    main()
