import csv
import json
import subprocess
import sys

import openpyxl
import pytest
import yaml
from typer.testing import CliRunner

from grounding_kit.cli.app import build_app

SALES = [("2025-01-01", "=1+1", 1200), ("2025-01-20", "007", "-3.5"), ("2025-03-31", "Red\x1b[31m", 600)]


@pytest.fixture
def run(files):
    files.create("sales", {"day": "date", "Sales region": "text", "amount": "decimal"}, SALES)
    metrics = {"revenue": {"agg": "sum", "column": " Amount", "unit": "USD", "synonyms": ["takings"]}}
    config = files.config(metrics, dimensions={"region": "Sales region"})
    (files.folder / "grounding.yaml").write_text(yaml.safe_dump(config))
    app = build_app(["query", "describe"])
    return lambda *words: CliRunner().invoke(app, [*map(str, words), "--project", str(files.folder)])


def test_query_prints_a_series_with_its_chart_and_its_source(run):
    assert run("query", "takings", "--by", "month").stdout.splitlines() == [
        "revenue, Q1 2025",
        "$1,796.50",
        "",
        "month        value  share",
        "2025-01  $1,196.50  66.6%  ████████████████████████",
        "2025-02    no data",
        "2025-03    $600.00  33.4%  ████████████",
        "",
        "as_of 2025-03-31, data_source sales.csv",
        "Note: A month with no value is a gap: the source has no rows for it.",
    ]


def test_query_takes_filters_and_shows_its_sql(run):
    result = run("query", "revenue", "--where", "Sales region!==1+1", "--where", "region!=007", "--explain", "--json")
    payload = json.loads(result.stdout)
    assert (payload["value"], payload["where_not"]) == (600, {"region": ["=1+1", "007"]})
    assert payload["sql"].startswith("SELECT")
    assert "\x1b[31m" not in run("query", "revenue", "--by", "region").stdout


def test_exit_codes(run):
    unknown = run("query", "revenu")
    assert (unknown.exit_code, "Did you mean 'revenue'?" in unknown.stdout) == (1, True)
    assert run("query", "revenue", "--period", "1999").exit_code == 1
    assert run("query", "revenue", "--period", "someday").exit_code == 2


def test_text_stays_text_in_exports(run, files):
    for name in ("out.csv", "out.xlsx"):
        assert run("query", "revenue", "--by", "region", "--output", files.folder / name).exit_code == 0
    with (files.folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        written = list(csv.DictReader(file))
    assert [(row["region"], row["value"]) for row in written[::2]] == [("'=1+1", "1200.0"), ("007", "-3.5")]
    assert (written[0]["as_of"], written[0]["data_source"]) == ("2025-03-31", "sales.csv")
    sheet = openpyxl.load_workbook(files.folder / "out.xlsx").active
    cells = [(sheet[place].value, sheet[place].data_type) for place in ("A2", "A4", "B4")]
    assert cells == [("=1+1", "s"), ("007", "s"), (-3.5, "n")]


def test_an_export_never_replaces_the_source(run, files):
    before = (source := files.folder / "sales.csv").read_bytes()
    assert "never changed" in str(run("query", "revenue", "--output", source).exception)
    assert source.read_bytes() == before


def test_describe(run):
    described = json.loads(run("describe", "--json").stdout)
    assert {"name": "revenue", "agg": "sum", "column": "amount"}.items() <= described["metrics"][0].items()
    assert {"name": "region", "column": "Sales region"}.items() <= described["dimensions"][0].items()
    assert "sales.csv: 2025-01-01 to 2025-03-31" in run("describe").stdout


def test_a_plain_query_loads_nothing_heavy(run, files):
    run("query", "revenue")
    command = [sys.executable, "-X", "importtime", "-m", "grounding_kit", "query", "revenue", "--where", "region=007"]
    done = subprocess.run(command, cwd=files.folder, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "duckdb" in imported
    assert not imported & {"sqlglot", "rich", "rapidfuzz", "sqlalchemy", "openpyxl", "httpx"}
