"""Rendering the template, and the record of that render which `update` merges from."""

import json
import tempfile
import warnings
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError
lazy import copier

from grounding_kit.errors import ConfigError
from grounding_kit.scaffold.bundled import Files, example_files, read_tree, template_files, write_tree
from grounding_kit.scaffold.config_text import SCHEMA_FILE, schema_text
from grounding_kit.scaffold.wheel import build_wheel, wheel_path
from grounding_kit.secrets import redact
from grounding_kit.settings import Settings

RECORD_FILE = ".grounding-template.json"
COPIER_ANSWERS = ".copier-answers.yml"
# An example brings its own of these.
_REPLACED_BY_EXAMPLES = ("grounding.yaml", "tools.py", "prompts/", "tests/")


class Recipe(Settings):
    """All that a render depends on, beside the installed kit."""

    answers: dict[str, Any]
    example: str | None = None
    template: str | None = None
    """A company's own: a git URL, or a folder named from the project's."""


class Record(Recipe):
    version: Literal[1] = 1
    files: dict[str, str]
    """The text of each file as it was rendered."""


def render(recipe: Recipe, root: Path) -> Files:
    """The files that are the team's to edit."""
    with tempfile.TemporaryDirectory() as scratch:
        template = recipe.template or str(Path(scratch, "template"))
        if recipe.template is None:
            # Copied out, since copier would clone a checkout and miss whatever is not committed.
            write_tree(Path(template), template_files())
        elif (root / template).is_dir():
            template = str((root / template).resolve())
        _run_copier(template, Path(scratch, "project"), recipe.answers | {"kit_wheel": wheel_path()})
        files = read_tree(Path(scratch, "project"))
    files.pop(COPIER_ANSWERS, None)  # It would name this machine's copy of the template.
    if recipe.example:
        files = {name: content for name, content in files.items() if not name.startswith(_REPLACED_BY_EXAMPLES)}
        example = example_files(recipe.example)
        files |= example | {name: files[name] + b"\n" + example[name] for name in [".gitignore"] if name in example}
    return files


def _run_copier(template: str, folder: Path, answers: dict[str, Any]) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            copier.run_copy(template, folder, answers, defaults=True, quiet=True)
    except Exception as error:  # Copier passes on the errors of git, Jinja and the template's own validators.
        raise ConfigError(f"The template {redact(template)} cannot be used: {redact(str(error)).strip()}") from error


def kit_files(recipe: Recipe, rendered: Files) -> Files:
    """The files that are the kit's to replace."""
    record = Record(**{name: getattr(recipe, name) for name in Recipe.model_fields}, files=as_texts(rendered))
    text = json.dumps(record.model_dump(exclude_none=True), indent=1, ensure_ascii=False) + "\n"
    return {SCHEMA_FILE: schema_text().encode(), wheel_path(): build_wheel(), RECORD_FILE: text.encode()}


def as_texts(files: Files) -> dict[str, str]:
    """Without binary files and data, which are written once and never merged."""
    mergeable = {
        name: content for name, content in files.items() if b"\0" not in content and not name.startswith("data/")
    }
    return {name: content.decode(errors="replace").replace("\r\n", "\n") for name, content in mergeable.items()}


def read_record(root: Path) -> Record:
    path = root / RECORD_FILE
    if not path.is_file():
        by_copier = (root / COPIER_ANSWERS).is_file()
        fix = "This project was made with copier, so run: copier update" if by_copier else "Restore it from git."
        raise ConfigError(f"{path} is missing, so the team's edits cannot be told from the template. {fix}")
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise ConfigError(f"{path} is damaged, or was written by a newer kit. Restore it from git.") from error
