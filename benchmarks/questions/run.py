"""Asks everyday questions of projects scaffolded from synthetic tables, and scores the answers that a reader sees.

    python benchmarks/questions/run.py practice [--model MODEL] [--truths]

The questions are model-written. Each has `not_found: true`, or SQL that plain DuckDB runs on the raw CSV, giving rows
of a number or of a name and a number. The SQL reads `t`: the file with its headers in snake case, plus the date as
`d`, its month as `m` (2026-03), its quarter as `q` (2026-Q1) and its year as `y`.
Exits 1 below 90% right or above 3% wrong.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal, Self

import duckdb
import yaml
from pydantic import BaseModel, model_validator
from scoring import NOT_FOUND, Fact, Outcome, score
from tables import write_table

from grounding_kit import Agent, Project

HERE = Path(__file__).parent
LEAST_RIGHT = 0.9
MOST_WRONG = 0.03


class Question(BaseModel, extra="forbid"):
    ask: str
    sql: str | None = None
    not_found: bool = False

    @model_validator(mode="after")
    def has_one_truth(self) -> Self:
        if bool(self.sql) == self.not_found:
            raise ValueError("give either sql or not_found: true")
        return self


class Table(BaseModel, extra="forbid"):
    name: str
    today: date
    date_column: str
    flags: list[str]
    questions: list[Question]


class QuestionSet(BaseModel, extra="forbid"):
    version: Literal[1]
    tables: list[Table]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float
    stopped: bool
    model: str


def truths(table: Table, csv: Path) -> Iterator[tuple[str, list[Fact]]]:
    with duckdb.connect() as database:
        database.execute(
            f"""CREATE TABLE t AS
            SELECT *, {table.date_column} AS d, strftime(d, '%Y-%m') AS m, year(d) AS y, y || '-Q' || quarter(d) AS q
            FROM read_csv(?, normalize_names = true)""",
            [str(csv)],
        )
        for question in table.questions:
            yield question.ask, facts(database, question.sql) if question.sql else []


def facts(database: duckdb.DuckDBPyConnection, sql: str) -> list[Fact]:
    rows = database.execute(sql).fetchall()
    if not rows or not all(row[-1] for row in rows):
        sys.exit(f"This SQL gives nothing or zero, so a filter is probably misspelt: {sql}")
    return [Fact(float(number), *name) for *name, number in rows]


def shown(expected: list[Fact]) -> str:
    return "; ".join(map(str, expected)) or NOT_FOUND


def scaffold(table: Table, csv: Path) -> Project:
    folder = csv.with_suffix("")
    command = [sys.executable, "-m", "grounding_kit", "new", str(folder), "--from", str(csv), "--yes", *table.flags]
    made = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if made.returncode:
        sys.exit(f"grounding-kit new failed on {csv.name}:\n{made.stderr}")
    return Project.open(folder)


def ask_all(table: Table, csv: Path, model: str) -> Iterator[Result]:
    project = scaffold(table, csv)
    for question, expected in truths(table, csv):
        agent = Agent(project, model=model, today=table.today)
        answer = agent.ask(question)
        outcome = score(question, expected, answer.text, answer.body)
        if outcome != "right":
            said = " / ".join(filter(None, answer.text.splitlines()))
            print(f"{outcome} ({table.name}): {question}\n  expected: {shown(expected)}\n  got: {said}", flush=True)
        yield Result(outcome, answer.seconds, bool(answer.stopped_drafts), agent.model_name)


def report(name: str, results: list[Result]) -> bool:
    """Prints the totals, and says whether they meet the target."""
    tally, total = Counter(result.outcome for result in results), len(results)
    print(
        f"{name}, {total} model-written questions, {results[0].model}: "
        f"{tally['right']} right ({tally['right'] / total:.1%}), "
        f"{tally['wrong']} wrong ({tally['wrong'] / total:.1%}), {tally['declined']} declined; "
        f"{statistics.fmean(result.seconds for result in results):.1f} s each; "
        f"{sum(result.stopped for result in results)} with a stopped pick"
    )
    return tally["right"] >= LEAST_RIGHT * total and tally["wrong"] <= MOST_WRONG * total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=sorted(path.stem for path in HERE.glob("*.yaml")))
    parser.add_argument("--model", default="local")
    parser.add_argument("--truths", action="store_true", help="only print the expected values")
    args = parser.parse_args()
    tables = QuestionSet.model_validate(yaml.safe_load((HERE / f"{args.set}.yaml").read_text("utf-8"))).tables
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as scratch:
        for table in tables:
            csv = write_table(table.name, Path(scratch))
            if args.truths:
                for question, expected in truths(table, csv):
                    print(f"{table.name}: {question} -> {shown(expected)}")
            else:
                results += ask_all(table, csv, args.model)
    return 0 if args.truths or report(args.set, results) else 1


if __name__ == "__main__":
    sys.exit(main())
