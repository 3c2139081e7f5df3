"""The contenders, each with its best set-up, and with telemetry and update checks off."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from orders import KIT, Orders
from workloads import Draw, Workload, payload_rows

from grounding_kit.sources.cache import ANNEX

PEERS = {
    "toolbox": "toolbox-server==1.15.0",
    "motherduck": "mcp-server-motherduck==1.1.0",
    "sidemantic": "sidemantic[mcp]==0.13.0",
}
_OLDER_PYTHON = {"motherduck": "3.14"}
"""It pins DuckDB 1.5, which has no wheel for a later one."""
_SIDEMANTIC_MODEL = """\
models:
  - name: orders
    table: orders
    primary_key: order_id
    dimensions:
      - {name: date, type: time, sql: date, granularity: day}
      - {name: region, type: categorical}
      - {name: product, type: categorical}
      - {name: customer, type: categorical}
      - {name: order_id, type: categorical}
    metrics:
      - {name: revenue, agg: sum, sql: amount}
      - {name: customers, agg: count_distinct, sql: customer}
      - {name: median_order, agg: median, sql: amount}
"""


@dataclass(frozen=True)
class Server:
    name: str
    command: list[str]
    request: Callable[[Workload, Draw], tuple[str, dict[str, Any]]]
    """The tool and its arguments."""
    rows: Callable[[list[Any]], Sequence[Sequence[Any]]] | None
    """From the JSON in each text block of a result. None for a server that gives no figures."""
    environment: dict[str, str] = field(default_factory=dict)


def kit(orders: Orders) -> Server:
    """With its cache built, and no sorted copy yet."""
    subprocess.run([KIT, "describe", "--project", orders.project()], check=True, capture_output=True)
    for annex in orders.cache.glob(f"*/{ANNEX}*"):
        shutil.rmtree(annex)
    return Server(
        "grounding-kit",
        [KIT, "serve", "--project", str(orders.project())],
        lambda workload, draw: ("query_metric", workload.call(draw)),
        lambda blocks: payload_rows(blocks[0]),
    )


def idle() -> Server:
    script = str(Path(__file__).with_name("idle_server.py"))
    return Server("SDK alone", [sys.executable, script], lambda workload, draw: ("nothing", {}), None)


def toolbox(orders: Orders) -> Server:
    """The Go program itself, without the Python script that would start it."""
    venv = Path(_installed(orders.work, "toolbox", "python")).parents[1]
    program = next(venv.glob("**/toolbox_server/bin/toolbox*"))
    program.chmod(0o755)
    config = orders.folder / "toolbox.yaml"
    source = {"kind": "sqlite", "database": f"file:{orders.sqlite}?immutable=1&_pragma=mmap_size(4000000000)"}
    tool = {"kind": "sqlite-execute-sql", "source": "orders", "description": "Runs SQL."}
    config.write_text(json.dumps({"sources": {"orders": source}, "tools": {"sql": tool}}))
    return Server(
        "Toolbox",
        [str(program), "--stdio", "--config", str(config), "--disable-version-check", "--disable-reload"],
        lambda workload, draw: ("sql", {"sql": workload.sql(draw, "sqlite")}),
        lambda blocks: [list(row.values()) for row in blocks],
    )


def motherduck(orders: Orders, *, is_sorted: bool = False) -> Server:
    python, program = (_installed(orders.work, "motherduck", name) for name in ("python", "mcp-server-motherduck"))
    file = (
        orders.duckdb_file("sorted", python, "ORDER BY date") if is_sorted else orders.duckdb_file("motherduck", python)
    )
    return Server(
        "MotherDuck, sorted" if is_sorted else "MotherDuck",
        [program, "--db-path", str(file), "--no-ephemeral-connections"],
        lambda workload, draw: ("execute_query", {"sql": workload.sql(draw)}),
        lambda blocks: blocks[0]["rows"],
        {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"},
    )


def sidemantic(orders: Orders) -> Server:
    python, program = (_installed(orders.work, "sidemantic", name) for name in ("python", "sidemantic"))
    models = orders.work / "models"
    models.mkdir(exist_ok=True)
    (models / "orders.yml").write_text(_SIDEMANTIC_MODEL)
    return Server(
        "Sidemantic",
        [program, "server", "mcp", str(models), "--db", str(orders.duckdb_file("sidemantic", python))],
        lambda workload, draw: ("run_query", workload.semantic_query(draw)),
        lambda blocks: [list(row.values()) for row in blocks[0]["rows"]],
    )


def _installed(work: Path, peer: str, program: str) -> str:
    venv = work / "venvs" / peer
    if not (finished := venv / "installed").exists():
        uv = [sys.executable, "-m", "uv", "--quiet"]
        python = _OLDER_PYTHON.get(peer, sys.executable)
        subprocess.run([*uv, "venv", "--clear", "--python", python, venv], check=True)
        subprocess.run([*uv, "pip", "install", "--python", venv, "--compile-bytecode", PEERS[peer]], check=True)
        finished.touch()
    return str(shutil.which(program, path=venv / ("Scripts" if sys.platform == "win32" else "bin")))
