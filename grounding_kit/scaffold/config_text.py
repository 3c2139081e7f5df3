"""Writing definitions as the YAML that a person would type, and adding them to a file without disturbing it."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import BaseModel

from grounding_kit.errors import ConfigError
from grounding_kit.metrics.definitions import Dataset, Metric
from grounding_kit.project.config import ProjectConfig
from grounding_kit.secrets import REFERENCE

SCHEMA_FILE = "grounding.schema.json"
_SOURCE_ORDER = ("adapter", "location", "table", "time", "currency", "joins", "dimensions", "options", "columns")
_COMMENTS = {
    "time": "The business date: periods such as `last month` select on it.",
    "currency": "Amounts in different currencies are never added together.",
    "dimensions": "What people may filter and group by. Nothing else in the source is exposed.",
    "columns": "How the cells are written. A cell that does not fit is an error that names its row.",
}
_PLAIN = re.compile(r"[^\W\d_][\w ./()%;+-]*(?<! )")


class _Dumper(yaml.SafeDumper):
    """Anything but plain words is quoted, so that every YAML reader gives back the same text."""

    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if _PLAIN.fullmatch(text) else '"')

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_text)


def _inline(value: Any) -> str:
    return yaml.dump(
        [value], Dumper=_Dumper, default_flow_style=True, sort_keys=False, allow_unicode=True, width=2**30
    ).strip()[1:-1]


def _block(values: Mapping[str, Any], levels: int, comments: Mapping[str, str] = {}) -> str:
    """One key a line down to `levels` deep, and inline below."""
    lines = []
    for key, value in values.items():
        if key in comments:
            lines.append(f"# {comments[key]}\n")
        if isinstance(value, dict) and value and levels > 1:
            lines.append(f"{_inline(key)}:\n{_indent(_block(value, levels - 1))}")
        else:
            lines.append(f"{_inline(key)}: {_inline(value)}\n")
    return "".join(lines)


def _indent(text: str, width: int = 2) -> str:
    return textwrap.indent(text, " " * width)


def _settings(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True)


def source_text(name: str, source: Dataset) -> str:
    values = _settings(source)
    for dimension in values.get("dimensions", {}).values():
        dimension.update({key: dimension.pop(key) for key in list(dimension) if key != "column"})
    if "columns" in values:
        values["columns"] = {header: column or {"type": "text"} for header, column in values["columns"].items()}
    ordered = {key: values[key] for key in _SOURCE_ORDER if key in values} | values
    return f"{_inline(name)}:\n{_indent(_block(ordered, 2, _COMMENTS))}"


def metrics_text(metrics: Mapping[str, Metric]) -> str:
    return _block({name: _settings(metric) for name, metric in metrics.items()}, 2)


def schema_text() -> str:
    return json.dumps(ProjectConfig.model_json_schema(), indent=2, ensure_ascii=False) + "\n"


def variables_in(settings: BaseModel) -> dict[str, bool]:
    """The variables that these settings refer to, and whether each has to be set."""
    found = REFERENCE.finditer(settings.model_dump_json(exclude_defaults=True))
    return {reference[1]: reference[2] is None for reference in found}


def with_entries(document: str, section: str, entries: str) -> str:
    """The document with `entries` at the end of a top-level section. Every other character stays as it is."""
    lines = document.removesuffix("\n").split("\n")
    root = yaml.compose(document, yaml.BaseLoader)
    pairs = root.value if root else []
    key, value = next((pair for pair in pairs if pair[0].value == section), (None, None))
    if key is None or value is None:
        return "\n".join([*lines, "", f"{section}:", _indent(entries)])
    if not value.value:
        lines[key.start_mark.line] = lines[key.start_mark.line].replace("{}", "", 1).rstrip()
        after, width = key.start_mark.line + 1, 2
    elif value.flow_style:
        raise ConfigError(f"grounding.yaml writes `{section}` in braces. Write it one entry a line, then add again.")
    else:
        width = value.value[0][0].start_mark.column
        after = _end_of_block(lines, value.value[-1][0].start_mark.line, width)
    return "\n".join([*lines[:after], _indent(entries, width).rstrip("\n"), *lines[after:]]) + "\n"


def _end_of_block(lines: list[str], start: int, width: int) -> int:
    """The line after the last entry. A comment at the margin heads what follows."""
    end = start + 1
    for number, line in enumerate(lines[end:], end + 1):
        if line.startswith(" " * width) and line.strip():
            end = number
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return end
