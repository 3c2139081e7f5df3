import pytest

from grounding_kit.secrets import Environment
from grounding_kit.sources.registry import load_adapter
from grounding_kit.sources.spec import SourceContext, SourceSpec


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
