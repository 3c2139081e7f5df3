import json
import re
from datetime import date

import pytest
import yaml
from typer.testing import CliRunner

from grounding_kit import Caller
from grounding_kit.cli.app import build_app
from tests.support import REPOSITORY, kit
from tests.tools.projects import CONFIG, TRADE, make_project, trades_in

LARGE = '{"ticker": "ACME", "quantity": 5000, "price": 100}'
DOUBLE = '''
print("loading")

@tool(calculator=True)
def double(amount: float):
    """Doubles an amount."""
    print("doubling")
    return STAMP | {"value": amount * 2}
'''


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, TRADE + DOUBLE, agents={"broker": {"tools": ["trade"]}})


def run(project, *arguments, **options):
    return CliRunner().invoke(build_app(arguments[:1]), [*arguments, "--project", str(project.root)], **options)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [('{"metric": "revenue"}', 0), ('{"metric": "revenue", "period": "1999"}', 1), ("{metric}", 2)],
)
def test_call_prints_the_payload_and_exits_by_its_status(project, arguments, code):
    done = run(project, "call", "query_metric", "-", input=arguments)
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (code, ["ok", "not_found", "error"][code])


def test_call_keeps_a_tools_noise_off_standard_output(project):
    done = kit("call", "double", '{"amount":21}', cwd=project.root)
    assert (done.json["value"], done.err.split()) == (42, ["loading", "doubling"])
    assert "evidence" not in done.json


def test_approval_is_asked_on_a_terminal_and_denied_elsewhere(project, monkeypatch):
    assert json.loads(run(project, "call", "trade", LARGE, input="y\n").stdout)["reason"] == "approval_needed"
    monkeypatch.setattr("grounding_kit.cli.options.on_terminal", lambda: True)
    assert [run(project, "call", "trade", LARGE, input=answer).exit_code for answer in ("\n", "", "y\n")] == [2, 2, 0]
    assert trades_in(project) == ["5000"]


def test_tools_lists_who_holds_each_and_exports_them(project):
    assert (
        "trade(ticker, quantity, price)\n  Records a trade.\n  Listed for: agent broker" in run(project, "tools").stdout
    )
    exported = json.loads(run(project, "tools", "--export", "anthropic", "--agent", "broker").stdout)
    assert [each["name"] for each in exported] == ["trade"]


@pytest.mark.parametrize(
    ("client", "key", "header"),
    [
        ("claude-code", "mcpServers", "Bearer ${GROUNDING_TOKEN}"),
        ("cursor", "mcpServers", "Bearer ${env:GROUNDING_TOKEN}"),
        ("vscode", "servers", "Bearer ${env:GROUNDING_TOKEN}"),
    ],
)
def test_connect_writes_each_clients_form(project, client, key, header):
    assert json.loads(run(project, "connect", client).stdout)[key]["sales"]["args"][-1] == str(project.root)
    remote = json.loads(run(project, "connect", client, "--url", "http://127.0.0.1:8000/mcp").stdout)
    assert remote[key]["sales"]["headers"] == {"Authorization": header}


def test_connect_names_variables_that_the_client_will_lack(tmp_path):
    project = make_project(tmp_path, sources={"orders": CONFIG["sources"]["orders"] | {"location": "${ORDERS}"}})
    done = run(project, "connect", env={"ORDERS": "CANARY-9.csv"})
    assert "Put ORDERS in" in done.stderr
    assert "CANARY-9" not in done.output


def test_two_projects_may_each_have_a_package_of_one_name(tmp_path):
    for name in ("first", "second"):
        project = make_project(tmp_path / name, "from desk.names import NAME")
        (project.root / "desk").mkdir()
        (project.root / "desk" / "names.py").write_text(f"NAME = {name!r}")
        assert project.defined("NAME") == name


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = (REPOSITORY / "docs" / "tools.md").read_text("utf-8")
    own_tool, code, framework = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    project = make_project(tmp_path / "sales-agent", own_tool)
    toolbox, caller = project.toolbox(["gap_to_target", "query_metric", "run_python"]), Caller(today=date(2026, 3, 1))
    assert toolbox.call("gap_to_target", {"region": "APAC"}, caller).value == 172_960
    toolbox.call("query_metric", {"metric": "revenue", "by": ["month"]}, caller)
    assert toolbox.call("run_python", {"code": code}, caller).result == pytest.approx(7060.1)
    monkeypatch.chdir(tmp_path)
    exec(framework, names := {})
    assert names["definitions"][0]["name"] == "query_metric"
    for fragment in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL):
        make_project(tmp_path / "fragment", **yaml.safe_load(fragment))
