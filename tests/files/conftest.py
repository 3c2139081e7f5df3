from dataclasses import dataclass
from pathlib import Path

import pytest

from grounding_kit.secrets import Environment
from grounding_kit.sources.names import identifier
from grounding_kit.sources.source import Inspection, Source, inspect_source
from grounding_kit.sources.spec import Hints, SourceContext


@dataclass
class Loaded:
    path: Path
    inspection: Inspection
    source: Source

    def rows(self, sql="FROM t"):
        return self.source.snapshot().engine.run(sql).rows

    def column(self, name):
        return [value for (value,) in self.rows(f"SELECT {identifier(name)} FROM t")]

    def total(self, name="amount"):
        return sum(value for value in self.column(name) if value is not None)

    @property
    def names(self):
        return list(self.source.snapshot().engine.columns("t"))

    @property
    def notes(self):
        return " ".join(self.source.snapshot().notes)

    @property
    def specs(self):
        return self.inspection.spec.columns


@pytest.fixture
def context(tmp_path):
    return SourceContext(tmp_path, tmp_path / ".grounding" / "cache", Environment(tmp_path))


@pytest.fixture
def load(context):
    """Save text or bytes, unless the file is there already, then inspect and open it as `new` and `query` do."""

    def load(content=None, name="data.csv", **hints):
        path = context.root / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        inspection = inspect_source(str(name), Hints(**hints), context)
        return Loaded(path, inspection, Source("t", inspection.spec, context))

    return load
