"""What the data covered when it was last read, kept so that listing tools can say so without touching the source."""

import hashlib
import re
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from grounding_kit.settings import Settings
lazy from grounding_kit.project.project import Project

_FEW = 8
_MOST_VALUE_CHARACTERS = 200
# A model trusts a tool's description, so only cells too short and plain to give orders go into one.
_PLAIN_LABEL = re.compile(r"[\w &./'-]{1,24}")


class _Overview(Settings):
    version: Literal[1] = 1
    definitions: str
    spans: dict[str, tuple[date, date]] = {}
    values: dict[str, list[str]] = {}


def remember_overview(project: Project) -> None:
    store, overview = project.metrics, _Overview(definitions=_digest(project))
    for name, source in project.config.sources.items():
        coverage = store.coverage(name)
        if coverage.first and coverage.last:
            overview.spans[name] = (coverage.first, coverage.last)
        for dimension in source.dimensions:
            values = store.values(name, dimension, limit=_FEW + 1)
            if 0 < len(values) <= _FEW and all(map(_PLAIN_LABEL.fullmatch, values)):
                overview.values[dimension] = values
    with suppress(OSError):
        _file(project).parent.mkdir(parents=True, exist_ok=True)
        _file(project).write_text(overview.model_dump_json(), "utf-8")


def tell_overview(project: Project) -> str:
    try:
        overview = _Overview.model_validate_json(_file(project).read_bytes())
    except OSError, ValidationError:
        return ""
    spans = [f"{name} ran from {first} to {last}" for name, (first, last) in overview.spans.items()]
    values: list[str] = []
    for dimension, labels in overview.values.items():
        if len("".join(longer := [*values, f"{dimension}: {', '.join(labels)}"])) <= _MOST_VALUE_CHARACTERS:
            values = longer
    if overview.definitions != _digest(project) or not spans + values:
        return ""
    return f"When last checked, {'; '.join(spans + values)}. Call even for others."


def _file(project: Project) -> Path:
    return project.context.cache / "overview.json"


def _digest(project: Project) -> str:
    return hashlib.sha256(project.config.model_dump_json(include={"sources"}).encode()).hexdigest()
