"""From a file to the first answer, and a whole `query` process, each beside the bare library."""

import json
import shutil
import sys
from pathlib import Path

from measure import Command, Run, duration, in_turns, table, verdict
from orders import KIT, Orders
from race import cases_of
from workloads import HEADLINE, payload_rows, require_same

_DUCKDB = """
import duckdb, sys
database = duckdb.connect(sys.argv[1])
database.execute("SET enable_progress_bar = false")
database.execute("CREATE TABLE orders AS FROM read_csv(?)", [sys.argv[2]])
print(database.execute(sys.argv[3]).fetchall())
"""
_OPENPYXL = "import openpyxl, sys; list(openpyxl.load_workbook(sys.argv[1], read_only=True).active.values)"


class FirstAnswer:
    """The headline question, put to the `query` command."""

    def __init__(self, orders: Orders, project: Path) -> None:
        [(draw, self._truth)] = cases_of(HEADLINE, orders, 1)
        self._project = project
        self.sql = HEADLINE.sql(draw)
        asked = ["revenue", "--period", draw["month"], "--where", f"region={draw['region']}"]
        self.command: Command = [KIT, "query", *asked, "--project", project, "--json"]

    def forget(self) -> None:
        shutil.rmtree(self._project / ".grounding" / "cache", ignore_errors=True)

    def checked(self, done: Run) -> Run:
        require_same("query", self.command, HEADLINE.figures(payload_rows(json.loads(done.output))), self._truth)
        return done


def load_csv(orders: Orders) -> None:
    answer, file = FirstAnswer(orders, orders.project()), orders.folder / "scratch.duckdb"
    bare: list[Command] = [
        [sys.executable, "-c", _DUCKDB, place, orders.csv, answer.sql] for place in (":memory:", file)
    ]

    def forget() -> None:
        answer.forget()
        file.unlink(missing_ok=True)

    ours, in_memory, to_file = in_turns([answer.command, *bare], 3 if orders.rows <= 10_000_000 else 1, forget)
    rows = [
        [*_cells("`query`, every cell checked", answer.checked(ours)), ""],
        [*_cells("DuckDB, unchecked, into memory", in_memory), verdict(ours.seconds / in_memory.seconds, at_most=3)],
        [*_cells("DuckDB, unchecked, into a file", to_file), verdict(ours.seconds / to_file.seconds, at_most=3)],
    ]
    table([f"CSV of {orders.rows:,} rows to first answer", "Time", "Peak memory", "The kit's time over this"], rows)


def load_workbook(orders: Orders) -> None:
    answer = FirstAnswer(orders, orders.project(orders.workbook))
    ours, bare = in_turns([answer.command, [sys.executable, "-c", _OPENPYXL, orders.workbook]], 3, answer.forget)
    rows = [
        [*_cells("`query`", answer.checked(ours)), ""],
        [*_cells("openpyxl, read-only", bare), verdict(bare.seconds / ours.seconds, at_least=3)],
    ]
    table(
        [f"Workbook of {orders.rows:,} rows to first answer", "Time", "Peak memory", "This over the kit's time"], rows
    )


def whole_query(orders: Orders) -> None:
    answer = FirstAnswer(orders, orders.project())
    ours, bare = in_turns([answer.command, [sys.executable, "-c", "import duckdb, pydantic, typer"]], 21)
    rows = [
        [*_cells("`query`, cache built", answer.checked(ours)), ""],
        [*_cells("`import duckdb, pydantic, typer`", bare), verdict(ours.seconds / bare.seconds, at_most=2)],
    ]
    table([f"Whole process, {orders.rows:,} rows", "Time", "Peak memory", "The kit's time over this"], rows)


def _cells(name: str, done: Run) -> list[str]:
    return [name, duration(done.seconds), f"{done.megabytes:,.0f} MB"]
