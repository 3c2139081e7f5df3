"""Strict settings, and reading them from YAML so that a mistake names its line and the nearest valid word."""

import difflib
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any
lazy import ast
lazy import inspect

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from grounding_kit.errors import ConfigError

MAX_FILE_BYTES = 20_000_000
Place = Sequence[str | int]


def _describe_fields(schema: dict[str, Any], model: type[BaseModel]) -> None:
    """pydantic's `use_attribute_docstrings` would parse the source at every start, and not only for a schema."""
    own = [each for each in model.__mro__ if issubclass(each, Settings) and each.__module__.startswith("grounding_")]
    for each in own:
        [definition] = ast.parse(inspect.getsource(each)).body
        for field, below in pairwise(ast.iter_child_nodes(definition)):
            match field, below:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    schema["properties"].get(name, {}).setdefault("description", " ".join(text.split()))


class Settings(BaseModel):
    """Base of everything users write in YAML. A field's docstring is its description in the JSON Schema."""

    model_config = ConfigDict(
        extra="forbid", defer_build=True, coerce_numbers_to_str=True, json_schema_extra=_describe_fields
    )


class Misplaced(ValueError):
    """Raised by a validator to point at a key below the model being validated."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = tuple(place)


def did_you_mean(word: str, valid: Iterable[str]) -> str:
    choices = list(valid)
    if nearest := difflib.get_close_matches(word, choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    shown = ", ".join(choices[:20]) + (", …" if len(choices) > 20 else "")
    return f"Choose from: {shown}." if choices else "None is defined."


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML in which `no`, `007`, `1:30` and `2026-03-01` stay text, and a repeated key is a mistake."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} appears twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


for _tag, _pattern in {
    "null": r"null|~|",
    "bool": r"true|false|True|False",
    "int": r"-?(?:0|[1-9]\d*)",
    "float": r"-?(?:0|[1-9]\d*)\.\d+(?:[eE][-+]?\d+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"(?:{_pattern})\Z"), None)


def read_settings[SettingsT: BaseModel](path: Path, model: type[SettingsT]) -> SettingsT:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_FILE_BYTES // 1_000_000} MB. Split or shorten it.")
        text = path.read_text("utf-8-sig")
        return model.model_validate(yaml.load(text, _Loader) or {})
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else str(path)
        problem = getattr(error, "problem", error)
        raise ConfigError(f"{where}: not valid YAML: {problem}. Check the indentation and quotes there.") from error
    except ValidationError as error:
        root = yaml.compose(text, _Loader)
        mistakes = [_explain(details, model) for details in error.errors()[:5]]
        lines = [f"{path}, line {_line_of(root, place)}: {message}" for place, message in mistakes]
        raise ConfigError("\n".join(lines)) from error


def locate(path: Path, place: Place) -> str:
    """`PATH, line N`, for a mistake that shows only after the file was read, such as a misspelt column."""
    try:
        return f"{path}, line {_line_of(yaml.compose(path.read_text('utf-8-sig'), _Loader), place)}"
    except OSError, ValueError, yaml.YAMLError:
        return str(path)


def validate_settings[SettingsT: BaseModel](model: type[SettingsT], values: Any, where: str) -> SettingsT:
    """For settings that are checked after the file is read, such as an adapter's own options."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise ConfigError(f"{where}: {_explain(error.errors()[0], model)[1]}") from error


def _explain(details: ErrorDetails, model: type[BaseModel]) -> tuple[Place, str]:
    place, context = details["loc"], details.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, Misplaced):
        place = (*place, *cause.place)
    if details["type"] == "extra_forbidden":
        problem = f"unknown setting. {did_you_mean(str(place[-1]), _keys_at(model, place[:-1]))}"
    elif details["type"] == "literal_error":
        valid = re.findall(r"'([^']*)'", context["expected"]) or [context["expected"]]
        problem = f"{details['input']!r} is not valid here. {did_you_mean(str(details['input']), valid)}"
    elif details["type"] == "missing":
        problem = "this setting is required."
    else:
        problem = str(cause or details["msg"])
    return place, f"{'.'.join(map(str, place)) or 'the file'}: {problem}"


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    root = model.model_json_schema()

    def alternatives(schema: Any) -> list[dict[str, Any]]:
        if not isinstance(schema, dict):
            return []
        if "$ref" in schema:
            return alternatives(root["$defs"][schema["$ref"].rsplit("/", 1)[1]])
        return [option for branch in schema.get("anyOf", []) for option in alternatives(branch)] or [schema]

    def child(schema: dict[str, Any], step: str | int) -> Any:
        return schema.get("properties", {}).get(step) or schema.get("items") or schema.get("additionalProperties")

    schemas = alternatives(root)
    for step in place:
        schemas = [option for schema in schemas for option in alternatives(child(schema, step))] or schemas
    return [key for schema in schemas for key in schema.get("properties", {})]


def _line_of(node: yaml.Node | None, place: Place) -> int:
    line = 1
    for step in place:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(step):
                    line, node = key.start_mark.line + 1, value
                    break
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            item: yaml.Node = node.value[step]
            line, node = item.start_mark.line + 1, item
    return line
