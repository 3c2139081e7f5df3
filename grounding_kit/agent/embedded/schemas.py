"""The JSON schemas that constrain what the embedded model can write."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from pydantic_ai import ToolDefinition

from grounding_kit.payload import Payload
from grounding_kit.verify import find_amounts

Schema = dict[str, Any]
Known = dict[tuple[str, str], list[float | str]]
"""The payloads' values, by JSON type and field name."""
MAX_CALLS_IN_PLAN = 4
WRITTEN_BY_MODEL = {"sql", "code"}
_MOST_WORDS = 80
_LONGEST_TEXT = 200
_LONGEST_LIST = 3
_MOST_VALUES = 20
# Validation still enforces these; the grammar engine accepts only some of their forms.
_UNSUPPORTED = {"pattern", "format", "description", "title", "default", "examples", "uniqueItems", "discriminator"}


def calls_schema(tools: Sequence[ToolDefinition], asked: str) -> Schema:
    """A list such as `[{"get_quote": {"ticker": "ACME"}}]`."""
    calls = [
        _object({tool.name: _bounded(_plain(_copied_from(asked, tool.parameters_json_schema)), "", {})})
        for tool in tools
    ]
    return {"type": "array", "items": {"anyOf": calls}, "minItems": 1, "maxItems": MAX_CALLS_IN_PLAN}


def output_schema(schema: Schema, payloads: Sequence[Payload]) -> Schema:
    """A field that shares its name with a payload's can only be one of that name's values."""
    known: Known = defaultdict(list)
    for payload in payloads:
        for kind, name, value in _leaves(payload.to_dict()):
            known[kind, name].append(value)
            if name == "value" and payload.metric:
                known[kind, payload.metric].append(value)
    return _bounded(_plain(schema), "", known)


def _copied_from(asked: str, schema: Schema, name: str = "") -> Schema:
    """A name or a number in a call must be the asker's own, or the result would answer another question."""
    if "enum" in schema or name in WRITTEN_BY_MODEL:
        return schema
    if schema.get("type") == "string":
        words = [re.sub(r"^[(\"'“]+|(['’]s)?[.,;:?!)\"'”]*$", "", word) for word in asked.split()[-_MOST_WORDS:]]
        spans = [" ".join(words[start : start + size]) for size in (1, 2, 3, 4) for start in range(len(words))]
        fitting = [span for span in dict.fromkeys(spans) if span and re.search(schema.get("pattern", ""), span)]
        return {"enum": fitting} if fitting else schema
    if schema.get("type") in ("number", "integer"):
        numbers = [int(each.value) if each.value % 1 == 0 else float(each.value) for each in find_amounts(asked)]
        return {"enum": list(dict.fromkeys(numbers))} if numbers else schema
    return _with_children(schema, lambda child, key: _copied_from(asked, child, key or name))


def _object(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _plain(schema: Schema) -> Schema:
    kept = {key: value for key, value in schema.items() if key not in _UNSUPPORTED}
    if kept.get("type") == "object":
        kept.setdefault("additionalProperties", False)
    return _with_children(kept, lambda child, _: _plain(child))


def _bounded(schema: Schema, name: str, known: Known) -> Schema:
    options = schema.get("anyOf", [schema])
    kinds = {"number" if each.get("type") == "integer" else each.get("type") for each in options if "enum" not in each}
    values = list(dict.fromkeys(value for kind in kinds for value in known.get((str(kind), name), [])))
    if 0 < len(values) <= _MOST_VALUES:
        return {"enum": values}
    if known and kinds >= {"number", "null"} and not any(kind == "number" for kind, _ in known):
        return {"type": "null"}
    limit: dict[str, Schema] = {
        "string": {} if name in WRITTEN_BY_MODEL else {"maxLength": _LONGEST_TEXT},
        "number": {"multipleOf": 0.01},  # Or its digits may never end.
        "array": {"maxItems": max(_LONGEST_LIST, schema.get("minItems", 0))},
    }
    bounded = limit.get(str(schema.get("type")), {}) | schema
    return _with_children(bounded, lambda child, key: _bounded(child, key or name, known))


def _with_children(schema: Schema, change: Any) -> Schema:
    changed = dict(schema)
    for key in {"properties", "$defs"} & set(schema):
        changed[key] = {name: change(child, name) for name, child in schema[key].items()}
    if "anyOf" in schema:
        changed["anyOf"] = [change(child, None) for child in schema["anyOf"]]
    if isinstance(schema.get("items"), dict):
        changed["items"] = change(schema["items"], None)
    return changed


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, str, float | str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, name)
    elif isinstance(value, str):
        yield "string", name, value
    elif isinstance(value, Decimal | int | float) and not isinstance(value, bool):
        yield "number", name, value if isinstance(value, int) else float(value)
