"""Argument schemas in the plain form that every provider accepts, and each provider's tool definition."""

from collections.abc import Mapping
from typing import Any, Literal

Schema = dict[str, Any]
Provider = Literal["openai", "anthropic", "gemini"]
_KEPT = ("type", "description", "enum", "default", "minimum", "maximum", "minItems", "maxItems", "pattern")
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_TOLD_IN_WORDS = {"format": "Format:", "exclusiveMinimum": "Above", "exclusiveMaximum": "Below"}


def flatten(schema: Mapping[str, Any]) -> Schema:
    """No `$ref`, `$defs`, `anyOf`, `oneOf`, `const` or list of types. The argument model still checks everything."""
    flat = _flatten(schema, schema, ())
    flat.pop("description", None)
    return {"properties": {}} | flat | {"type": "object"}


def _flatten(node: Any, root: Mapping[str, Any], inside: tuple[str, ...]) -> Schema:
    if not isinstance(node, Mapping):
        return {"type": "string"}
    node = dict(node)
    if reference := node.pop("$ref", None):
        if reference in inside:
            return {"type": "object"}
        return _flatten(_follow(reference, root) | node, root, (*inside, reference))
    for keyword in ("anyOf", "oneOf", "allOf"):
        if keyword in node:
            choices = [_flatten(choice, root, inside) for choice in node.pop(keyword)]
            chosen = _one_of(choices)
            told = " ".join(filter(None, [node.get("description"), chosen.get("description")]))
            return _flatten(chosen | node | {"description": told}, root, inside)
    flat = _own_keywords(node)
    if flat["type"] == "array":
        flat["items"] = _flatten(node.get("items") or next(iter(node.get("prefixItems", [])), None), root, inside)
    if "properties" in node:
        flat["properties"] = {name: _flatten(child, root, inside) for name, child in node["properties"].items()}
        flat |= {"required": node["required"]} if node.get("required") else {}
    if isinstance(others := node.get("additionalProperties"), Mapping):
        flat["additionalProperties"] = _flatten(others, root, inside)
    return flat


def _follow(reference: str, root: Any) -> Schema:
    for step in reference.split("/")[1:]:
        root = root.get(step, {})
    return dict(root)


def _one_of(choices: list[Schema]) -> Schema:
    """The first kind that is not null, with the values or properties of all choices of that kind."""
    first = next((choice for choice in choices if choice["type"] != "null"), choices[0])
    alike = [choice for choice in choices if choice["type"] == first["type"]]
    merged = {key: value for key, value in first.items() if key != "enum"}
    if all("enum" in choice for choice in alike):
        merged["enum"] = [value for choice in alike for value in choice["enum"]]
    if all("properties" in choice for choice in alike):
        names = dict.fromkeys(name for choice in alike for name in choice["properties"])
        merged["properties"] = {
            name: _one_of([choice["properties"][name] for choice in alike if name in choice["properties"]])
            for name in names
        }
        merged["required"] = [name for name in names if all(name in choice.get("required", []) for choice in alike)]
    return merged


def _own_keywords(node: Schema) -> Schema:
    if "const" in node or "enum" in node:
        node["enum"] = [value for value in node.get("enum", [node.get("const")]) if value is not None] or None
    kinds = node.get("type") or ("object" if "properties" in node else None)
    kinds = kinds or _JSON_TYPES.get(type((node.get("enum") or [""])[0]), "string")
    node["type"] = kinds if isinstance(kinds, str) else next((kind for kind in kinds if kind != "null"), "null")
    hints = [f"{words} {node[keyword]}." for keyword, words in _TOLD_IN_WORDS.items() if keyword in node]
    node["description"] = " ".join(filter(None, [node.get("description"), *hints])) or None
    return {keyword: node[keyword] for keyword in _KEPT if node.get(keyword) is not None}


def definition(provider: Provider, name: str, description: str, schema: Schema) -> Schema:
    named = {"name": name, "description": description}
    if provider == "anthropic":
        return named | {"input_schema": schema}
    if provider == "gemini":
        return named | {"parametersJsonSchema": schema}
    strict = _can_close(schema)
    return {
        "type": "function",
        "function": named | {"parameters": _closed(schema) if strict else schema, "strict": strict},
    }


def _can_close(schema: Schema) -> bool:
    """A free-form dictionary has no strict form."""
    if schema["type"] == "array":
        return _can_close(schema["items"])
    if schema["type"] != "object":
        return True
    return (
        "properties" in schema
        and "additionalProperties" not in schema
        and all(map(_can_close, schema["properties"].values()))
    )


def _closed(schema: Schema, optional: bool = False) -> Schema:
    """OpenAI's strict form: every object is closed, every property required, and null stands for one left out."""
    closed = {keyword: value for keyword, value in schema.items() if keyword != "default"}
    if "items" in schema:
        closed["items"] = _closed(schema["items"])
    if "properties" in schema:
        required = schema.get("required", [])
        closed["properties"] = {
            name: _closed(child, name not in required) for name, child in schema["properties"].items()
        }
        closed |= {"required": list(schema["properties"]), "additionalProperties": False}
    if optional:
        closed["type"] = [schema["type"], "null"]
        closed |= {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return closed
