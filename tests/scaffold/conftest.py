import json

import pytest
from typer.testing import CliRunner

from grounding_kit.cli.app import build_app
from grounding_kit.metrics.definitions import Definitions
from grounding_kit.scaffold.proposal import propose
from grounding_kit.scaffold.request import Request
from grounding_kit.scaffold.site import Site

ORDERS = """\
Order ID,Order date,Region,Product,Email,Quantity,Amount
A-1,2026-01-05,EMEA,Widget,ann@example.com,1,$10.50
A-2,2026-01-20,APAC,Gadget,bo@example.com,2,$20.00
A-3,2026-02-03,EMEA,Gadget,cy@example.com,3,$30.25
A-3,2026-02-03,EMEA,Widget,cy@example.com,4,$40.00
A-4,2026-03-15,APAC,Widget,di@example.com,5,$50.00
"""


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The working folder, holding orders.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.csv").write_text(ORDERS)
    return tmp_path


@pytest.fixture
def run(here):
    """Run a command in this process. The kit's errors are raised."""

    def invoke(*arguments, answers=None):
        app = build_app([arguments[0]])
        result = CliRunner().invoke(app, list(map(str, arguments)), input=answers, catch_exceptions=False)
        result.json = json.loads(result.stdout) if "--json" in arguments else None
        return result

    return invoke


@pytest.fixture
def proposed(here):
    """The proposal for a source, or for CSV text saved under `file`."""

    def make(source, file="table.csv", **flags):
        if "\n" in source:
            (here / file).write_text(source, "utf-8")
            source = file
        with Site(here / "project") as site:
            return propose(Request(source, **flags), site.context, Definitions())

    return make


@pytest.fixture
def declining_model(api):
    """The flags that name a loopback model which never knows the answer."""
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "DATA_NOT_FOUND"}}
    reply = {"id": "1", "object": "chat.completion", "created": 1, "model": "mock", "choices": [choice]}
    return ["--model", "compatible:mock", "--base-url", api(lambda request: reply).url]
