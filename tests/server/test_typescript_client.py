import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.server.clients import TOKEN, http_server, serve_command
from tests.tools.projects import TRADE, make_project, trades_in


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    give_up = pytest.fail if os.environ.get("GROUNDING_REQUIRE_SERVERS") == "1" else pytest.skip
    if not (npm := shutil.which("npm")):
        give_up("Node.js is not installed")
    folder = tmp_path_factory.mktemp("typescript")
    flags = [
        "--prefix",
        folder,
        "--no-package-lock",
        "--no-audit",
        "--no-fund",
        "--ignore-scripts",
        "--fetch-retries=0",
    ]
    done = subprocess.run([npm, "install", *flags, "@modelcontextprotocol/client@2"], capture_output=True, timeout=300)
    if done.returncode:
        give_up(f"npm could not install the client: {done.stderr.decode()}")
    return shutil.copy(Path(__file__).with_name("client.mjs"), folder)


def exercise(script, project, **server):
    done = subprocess.run(["node", script, json.dumps(server)], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    payloads = [result["structuredContent"] for result in seen["results"]]
    assert seen["tools"] == ["query_metric", "trade"]
    assert [payload["status"] for payload in payloads] == ["ok", "not_found", "error", "ok"]
    assert [result["isError"] for result in seen["results"]] == [False, False, True, False]
    assert (payloads[0]["value"], trades_in(project)) == (300.3, ["5000"])


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, TRADE, server={"tools": ["query_metric", "trade"]})


def test_over_stdio(script, project):
    command, *arguments = serve_command(project)
    exercise(script, project, command=command, args=arguments)


def test_over_http(script, project):
    with http_server(project) as url:
        exercise(script, project, url=url, token=TOKEN)
