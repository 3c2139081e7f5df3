import threading
from http.server import HTTPServer
from pathlib import Path

import pytest
from grounding_kit import Project

from api import Handler


@pytest.fixture
def project(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("MONITORING_URL", f"http://127.0.0.1:{server.server_port}/daily")
        yield Project.open(Path(__file__).parent.parent)
        server.shutdown()


def test_every_page_counts_toward_the_rate(project):
    report = project.check()
    assert report.ok, report
    assert float(project.query("error_rate", period="June 2026").value) == pytest.approx(100 * 6450 / 2_381_415, 1e-4)
