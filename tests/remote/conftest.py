from types import SimpleNamespace

import pytest
import yaml

from grounding_kit import Project
from grounding_kit.secrets import Environment
from grounding_kit.sources.registry import load_adapter
from grounding_kit.sources.source import Source, inspect_source
from grounding_kit.sources.spec import Hints, SourceContext, SourceSpec


@pytest.fixture
def context(tmp_path):
    return SourceContext(tmp_path, tmp_path / ".grounding" / "cache", Environment(tmp_path))


@pytest.fixture
def connect(context):
    """`connect(url, **options)` gives the SQL adapter's engine."""
    engines = []

    def open_engine(url, **options):
        engines.append(load_adapter("sql").open(SourceSpec(adapter="sql", location=url, options=options), context))
        return engines[-1]

    yield open_engine
    for engine in engines:
        getattr(engine, "close", lambda: None)()


@pytest.fixture
def project(tmp_path):
    """`project(**keys)` writes a grounding.yaml with those keys and opens it."""
    opened = []

    def write(**keys):
        (tmp_path / "grounding.yaml").write_text(
            yaml.safe_dump({"version": 1, "name": "shop"} | keys, sort_keys=False), "utf-8"
        )
        opened.append(Project.open(tmp_path))
        return opened[-1]

    yield write
    for each in opened:
        each.metrics.close()


@pytest.fixture
def load(context):
    """`load(location, **options)` settles a source as `new` does, and gives its spec and a function that runs SQL."""

    def settle(location, table=None, **options):
        spec = inspect_source(location, Hints(table=table, options=options), context).spec
        source = Source("t", spec, context)
        return spec, lambda sql: source.snapshot().engine.run(sql).rows

    return settle


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that retries would have taken."""
    taken = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=taken.append))
    return taken


@pytest.fixture(autouse=True)
def forget_secrets(monkeypatch):
    monkeypatch.setattr("grounding_kit.secrets._known", ())
