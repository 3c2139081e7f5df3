import json
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest

from grounding_kit.errors import AmbiguousData, ConfigError, DataError, SourceUnreachable
from tests.remote.stores import mcp_over_http
from tests.servers import unavailable

ROWS = [{"day": f"2026-01-0{n + 1}", "region": "North" if n < 2 else "South", "amount": 10.5} for n in range(9)]
TOTAL = "SELECT sum(amount) FROM t"
THIRD_PARTY = ["mcp-server-sqlite==2025.4.25", "mcp<2"]


@pytest.fixture
def rows_file(tmp_path):
    (file := tmp_path / "my rows.json").write_text(json.dumps(ROWS))
    return file


@pytest.fixture
def over_http(rows_file):
    with mcp_over_http(rows_file) as location:
        yield location


@pytest.fixture(scope="session")
def third_party_server(tmp_path_factory):
    """The reference SQLite server from PyPI. It needs the first SDK, so it gets an environment of its own."""
    folder, uv = tmp_path_factory.mktemp("third-party"), [sys.executable, "-m", "uv", "-q"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    if subprocess.run([*uv, "pip", "install", "--python", folder, *THIRD_PARTY]).returncode:
        unavailable(THIRD_PARTY[0])
    return next(folder.glob("*/mcp-server-sqlite*"))


def command(*words):
    return "mcp:" + shlex.join(map(str, words))


def test_rows_come_in_the_forms_that_servers_give(over_http, load):
    assert load(over_http, "sales")[1](TOTAL) == [(Decimal("94.5"),)]
    assert load(over_http, "in_region", arguments={"region": "North"})[1](TOTAL) == [(21,)]
    assert load(over_http, "as_csv")[1](TOTAL) == [(Decimal("3.75"),)]


def test_what_is_unsettled_is_asked(over_http, load):
    with pytest.raises(AmbiguousData, match="--table 'sales'"):
        load(over_http)
    with pytest.raises(ConfigError, match="Did you mean 'sales'"):
        load(over_http, "sale")
    with pytest.raises(ConfigError, match=r"--option arguments\.region=VALUE"):
        load(over_http, "in_region")
    with pytest.raises(AmbiguousData, match="going by truncated"):
        load(over_http, "first_only")


def test_a_token_is_sent_and_a_wrong_one_reported(rows_file, load):
    with mcp_over_http(rows_file, token="CANARY-9") as location:
        assert load(location, "sales", headers={"Authorization": "Bearer CANARY-9"})[1](TOTAL) == [(Decimal("94.5"),)]
        with pytest.raises(SourceUnreachable, match="`headers`"):
            load(location, "sales", headers={"Authorization": "Bearer wrong"})


def test_a_command_that_fails_or_hangs_is_unreachable(load, tmp_path):
    with pytest.raises(SourceUnreachable, match="No such file"):
        load(command(tmp_path / "absent"))
    with pytest.raises(SourceUnreachable, match=r"failed: bad token \*\*\*"):
        load(command(sys.executable, "-c", "import sys; sys.exit('bad token ' + sys.argv[2])", "--token", "CANARY-9"))
    with pytest.raises(SourceUnreachable, match=r"within 0\.2 s"):
        load(command(sys.executable, "-c", "import sys; sys.stdin.read()"), timeout=0.2)


def test_listed_tools_are_handed_over_in_the_envelope(rows_file, project, monkeypatch):
    monkeypatch.setenv("LEDGER_KEY", "CANARY-9")
    ledger = {
        "location": command(Path(__file__).with_name("rows_server.py"), rows_file),
        "tools": ["in_region", "balance", "crash"],
        "env": {"LEDGER_KEY": "${LEDGER_KEY}"},
        "as_of": "updated",
    }
    shop = project(remote_tools={"ledger": ledger}, guards={"in_region": {"allowed": {"region": ["North", "East"]}}})
    toolbox = shop.toolbox(ledger["tools"])
    assert [tool.read_only for tool in toolbox.tools.values()] == [True, False, False]
    assert toolbox.schema("in_region")["required"] == ["region"]

    north = toolbox.call("in_region", {"region": "North"})
    assert (north.rows, north.data_source) == (ROWS[:2], "ledger, tool in_region")
    assert toolbox.call("in_region", {"region": "East"}).reason == "no_rows"
    assert toolbox.call("in_region", {"region": "South"}).reason == "not_allowed"
    assert "no argument 'year'" in toolbox.call("in_region", {"region": "North", "year": 2020}).error

    assert toolbox.call("crash").reason == "source_unreachable"
    balance = toolbox.call("balance")
    assert (balance.as_of, balance.result["balance"], balance.result["key"]) == ("2026-03-03", 12.5, "***")
    with pytest.raises(ConfigError, match="no tool 'sales'"):
        shop.toolbox(["sales"])


def test_a_schema_is_remembered_so_that_listing_needs_no_server(rows_file, project):
    with mcp_over_http(rows_file) as location:
        remote = {"ledger": {"location": location, "tools": ["in_region"]}}
        project(remote_tools=remote).toolbox(["in_region"])
    toolbox = project(remote_tools=remote).toolbox(["in_region"])
    assert toolbox.tools["in_region"].description == "One region's sales."
    assert toolbox.call("in_region", {"region": "North"}).reason == "source_unreachable"


def test_a_third_party_server_as_a_source_and_as_tools(third_party_server, tmp_path, load, project):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection, connection:
        connection.execute("CREATE TABLE sales (day, region, amount)")
        connection.executemany("INSERT INTO sales VALUES (:day, :region, :amount)", ROWS)
    location = command(third_party_server, "--db-path", tmp_path / "shop.db")
    assert load(location, "read_query", arguments={"query": "SELECT * FROM sales"})[1](TOTAL) == [(Decimal("94.5"),)]
    with pytest.raises(DataError, match="no such table"):
        load(location, "read_query", arguments={"query": "SELECT * FROM absent"})
    toolbox = project(remote_tools={"shop": {"location": location, "tools": ["list_tables"]}}).toolbox(["list_tables"])
    assert toolbox.call("list_tables").rows == [{"name": "sales"}]


def test_a_silent_server_does_not_hold_up_the_other_tools(project, monkeypatch):
    monkeypatch.setattr("grounding_kit.tools.remote._LISTING_SECONDS", 0.1)
    silent = {"location": command(sys.executable, "-c", "import sys; sys.stdin.read()"), "timeout": 2}
    toolbox = project(remote_tools={"desk": silent | {"tools": ["a", "b"]}}).toolbox(["verify_answer", "a", "b"])
    assert list(toolbox.tools) == ["verify_answer", "a", "b"]
    assert "did not answer" in toolbox.call("a").error
