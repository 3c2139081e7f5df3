import json
import runpy
import shutil
import socket

import pytest

from grounding_kit import Project
from tests.examples.yahoo import Yahoo
from tests.support import REPOSITORY


@pytest.fixture(scope="session")
def open_example(tmp_path_factory):
    def open_copy(name):
        root = tmp_path_factory.mktemp("example") / name
        shutil.copytree(REPOSITORY / "examples" / name, root, ignore=shutil.ignore_patterns(".grounding"))
        if (root / "make_data.py").exists():
            runpy.run_path(str(root / "make_data.py"), run_name="__main__")
        return Project.open(root)

    return open_copy


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Unless a test serves it, the market's address is a loopback port on which nothing listens."""
    for name in ("GROUNDING_OFFLINE", "MARKET_RECORD", "MARKET_REPLAY"):
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("YAHOO_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        yield


@pytest.fixture(autouse=True)
def web(monkeypatch):
    """Stands in for ddgs. `results` is what a search gives, or raises."""

    class Web:
        results = ()

        def text(self, query, **options):
            if isinstance(self.results, Exception):
                raise self.results
            return list(self.results)

    monkeypatch.setattr("ddgs.DDGS", Web)
    return Web


@pytest.fixture
def yahoo(no_network, monkeypatch):
    with Yahoo() as server:
        monkeypatch.setenv("YAHOO_BASE_URL", server.url)
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def analyst(open_example):
    return open_example("market-analyst")


@pytest.fixture(scope="session")
def market(analyst):
    """Calls a tool of the analyst, and gives its payload as a client would parse it."""
    toolbox = analyst.toolbox()
    return lambda tool, **arguments: json.loads(toolbox.call(tool, arguments).to_json())
