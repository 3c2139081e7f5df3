"""Writes docs/commands.md and docs/config.md from the code. A test checks that they are current."""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from grounding_kit.cli.app import build_app
from grounding_kit.project.config import ProjectConfig

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "<!-- Written by scripts/reference.py. Edit the code, then run it. -->"
COMMANDS_OPENING = """With `--json`, standard output holds one JSON document, and the rest goes to standard error.
`grounding-kit --install-completion` sets up your shell.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | The answer is no: data not found, text not verified, a check or a threshold failed |
| 2 | The command, the config or the data needs the correction that the message names |
| 3 | A source or a model could not be reached |
"""
CONFIG_OPENING = """Every setting of `grounding.yaml`, format version 1. An unknown one is an error.
`${VAR}` is read from the environment or `.env` and kept secret; `${VAR:-default}` is for what is not a secret.
An adapter's `options` are in [sources](sources.md) and [remote sources](remote-sources.md).
"""


def cell(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", r"\|")


def command_pages(command: Any, path: str = "") -> Iterator[str]:
    for name, each in command.commands.items():
        if hasattr(each, "commands"):
            yield from command_pages(each, f"{path}{name} ")
            continue
        text, _, examples = inspect.cleandoc(each.help).replace("\b\n", "").partition("Example")
        yield f"## `{path}{name}`\n\n{text.strip()}\n"
        lines = [line.strip() for line in examples.partition(":")[2].strip().splitlines() if line.strip()]
        yield "\n".join(["```sh", *lines, "```\n\n| Argument | Meaning |\n|---|---|"])
        for parameter in each.params:
            written = parameter.opts[0] if parameter.opts[0].startswith("-") else ""
            value = "" if getattr(parameter, "is_flag", False) else parameter.metavar or parameter.name.upper()
            yield f"| `{cell(f'{written} {value}')}` | {cell(getattr(parameter, 'help', ''))} |"
        yield ""


def kind_of(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "anything"
    if "$ref" in schema:
        name = schema["$ref"].rsplit("/", 1)[1]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(kind_of(each) for each in schema["anyOf"] if each.get("type") != "null"))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    if schema.get("type") == "array":
        return f"list of {kind_of(schema.get('items'))}"
    if schema.get("type") == "object":
        return f"map of {kind_of(schema.get('additionalProperties'))}"
    return str(schema.get("type", "anything")).replace("string", "text")


def config_pages() -> Iterator[str]:
    root = ProjectConfig.model_json_schema()
    for name, schema in {"Top level": root, **root["$defs"]}.items():
        yield f"## {name}\n"
        if "description" in schema:
            yield f"{cell(schema['description'])}\n"
        yield "| Setting | Takes | Default | Meaning |\n|---|---|---|---|"
        for key, setting in schema.get("properties", {}).items():
            default = setting.get("default")
            shown = "" if default is None or default == [] or isinstance(default, dict) else f"`{json.dumps(default)}`"
            shown = "required" if key in schema.get("required", []) else shown
            yield f"| `{key}` | {kind_of(setting)} | {shown} | {cell(setting.get('description'))} |"
        yield ""


def pages() -> dict[str, str]:
    commands = command_pages(typer.main.get_command(build_app()))
    return {
        "commands.md": "\n".join([GENERATED, "# Commands\n", COMMANDS_OPENING, *commands]),
        "config.md": "\n".join([GENERATED, "# Config\n", CONFIG_OPENING, *config_pages()]),
    }


if __name__ == "__main__":
    for file, text in pages().items():
        (DOCS / file).write_text(text, "utf-8")
