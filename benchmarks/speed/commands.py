"""Every other command that needs no model, each as a whole process."""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
from measure import Command, duration, in_turns, run, table
from orders import KIT, Orders, made
from pydantic_ai import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from grounding_kit import Project
from grounding_kit.evals.cases import CASES_FILE, read_eval_set
from grounding_kit.evals.planning import RunOptions
from grounding_kit.evals.runner import run_eval
from grounding_kit.metrics.query import MetricQuery

_CASES = 1_000
_SENTENCES = 1_000


def time_commands(orders: Orders) -> None:
    with tempfile.TemporaryDirectory(dir=orders.work) as name:
        scratch = Path(name)
        project, fresh = shutil.copytree(orders.project(), scratch / "project"), scratch / "new"

        def timed(title: str, command: Command, times: int = 3) -> list[str]:
            [done] = in_turns([command], times, lambda: shutil.rmtree(fresh, ignore_errors=True))
            print(title, duration(done.seconds), file=sys.stderr)
            return [title, duration(done.seconds), f"{done.megabytes:,.0f} MB"]

        def kit(*words: str) -> Command:
            return [KIT, *words, "--project", project]

        def new(source: Path, *flags: str) -> Command:
            return [KIT, "new", fresh, "--from", source, "--yes", *flags]

        size, big = f"{orders.rows:,} rows", Orders(orders.work, orders.rows * 10)
        rows = [
            timed("`--help`", [KIT, "--help"]),
            timed("`new`, CSV of 10,000 rows", new(Orders(orders.work, 10_000).csv)),
            timed(f"`new`, CSV of {size}", new(orders.csv)),
            timed(f"`new`, CSV of {big.rows:,} rows", big.new_command(fresh, big.csv), 1),
            timed("`new`, CSV of 500 columns and 10,000 rows", new(_wide_table(orders.work)), 1),
            timed(f"`new`, SQLite table of {size}", new(orders.sqlite), 1),
            timed(f"`new`, DuckDB table of {big.rows:,} rows", new(big.duckdb_file("truth")), 1),
            timed("`new`, SQLite with 1,000 tables", new(_many_tables(orders.work), "--table", "orders_0")),
            timed("`describe`", kit("describe")),
            timed("`query`, 731 days as a table", kit("query", "revenue", "--by", "day")),
            timed("`query`, top 10 of all customers", kit("query", "revenue", "--by", "customer", "--top", "10")),
            timed("`call query_metric`", kit("call", "query_metric", '{"metric": "revenue"}')),
            timed("`check`", kit("check")),
            timed("`update`", kit("update")),
            timed("`verify`, one sentence", _verify(project, scratch, 1)),
            timed(f"`verify`, {_SENTENCES:,} sentences on as many rows", _verify(project, scratch, _SENTENCES)),
            timed("`eval generate`", kit("eval", "generate")),
            timed(f"`eval generate --size {_CASES}`", kit("eval", "generate", "--size", str(_CASES)), 1),
        ]
        saved = made(orders.work / "saved-run", lambda folder: _saved_run(project, folder))
        rows.append(timed(f"`eval report`, {_CASES:,} cases on two arms", kit("eval", "report", str(saved)), 1))
    table([f"Command (on a project of {size})", "Time", "Peak memory"], rows)


def _verify(project: Path, scratch: Path, sentences: int) -> Command:
    """It exits with 0 only if every figure is found."""
    asked = ["revenue", "--period", "2025", "--by", "customer", "--top", str(sentences), "--json"]
    payload = json.loads(run([KIT, "query", *asked, "--project", project]).output)
    (evidence := scratch / "evidence.json").write_text(json.dumps([payload]))
    text = " ".join(f"Revenue from {row['customer']} in 2025 was {row['value']:,.2f}." for row in payload["rows"])
    return [KIT, "verify", text, "--evidence", evidence]


def _saved_run(project: Path, folder: Path) -> None:
    """Answers for the report to score, from a stand-in for a model. Its scores mean nothing."""
    queries = {case.question: case.query for case in read_eval_set(project / CASES_FILE).cases}

    def answer(messages: list[ModelMessage], agent: AgentInfo) -> ModelResponse:
        last = messages[-1].parts[-1]
        if agent.function_tools and isinstance(last, UserPromptPart):
            query = queries.get(str(last.content)) or MetricQuery(metric="revenue")
            return ModelResponse([ToolCallPart("query_metric", query.model_dump(exclude_defaults=True))])
        value = json.loads(last.model_response_str()).get("value") if isinstance(last, ToolReturnPart) else 1_200_000
        return ModelResponse([TextPart("DATA_NOT_FOUND" if value is None else f"It is {value:,.2f} to date.")])

    options = RunOptions(models=[FunctionModel(answer)], repeats=1, concurrency=1)
    shutil.copytree(run_eval(Project.open(project), options).folder, folder)


def _wide_table(work: Path) -> Path:
    kinds = ["(hash(i, {0}) % 90000)::INT * 0.01 AS cost_{0}", "'Group ' || hash(i, {0}) % 12 AS group_{0}"]
    columns = ", ".join(kinds[number % 2].format(number) for number in range(499))
    select = f"SELECT DATE '2024-01-01' + (i % 700)::INT AS date, {columns} FROM range(10000) AS numbers(i)"
    return made(work / "wide.csv", lambda path: duckdb.execute(f"COPY ({select}) TO '{path}'"))


def _many_tables(work: Path) -> Path:
    def make(path: Path) -> None:
        with closing(sqlite3.connect(path)) as database:
            for number in range(1_000):
                database.execute(f"CREATE TABLE orders_{number} (date DATE, region TEXT, amount REAL)")
                database.execute(
                    f"INSERT INTO orders_{number} VALUES ('2024-01-15', 'EMEA', 1.5), ('2024-02-20', 'APAC', 2.5)"
                )
            database.commit()

    return made(work / "tables.sqlite", make)
