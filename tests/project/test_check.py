import json
from datetime import date

import pytest
from typer.testing import CliRunner

from grounding_kit.cli.app import build_app
from tests.tools.projects import CONFIG, TRADE, make_project

ORDERS = CONFIG["sources"]["orders"]
OUTPUT = "from pydantic import BaseModel\nclass Briefing(BaseModel):\n    verdict: str\n"


def agent(**settings):
    return {"agents": {"analyst": {"tools": ["query_metric"]} | settings}}


def source(**settings):
    return {"sources": {"orders": ORDERS | settings}}


def test_a_sound_project_passes(tmp_path):
    (tmp_path / "prompt.md").write_text("Be brief.")
    settings = agent(prompt="prompt.md", output="Briefing", tools=["query_metric", "trade", "run_sql", "run_python"])
    known = [{"metric": "revenue", "period": "2026-01", "where": {"region": "EMEA"}, "value": "100.10"}]
    report = make_project(tmp_path, TRADE + OUTPUT, known_values=known, **settings).check()
    assert {finding.status for finding in report.findings} == {"ok"}, report
    assert "2026-01-05 to 2026-02-28" in repr(report)


@pytest.mark.parametrize(
    ("tools", "settings", "code", "advice"),
    [
        ("", agent(tools=["query_metrc"]), 2, "Did you mean 'query_metric'?"),
        ("", {"server": {"tools": ["serch_values"]}}, 2, "Did you mean 'search_values'?"),
        ("def lookup(): ...", agent(tools=["lookup"]), 2, "put @tool above it"),
        ("", agent(prompt="missing.md"), 2, "missing.md"),
        ("", agent(expand={"[A-Z": "{question}"}), 2, "[A-Z"),
        (OUTPUT, agent(output="Breifing"), 2, "Did you mean 'Briefing'?"),
        ("", agent(output="STAMP"), 2, "not a pydantic model"),
        ("def broken(:", {}, 2, "tools.py, line 4"),
        ("import no_such_package", {}, 2, "tools.py, line 4: ModuleNotFoundError"),
        ("@tool\ndef vague(x: int): ...", {}, 2, "needs a docstring"),
        ('@tool\ndef untyped(x):\n    "Told."', {}, 2, "with a type"),
        ('@tool\ndef odd(x: "Nothing"):\n    "Told."', {}, 2, "cannot be read"),
        ('@tool\ndef run_sql():\n    "Told."', {}, 2, "another tool has that name"),
        ('@tool(secs=5)\ndef slow():\n    "Told."', {}, 2, "Did you mean 'seconds'?"),
        ("", {"metrics": {"revenue": {"agg": "sum", "column": "amuont"}}}, 2, "amuont"),
        ("", source(dimensions={"region": {"column": "regoin"}}), 2, "regoin"),
        ("", source(location="gone.csv"), 2, "gone.csv"),
        ("", source(adapter="sql", location="sqlite:///gone.db", table="orders"), 3, "gone.db"),
        ("", source(freshness={"error_after": "2 days"}), 1, "2026-02-28"),
        ("", {"known_values": [{"metric": "revenue", "value": 7000}]}, 1, "7,340.3"),
    ],
)
def test_each_fault_is_named_with_its_exit_code(tmp_path, tools, settings, code, advice):
    report = make_project(tmp_path, tools, **settings).check(today=date(2026, 6, 1))
    failures = [finding.message for finding in report.findings if finding.status == "failed"]
    assert (report.exit_code, len(failures)) == (code, 1), report
    assert advice in failures[0]


def test_ageing_data_only_warns(tmp_path):
    report = make_project(tmp_path, **source(freshness={"warn_after": "2 days"})).check(today=date(2026, 6, 1))
    assert report.ok
    assert [finding.subject for finding in report.findings if finding.status == "warning"] == ["source orders"]


def test_a_token_limited_to_a_value_that_no_row_has_is_pointed_out(tmp_path):
    token = {"secret": "${TEAM_TOKEN}", "where": {"region": ["EMEA", "EMAE"]}}
    report = make_project(tmp_path, server={"tokens": {"team": token}}).check()
    assert ["EMAE" in finding.message for finding in report.findings if finding.status == "warning"] == [True]


def test_the_command_reports_every_fault_at_once(tmp_path):
    make_project(tmp_path, known_values=[{"metric": "revenue", "value": 1}], **agent(tools=["nope"]))
    run = CliRunner().invoke(build_app(["check"]), ["check", "--project", str(tmp_path), "--json"])
    printed = json.loads(run.stdout)
    assert (run.exit_code, printed["ok"]) == (2, False)
    assert [check["status"] for check in printed["checks"]].count("failed") == 2


@pytest.mark.parametrize(
    ("model", "code"),
    [("gpt-4o", 2), ("antropic:claude", 2), ("compatible:qwen3", 2), ("openai:gpt", 0), ("${UNSET_MODEL}", 0)],
)
def test_the_command_checks_a_models_name_and_needs_no_key(tmp_path, model, code):
    make_project(tmp_path, **agent(model=model))
    done = CliRunner().invoke(build_app(["check"]), ["check", "--project", str(tmp_path)])
    assert (done.exit_code, "model of agent analyst" in done.stdout) == (code, bool(code))


def test_a_filter_that_matches_nothing_is_pointed_out(tmp_path):
    metrics = {"emea": {"agg": "sum", "column": "amount", "filter": "region = 'Emea'"}}
    assert "warning metric emea: 0 over all the data" in str(make_project(tmp_path, metrics=metrics).check())
