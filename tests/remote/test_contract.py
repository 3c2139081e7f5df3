"""The importable contract on every adapter, and that each gives the same payloads for the same data."""

import os
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest

from grounding_kit.sources.contract import AdapterContract
from grounding_kit.sources.spec import Hints
from tests.remote.stores import DatabaseStore, FileStore, mcp_over_http

UNCACHED = {"cache_seconds": 0}


class KitContract(AdapterContract):
    def test_gives_the_same_payload(self, spec, project):
        source = spec.model_dump(exclude_defaults=True) | {
            "time": "day",
            "dimensions": {"region": {"column": "region"}},
        }
        shop = project(sources={"sales": source}, metrics={"revenue": {"agg": "sum", "column": "amount"}})
        payload = shop.query("revenue", period="Q1 2026", by="month", today=date(2026, 6, 1))
        assert (payload.status, payload.as_of, payload.value) == ("ok", "2026-03-03", Decimal("1234568.065"))
        assert [(row["month"], row["value"]) for row in payload.rows] == [
            ("2026-01", Decimal("0.3")),
            ("2026-02", Decimal("1234560.765")),
            ("2026-03", 7),
        ]
        assert shop.query("revenue", where={"region": "north"}).value == Decimal("0.3")


class TestCsv(KitContract):
    adapter = "csv"

    @pytest.fixture
    def store(self, tmp_path):
        return FileStore(tmp_path / "sales.csv")


class TestParquet(KitContract):
    adapter = "parquet"

    @pytest.fixture
    def store(self, tmp_path):
        return FileStore(tmp_path / "sales.parquet")


class TestSpreadsheet(KitContract):
    adapter = "spreadsheet"

    @pytest.fixture
    def store(self, tmp_path):
        return FileStore(tmp_path / "sales.xlsx")


class TestSql(KitContract):
    adapter = "sql"

    @pytest.fixture
    def store(self, database):
        return DatabaseStore(database)


class TestHttp(KitContract):
    adapter = "http"
    hints = Hints(options=UNCACHED | {"retries": 0})

    @pytest.fixture(params=["json", "csv"])
    def store(self, request, tmp_path, api):
        store = FileStore(tmp_path / f"sales.{request.param}")
        store.location = api(store.answer_in_pages if request.param == "json" else store.answer).url + "/sales"
        return store


class TestMcp(KitContract):
    adapter = "mcp"
    hints = Hints(table="sales", options=UNCACHED)

    @pytest.fixture
    def store(self, tmp_path):
        with mcp_over_http(tmp_path / "sales.json") as location:
            yield FileStore(tmp_path / "sales.json", location)


OUTSIDE_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "ledger-adapter"
version = "1.0"
entry-points."grounding_kit.adapters".ledger = "ledger_adapter:LedgerAdapter"
"""
OUTSIDE_ADAPTER = """
import json
from decimal import Decimal

from grounding_kit.sources.adapter import Records
from grounding_kit.sources.files import FileAdapter


class LedgerAdapter(FileAdapter):
    suffixes = (".ledger",)

    def table(self, paths, spec):
        header, *rows = [json.loads(line, parse_float=Decimal) for line in paths[0].read_bytes().splitlines()]
        return Records(header, [rows])
"""
OUTSIDE_TESTS = """
import pytest

from grounding_kit.payload import dumps
from grounding_kit.sources.contract import COLUMNS, AdapterContract


class LedgerFile:
    def __init__(self, path, most_rows):
        self.path, self.location, self.withdraw, self.most_rows = path, str(path), path.unlink, most_rows

    def publish(self, rows):
        self.path.write_text("\\n".join(map(dumps, [list(COLUMNS), *rows[: self.most_rows]])), "utf-8")


class TestLedger(AdapterContract):
    adapter = "ledger"

    @pytest.fixture(params=[None, 1000], ids=["whole", "cut"])
    def store(self, request, tmp_path):
        return LedgerFile(tmp_path / "sales.ledger", request.param)
"""


def test_an_adapter_installed_from_outside_passes_and_a_lossy_source_does_not(tmp_path):
    package, site = tmp_path / "package", tmp_path / "site"
    (package / "ledger_adapter").mkdir(parents=True)
    (package / "pyproject.toml").write_text(OUTSIDE_PROJECT)
    (package / "ledger_adapter" / "__init__.py").write_text(OUTSIDE_ADAPTER)
    (tmp_path / "test_ledger.py").write_text(OUTSIDE_TESTS)
    install = ["uv", "pip", "install", "-q", "--python", sys.executable, "--target", site, package]
    subprocess.run([sys.executable, "-m", *install], check=True)
    environment = os.environ | {"PYTHONPATH": str(site), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "test_ledger.py", "-k", "whole or loses"]
    report = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "1 failed, 6 passed" in report
    assert "FAILED test_ledger.py::TestLedger::test_sees_a_change_and_loses_no_row[cut]" in report
